//! `cube_is_empty` and `cube_sanity`

use std::io::Write;

use cube_analysis::inspect::{Check, Rule, first_value};

use super::reports::{open_report, with_suffix};
use super::{Arguments, Tool};
use crate::commands::sanity;
use crate::output::number::Style;
use crate::output::{printable, spare_reports};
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
const RED: u8 = 31;
const GREEN: u8 = 32;
const YELLOW: u8 = 33;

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

fn coloured(colour: u8, text: &str) -> String {
    format!("\x1b[{colour}m{text}\x1b[39m")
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
    let ([path], level) = (arguments.exactly()?, arguments.number::<u8>('v')?.unwrap_or(0));
    let flags = [
        ('n', Rule::InclusiveSign),
        ('n', Rule::Counters),
        ('x', Rule::ExclusiveSign),
        ('l', Rule::LineNumbers),
    ];
    let skipped = flags.iter().filter(|flag| arguments.has(flag.0)).map(|flag| flag.1).collect();
    let path = with_suffix(path);
    let results = sanity::check(&path, skipped, arguments.path('f'), out);
    let mut results = results.map_err(|error| error.with_status(UNREADABLE))?;
    // The checks that CubeLib lacks get a line only when there is something to say.
    results.retain(|check| {
        check.has_failed()
            || !matches!(
                check.rule,
                Rule::Counters | Rule::Finite | Rule::Readable | Rule::Complete
            )
    });

    let Some(file) = arguments.path('o') else { return print(&results, level, None, out) };
    spare_reports(file, &[path])?;
    Output::write_whole(file, |file| print(&results, level, Some(file), out))
}

/// The details of a `level` above 0 go to `file`, if there is one.
fn print(
    results: &[Check],
    level: u8,
    mut file: Option<&mut Output>,
    out: &mut Output,
) -> Result<()> {
    for check in results {
        if level > 0 {
            examples(check, level, file.as_deref_mut().unwrap_or(out))?;
        }
        let verdict =
            if check.has_failed() { coloured(RED, " FAILED") } else { coloured(GREEN, " OK") };
        let (title, passed) = (check.rule.title(), check.tested - check.broken);
        out.write_trusted(&format!(
            "\r{}{title} ... {passed} / {}{verdict}\n",
            indent(check.rule),
            check.tested
        ))?;
        if level > 0 {
            counts(check, file.as_deref_mut().unwrap_or(out))?;
        }
    }
    Ok(())
}

fn examples(check: &Check, level: u8, out: &mut Output) -> Result<()> {
    let indent = indent(check.rule);
    writeln!(out, "{indent}{} ... ", check.rule.title())?;
    for example in check.examples.iter().filter(|_| level > 1) {
        writeln!(out, "{indent}      {}", printable(example))?;
    }
    Ok(())
}

fn counts(check: &Check, out: &mut Output) -> Result<()> {
    let (indent, tested) = (indent(check.rule), check.tested);
    let counts = [
        (GREEN, "Passed: ", tested - check.broken),
        (RED, "Failed: ", check.broken),
        (YELLOW, "Skipped:", 0),
    ];
    for (colour, word, count) in counts {
        out.write_trusted(&format!(
            "{indent}{}\n",
            coloured(colour, &format!("    {word} {count} / {tested}"))
        ))?;
    }
    Ok(())
}
