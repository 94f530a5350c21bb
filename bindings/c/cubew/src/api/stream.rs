//! The system tree through callbacks.

use std::ffi::{c_int, c_void};

use cube_c_support::Text;

use super::field;
use crate::callbacks::{
    Callbacks, Driver, Finish, Init, PlainGroup, PlainLocation, PlainNode, Step, SystemSize,
};
use crate::enums::{CEvent, CGroupKind, CLocationKind};
use crate::invalid;
use crate::pairs::{GivenText, OwnedPair};
use crate::report::handles::CCube;
use crate::report::with;
use crate::stream::{Attributes, Records, Stream};

/// Has callbacks deliver the system tree when the report is completed, unless a node is defined.
///
/// Give `step` or `driver`, not both. `init` and `finish` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cube_system_tree_writer_initialize(
    cube: CCube,
    init: Init,
    step: Step,
    driver: Driver,
    finish: Finish,
    user: *mut c_void,
) {
    with(cube, |_, cube| {
        if step.is_some() == driver.is_some() {
            return Err(invalid("a streamed system tree needs either a step or a driver"));
        }
        cube.callbacks.set(Some(Callbacks { init, step, driver, finish, user }));
        Ok(())
    });
}

/// Announces what the callbacks will deliver. This comes before the first row.
#[unsafe(no_mangle)]
pub extern "C" fn cube_set_system_tree_size(
    cube: CCube,
    number_stn: u32,
    number_location_groups: u32,
    number_locations: u32,
) {
    let size = SystemSize { number_stn, number_location_groups, number_locations };
    field(cube, |cube| cube.streamed_size.set(size));
}

getters! {
    /// The announced numbers, which may be changed through the pointer.
    cube_get_system_tree_information(cube: CCube) -> *mut SystemSize =
        field(|cube| cube.streamed_size.as_ptr());
}

/// Passes one event from a driver, with the writer that the driver was given and its records.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cube_system_tree_writer_driver_step(
    writer: *mut c_void,
    event: CEvent,
    node: Option<&PlainNode>,
    group: Option<&PlainGroup>,
    location: Option<&PlainLocation>,
) {
    // SAFETY: a driver's writer is the first field of a stream.
    if let Some(stream) = unsafe { writer.cast::<Stream>().as_ref() } {
        stream.take(event, &Records { node, group, location });
    }
}

macro_rules! records {
    ($($type:ty: $init:ident($($field:ident = $argument:ident: $argument_type:ty),*) $define:ident;)*) => {$(
        /// Fills one of the writer's records and clears its attributes. The strings are borrowed.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $init(record: Option<&mut $type>, $($argument: $argument_type),*) {
            let Some(record) = record else { return };
            $(record.$field = $argument;)*
            // SAFETY: C promises one of the writer's records.
            unsafe { Attributes::of(record.attr) }.map(Attributes::clear);
        }

        /// Adds an attribute to a record, and takes over both strings, which are from `malloc`.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $define(record: Option<&mut $type>, key: GivenText, value: GivenText) {
            // SAFETY: C promises one of the writer's records.
            if let Some(attributes) = record.and_then(|r| unsafe { Attributes::of(r.attr) }) {
                attributes.add(OwnedPair { key, value });
            }
        }
    )*};
}

records! {
    PlainNode:
        cube_system_tree_node_plain_init(name = name: Text, desc = desc: Text, stn_class = stn_class: Text)
        cube_system_tree_node_plain_def_attr;
    PlainGroup:
        cube_location_group_plain_init(name = name: Text, rank = rank: c_int, r#type = kind: CGroupKind)
        cube_location_group_plain_def_attr;
    PlainLocation:
        cube_location_plain_init(name = name: Text, rank = rank: c_int, r#type = kind: CLocationKind)
        cube_location_plain_def_attr;
}
