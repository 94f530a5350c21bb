//! Says whether a run is over 5% slower than its baseline, and why: `regression RUN BASELINE`.

use std::sync::Arc;

use cube_analysis::regression::{Criterion, check};
use cuber::Report;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [run, baseline] = &arguments[..] else {
        return Err("usage: regression RUN BASELINE".into());
    };
    let run = Arc::new(Report::open(run)?);
    let baseline = Arc::new(Report::open(baseline)?);

    let verdict = check(&[run], &[baseline], &Criterion::new(5.0))?;
    println!("{} {:+.1}%", verdict.outcome.key(), verdict.percent());
    for cause in &verdict.causes {
        println!("{:+} {} {}", cause.added, verdict.unit, cause.path);
    }
    Ok(())
}
