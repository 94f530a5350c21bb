//! Cactus's structures.

use std::ffi::{c_char, c_int, c_long, c_void};

/// Which member of `val` holds a value. A clock that the system denies gives `val_none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[allow(missing_docs, clippy::enum_variant_names, reason = "the names are Cactus's")]
pub enum ValueType {
    ValNone,
    ValInt,
    ValLong,
    ValDouble,
}

/// A value of any type.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(missing_docs, missing_debug_implementations, reason = "the type is kept beside it")]
pub union Number {
    pub i: c_int,
    pub l: c_long,
    pub d: f64,
}

/// One value of one clock.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(missing_docs, missing_debug_implementations, reason = "the names are Cactus's")]
pub struct TimerValue {
    pub r#type: ValueType,
    pub heading: *const c_char,
    pub units: *const c_char,
    pub val: Number,
    pub seconds: f64,
    pub resolution: f64,
}

/// The values of all clocks. It comes from `CCTK_TimerCreateData`.
#[derive(Debug)]
#[repr(C)]
#[allow(missing_docs, reason = "the names are Cactus's")]
pub struct TimerData {
    pub n_vals: c_int,
    pub vals: *mut TimerValue,
}

/// A clock of the program's own. Each function takes a timer's handle, and what `create` gave for
/// that timer. `get` fills in `n_vals` values; the others may be NULL, and the last two are unused.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[allow(missing_docs, reason = "the names are Cactus's")]
pub struct ClockFunctions {
    pub name: *const c_char,
    pub n_vals: c_int,
    pub create: Option<extern "C" fn(c_int) -> *mut c_void>,
    pub destroy: Option<extern "C" fn(c_int, *mut c_void)>,
    pub start: Option<extern "C" fn(c_int, *mut c_void)>,
    pub stop: Option<extern "C" fn(c_int, *mut c_void)>,
    pub reset: Option<extern "C" fn(c_int, *mut c_void)>,
    pub get: Option<extern "C" fn(c_int, *mut c_void, *mut TimerValue)>,
    pub set: Option<extern "C" fn(c_int, *mut c_void, *mut TimerValue)>,
    pub seconds: Option<extern "C" fn(c_int, *mut c_void, *mut TimerValue) -> f64>,
}
