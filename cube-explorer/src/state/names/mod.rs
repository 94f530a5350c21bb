//! Views that outlive a window. A view numbers its rows, and a file may change under it, so a link
//! or a bookmark also holds [`Pins`]: the names behind those numbers.

mod fit;
mod pins;
mod skeleton;
mod upgrade;

pub(crate) use fit::fit;
pub(crate) use pins::{Pins, pin};
pub(crate) use upgrade::upgrade;
