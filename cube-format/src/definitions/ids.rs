//! One id type per kind of entity. Ids count from 0 without gaps.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::Range;

mod sealed {
    pub trait Sealed {}
}

/// What the id types have in common.
pub trait Id: sealed::Sealed + Copy + Ord + Hash + fmt::Debug + fmt::Display + 'static {
    /// The id with this number.
    fn from_index(index: usize) -> Self;

    /// The id's number, for indexing.
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The id with this number.
            pub const fn new(number: u32) -> Self {
                Self(number)
            }

            /// The id's number.
            pub const fn get(self) -> u32 {
                self.0
            }

            /// The id's number, for indexing.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl sealed::Sealed for $name {}

        impl Id for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(u32::try_from(index).expect("ids fit 32 bits"))
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

ids! {
    /// Identifies a metric.
    MetricId
    /// Identifies a region: a function, loop or other piece of code.
    RegionId
    /// Identifies a call path, which is a node of the call tree.
    CnodeId
    /// Identifies an inner node of the system tree, such as a machine or a compute node.
    NodeId
    /// Identifies a location group, usually a process.
    GroupId
    /// Identifies a location, usually a thread. It is the location's column in every row.
    LocationId
    /// Identifies a Cartesian topology.
    TopologyId
}

/// All ids of one kind, ascending. Its `len` is their count.
#[derive(Clone, Debug)]
pub struct Ids<I> {
    range: Range<usize>,
    kind: PhantomData<I>,
}

impl<I> Ids<I> {
    pub(crate) fn below(count: usize) -> Self {
        Self { range: 0..count, kind: PhantomData }
    }
}

impl<I: Id> Iterator for Ids<I> {
    type Item = I;

    fn next(&mut self) -> Option<I> {
        self.range.next().map(I::from_index)
    }

    fn nth(&mut self, n: usize) -> Option<I> {
        self.range.nth(n).map(I::from_index)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.range.size_hint()
    }
}

impl<I: Id> DoubleEndedIterator for Ids<I> {
    fn next_back(&mut self) -> Option<I> {
        self.range.next_back().map(I::from_index)
    }
}

impl<I: Id> ExactSizeIterator for Ids<I> {}
