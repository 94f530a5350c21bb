//! The report as a whole.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::os::unix::ffi::OsStrExt;

use cube_c_support::{Chars, List, Text, guard, last_error};
use cubew::Entity;

use super::optional_text;
use crate::enums::{CBool, CFlavour, MASTER, SLAVE};
use crate::finish::Written;
use crate::output::Output;
use crate::pairs::PairList;
use crate::report::handles::{CCnode, CCube, CMetric, CRegion};
use crate::report::{Cube, edit, read, read_text, with};
use crate::{invalid, rows};

type OwnedCube = *mut Cube;
type AnyList = c_void;

const STATISTICS_KEY: &str = "statisticfile";
const FLAT_TREE_KEY: &str = "withflattree";

/// Begins the report `<name>.cubex`, which appears when it is complete.
///
/// If the file cannot be made, that is printed and the result still takes every call.
/// `CUBE_SLAVE` touches no file. `compressed` is ignored: `CUBEW_ZLIB_COMPRESSION` decides.
#[unsafe(no_mangle)]
pub extern "C" fn cube_create(name: Text, flavour: CFlavour, compressed: CBool) -> OwnedCube {
    let _ = compressed;
    let created = guard(|| {
        let mut path = name.os_str().to_owned();
        path.push(".cubex");
        let mut output = Output::without_file(path.into());
        match flavour {
            SLAVE => {}
            _ if name.is_null() => {
                output.fail(invalid("cannot create a report whose name is NULL"))
            }
            MASTER => output.create_file(),
            _ => output.fail(invalid("only CUBE_MASTER can write a report")),
        }
        Box::into_raw(Box::new(Cube::new(output, flavour)))
    });
    created.unwrap_or_default()
}

/// Completes the report and frees it with all its handles and strings.
///
/// Returns 0 if all is well, 1 if the report is written but some call was refused, and -1 if the
/// report has failed or `cube` is NULL. CubeW lacks this function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cubew_close(cube: OwnedCube) -> c_int {
    // SAFETY: the pointer is NULL or from `cube_create`.
    let Some(open) = (unsafe { cube.as_ref() }) else { return -1 };
    let written = open.finish();
    if !open.is_shared.get() {
        // SAFETY: C gives the report up with this call.
        drop(unsafe { Box::from_raw(cube) });
    }
    match written {
        Some(Written::AsAsked) => 0,
        Some(Written::WithRefusals) => 1,
        None => -1,
    }
}

/// `cubew_close` without the status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cube_free(cube: OwnedCube) {
    // SAFETY: the two functions ask the same of their caller.
    unsafe { cubew_close(cube) };
}

/// This thread's last failure or warning, as file and cause, or "". CubeW lacks this function.
#[unsafe(no_mangle)]
pub extern "C" fn cubew_last_error() -> *const c_char {
    last_error()
}

/// Completes the report and keeps the handles. A second call does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn cube_write_finish(cube: CCube) {
    cube.map(Cube::finish);
}

/// Does nothing: the definitions are written when the report is completed.
#[unsafe(no_mangle)]
pub extern "C" fn cube_write_def(cube: CCube) {
    let _ = cube;
}

/// Ends the open metric and adds a file to the report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cube_write_misc_data(
    cube: CCube,
    name: Text,
    data: *const c_char,
    len: u64,
) {
    with(cube, |report, _| {
        let name = name.read();
        let bytes = match isize::try_from(len) {
            Ok(0) => &[],
            // SAFETY: C promises `len` bytes.
            Ok(len) if !data.is_null() => unsafe {
                std::slice::from_raw_parts(data.cast(), len as usize)
            },
            _ => return Err(invalid(format!("member '{name}' does not have {len} bytes"))),
        };
        let mut refusal = Ok(());
        report.output.write(|writer| {
            rows::end_metric(writer, report.rows.locations)?;
            match writer.add_member(&name, bytes) {
                Err(error) if error.kind() == cubew::ErrorKind::Invalid => refusal = Err(error),
                added => added?,
            }
            Ok(())
        });
        refusal
    });
}

/// Adds an address that `@mirror@` in a URL can stand for.
#[unsafe(no_mangle)]
pub extern "C" fn cube_def_mirror(cube: CCube, url: Text) {
    with(cube, |report, _| {
        report.output.edit().add_mirror(&url.read());
        report.handles.mirrors.push(report.strings.get(&url.read()));
        Ok(())
    });
}

/// The same as `cube_def_mirror`.
#[unsafe(no_mangle)]
pub extern "C" fn cube_add_mirror(cube: CCube, url: Text) {
    cube_def_mirror(cube, url);
}

macro_rules! titles {
    ($($field:ident: $set:ident $get:ident)*) => {$(
        /// Sets the heading of a tree.
        #[unsafe(no_mangle)]
        pub extern "C" fn $set(cube: CCube, title: Text) {
            edit(cube, |all, _| all.titles_mut().$field = title.read().into());
        }

        getters! {
            /// The heading, or NULL.
            $get(cube: CCube) -> Chars = optional_text(|all, _| &all.titles().$field);
        }
    )*};
}

