//! One id type per table of a trace. Ids count from 0 without gaps.

macro_rules! id {
    ($name:ident, $doc:literal) => {
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// The id of this position in its table.
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The position in its table.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(TypeId, "Identifies a [`Type`](crate::Type).");
id!(ContainerId, "Identifies a [`Container`](crate::Container). Parents have lower ids.");
id!(ValueId, "Identifies a [`Value`](crate::Value).");
id!(TrackId, "Identifies a [`Track`](crate::Track).");
id!(StackId, "Identifies a stack of states, which is a call path. Parents have lower ids.");
id!(MeasureId, "Identifies something that is counted on call paths, such as the bytes sent.");
id!(FieldNames, "Identifies a list of names of extra fields.");

impl TypeId {
    /// The type of the root container.
    pub const ROOT: Self = Self(0);
}

impl ContainerId {
    /// The container that holds all others.
    pub const ROOT: Self = Self(0);
}

impl StackId {
    /// No state is open.
    pub const EMPTY: Self = Self(0);
}
