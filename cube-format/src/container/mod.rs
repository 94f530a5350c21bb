//! The tar archive that holds a report's members.
//!
//! Real reports break tar's rules on checksums, sizes and padding, so no tar library reads them
//! all. What `header` and `padding` produce is valid both for GNU tar and for CubeLib.

mod header;
mod scan;

pub use header::{END, header, padding};
pub use scan::{Archive, Member, is_archive};

/// Headers, and the starts of members, lie at multiples of this.
pub const BLOCK: u64 = 512;
