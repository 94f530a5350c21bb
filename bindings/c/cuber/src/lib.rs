//! The C interface of the reader. The comments of the entry points go into `cuber.h`.

mod analyses;
mod entities;
mod fields;
mod lists;
mod names;
mod values;

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex, PoisonError};

use cube_analysis::export::plain_numbers;
use cube_c_support::{CStrings, Chars, Text, guard, last_error, set_last_error};
use cuber::{Clusters, CnodeId, Error, ErrorKind, OpenOptions, Parameter, Report, Result, Tasks};

pub use analyses::*;
pub use fields::*;
pub use lists::*;
pub use names::*;

/// An open report.
#[derive(Debug)]
pub struct Handle {
    report: Arc<Report>,
    strings: Mutex<CStrings>,
}

impl Handle {
    fn keep(&self, text: &str) -> Chars {
        self.strings.lock().unwrap_or_else(PoisonError::into_inner).get(text)
    }
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

fn given<T>(argument: Option<T>, name: &str) -> Result<T> {
    argument.ok_or_else(|| invalid(format!("the argument '{name}' is NULL")))
}

fn given_text(text: Text, name: &str) -> Result<Text> {
    given((!text.is_null()).then_some(text), name)
}

fn status(body: impl FnOnce() -> Result<()>) -> Status {
    let (status, message) = match guard(body) {
        Ok(Ok(())) => return CUBER_OK,
        Err(panic) => (CUBER_INTERNAL, panic),
        Ok(Err(error)) => {
            let status = match error.kind() {
                ErrorKind::Io(_) => CUBER_IO,
                ErrorKind::NotAReport => CUBER_NOT_A_REPORT,
                ErrorKind::Syntax | ErrorKind::Damaged => CUBER_DAMAGED,
                ErrorKind::Invalid => CUBER_INVALID,
                _ => CUBER_UNSUPPORTED,
            };
            (status, error.to_string())
        }
    };
    set_last_error(&message);
    status
}

/// Runs a query on an open report and stores its result.
fn answer<T>(
    handle: Option<&Handle>,
    result: Option<&mut MaybeUninit<T>>,
    query: impl FnOnce(&Handle) -> Result<T>,
) -> Status {
    status(|| {
        let (handle, result) = (given(handle, "report")?, given(result, "result")?);
        result.write(query(handle).map_err(|error| error.in_file(handle.report.path()))?);
        Ok(())
    })
}

/// Stores the first `capacity` items of a list, and its whole length.
///
/// # Safety
///
/// `result` has room for `capacity` items.
unsafe fn answer_list<T: Copy>(
    handle: Option<&Handle>,
    result: *mut T,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    query: impl FnOnce(&Handle) -> Result<Vec<T>>,
) -> Status {
    answer(handle, count, |handle| {
        given((capacity == 0 || !result.is_null()).then_some(()), "result")?;
        let items = query(handle)?;
        for (at, &item) in items.iter().take(capacity).enumerate() {
            // SAFETY: the caller promises room for `capacity` items.
            unsafe { result.add(at).write(item) };
        }
        Ok(items.len())
    })
}

/// Stores all items of a list, or none if they do not fit.
///
/// # Safety
///
/// `result` has room for `capacity` items.
unsafe fn answer_all<T: Copy>(
    handle: Option<&Handle>,
    result: *mut T,
    capacity: usize,
    query: impl FnOnce(&Report) -> Result<Vec<T>>,
) -> Status {
    status(|| {
        let Handle { report, .. } = given(handle, "report")?;
        let result = given(std::ptr::NonNull::new(result), "result")?;
        let items = query(report).map_err(|error| error.in_file(report.path()))?;
        let needed = items.len();
        if capacity < needed {
            let message = format!("the buffer holds {capacity} values, and {needed} are needed");
            return Err(invalid(message).in_file(report.path()));
        }
        // SAFETY: the caller promises room for `capacity` items, and there are no more than that.
        unsafe { result.as_ptr().copy_from_nonoverlapping(items.as_ptr(), needed) };
        Ok(())
    })
}

/// Opens a report, or the one in an experiment folder or a zip file, as `CUBER_INTERPRETED`.
/// Values are read on demand.
#[unsafe(no_mangle)]
pub extern "C" fn cuber_open(path: Text, result: Option<&mut MaybeUninit<*mut Handle>>) -> Status {
    cuber_open_view(path, CUBER_INTERPRETED, result)
}

/// The same in a view of your choice.
#[unsafe(no_mangle)]
pub extern "C" fn cuber_open_view(
    path: Text,
    view: View,
    result: Option<&mut MaybeUninit<*mut Handle>>,
) -> Status {
    status(|| {
        let result = given(result, "result")?;
        let additions = view & (CUBER_WITH_CLUSTERS | CUBER_WITH_TASK_TREE);
        let view = view - additions;
        let mut options = match view {
            CUBER_INTERPRETED | CUBER_ITERATIONS_FOLDED => OpenOptions::new(),
            CUBER_AS_STORED => OpenOptions::new().as_stored(),
            _ => return Err(invalid(format!("there is no view {view}"))),
        };
        if additions & CUBER_WITH_CLUSTERS != 0 {
            options = options.clusters(Clusters::Stored);
        }
        if additions & CUBER_WITH_TASK_TREE != 0 {
            options = options.tasks(Tasks::Detached);
        }
        let mut report = Arc::new(options.open(given_text(path, "path")?.os_str())?);
        report.check_layout()?;
        if view == CUBER_ITERATIONS_FOLDED {
            report = Arc::new(cube_analysis::fold_all_iterations(&report));
        }
        result.write(Box::into_raw(Box::new(Handle { report, strings: Mutex::default() })));
        Ok(())
    })
}

/// Frees a report and its strings. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn cuber_close(report: Option<Box<Handle>>) {
    drop(report);
}

