//! The state behind a `cube_t`, and the one way in which entry points reach it.

use std::cell::{Cell, RefCell};
use std::ffi::c_int;

use cube_c_support::{CStrings, Chars, guard};
use cubew::{Definitions, Entity, Result};

use crate::enums::CFlavour;
use crate::handles::{Handle, Handles, Pair};
use crate::invalid;
use crate::output::Output;
use crate::rows::{self, RowState};
use crate::stream::{Callbacks, SystemSize};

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

pub(crate) enum Written {
    AsAsked,
    WithRefusals,
}

#[derive(Default)]
pub(crate) struct Report {
    pub(crate) output: Output,
    pub(crate) handles: Handles,
    pub(crate) strings: CStrings,
    pub(crate) rows: RowState,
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

    /// Completes the file, unless that is done. Gives `None` if the report has failed.
    pub(crate) fn finish(&'static self) -> Option<Written> {
        if self.is_shared.get() {
            return with(Some(self), |report, _| {
                report
                    .output
                    .fail(invalid("only cubew_mpi_close can end a report that ranks share"));
                Ok(None)
            });
        }
        let wants_system = |report: &mut Report, _| {
            Ok(report.output.is_open() && report.output.definitions().nodes().len() == 0)
        };
        // The callbacks may call back, so the report is not borrowed while they run.
        if let Some(callbacks) = self.callbacks.take()
            && with(Some(self), wants_system)
        {
            callbacks.run(self);
        }
        with(Some(self), |report, _| {
            if report.output.is_open() {
                report.output.write(|writer| rows::end_metric(writer, report.rows.locations));
                report.output.close();
            }
            let written =
                if report.output.has_refused { Written::WithRefusals } else { Written::AsAsked };
            Ok((!report.output.recall_failure()).then_some(written))
        })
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
