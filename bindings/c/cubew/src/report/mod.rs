//! The state behind a `cube_t`, and the one way in which entry points reach it.
//!
//! The report owns its handles, and each handle points back to it, as CubeW's interface demands.

pub(crate) mod handles;

use std::cell::{Cell, RefCell};
use std::ffi::c_int;

use cube_c_support::{CStrings, Chars, guard};
use cubew::{Definitions, Entity, Result, Values};

use crate::callbacks::{Callbacks, SystemSize};
use crate::enums::CFlavour;
use crate::invalid;
use crate::layout::Reservation;
use crate::output::Output;
use crate::pairs::Pair;
use handles::{Handle, Handles};

/// It begins as `cube_t` of `cubew_base.h`.
#[repr(C)]
pub(crate) struct Cube {
    private_head: [usize; 22],
    private_flag: c_int,
    cube_flavour: CFlavour,
    report: RefCell<Report>,
    /// C writes to this directly.
    pub(crate) streamed_size: Cell<SystemSize>,
    pub(crate) callbacks: Cell<Option<Callbacks>>,
    /// Other processes write rows, so only `libcubew_mpi` knows when the report is whole.
    pub(crate) is_shared: Cell<bool>,
}

#[derive(Default)]
pub(crate) struct Report {
    pub(crate) output: Output,
    pub(crate) handles: Handles,
    pub(crate) strings: CStrings,
    pub(crate) rows: RowState,
}

#[derive(Default)]
pub(crate) struct RowState {
    /// The length of a row. The first one fixes it, and the call tree.
    pub(crate) locations: Option<usize>,
    /// A location was refused, so the client counts one column more than the report.
    pub(crate) lacks_column: bool,
    pub(crate) converted: Option<Values>,
    pub(crate) reservation: Option<Box<Reservation>>,
}

impl RowState {
    #[inline]
    pub(crate) fn fix_locations(&mut self, cube: &Cube, definitions: &Definitions) -> usize {
        *self.locations.get_or_insert_with(|| {
            definitions.locations().len() + cube.streamed_size.get().number_locations as usize
        })
    }
}

/// Runs `body` on the report of a handle. Its error is a refused call, and a panic fails the report.
///
/// Those two, and a NULL handle, give the default: NULL, 0 or an empty string.
#[inline]
pub(crate) fn with<H: Handle, T: Default>(
    handle: Option<&'static H>,
    body: impl FnOnce(&mut Report, &'static H) -> Result<T>,
) -> T {
    let Some(handle) = handle else { return T::default() };
    let Ok(mut report) = handle.cube().report.try_borrow_mut() else { return T::default() };
    match guard(|| body(&mut report, handle)) {
        Ok(Ok(result)) => return result,
        Ok(Err(error)) => report.output.refuse(error),
        Err(panic) => report.output.fail(invalid(panic)),
    }
    T::default()
}

/// Looks something up in the definitions.
pub(crate) fn read<H: Handle, T: Default>(
    handle: Option<&'static H>,
    get: impl FnOnce(&Definitions, &H) -> T,
) -> T {
    with(handle, |report, handle| Ok(get(report.output.definitions(), handle)))
}

/// Looks a text up in the definitions.
pub(crate) fn read_text<H: Handle>(
    handle: Option<&'static H>,
    get: impl for<'a> FnOnce(&'a Definitions, &H) -> &'a str,
) -> Chars {
    with(handle, |report, handle| Ok(report.strings.get(get(report.output.definitions(), handle))))
}

/// Changes the definitions in a way that cannot fail.
pub(crate) fn edit<H: Handle>(
    handle: Option<&'static H>,
    change: impl FnOnce(&mut Definitions, &H),
) {
    with(handle, |report, handle| {
        change(report.output.edit(), handle);
        Ok(())
    });
}

impl Cube {
    pub(crate) fn new(output: Output, cube_flavour: CFlavour) -> Self {
        let (private_head, private_flag, streamed_size, callbacks, is_shared) = Default::default();
        let report = RefCell::new(Report { output, ..Report::default() });
        Self {
            private_head,
            private_flag,
            cube_flavour,
            report,
            streamed_size,
            callbacks,
            is_shared,
        }
    }

    /// Refuses a handle of another report, whose id would mean something else here.
    #[inline]
    pub(crate) fn own<H: Handle>(&self, handle: Option<&'static H>) -> Result<Option<&'static H>> {
        match handle {
            Some(handle) if !std::ptr::eq(handle.cube(), self) => {
                Err(invalid("a handle belongs to another report"))
            }
            _ => Ok(handle),
        }
    }

    /// Like [`own`](Self::own), and refuses NULL with the message `missing`.
    #[inline]
    pub(crate) fn need<H: Handle>(
        &self,
        handle: Option<&'static H>,
        missing: &str,
    ) -> Result<&'static H> {
        self.own(handle)?.ok_or_else(|| invalid(missing))
    }
}

impl Report {
    pub(crate) fn set_attribute(&mut self, entity: Entity, key: &str, value: &str) {
        self.output.edit().set_attribute(entity, key, value);
        if entity == Entity::Report {
            let (key, value) = (self.strings.get(key), self.strings.get(value));
            self.handles.attributes.add(Pair { key, value });
        }
    }
}