/// The message of this thread's last failure, or "". It lasts until the next one.
#[unsafe(no_mangle)]
pub extern "C" fn cuber_last_error() -> *const c_char {
    last_error()
}

/// The number of entities of a kind.
#[unsafe(no_mangle)]
pub extern "C" fn cuber_count(
    report: Option<&Handle>,
    kind: Kind,
    result: Option<&mut MaybeUninit<u32>>,
) -> Status {
    answer(report, result, |handle| Ok(entities::census(&handle.report, kind)?.1 as u32))
}

/// The id of the first entity of a kind with this `CUBER_NAME`. If there is none: `CUBER_INVALID`.
///
/// A region or call path is also found by its mangled name or, if only one region fits, by its name
/// without return type, namespace, template and arguments, or by a pattern with `*`.
#[unsafe(no_mangle)]
pub extern "C" fn cuber_find(
    report: Option<&Handle>,
    kind: Kind,
    name: Text,
    result: Option<&mut MaybeUninit<u32>>,
) -> Status {
    answer(report, result, |handle| {
        entities::find(&handle.report, kind, &given_text(name, "name")?.read())
    })
}

/// A text of an entity.
#[unsafe(no_mangle)]
pub extern "C" fn cuber_text(
    report: Option<&Handle>,
    kind: Kind,
    id: u32,
    field: Field,
    result: Option<&mut MaybeUninit<Chars>>,
) -> Status {
    answer(report, result, |handle| {
        Ok(handle.keep(&entities::text(&handle.report, kind, id, field)?))
    })
}

/// A number of an entity.
#[unsafe(no_mangle)]
pub extern "C" fn cuber_number(
    report: Option<&Handle>,
    kind: Kind,
    id: u32,
    field: Field,
    result: Option<&mut MaybeUninit<i64>>,
) -> Status {
    answer(report, result, |handle| entities::number(&handle.report, kind, id, field))
}

/// An attribute of an entity. The result is NULL if it has none with this key.
#[unsafe(no_mangle)]
pub extern "C" fn cuber_attribute(
    report: Option<&Handle>,
    kind: Kind,
    id: u32,
    key: Text,
    result: Option<&mut MaybeUninit<Chars>>,
) -> Status {
    answer(report, result, |handle| {
        let entity = entities::entity(&handle.report, kind, id)?;
        let value = handle.report.definitions().attribute(entity, &given_text(key, "key")?.read());
        Ok(value.map_or(Chars::NULL, |value| handle.keep(value)))
    })
}

/// The key and the value, as text, of one of a call path's `CUBER_PARAMETERS`.
#[unsafe(no_mangle)]
pub extern "C" fn cuber_parameter(
    report: Option<&Handle>,
    cnode: u32,
    index: u32,
    key: Option<&mut MaybeUninit<Chars>>,
    result: Option<&mut MaybeUninit<Chars>>,
) -> Status {
    answer(report, result, |handle| {
        let (name, value) = parameter(&handle.report, cnode, index)?;
        given(key, "key")?.write(handle.keep(name));
        Ok(handle.keep(&cuber::names::parameter_text(value)))
    })
}

/// The value of a parameter that is a number, or NaN for one that is a text.
#[unsafe(no_mangle)]
pub extern "C" fn cuber_parameter_number(
    report: Option<&Handle>,
    cnode: u32,
    index: u32,
    result: Option<&mut MaybeUninit<f64>>,
) -> Status {
    answer(report, result, |handle| match parameter(&handle.report, cnode, index)?.1 {
        Parameter::Number(number) => Ok(number),
        Parameter::Text(_) => Ok(f64::NAN),
    })
}

fn parameter(report: &Report, cnode: u32, index: u32) -> Result<(&str, Parameter<'_>)> {
    entities::entity(report, CUBER_CNODE, cnode)?;
    let found = report.definitions().parameters(CnodeId::new(cnode)).nth(index as usize);
    found.ok_or_else(|| invalid(format!("call path {cnode} has no parameter {index}")))
}

/// A metric over a part of the program and a part of the system: one value or, if the id of `calls`
/// or `places` is `CUBER_EACH`, one for each entity of that kind, by id.
///
/// What has no value is NaN. The runs of a series are never added up, so there `CUBER_REPORT` as
/// `places` is `CUBER_INVALID`.
///
/// # Safety
///
/// `result` has room for `capacity` values. If that is too few: `CUBER_INVALID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_values(
    report: Option<&Handle>,
    metric: Choice,
    calls: Choice,
    places: Choice,
    result: *mut f64,
    capacity: usize,
) -> Status {
    let query = |report: &Report| {
        let values = values::chosen(report, [metric, calls, places])?;
        // In CubeLib, the minimum or maximum of nothing is 0.
        Ok(if report.options().is_as_stored() { values } else { plain_numbers(values) }.to_f64())
    };
    // SAFETY: the caller makes the same promise.
    unsafe { answer_all(report, result, capacity, query) }
}
