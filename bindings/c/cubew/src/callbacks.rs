//! The C types through which callbacks deliver a system tree.

use std::cell::Cell;
use std::ffi::{c_int, c_void};

use cube_c_support::Text;

use crate::enums::{CEvent, CGroupKind, CLocationKind};
use crate::pairs::PairList;

/// How much the callbacks will deliver. Only the number of locations matters.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct SystemSize {
    pub(crate) number_stn: u32,
    pub(crate) number_location_groups: u32,
    pub(crate) number_locations: u32,
}

/// A system node that a callback fills in.
#[repr(C)]
pub(crate) struct PlainNode {
    pub(crate) name: PlainText,
    pub(crate) desc: PlainText,
    pub(crate) stn_class: PlainText,
    pub(crate) attr: *mut PairList,
}

/// A location group that a callback fills in.
#[repr(C)]
pub(crate) struct PlainGroup {
    pub(crate) name: PlainText,
    pub(crate) rank: c_int,
    pub(crate) r#type: CGroupKind,
    pub(crate) attr: *mut PairList,
}

/// A location that a callback fills in.
#[repr(C)]
pub(crate) struct PlainLocation {
    pub(crate) name: PlainText,
    pub(crate) rank: c_int,
    pub(crate) r#type: CLocationKind,
    pub(crate) attr: *mut PairList,
}

/// A string that C spells without `const`.
pub(crate) type PlainText = Text;

/// Runs before the first element.
pub(crate) type Init = Option<unsafe extern "C" fn(*mut SystemSize, *mut c_void)>;
/// Fills one of the records and returns its kind, or returns `UP` or `END`.
pub(crate) type Step = Option<
    unsafe extern "C" fn(
        *mut PlainNode,
        *mut PlainGroup,
        *mut PlainLocation,
        *mut c_void,
    ) -> CEvent,
>;
/// Passes every element to `cube_system_tree_writer_driver_step`.
pub(crate) type Driver = Option<unsafe extern "C" fn(*mut TreeWriter, *mut c_void)>;
/// Runs after the last element.
pub(crate) type Finish = Option<unsafe extern "C" fn(*mut c_void)>;

/// What a driver is given: the three records to fill, and the numbers of elements so far.
#[repr(C)]
pub(crate) struct TreeWriter {
    pub(crate) system_tree_information: *mut SystemSize,
    pub(crate) init: Init,
    pub(crate) finish: Finish,
    pub(crate) step: Step,
    pub(crate) driver: Driver,
    pub(crate) stn_id: Cell<u32>,
    pub(crate) lg_id: Cell<u32>,
    pub(crate) loc_id: Cell<u32>,
    pub(crate) private_numbers: [u32; 2],
    pub(crate) private_pointers: [*const c_void; 2],
    pub(crate) stn_plain: *mut PlainNode,
    pub(crate) lg_plain: *mut PlainGroup,
    pub(crate) loc_plain: *mut PlainLocation,
    pub(crate) user_ptr: *mut c_void,
}

#[derive(Clone, Copy)]
pub(crate) struct Callbacks {
    pub(crate) init: Init,
    pub(crate) step: Step,
    pub(crate) driver: Driver,
    pub(crate) finish: Finish,
    pub(crate) user: *mut c_void,
}
