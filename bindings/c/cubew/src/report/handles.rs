//! What C's pointers point to. `'static` here means "until `cube_free`", as the header promises.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ffi::c_int;

use cube_c_support::{Arena, CStrings, Chars, List};
use cube_format::index::RowOrder;
use cubew::{CnodeId, GroupId, LocationId, Metric, MetricId, NodeId, RegionId, TopologyId};

use super::Cube;
use crate::enums::data_type;
use crate::known::KnownSet;
use crate::pairs::{GivenPair, GivenText, Pair};

// cbindgen.toml gives each of these its C spelling.
pub(crate) type CCube = Option<&'static Cube>;
pub(crate) type CMetric = Option<&'static MetricHandle>;
pub(crate) type CRegion = Option<&'static RegionHandle>;
pub(crate) type CCnode = Option<&'static CnodeHandle>;
pub(crate) type CNode = Option<&'static NodeHandle>;
pub(crate) type CGroup = Option<&'static GroupHandle>;
pub(crate) type CLocation = Option<&'static LocationHandle>;
pub(crate) type CTopology = Option<&'static TopologyHandle>;
pub(crate) type CnodeList = List<&'static CnodeHandle>;

/// Something that leads to its report.
pub(crate) trait Handle: 'static {
    fn cube(&'static self) -> &'static Cube;
}

/// `cube_value_param_array` of `cubew_base.h`.
#[repr(C)]
pub(crate) struct TypeParameters {
    size: u32,
    capacity: u32,
    dtype: Chars,
    data_type: c_int,
    data: Option<Box<u32>>,
}

impl TypeParameters {
    pub(crate) fn new(metric: &Metric, strings: &mut CStrings) -> Self {
        let (data_type, length) = data_type(metric);
        let size = u32::from(length.is_some());
        let dtype = strings.get(metric.type_alias.split('(').next().unwrap_or_default());
        Self { size, capacity: size, dtype, data_type, data: length.map(Box::new) }
    }
}

/// It begins as `cube_metric` of `cubew_base.h`.
#[repr(C)]
pub(crate) struct MetricHandle {
    pub(crate) private_head: [usize; 11],
    pub(crate) dtype_params: Box<TypeParameters>,
    pub(crate) cube: &'static Cube,
    pub(crate) id: MetricId,
    pub(crate) level: c_int,
    pub(crate) parent: CMetric,
    pub(crate) children: List<&'static MetricHandle>,
    pub(crate) known: RefCell<KnownSet>,
    pub(crate) has_rows: Cell<bool>,
}

pub(crate) struct RegionHandle {
    pub(crate) cube: &'static Cube,
    pub(crate) id: RegionId,
    /// Counted on demand, with [`Handles::calls`].
    pub(crate) distinct_calls: Cell<u32>,
}

/// A call path. Its fields lie where CubeW has them, and are for reading only.
#[repr(C)]
pub(crate) struct CnodeHandle {
    pub(crate) callee: CRegion,
    pub(crate) parent: CCnode,
    pub(crate) child: Cell<*mut CnodeList>,
    pub(crate) r#mod: Chars,
    pub(crate) line: c_int,
    pub(crate) id: c_int,
    pub(crate) private_cube: CCube,
    pub(crate) private_children: CnodeList,
}

impl CnodeHandle {
    pub(crate) fn id(&self) -> CnodeId {
        CnodeId::new(self.id as u32)
    }

    pub(crate) fn region(&self) -> &'static RegionHandle {
        self.callee.expect("a call path has a region")
    }
}

pub(crate) struct NodeHandle {
    pub(crate) cube: &'static Cube,
    pub(crate) id: NodeId,
    pub(crate) level: c_int,
    pub(crate) children: List<&'static NodeHandle>,
    pub(crate) groups: List<&'static GroupHandle>,
}

pub(crate) struct GroupHandle {
    pub(crate) node: &'static NodeHandle,
    pub(crate) id: GroupId,
    /// Filled on demand by [`Handles::locations_of`].
    pub(crate) locations: List<&'static LocationHandle>,
}

pub(crate) struct LocationHandle {
    pub(crate) group: &'static GroupHandle,
    pub(crate) id: LocationId,
}

pub(crate) struct TopologyHandle {
    pub(crate) cube: &'static Cube,
    pub(crate) id: TopologyId,
}

macro_rules! handles {
    ($($type:ty: |$this:ident| $cube:expr;)*) => {$(
        impl Handle for $type {
            #[inline]
            fn cube(&'static self) -> &'static Cube {
                let $this = self;
                $cube
            }
        }
    )*};
}

handles! {
    Cube: |cube| cube;
    MetricHandle: |metric| metric.cube;
    RegionHandle: |region| region.cube;
    CnodeHandle: |cnode| cnode.private_cube.expect("a call path has a report");
    NodeHandle: |node| node.cube;
    GroupHandle: |group| group.node.cube;
    LocationHandle: |location| location.group.node.cube;
    TopologyHandle: |topology| topology.cube;
}

/// The handles of one kind, and C's list of them.
pub(crate) struct Table<T: 'static> {
    arena: Arena<T>,
    pub(crate) list: Box<List<&'static T>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { arena: Arena::default(), list: Box::default() }
    }
}

impl<T> Table<T> {
    #[inline]
    pub(crate) fn add(&mut self, value: T) -> &'static T {
        let handle = until_free(self.arena.add(value));
        self.list.push(handle);
        handle
    }
}

/// For a value in one of the arenas of [`Handles`].
fn until_free<T>(value: &T) -> &'static T {
    // SAFETY: an arena never moves its values, and only `cube_free` drops it. C may use no handle
    // after that, and every other holder is dropped with the arena.
    unsafe { &*std::ptr::from_ref(value) }
}

/// All that a report has handed to C.
#[derive(Default)]
pub(crate) struct Handles {
    pub(crate) metrics: Table<MetricHandle>,
    pub(crate) regions: Table<RegionHandle>,
    pub(crate) cnodes: Table<CnodeHandle>,
    pub(crate) nodes: Table<NodeHandle>,
    pub(crate) groups: Table<GroupHandle>,
    pub(crate) topologies: Table<TopologyHandle>,
    pub(crate) attributes: Table<Pair>,
    pub(crate) root_metrics: Box<List<&'static MetricHandle>>,
    pub(crate) root_cnodes: Box<CnodeList>,
    pub(crate) root_nodes: Box<List<&'static NodeHandle>>,
    pub(crate) mirrors: Box<List<Chars>>,
    pub(crate) cnode_levels: Vec<c_int>,
    pub(crate) row_orders: Vec<(RowOrder, Box<CnodeList>)>,
    /// The caller and the texts and line of each distinct call among the first `calls_counted`.
    pub(crate) calls: HashSet<(RegionId, [Chars; 3], c_int)>,
    pub(crate) calls_counted: u32,
    /// C may go on reading what it has given away.
    pub(crate) given_pairs: Vec<GivenPair>,
    pub(crate) given_texts: Vec<GivenText>,
    /// There are millions, so they are in no list until a client asks for one.
    locations: Arena<LocationHandle>,
    locations_listed: usize,
}

impl Handles {
    #[inline]
    pub(crate) fn add_location(&mut self, location: LocationHandle) -> &'static LocationHandle {
        until_free(self.locations.add(location))
    }

    pub(crate) fn locations_of(
        &mut self,
        group: &'static GroupHandle,
    ) -> &'static List<&'static LocationHandle> {
        while let Some(location) = self.locations.get(self.locations_listed) {
            location.group.locations.push(until_free(location));
            self.locations_listed += 1;
        }
        &group.locations
    }
}
