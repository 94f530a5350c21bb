//! The model, its summaries and the Pajé reader.

mod paje;
mod summaries;
mod text;