titles! {
    metrics: cube_set_metrics_title cube_get_metrics_title
    calls: cube_set_calltree_title cube_get_calltree_title
    system: cube_set_systemtree_title cube_get_systemtree_title
}

fn set_attribute(cube: CCube, key: &str, value: &str) {
    with(cube, |report, _| {
        report.set_attribute(Entity::Report, key, value);
        Ok(())
    });
}

/// Names the file with Scalasca's statistics.
#[unsafe(no_mangle)]
pub extern "C" fn cube_set_statistic_name(cube: CCube, name: Text) {
    set_attribute(cube, STATISTICS_KEY, &name.read());
}

/// Says whether a viewer should offer the flat profile. By default it should.
#[unsafe(no_mangle)]
pub extern "C" fn cube_enable_flat_tree(cube: CCube, enabled: CBool) {
    set_attribute(cube, FLAT_TREE_KEY, if enabled != 0 { "yes" } else { "no" });
}

getters! {
    cube_get_statistic_name(cube: CCube) -> Chars =
        read_text(|all, _| all.attribute(Entity::Report, STATISTICS_KEY).unwrap_or(""));
    cube_is_flat_tree_enabled(cube: CCube) -> CBool =
        read(|all, _| (all.attribute(Entity::Report, FLAT_TREE_KEY) != Some("no")).into());
    /// The metric, call path or region with an id, or NULL.
    cube_get_metric(cube: CCube, id: u32) -> CMetric =
        with(|report, _| Ok(report.handles.metrics.list.get(id)));
    cube_get_cnode(cube: CCube, id: u32) -> CCnode =
        with(|report, _| Ok(report.handles.cnodes.list.get(id)));
    cube_get_region(cube: CCube, id: u32) -> CRegion =
        with(|report, _| Ok(report.handles.regions.list.get(id)));
}

fn address<T: Copy, L>(list: &List<T>) -> *mut L {
    std::ptr::from_ref(list).cast_mut().cast()
}

macro_rules! lists {
    ($($(#[$doc:meta])* $name:ident -> $list:ty: $($field:ident).+;)*) => {
        getters! {$(
            $(#[$doc])*
            $name(cube: CCube) -> *mut $list =
                with(|report, _| Ok(address(&report.handles.$($field).+)));
        )*}
    };
}

lists! {
    /// All metrics. Each of these lists is for reading, and grows with the report.
    cube_get_met -> AnyList: metrics.list;
    /// The root metrics.
    cube_get_rmet -> AnyList: root_metrics;
    /// All call paths.
    cube_get_cnd -> AnyList: cnodes.list;
    /// The root call paths.
    cube_get_rcnd -> AnyList: root_cnodes;
    /// All regions.
    cube_get_reg -> AnyList: regions.list;
    /// The roots of the system tree.
    cube_get_root_stn -> AnyList: root_nodes;
    /// All topologies.
    cube_get_cart -> AnyList: topologies.list;
    /// The mirrors, as strings.
    cube_get_mirr -> AnyList: mirrors;
    /// The report's attributes.
    cube_get_attr -> PairList: attributes.list;
}

macro_rules! reservations {
    ($($name:ident)*) => {$(
        /// A hint that is not needed. Returns 0.
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(cube: CCube, count: c_uint) -> c_int {
            let _ = (cube, count);
            0
        }
    )*};
}

reservations!(cube_reserve_metrics cube_reserve_regions cube_reserve_cnodes cube_reserve_carts);

/// Copies `name` to `out`, with `_` for each byte but letters, digits, `:` and `=`.
///
/// `out` has room for `strlen(name) + 1` bytes. Returns whether the two differ.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cube_make_unique_name(name: Text, out: *mut c_char) -> bool {
    if out.is_null() {
        return false;
    }
    let name = name.os_str().as_bytes();
    let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || b":=".contains(&byte);
    let mut unique: Vec<u8> = name.iter().map(|&b| if is_kept(b) { b } else { b'_' }).collect();
    let differs = unique != name;
    unique.push(0);
    // SAFETY: C promises the room.
    unsafe { out.copy_from_nonoverlapping(unique.as_ptr().cast(), unique.len()) };
    differs
}

/// A copy from `malloc`, which the caller frees. NULL gives NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cubew_strdup(text: Text) -> *mut c_char {
    text.duplicate()
}

/// Does nothing, as in a default build of CubeW.
#[unsafe(no_mangle)]
pub extern "C" fn cubew_init_allocs(
    allocate: Option<extern "C" fn(usize, *mut c_void) -> *mut c_void>,
    is_external: Option<extern "C" fn(*mut c_void, *mut c_void) -> bool>,
    user: *mut c_void,
) {
    let _ = (allocate, is_external, user);
}

/// Returns 0: no allocator of the client's is in use.
#[unsafe(no_mangle)]
pub extern "C" fn cubew_initialized() -> c_int {
    0
}
