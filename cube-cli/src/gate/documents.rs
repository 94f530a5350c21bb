//! A verdict for a CI: JSON, Markdown and JUnit XML.

use std::io::Write;

use cube_analysis::Unmatched;
use cube_analysis::regression::{Cause, Outcome, Sample, Verdict};

use super::Judgement;
use super::text::{cause_headings, print_causes, title};
use crate::output::number::Style;
use crate::output::{Cell, Format, printable};
use crate::{Output, Result};

fn json<'a>(cell: impl Into<Cell<'a>>) -> String {
    let mut text = Vec::new();
    cell.into().push_json(&mut text);
    String::from_utf8_lossy(&text).into_owned()
}

fn side_as_json(sample: &Sample, unmatched: Unmatched) -> String {
    let values: Vec<_> = sample.values.iter().map(|&value| json(value)).collect();
    let [median, minimum, maximum] = [sample.median, sample.minimum, sample.maximum].map(json);
    format!(
        r#"{{"median":{median},"min":{minimum},"max":{maximum},"values":[{}],"unmatched_callpaths":{},"unmatched_time_share":{}}}"#,
        values.join(","),
        unmatched.count,
        json(unmatched.share.unwrap_or_default()),
    )
}

/// Text from a report stays text: it makes no link, mention, tag or column.
fn markdown_code(text: &str) -> String {
    format!("`{}`", printable(text).replace('`', "'").replace('|', "¦"))
}

/// A sentence of ours, which holds no more of a report than a unit.
fn markdown_text(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " .,%-+/[]".contains(c);
    if text.chars().all(is_plain) { text.to_owned() } else { markdown_code(text) }
}

fn xml(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn numbers(cause: &Cause) -> [String; 3] {
    [cause.added, cause.before, cause.after].map(|number| Style::Brief.show(number).to_string())
}

impl Judgement<'_> {
    pub(super) fn print_json(&self, out: &mut Output) -> Result<()> {
        let word = self.verdict.as_ref().map_or("error", |verdict| verdict.outcome.key());
        let criterion = self.criterion;
        write!(out, "{{\"verdict\":\"{word}\",\"threshold\":{},", json(criterion.threshold))?;
        let [metric, region] = [&criterion.metric, &criterion.region].map(|it| json(it.as_deref()));
        write!(out, "\"metric\":{metric},\"region\":{region},")?;
        let verdict = match &self.verdict {
            Ok(verdict) => verdict,
            Err(error) => return Ok(writeln!(out, "\"reason\":{}}}", json(error.to_string()))?),
        };
        writeln!(
            out,
            "\"unit\":{},\"percent\":{},",
            json(verdict.unit.as_str()),
            json(verdict.percent())
        )?;
        writeln!(out, "\"baseline\":{},", side_as_json(&verdict.baseline, verdict.unmatched[1]))?;
        writeln!(out, "\"run\":{},", side_as_json(&verdict.run, verdict.unmatched[0]))?;
        write!(out, "\"causes\":")?;
        print_causes(verdict, Format::Json, out)?;
        Ok(writeln!(out, "}}")?)
    }

    pub(super) fn print_markdown(&self, out: &mut Output) -> Result<()> {
        let verdict = match &self.verdict {
            Ok(verdict) => verdict,
            Err(error) => {
                return Ok(writeln!(
                    out,
                    "### Not comparable\n\n{}",
                    markdown_code(&error.to_string())
                )?);
            }
        };
        writeln!(out, "### {}: {:+.2}%\n", title(verdict.outcome), verdict.percent())?;
        writeln!(out, "{}", markdown_code(&self.summary(verdict)))?;
        for remark in self.remarks(verdict) {
            writeln!(out, "\n{}", markdown_text(&remark))?;
        }
        if !verdict.causes.is_empty() {
            let headings =
                cause_headings(verdict).map(|it| markdown_text(&it.into_name(Format::Text)));
            writeln!(out, "\n| {} |\n|--:|--:|--:|:--|", headings.join(" | "))?;
        }
        for cause in &verdict.causes {
            writeln!(out, "| {} | {} |", numbers(cause).join(" | "), markdown_code(&cause.path))?;
        }
        Ok(())
    }

    pub(super) fn print_junit(&self, out: &mut Output) -> Result<()> {
        let has_regressed = |verdict: &Verdict| verdict.outcome == Outcome::Regression;
        let failures = u8::from(self.verdict.as_ref().is_ok_and(has_regressed));
        let errors = u8::from(self.verdict.is_err());
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, "<testsuites>")?;
        writeln!(
            out,
            r#"<testsuite name="cube" tests="1" failures="{failures}" errors="{errors}">"#
        )?;
        writeln!(out, r#"<testcase classname="cube" name="{}">"#, xml(&self.subject()))?;
        match &self.verdict {
            Ok(verdict) => self.print_junit_case(verdict, out)?,
            Err(error) => writeln!(out, r#"<error message="{}"/>"#, xml(&error.to_string()))?,
        }
        Ok(writeln!(out, "</testcase>\n</testsuite>\n</testsuites>")?)
    }

    fn print_junit_case(&self, verdict: &Verdict, out: &mut Output) -> Result<()> {
        let summary = xml(&self.summary(verdict));
        let (start, end) = match verdict.outcome {
            Outcome::Regression => (format!(r#"<failure message="{summary}">"#), "</failure>"),
            _ => ("<system-out>".to_owned(), "</system-out>"),
        };
        writeln!(out, "{start}{summary}")?;
        self.remarks(verdict).iter().try_for_each(|remark| writeln!(out, "{}", xml(remark)))?;
        for cause in &verdict.causes {
            let [added, before, after] = numbers(cause);
            writeln!(out, "+{added} ({before} to {after}) {}", xml(&cause.path))?;
        }
        Ok(writeln!(out, "{end}")?)
    }
}
