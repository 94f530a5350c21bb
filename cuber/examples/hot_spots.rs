//! Prints the five regions that take most time themselves: `hot_spots REPORT`.

use cuber::{Places, Report};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let report = Report::open(std::env::args_os().nth(1).ok_or("usage: hot_spots REPORT")?)?;
    let profile = report.flat_profile(report.find_metric("time")?, Places::All)?;
    let seconds = |region| profile.exclusive(region).to_f64();

    let mut regions = report.definitions().called_regions();
    regions.sort_by(|&a, &b| seconds(b).total_cmp(&seconds(a)));
    for region in regions.into_iter().take(5) {
        println!("{} {}", report.definitions().region_name(region), seconds(region));
    }
    Ok(())
}
