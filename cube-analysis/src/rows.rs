//! What the sources of computed rows share.

use std::path::Path;

use cuber::{Definitions, Flavour, MetricKind, Report, RowSource};

/// The flavour of the rows that a metric of this kind stores.
pub(crate) fn stored_flavour(kind: MetricKind) -> Flavour {
    if kind == MetricKind::Inclusive { Flavour::Inclusive } else { Flavour::Exclusive }
}

/// A report of the rows of `source`, with the extra members of `input`.
pub(crate) fn report_with_members(
    name: &Path,
    definitions: Definitions,
    source: impl RowSource + 'static,
    input: &Report,
) -> Report {
    let mut report = Report::from_source(name, definitions, source);
    input.extra_members().for_each(|member| report.adopt_member(input, member));
    report
}
