//! Streams a report into a file.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use cube_format::index::RowOrder;
use cuber::{CnodeId, MetricId, Report, Result, RowBlock, ValueType, Values, parallel};
use cubew::{HeldRows, Options, Rows, Writer};

/// Up to this size the writer holds a metric in memory, so its rows need not be announced.
const UNANNOUNCED_BYTES: u64 = 32 << 20;
/// So many metrics are computed at once, at most, so that memory does not follow the cores.
const METRICS_AT_ONCE: NonZeroUsize = NonZeroUsize::new(3).unwrap();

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
    let threads = parallel::default_threads().min(METRICS_AT_ONCE);
    let buffers = Buffers::new(report, threads.get() + 1);
    let mut done = 0.0;
    let folder = writer.scratch_folder().map(Path::to_owned).unwrap_or_default();
    let write = |&metric: &MetricId, ahead: Ahead| {
        let mut tell = |part: f64| progress((done + part) / metrics.len() as f64);
        tell(0.0);
        match ahead {
            Ahead::InMemory(computed) => {
                computed.write(&mut writer, report, metric)?;
                buffers.give_back(computed.rows.into_values());
            }
            Ahead::Spooled(rows) => rows.write(&mut writer, metric)?,
            Ahead::Nothing => stream(&mut writer, report, metric, tell)?,
        }
        done += 1.0;
        Ok(())
    };
    let compute = |&metric: &MetricId| Ahead::compute(report, metric, &buffers, &folder);
    parallel::pipeline(threads, 0, &metrics, compute, write)?;
    writer.finish()?;
    progress(1.0);
    Ok(())
}

fn stream(
    writer: &mut Writer,
    report: &Report,
    metric: MetricId,
    mut progress: impl FnMut(f64),
) -> Result<()> {
    let cnodes = report.stored_cnodes(metric)?;
    if cnodes.is_empty() {
        return Ok(());
    }
    let row_bytes = report.definitions().row_bytes(metric).max(1);
    let announces = cnodes.len() as u64 * row_bytes > UNANNOUNCED_BYTES;
    let mut rows =
        writer.metric(metric, if announces { Rows::Only(&cnodes) } else { Rows::AsWritten })?;
    let step = (UNANNOUNCED_BYTES / row_bytes).max(1);
    let mut written = 0;
    report.for_each_stored_row(metric, |cnode, row| {
        written += 1;
        if written % step == 0 {
            progress(written as f64 / cnodes.len() as f64);
        }
        rows.write(cnode, row)
    })
}

/// Memory for computed metrics. Using it again saves paging it in for each.
struct Buffers(Mutex<Vec<Values>>);

impl Buffers {
    fn new(report: &Report, count: usize) -> Self {
        let definitions = report.definitions();
        let is_needed = definitions.metrics().any(|metric| Computed::suits(report, metric));
        let cells = definitions.cnodes().len() * definitions.locations().len();
        let buffer = |_| Values::with_capacity(ValueType::Double, cells);
        Self(Mutex::new((0..count).filter(|_| is_needed).map(buffer).collect()))
    }

    fn take(&self, value_type: ValueType) -> Values {
        let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut values = spare.unwrap_or_else(|| Values::neutral(value_type, 0));
        values.reset(value_type, 0);
        values
    }

    fn give_back(&self, values: Values) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(values);
    }
}

/// What a thread has done for a metric before the writer comes to it.
enum Ahead {
    /// Its rows are cheap, or come on several threads anyway.
    Nothing,
    InMemory(Computed),
    Spooled(HeldRows),
}

impl Ahead {
    /// A metric that sums over subtrees takes one thread, so those are computed side by side.
    fn compute(
        report: &Report,
        metric: MetricId,
        buffers: &Buffers,
        folder: &Path,
    ) -> Result<Self> {
        if report.knows_rows(metric) {
            // The source may have to work out which rows it has, and can do that meanwhile.
            return report.stored_cnodes(metric).map(|_| Self::Nothing);
        }
        if Computed::suits(report, metric) {
            return Computed::of(report, metric, buffers).map(Self::InMemory);
        }
        let mut rows = HeldRows::new(folder.into(), report.definitions().metric(metric).value_type);
        report.for_each_stored_row(metric, |cnode, row| rows.push(cnode, row))?;
        Ok(Self::Spooled(rows))
    }
}

/// The rows of a metric that are not neutral.
struct Computed {
    cnodes: Vec<CnodeId>,
    rows: RowBlock,
}

impl Computed {
    fn suits(report: &Report, metric: MetricId) -> bool {
        let definitions = report.definitions();
        let most_bytes = definitions.cnodes().len() as u64 * definitions.row_bytes(metric);
        let is_stored = !definitions.metric(metric).kind.is_derived();
        is_stored && !report.knows_rows(metric) && most_bytes <= UNANNOUNCED_BYTES
    }

    fn of(report: &Report, metric: MetricId, buffers: &Buffers) -> Result<Self> {
        let definitions = report.definitions();
        let width = definitions.locations().len();
        let mut cnodes = Vec::new();
        let mut values = buffers.take(definitions.metric(metric).value_type);
        report.for_each_stored_row(metric, |cnode, row| {
            cnodes.push(cnode);
            values.extend(row);
            Ok(())
        })?;
        Ok(Self { cnodes, rows: RowBlock::new(values, width) })
    }

    /// In the order of the file the rows need no spool.
    fn write(&self, writer: &mut Writer, report: &Report, metric: MetricId) -> Result<()> {
        if self.cnodes.is_empty() {
            return Ok(());
        }
        let mut places = vec![None; report.definitions().cnodes().len()];
        self.cnodes.iter().enumerate().for_each(|(at, cnode)| places[cnode.index()] = Some(at));
        let mut rows = writer.metric(metric, Rows::Only(&self.cnodes))?;
        let order = RowOrder::of(report.definitions().metric(metric).kind);
        for cnode in order.cnodes(report.definitions().call_tree()) {
            if let Some(at) = places[cnode.index()] {
                rows.write(cnode, self.rows.row(at))?;
            }
        }
        Ok(())
    }
}
