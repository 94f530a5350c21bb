//! The largest waits of a trace, for the terminal.

use std::io::Write;
use std::path::Path;

use cube_analysis::document::words;
use cube_trace::waits::{WaitSite, WaitStates};
use cuber::Definitions;

use crate::output::printable;
use crate::{Output, Result};

const SHOWN_CAUSES: usize = 3;
/// A smaller share of the largest site is not shown, and neither is such a cause of a site.
const LEAST_SHARE: f64 = 0.05;

fn print_site(definitions: &Definitions, site: &WaitSite, out: &mut Output) -> Result<()> {
    let path = |cnode| printable(&words::short_path(definitions, cnode)).into_owned();
    let waiters = site
        .waiters
        .iter()
        .filter(|&&(_, seconds)| seconds >= LEAST_SHARE * site.seconds / site.waiters.len() as f64);
    let mut ranks: Vec<_> =
        waiters.map(|&(id, _)| definitions.group(definitions.group_of(id)).rank).collect();
    ranks.sort_unstable();
    ranks.dedup();
    let times = if site.count == 1 { "once".to_owned() } else { format!("{} times", site.count) };
    let kind = site.kind.name();
    let seconds = words::seconds(site.seconds);
    let ranks = words::ranks(&ranks);
    writeln!(out, "\n{kind}: {seconds} on {ranks}, {times}")?;
    if let Some(cnode) = site.cnode {
        writeln!(out, "  in     {}", path(cnode))?;
    }
    // Among many ranks that share the blame, the largest is shown however small it is.
    let is_large = |at: usize, seconds| at == 0 || seconds >= LEAST_SHARE * site.seconds;
    let causes = site.causes.iter().enumerate().filter(|(at, it)| is_large(*at, it.seconds));
    for (_, cause) in causes.take(SHOWN_CAUSES) {
        let place = words::location(definitions, cause.location);
        let seconds = words::seconds(cause.seconds);
        writeln!(out, "  cause  {} on {place}: {seconds}", path(cause.cnode))?;
    }
    Ok(())
}

pub(super) fn print(found: &WaitStates, report: &Path, out: &mut Output) -> Result<()> {
    match found.largest.first() {
        None => writeln!(out, "No wait state was found.")?,
        Some(largest) => {
            writeln!(out, "The largest waits, summed over all who wait:")?;
            for site in
                found.largest.iter().filter(|it| it.seconds >= LEAST_SHARE * largest.seconds)
            {
                print_site(found.report.definitions(), site, out)?;
            }
        }
    }
    writeln!(out)?;
    for (topic, seconds) in found.unanalysed.iter().filter(|&&(_, seconds)| seconds > 0.0) {
        writeln!(out, "Not analysed: {topic}, with {}.", words::seconds(*seconds))?;
    }
    Ok(writeln!(out, "All wait states are in {}.", report.display())?)
}
