//! The filter file that `-g` writes.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use cube_analysis::score::{Criteria, Filter, Line, RegionType};

use super::Scored;
use super::layout::{Widths, grouped};
use crate::output::{printable, spare_reports};
use crate::{Error, Output, Result};

/// Writes the file, and returns what to tell the user.
pub(super) fn write(scored: &Scored<'_>, criteria: Criteria) -> Result<String> {
    let default_name =
        if criteria.takes_all { "max_scorep.filter" } else { "initial_scorep.filter" };
    let path = scored.request.output.unwrap_or(Path::new(default_name));
    spare_reports(path, &[scored.path.to_owned()])?;
    let blame = |error| Error::in_file(path, error);
    let mut advice = String::new();
    // An earlier filter may hold the user's edits.
    if path.is_file() {
        let backup = free_name(path);
        fs::copy(path, &backup).map_err(blame)?;
        advice = format!("The earlier {} is now {}.\n", path.display(), backup.display());
    }
    Output::write_whole(path, |out| Ok(out.write_all(text(scored, criteria).as_bytes())?))?;
    let (name, count) = (path.display(), scored.estimate.candidates(criteria).count());
    let regions = if count == 1 { "region" } else { "regions" };
    Ok(format!(
        "{advice}Wrote {name}, which proposes {count} {regions}. Review it, then measure with\n  \
         SCOREP_FILTERING_FILE={name}\nor compile with\n  scorep --instrument-filter={name}"
    ))
}

fn free_name(path: &Path) -> PathBuf {
    let mut names = (1_u64..).map(|number| path.with_added_extension(number.to_string()));
    names.find(|name| fs::symlink_metadata(name).is_err()).expect("numbers do not run out")
}

fn text(scored: &Scored<'_>, criteria: Criteria) -> String {
    let Scored { request, definitions, estimate, .. } = scored;
    let prefix = common_prefix(scored);
    let entry = |line: &Line| {
        let region = line.region.map(|id| definitions.region(id))?;
        let file = region.module.strip_prefix(prefix).unwrap_or(region.module);
        let (name, pattern) = (printable(region.name), Filter::pattern(region.mangled_name));
        Some(format!(
            "    # name='{name}'\n    # file='{}'\n    MANGLED {pattern}\n\n",
            printable(file)
        ))
    };
    let mut text = format!(
        "# A first filter for Score-P. Remove the regions that you want to see in the measurement.\n\
         #\n\
         {}\n\
         # File names leave out '{}'.\n\
         SCOREP_REGION_NAMES_BEGIN\n  EXCLUDE\n",
        comment_on(criteria),
        printable(prefix),
    );
    let Widths { bytes, visits, time, .. } = Widths::of(&estimate.unfiltered);
    for line in estimate.candidates(criteria) {
        text += &format!(
            "    # type={} max_buf={:>bytes$} visits={:>visits$}, time={:time$.2}s ({:5.1}%), \
             time/visit= {:7.2}us\n",
            line.kind.name(),
            grouped(line.cost.max_bytes),
            grouped(line.cost.visits),
            line.cost.time,
            scored.percent_of_time(line),
            line.cost.microseconds_per_visit(),
        );
        text.extend(entry(line));
    }
    if let Some(earlier) = request.filter.filter(|_| !criteria.takes_all) {
        text += &format!("    # Excluded by '{}':\n\n", printable(&earlier.to_string_lossy()));
        let filtered = estimate.regions.iter().filter(|line| line.is_filtered == Some(true));
        text.extend(filtered.filter_map(entry));
    }
    text + "SCOREP_REGION_NAMES_END\n"
}

fn comment_on(criteria: Criteria) -> String {
    if criteria.takes_all {
        return "# These are all regions that a filter can remove.".to_owned();
    }
    let types: Vec<_> = criteria.types.iter().map(|kind| kind.name()).collect();
    format!(
        "# Each region below is of type {}, has at least {} visits of at most {} us on average,\n\
         # and takes at least {}% and {} MiB of the largest trace buffer.",
        types.join(" or "),
        criteria.min_visits,
        criteria.max_microseconds_per_visit,
        criteria.min_percent,
        criteria.min_mebibytes,
    )
}

/// What the file names of all user code start with.
fn common_prefix<'a>(scored: &Scored<'a>) -> &'a str {
    let is_user_code = |&id: &_| {
        matches!(scored.score.region_type(id), RegionType::User | RegionType::Communicating)
    };
    let regions = scored.definitions.regions().filter(is_user_code);
    let files = regions.map(|id| scored.definitions.region(id).module);
    let shared = |a: &'a str, b: &'a str| {
        let length = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
        &a[..a.floor_char_boundary(length)]
    };
    files.filter(|file| !file.is_empty()).reduce(shared).unwrap_or("")
}
