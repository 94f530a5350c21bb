//! Streams a report into a file.

use std::path::Path;

use cuber::{Report, Result};
use cubew::{Options, Rows};

/// Up to this size the writer holds a metric in memory, so its rows need not be announced.
const UNANNOUNCED_BYTES: u64 = 32 << 20;

/// Writes a report with its extra members. `path` may be a file that the report reads from.
pub fn save(report: &Report, path: impl AsRef<Path>, options: Options) -> Result<()> {
    save_with_progress(report, path, options, |_| {})
}

/// Like [`save`], and tells `progress` now and then what fraction is done.
pub fn save_with_progress(
    report: &Report,
    path: impl AsRef<Path>,
    options: Options,
    mut progress: impl FnMut(f64),
) -> Result<()> {
    let definitions = report.definitions();
    let mut writer = options.create(path, definitions.clone())?;
    for name in report.extra_members() {
        writer.add_member(name, &report.member(name)?.unwrap_or_default())?;
    }
    let metrics = definitions.metrics().filter(|&id| !definitions.metric(id).kind.is_derived());
    let metrics: Vec<_> = metrics.collect();
    for (done, &metric) in metrics.iter().enumerate() {
        progress(done as f64 / metrics.len() as f64);
        let cnodes = report.stored_cnodes(metric)?;
        if cnodes.is_empty() {
            continue;
        }
        let row_bytes = definitions.row_bytes(metric).max(1);
        let announces =
            cnodes.len() as u64 * row_bytes > UNANNOUNCED_BYTES && report.knows_rows(metric);
        let mut rows =
            writer.metric(metric, if announces { Rows::Only(&cnodes) } else { Rows::AsWritten })?;
        let (mut written, step) = (0, (UNANNOUNCED_BYTES / row_bytes).max(1));
        report.for_each_stored_row(metric, |cnode, row| {
            written += 1;
            if written % step == 0 {
                progress(
                    (done as f64 + written as f64 / cnodes.len() as f64) / metrics.len() as f64,
                );
            }
            rows.write(cnode, row)
        })?;
    }
    writer.finish()?;
    progress(1.0);
    Ok(())
}
