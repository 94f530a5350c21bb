//! `cube_is_empty` and `cube_sanity`

use std::io::Write;

use cube_analysis::inspect::{Check, Checks, Rule, first_value};

use super::reports::{open_report, with_suffix};
use super::verdicts::{self, Verdict};
use super::{Arguments, Tool};
use crate::commands::sanity;
use crate::output::number::Style;
use crate::{Output, Result};

pub(super) const IS_EMPTY: Tool = Tool {
    options: "",
    usage: "\
Usage: cube_is_empty REPORT
Exits 0 if every value is zero, 1 if one is not, and 255 if the report cannot be read.
See also 'cube is-empty'.",
    run: is_empty,
};

pub(super) const SANITY: Tool = Tool {
    options: "o:f:nxv:l",
    usage: "\
Usage: cube_sanity [options] REPORT
Exits 0 if the report is sound, 1 if a check fails, and 255 if the report cannot be opened.
See also 'cube sanity'.

  -n        Do not look for negative inclusive values, or counters that ran backwards
  -x        Do not look for negative exclusive values
  -l        Do not look for line numbers
  -f FILE   Fail if a region matches one of this file's patterns
  -v LEVEL  Details: 1 counts the failures, and 2 or 3 names the first of them
  -o FILE   Write the details to FILE
  -h        This help",
    run: check,
};

/// The status of CubeLib's checks for a report that cannot be read.
const UNREADABLE: u8 = 255;

fn is_empty(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let [path] = arguments.exactly()?;
    let read = || -> Result<_> {
        let report = open_report(path)?;
        Ok((first_value(&report)?, report))
    };
    let (found, report) = read().map_err(|error| error.with_status(UNREADABLE))?;
    out.set_status(u8::from(found.is_some()));
    writeln!(out, "Reading {} ... done.", path.display())?;
    writeln!(out, "++++++++++++ Checking operation begins ++++++++++++++++++++++++++")?;
    if let Some(found) = found {
        let definitions = report.definitions();
        let (metric, region) =
            (&definitions.metric(found.metric).display_name, definitions.cnode_name(found.cnode));
        write!(
            out,
            "Triplet ({metric} x {region} x {}) ",
            definitions.location(found.location).name
        )?;
        let value = Style::G(6).show(found.value.to_f64());
        writeln!(
            out,
            "has value abouve treashold (2.22507e-308): {value}\nExperiments are different."
        )?;
    }
    Ok(writeln!(out, "+++++++++++++ Checking operation ends successfully ++++++++++++++++")?)
}

fn indent(rule: Rule) -> &'static str {
    match rule {
        Rule::LineNumbers => "    ",
        Rule::Filtered
        | Rule::NotAnonymous
        | Rule::NotTruncated
        | Rule::FileName
        | Rule::Tracing => "  ",
        _ => "",
    }
}

fn check(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let [path] = arguments.exactly()?;
    let flags = [
        ('n', Rule::InclusiveSign),
        ('n', Rule::Counters),
        ('x', Rule::ExclusiveSign),
        ('l', Rule::LineNumbers),
    ];
    let mut checks = Checks::default();
    checks.allows_noise = true;
    checks.skipped = flags.iter().filter(|flag| arguments.has(flag.0)).map(|flag| flag.1).collect();
    let path = with_suffix(path);
    let results = sanity::check(&path, checks, arguments.path('f'), out);
    let mut results = results.map_err(|error| error.with_status(UNREADABLE))?;
    // The checks that CubeLib lacks get a line only when there is something to say.
    results.retain(|check| {
        check.has_failed()
            || !matches!(
                check.rule,
                Rule::Counters | Rule::Finite | Rule::Readable | Rule::Complete
            )
    });

    let verdict = |check: Check| Verdict {
        title: check.rule.title().to_owned(),
        indent: indent(check.rule),
        has_failed: check.has_failed(),
        tested: check.tested,
        broken: check.broken,
        examples: check.examples,
    };
    let verdicts: Vec<_> = results.into_iter().map(verdict).collect();
    verdicts::print(&verdicts, arguments, &[path], out)
}
