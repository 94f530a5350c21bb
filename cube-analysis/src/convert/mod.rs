//! Other formats: CUBE3 out, TAU profiles in.
//!
//! [`Report::open`](cuber::Report::open) reads CUBE3 already. To compress, decompress or repair a
//! report, open it with [`Clusters::Stored`](cuber::Clusters::Stored) and [`save`](crate::save) it.

mod cube3;
mod cube3_system;
mod tau;

pub use cube3::{cube3_losses, save_as_cube3};
pub use tau::{TauImport, is_tau_folder, read_tau};
