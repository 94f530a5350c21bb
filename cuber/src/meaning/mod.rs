//! What the numbers of a report mean. Each rule has its one implementation here, below all faces.

mod extremes;
mod kind;
mod missing;
pub mod names;
mod runs;
mod search;
mod sums;
mod view;

pub use kind::{Activity, Family, RegionKind};
pub use missing::mark_computed;
pub use runs::{Derivation, RUN_CLASS, RunScope, SplitPart, runs};
pub(crate) use view::View;
pub use view::{Clusters, Tasks};
