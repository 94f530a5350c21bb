//! Writes `streaming.cubex`, with 100 call paths on 1,024 threads and one row in memory at a time.

use cubew::{ReportBuilder, Rows, Writer};

fn main() -> cubew::Result<()> {
    let mut report = ReportBuilder::new();
    let time = report.metric("time", "sec");
    let mut kernels = Vec::new();
    for number in 0..100 {
        kernels.push(report.call_path(["main", &format!("kernel_{number}")])?);
    }
    for rank in 0..256 {
        for thread in 0..4 {
            report.location(rank, thread);
        }
    }

    let mut row = vec![0.0; report.definitions().locations().len()];
    let mut writer = Writer::create("streaming.cubex", report.into_definitions())?;
    let mut rows = writer.metric(time, Rows::Only(&kernels))?;
    for (number, &kernel) in kernels.iter().enumerate() {
        row.fill(number as f64);
        rows.write(kernel, &row)?;
    }
    writer.finish()
}
