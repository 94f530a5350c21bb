//! The `.cubex` format, on bytes and streams.
//!
//! A report holds values over metrics × call paths × locations. [`Definitions`] describes the
//! three axes and [`Values`] holds typed rows. The modules give the layout on disk. To write or
//! read whole reports, use the crates `cubew` and `cuber`, which re-export the model.
//!
//! ```
//! use cube_format::{Cnode, Definitions, Metric, MetricKind, Region, ValueType, anchor};
//!
//! let mut definitions = Definitions::new();
//! definitions.add_metric(Metric::new("time", ValueType::Double, MetricKind::Inclusive), None);
//! let main = definitions.add_region(Region::new("main"));
//! let root = definitions.add_cnode(Cnode::new(main), None);
//!
//! let mut xml = Vec::new();
//! anchor::write(&definitions, &mut xml)?;
//! let read_back = anchor::read(&xml[..])?.definitions;
//! assert_eq!(read_back.cnode_name(root), "main");
//! # Ok::<(), cube_format::Error>(())
//! ```

#![forbid(unsafe_code)]

pub mod anchor;
pub mod container;
pub mod data;
mod definitions;
mod deflate;
mod error;
mod gunzip;
pub mod index;
pub mod limits;
mod source;
mod values;

pub use error::{Error, ErrorKind, Result};
pub use gunzip::Gunzip;
pub use model::*;
pub use source::{ByteSource, RangeReader};
pub use values::ByteOrder;

/// The types that describe a report and its values, for a glob import.
pub mod model {
    pub use crate::definitions::{
        Cnode, CnodeId, Definitions, Dimension, Entity, Formulas, Group, GroupId, GroupKind, Id,
        Ids, Location, LocationId, LocationKind, Metric, MetricId, MetricKind, Node, NodeId,
        Parameter, Region, RegionId, Resource, Step, Titles, Topology, TopologyId, Tree,
    };
    pub use crate::values::{
        Histogram, Measurement, ScaleFunction, Statistics, Term, Value, ValueType, Values,
        ValuesRef,
    };
}
