//! Writes `samples.cubex` from names and samples.

fn main() -> cubew::Result<()> {
    let mut report = cubew::ReportBuilder::new();
    let time = report.metric("time", "sec");
    for (path, rank, seconds) in [("main", 0, 0.25), ("main/solve", 0, 4.0), ("main/solve", 1, 3.5)]
    {
        let call_path = report.call_path(path.split('/'))?;
        let location = report.location(rank, 0);
        report.add(time, call_path, location, seconds)?;
    }
    report.write("samples.cubex")
}
