//! A verdict for a CI: JSON, Markdown and JUnit XML.

use std::io::Write;

use cube_analysis::Unmatched;
use cube_analysis::document::escape::quoted;
use cube_analysis::regression::{Cause, Outcome, Sample, Verdict};
use serde::Serialize;

use super::Judgement;
use super::text::{cause_headings, title};
use crate::output::number::Style;
use crate::output::{Format, json, printable};
use crate::{Output, Result};

#[derive(Serialize)]
struct JsonVerdict<'a> {
    verdict: &'static str,
    threshold: f64,
    metric: Option<&'a str>,
    region: Option<&'a str>,
    #[serde(flatten)]
    result: JsonResult<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum JsonResult<'a> {
    Error {
        reason: String,
    },
    Judged {
        unit: &'a str,
        percent: f64,
        baseline: JsonSide<'a>,
        run: JsonSide<'a>,
        causes: Vec<JsonCause<'a>>,
    },
}

#[derive(Serialize)]
struct JsonSide<'a> {
    median: f64,
    min: f64,
    max: f64,
    values: &'a [f64],
    unmatched_callpaths: usize,
    unmatched_time_share: f64,
}

#[derive(Serialize)]
struct JsonCause<'a> {
    increase: f64,
    baseline: f64,
    run: f64,
    path: &'a str,
}

impl<'a> JsonResult<'a> {
    fn of(verdict: &'a Verdict) -> Self {
        let side = |sample: &'a Sample, unmatched: Unmatched| JsonSide {
            median: sample.median,
            min: sample.minimum,
            max: sample.maximum,
            values: &sample.values,
            unmatched_callpaths: unmatched.count,
            unmatched_time_share: unmatched.share.unwrap_or_default(),
        };
        let cause = |cause: &'a Cause| JsonCause {
            increase: cause.added,
            baseline: cause.before,
            run: cause.after,
            path: &cause.path,
        };
        Self::Judged {
            unit: &verdict.unit,
            percent: verdict.percent(),
            baseline: side(&verdict.baseline, verdict.unmatched[1]),
            run: side(&verdict.run, verdict.unmatched[0]),
            causes: verdict.causes.iter().map(cause).collect(),
        }
    }
}

/// A sentence of ours, which holds no more of a report than a unit.
fn markdown_text(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " .,%-+/[]".contains(c);
    if text.chars().all(is_plain) { text.to_owned() } else { quoted(text) }
}

fn xml(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    cuber::escape_xml(&text).into_owned()
}

fn numbers(cause: &Cause) -> [String; 3] {
    [cause.added, cause.before, cause.after].map(|number| Style::Brief.show(number).to_string())
}

impl Judgement<'_> {
    pub(super) fn print_json(&self, out: &mut Output) -> Result<()> {
        let document = JsonVerdict {
            verdict: self.verdict.as_ref().map_or("error", |verdict| verdict.outcome.key()),
            threshold: self.criterion.threshold,
            metric: self.criterion.metric.as_deref(),
            region: self.criterion.region.as_deref(),
            result: match &self.verdict {
                Ok(verdict) => JsonResult::of(verdict),
                Err(error) => JsonResult::Error { reason: error.to_string() },
            },
        };
        let mut text = Vec::new();
        json::push(&mut text, &document);
        text.push(b'\n');
        Ok(out.write_all(&text)?)
    }

    pub(super) fn print_markdown(&self, out: &mut Output) -> Result<()> {
        let verdict = match &self.verdict {
            Ok(verdict) => verdict,
            Err(error) => {
                return Ok(writeln!(out, "### Not comparable\n\n{}", quoted(&error.to_string()))?);
            }
        };
        writeln!(out, "### {}: {:+.2}%\n", title(verdict.outcome), verdict.percent())?;
        writeln!(out, "{}", quoted(&self.summary(verdict)))?;
        for remark in self.remarks(verdict) {
            writeln!(out, "\n{}", markdown_text(&remark))?;
        }
        if !verdict.causes.is_empty() {
            let headings =
                cause_headings(verdict).map(|it| markdown_text(&it.into_name(Format::Text)));
            writeln!(out, "\n| {} |\n|--:|--:|--:|:--|", headings.join(" | "))?;
        }
        for cause in &verdict.causes {
            // A bar would end the cell, even between backticks. A backslash would undo its escape.
            let path = quoted(&cause.path).replace("\\|", "\\ |").replace('|', "\\|");
            writeln!(out, "| {} | {path} |", numbers(cause).join(" | "))?;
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
