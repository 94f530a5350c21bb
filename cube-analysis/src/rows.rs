//! What the sources of computed rows share.

use std::path::Path;

use cuber::{CnodeId, Definitions, Flavour, MetricKind, Piece, Report, Result, RowSource, Values};

/// The flavour of the rows that a metric of this kind stores.
pub(crate) fn stored_flavour(kind: MetricKind) -> Flavour {
    if kind == MetricKind::Inclusive { Flavour::Inclusive } else { Flavour::Exclusive }
}

/// Serves [`RowSource::visit`](cuber::RowSource::visit) from a function that makes blocks of rows.
pub(crate) fn visit_blocks(
    cnodes: &[CnodeId],
    width: usize,
    sink: &mut dyn FnMut(Piece<'_>),
    rows_of: impl Fn(&[CnodeId]) -> Result<Values>,
) -> Result<()> {
    visit_blocks_of(block_len(width), cnodes, width, sink, rows_of)
}

/// Like [`visit_blocks`], with blocks of `len` rows.
pub(crate) fn visit_blocks_of(
    len: usize,
    cnodes: &[CnodeId],
    width: usize,
    sink: &mut dyn FnMut(Piece<'_>),
    rows_of: impl Fn(&[CnodeId]) -> Result<Values>,
) -> Result<()> {
    for (cnodes, first) in cnodes.chunks(len).zip((0..).step_by(len)) {
        let rows = rows_of(cnodes)?;
        for at in 0..cnodes.len() {
            let values = rows.slice(at * width..(at + 1) * width);
            sink(Piece { index: first + at, first_column: 0, values });
        }
    }
    Ok(())
}

/// How many rows of `width` values are worked on at once.
pub(crate) fn block_len(width: usize) -> usize {
    ((1 << 16) / width.max(1)).max(1)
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
