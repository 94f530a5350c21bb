//! A trace as text for other programs.

mod chrome;
mod dump;

pub(crate) use chrome::ChromeWriter;
pub use chrome::write_chrome_json;
pub use dump::Dump;
