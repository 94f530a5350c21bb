//! The Rust clients that `make bench` times.

mod deflate;
mod generate;
mod paje;
mod shapes;
mod timers;

use std::process::ExitCode;

use cuber::{Places, Report, Result};
use shapes::Difference;

const USAGE: &str = "\
usage: cube-bench open REPORT
       cube-bench totals REPORT
       cube-bench deflate REPORT
       cube-bench paje TRACE EVENTS
       cube-bench load TRACE
       cube-bench timers
       cube-bench ranks|runs FOLDER COUNT
       cube-bench sparse REPORT CALLPATHS PROCESSES
       cube-bench diagonal REPORT LOCATIONS
       cube-bench clusters REPORT ITERATIONS PROCESSES
       cube-bench generate REPORT METRICS CALLPATHS PROCESSES THREADS [CALLEES]";

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let sizes: Vec<u32> = words.iter().skip(2).filter_map(|word| word.parse().ok()).collect();
    let result = match (words.first().map(String::as_str), words.get(1), sizes.as_slice()) {
        (Some("open"), Some(path), []) => Report::open(path).map(|report| print_counts(&report)),
        (Some("totals"), Some(path), []) => print_totals(path),
        (Some("deflate"), Some(path), []) => deflate::compare(path),
        (Some("generate"), Some(path), &[metrics, cnodes, processes, threads]) => {
            generate::write(path, [metrics, cnodes, processes, threads, generate::CHILDREN])
        }
        (
            Some("generate"),
            Some(path),
            &[metrics, cnodes, processes, threads, children @ 1..=u32::MAX],
        ) => generate::write(path, [metrics, cnodes, processes, threads, children]),
        (Some("ranks"), Some(folder), &[count]) => shapes::runs(folder, count, Difference::Rank),
        (Some("runs"), Some(folder), &[count]) => shapes::runs(folder, count, Difference::CallPath),
        (Some("sparse"), Some(path), &[cnodes, processes]) => {
            shapes::sparse(path, cnodes, processes)
        }
        (Some("diagonal"), Some(path), &[locations]) => shapes::diagonal(path, locations),
        (Some("clusters"), Some(path), &[iterations, processes]) => {
            shapes::clusters(path, iterations as usize, processes as usize)
        }
        (Some("paje"), Some(path), &[events]) => paje::write(path, events.into())
            .map(|written| println!("{written}"))
            .map_err(|error| cuber::Error::from(error).in_file(path)),
        (Some("load"), Some(path), []) => {
            cube_trace::Trace::open(path).map(|trace| println!("{}", trace.record_count()))
        }
        (Some("timers"), None, []) => {
            timers::run();
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    result
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn print_counts(report: &Report) {
    let definitions = report.definitions();
    println!(
        "callpaths {} locations {}",
        definitions.cnodes().len(),
        definitions.locations().len()
    );
}

/// Prints, for each metric, the sums of all call paths' inclusive and exclusive values.
fn print_totals(path: &str) -> Result<()> {
    let report = Report::open(path)?;
    let definitions = report.definitions();
    print_counts(&report);
    for metric in definitions.metrics().filter(|&id| !definitions.metric(id).ghost) {
        let values = report.call_tree_values(metric, Places::All)?;
        let [inclusive, exclusive] =
            [values.inclusive, values.exclusive].map(|of| of.to_f64().iter().sum::<f64>());
        println!("{} {inclusive:e} {exclusive:e}", definitions.metric(metric).name);
    }
    Ok(())
}
