//! A verdict in sentences, and its causes as a table.

use std::io::Write;

use cube_analysis::regression::{Outcome, Sample, Verdict};

use super::Judgement;
use crate::output::number::Style;
use crate::output::{Cell, Format, Heading, Table, printable};
use crate::{Output, Result, error};

pub(super) fn cause_headings(verdict: &Verdict) -> [Heading; 4] {
    let amount = |name| Heading::from(name).with_unit(&verdict.unit);
    [amount("increase"), amount("baseline"), amount("run"), "path".into()]
}

pub(super) fn print_causes(verdict: &Verdict, format: Format, out: &mut Output) -> Result<()> {
    let rows = verdict.causes.iter().map(|cause| {
        let numbers = [cause.added, cause.before, cause.after].map(Cell::from);
        numbers.into_iter().chain([cause.path.as_str().into()])
    });
    Table::print(out, format, cause_headings(verdict), rows)
}

pub(super) fn title(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Regression => "Regression",
        Outcome::Noise => "Inconclusive",
        _ => "No regression",
    }
}

fn amount(number: f64, unit: &str) -> String {
    let number = Style::Brief.show(number);
    Heading::unit_symbol(unit).map_or(number.to_string(), |unit| format!("{number} {unit}"))
}

impl Judgement<'_> {
    /// Such as `runtime of solve`.
    pub(super) fn subject(&self) -> String {
        let quantity = self.criterion.metric.as_deref().unwrap_or("runtime");
        let region = self.criterion.region.as_ref();
        region.map_or(quantity.to_owned(), |region| format!("{quantity} of {region}"))
    }

    pub(super) fn summary(&self, verdict: &Verdict) -> String {
        format!(
            "{} went from {} in {} to {} in {} ({:+.2}%, threshold {}%)",
            self.subject(),
            amount(verdict.baseline.median, &verdict.unit),
            self.names[1],
            amount(verdict.run.median, &verdict.unit),
            self.names[0],
            verdict.percent(),
            self.criterion.threshold,
        )
    }

    /// The spread of each side, and what has no match.
    pub(super) fn remarks(&self, verdict: &Verdict) -> Vec<String> {
        let spread = |side: &str, sample: &Sample| {
            let [low, high] = [sample.minimum, sample.maximum].map(|it| amount(it, &verdict.unit));
            let count = sample.values.len();
            (count > 1)
                .then(|| format!("The {side} is the median of {count}, from {low} to {high}."))
        };
        let mut remarks = Vec::from_iter(spread("baseline", &verdict.baseline));
        remarks.extend(spread("run", &verdict.run));
        if verdict.outcome == Outcome::Noise {
            remarks.push("The growth is within that noise. More runs would tell.".into());
        }
        for (side, unmatched) in ["run", "baseline"].iter().zip(verdict.unmatched) {
            remarks.extend((unmatched.count > 0).then(|| format!("In the {side}, {unmatched}.")));
        }
        remarks
    }

    fn lines(&self, verdict: &Verdict) -> impl Iterator<Item = String> {
        let first = format!("{}: {}", title(verdict.outcome), self.summary(verdict));
        [first].into_iter().chain(self.remarks(verdict))
    }

    pub(super) fn print_text(&self, out: &mut Output) -> Result<()> {
        let Ok(verdict) = &self.verdict else { return Ok(()) };
        self.lines(verdict).try_for_each(|line| writeln!(out, "{}", printable(&line)))?;
        if verdict.causes.is_empty() {
            return Ok(());
        }
        writeln!(out)?;
        print_causes(verdict, Format::Text, out)
    }

    pub(super) fn print_csv(&self, out: &mut Output) -> Result<()> {
        let Ok(verdict) = &self.verdict else { return Ok(()) };
        self.lines(verdict).for_each(error::note);
        print_causes(verdict, Format::Csv, out)
    }
}
