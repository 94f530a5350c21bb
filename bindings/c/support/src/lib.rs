//! What the C libraries share: the panic guard, error lines, strings and stable storage.

mod arena;
mod failure;
mod list;
mod text;

pub use arena::Arena;
pub use failure::{guard, last_error, print_error, set_last_error};
pub use list::List;
pub use text::{CStrings, Chars, Malloced, Text};
