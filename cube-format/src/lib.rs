//! The `.cubex` format, on bytes and streams.
//!
//! A report holds values over metrics × call paths × locations. [`Definitions`] describes the
//! three axes and [`Values`] holds typed rows. To write or read reports, use the crates `cubew` and
//! `cuber`, which re-export this model. The hidden modules give them the layout on disk.
//!
//! ```
//! use cube_format::{Cnode, Definitions, Metric, MetricKind, Region, ValueType};
//!
//! let mut definitions = Definitions::new();
//! definitions.add_metric(Metric::new("time", ValueType::Double, MetricKind::Inclusive), None);
//! let main = definitions.add_region(Region::new("main"));
//! let root = definitions.add_cnode(Cnode::new(main), None);
//!
//! assert_eq!(definitions.cnode_name(root), "main");
//! ```

#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod anchor;
mod cells;
#[doc(hidden)]
pub mod container;
#[doc(hidden)]
pub mod data;
mod definitions;
mod deflate;
mod error;
mod gunzip;
#[doc(hidden)]
pub mod index;
pub mod limits;
mod source;
#[doc(hidden)]
pub mod text;
mod values;

#[doc(hidden)]
pub use cells::{Cells, SparseRows};
pub use error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use gunzip::Gunzip;
pub use model::*;
pub use source::ByteSource;
#[doc(hidden)]
pub use {source::RangeReader, values::ByteOrder, values::arithmetic::difference};

/// The types that describe a report and its values, for a glob import.
pub mod model {
    pub use crate::definitions::{
        Cnode, CnodeId, Definitions, Dimension, Entity, Formulas, Group, GroupId, GroupKind, Id,
        Ids, Location, LocationId, LocationKind, Metric, MetricId, MetricKind, Node, NodeId,
        Paradigm, Parameter, Region, RegionId, Resource, Role, Step, Titles, Topology, TopologyId,
        Tree,
    };
    pub use crate::values::{
        Histogram, Measurement, ScaleFunction, Statistics, Term, Value, ValueType, Values,
        ValuesRef,
    };
}
