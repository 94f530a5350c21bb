//! Completes a report.

use crate::report::{Cube, Report, with};
use crate::{invalid, rows};

pub(crate) enum Written {
    AsAsked,
    WithRefusals,
}

impl Cube {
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
