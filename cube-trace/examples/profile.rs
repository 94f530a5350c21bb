//! Prints each call path's time in a trace of any size: `profile TRACE`.

use cuber::{Places, names};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: profile TRACE")?;
    let profile = cube_trace::OpenOptions::new().reader(&path)?.profile()?;
    profile.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));

    let report = profile.report;
    let time = report.call_tree_values(report.find_metric("time")?, Places::All)?;
    for cnode in report.definitions().call_tree().preorder() {
        println!("{} {}", names::path(report.definitions(), cnode), time.inclusive(cnode).to_f64());
    }
    Ok(())
}
