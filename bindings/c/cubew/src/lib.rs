//! `libcube4w`: CubeW's C interface over the `cubew` crate.
//!
//! `api` holds the entry points, whose comments go into the header. The other modules keep the
//! handles, and turn CubeW's call protocol into calls of [`cubew::Writer`].

mod api;
mod callbacks;
mod enums;
mod finish;
mod known;
mod layout;
mod output;
mod pairs;
mod report;
mod reserved;
mod rows;
mod stream;

use cubew::{Error, ErrorKind};

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}
