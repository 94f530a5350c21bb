//! Prints the time of one call path on each thread: `by_location REPORT main/solve`.

use cuber::{Flavour, Report};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, path] = &arguments[..] else { return Err("usage: by_location REPORT PATH".into()) };
    let report = Report::open(file)?;
    let call_path = report.find_call_path(path.split('/'))?;
    let block = report.row_block(report.find_metric("time")?, &[call_path], Flavour::Inclusive)?;

    let definitions = report.definitions();
    for (location, seconds) in definitions.locations().zip(block.row(0).to_f64()) {
        let rank = definitions.group(definitions.group_of(location)).rank;
        println!("{rank}.{} {seconds}", definitions.location(location).rank);
    }
    Ok(())
}
