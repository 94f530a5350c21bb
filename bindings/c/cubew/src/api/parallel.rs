//! What `libcubew_mpi` needs to let other processes write rows.

use std::ffi::{CString, c_char, c_void};

use cube_c_support::{Text, set_last_error};

use crate::invalid;
use crate::layout::{Layout, Reservation};
use crate::report::handles::{CCube, CMetric};
use crate::report::{Report, with};

/// Says whether other processes are writing rows. CubeW lacks this function.
///
/// While they are, a call that would complete the report makes it fail, and frees nothing.
#[unsafe(no_mangle)]
pub extern "C" fn cubew_set_shared(cube: CCube, shared: bool) {
    if let Some(cube) = cube {
        cube.is_shared.set(shared);
    }
}

/// Moves the unfinished report into a file that `create` makes under the name that it is given.
///
/// `create` returns NULL, or why it has failed, which makes the report fail. It must not call this
/// library. CubeW lacks this function.
#[unsafe(no_mangle)]
pub extern "C" fn cubew_recreate_file(
    cube: CCube,
    create: Option<extern "C" fn(name: *const c_char, context: *mut c_void) -> Text>,
    context: *mut c_void,
) {
    with(cube, |report, _| {
        let create = create.ok_or_else(|| invalid("no function is given to create the file"))?;
        report.output.write(|writer| {
            writer.recreate_file(|path| {
                let name = CString::new(path.as_os_str().as_encoded_bytes())?;
                let cause = create(name.as_ptr(), context);
                if cause.is_null() { Ok(()) } else { Err(std::io::Error::other(cause.read())) }
            })
        });
        Ok(())
    });
}

/// Makes room for a metric's known rows, which other processes write as values of type `dtype`.
///
/// The rows are zero bytes until then, and are never compressed. The result lasts until the next
/// such call. NULL means that the report has failed. CubeW lacks this function.
#[unsafe(no_mangle)]
pub extern "C" fn cubew_reserve_rows(cube: CCube, metric: CMetric, dtype: Text) -> *const Layout {
    with(cube, |Report { output, rows, .. }, cube| {
        rows.reservation = None;
        if !output.is_open() {
            output.fail(invalid("the report is not open for writing"));
        }
        let locations = rows.fix_locations(cube, output.definitions());
        output.write(|writer| {
            let metric = cube.need(metric, "rows cannot be reserved for a NULL metric")?;
            let reservation = Reservation::new(writer, metric, &dtype.read(), locations)?;
            rows.reservation = Some(Box::new(reservation));
            Ok(())
        });
        if output.compresses {
            output.warn(invalid("rows that are written in parallel are not compressed"));
        }
        Ok(rows.reservation.as_ref().map_or(std::ptr::null(), |kept| &raw const kept.layout))
    })
}

/// Makes the report fail for `cause`, unless it has failed already. CubeW lacks this function.
///
/// If `cube` is NULL, `cause` only becomes the text of `cubew_last_error`.
#[unsafe(no_mangle)]
pub extern "C" fn cubew_abandon(cube: CCube, cause: Text) {
    set_last_error(&cause.read());
    with(cube, |report, _| {
        report.output.fail(invalid(cause.read()));
        Ok(())
    });
}
