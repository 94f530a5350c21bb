//! Attributes as C sees them.

use std::ffi::c_char;

use cube_c_support::{Chars, List, Malloced};

pub(crate) type PairList = List<*const Pair>;
pub(crate) type GivenText = Malloced<c_char>;
pub(crate) type GivenPair = Malloced<OwnedPair>;

/// An attribute.
#[repr(C)]
pub(crate) struct Pair {
    pub(crate) key: Chars,
    pub(crate) value: Chars,
}

/// A [`Pair`] whose strings C has given away.
#[repr(C)]
pub(crate) struct OwnedPair {
    pub(crate) key: GivenText,
    pub(crate) value: GivenText,
}
