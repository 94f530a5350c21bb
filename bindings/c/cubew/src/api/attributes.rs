//! Attributes, which every kind of handle takes in the same two ways.

use cube_c_support::Text;
use cubew::Entity;

use crate::pairs::GivenPair;
use crate::report::handles::{CCnode, CCube, CGroup, CLocation, CMetric, CNode, CRegion};
use crate::report::with;

macro_rules! attributes {
    ($($define:ident $add:ident($handle:ident: $type:ty) => $entity:expr;)*) => {$(
        /// Sets an attribute.
        #[unsafe(no_mangle)]
        pub extern "C" fn $define($handle: $type, key: Text, value: Text) {
            with($handle, |report, handle| {
                report.set_attribute(entity_of(handle, $entity), &key.read(), &value.read());
                Ok(())
            });
        }

        /// Sets an attribute, and takes over the pair and its strings, all from `malloc`.
        #[unsafe(no_mangle)]
        pub extern "C" fn $add($handle: $type, pair: GivenPair) {
            with($handle, |report, handle| {
                if let Some(pair) = pair.get() {
                    let entity = entity_of(handle, $entity);
                    report.set_attribute(entity, &pair.key.read(), &pair.value.read());
                }
                report.handles.given_pairs.push(pair);
                Ok(())
            });
        }
    )*};
}

fn entity_of<H, E: Into<Entity>>(handle: &H, id: impl FnOnce(&H) -> E) -> Entity {
    id(handle).into()
}

attributes! {
    cube_def_attr cube_add_attr(cube: CCube) => |_| Entity::Report;
    cube_metric_def_attr cube_metric_add_attr(metric: CMetric) => |metric| metric.id;
    cube_region_def_attr cube_region_add_attr(region: CRegion) => |region| region.id;
    cube_cnode_def_attr cube_cnode_add_attr(cnode: CCnode) => |cnode| cnode.id();
    cube_system_tree_node_def_attr cube_system_tree_node_add_attr(node: CNode) => |node| node.id;
    cube_location_group_def_attr cube_location_group_add_attr(group: CGroup) => |group| group.id;
    cube_location_def_attr cube_location_add_attr(location: CLocation) => |location| location.id;
}
