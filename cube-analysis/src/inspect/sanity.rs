//! Checks that a report is whole and plausible.

use std::ops::ControlFlow;

use cuber::{
    CnodeId, Definitions, Error, Flavour, MetricId, MetricKind, Region, Report, Result, Value,
    ValueType, ValuesRef,
};

use super::NameList;
use super::values::scan;

const EXAMPLES: usize = 100;
/// Rounding can take a difference this far below zero, as a share of the metric's largest value.
const ROUNDING: f64 = 1e-12;
/// So far can a sound measurement: sampling gives a callee a little of its caller's time.
const NOISE: f64 = 1e-3;

/// What a check demands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// Every called region has a name other than `UNKNOWN`.
    Named,
    /// None is on the list of [`Checks::filtered`].
    Filtered,
    /// No name starts with `ANONYMOUS@`.
    NotAnonymous,
    /// No name holds `TRUNCATED`.
    NotTruncated,
    /// Every called region has a file. Library calls often lack one, so this is only advice.
    FileName,
    /// Every called region has its first and last line. This too is only advice.
    LineNumbers,
    /// A `TRACING` call path is directly below `MPI_Init` or `MPI_Finalize`.
    Tracing,
    /// No inclusive value is negative.
    InclusiveSign,
    /// No value is negative without its callees and child metrics.
    ExclusiveSign,
    /// No stored count is that of a counter that ran backwards.
    Counters,
    /// No stored number is infinite or NaN.
    Finite,
    /// Every member of the archive can be read to its end.
    Readable,
    /// The report is not marked as covering only a part of its run.
    Complete,
}

impl Rule {
    /// A title for people; for the older rules, CubeLib's.
    pub fn title(self) -> &'static str {
        match self {
            Self::Named => "Name not empty or UNKNOWN",
            Self::Filtered => "Regions properly filtered.",
            Self::NotAnonymous => "No ANONYMOUS functions",
            Self::NotTruncated => "No TRUNCATED functions",
            Self::FileName => "File name not empty",
            Self::LineNumbers => "Proper line numbers",
            Self::Tracing => "No TRACING outside Init and Finalize",
            Self::InclusiveSign => "No negative inclusive metrics",
            Self::ExclusiveSign => "No negative exclusive metrics",
            Self::Counters => "No counter ran backwards",
            Self::Finite => "No infinite or undefined values",
            Self::Readable => "All data can be read",
            Self::Complete => "The report covers its whole run",
        }
    }

    /// Whether sound reports break this rule too.
    pub fn is_advice(self) -> bool {
        matches!(self, Self::FileName | Self::LineNumbers)
    }
}

/// Which checks to make; by default all that need no list.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checks {
    /// The rules to leave out.
    pub skipped: Vec<Rule>,
    /// The regions that a filter should have kept out of the report.
    pub filtered: Option<NameList>,
    /// Whether a measured quantity, but no count, may be negative by a thousandth of its largest
    /// value. Otherwise only rounding is let through.
    pub allows_noise: bool,
}

/// The outcome of one rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// The rule.
    pub rule: Rule,
    /// How many things were tested.
    pub tested: u64,
    /// How many of them break the rule.
    pub broken: u64,
    /// The first hundred of those, in words.
    pub examples: Vec<String>,
}

impl Check {
    /// Whether something breaks a rule that is more than advice.
    pub fn has_failed(&self) -> bool {
        self.broken > 0 && !self.rule.is_advice()
    }

    fn new(rule: Rule) -> Self {
        Self { rule, tested: 0, broken: 0, examples: Vec::new() }
    }

    fn fail(&mut self, describe: impl FnOnce() -> String) {
        self.broken += 1;
        self.examples.extend((self.examples.len() < EXAMPLES).then(describe));
    }

    fn fail_value(
        &mut self,
        definitions: &Definitions,
        place: (MetricId, CnodeId, usize),
        number: f64,
    ) {
        let (metric, cnode, location) = place;
        self.fail(|| {
            let metric = &definitions.metric(metric).name;
            let name = definitions.cnode_name(cnode);
            let number =
                if number.fract() == 0.0 { format!("{number}") } else { format!("{number:.3e}") };
            format!("{metric} is {number} in call path {cnode} ({name}) on location {location}")
        });
    }
}

/// Reads all data of a report and checks it, in the order of [`Rule`].
///
/// `progress` gets the share that is done. Open the report with [`Tasks::Detached`](cuber::Tasks),
/// or the tasks, which count twice, make the root negative; and with
/// [`Clusters::Stored`](cuber::Clusters), so that every row is read.
pub fn sanity(report: &Report, checks: &Checks, progress: impl Fn(f64)) -> Result<Vec<Check>> {
    let definitions = report.definitions();
    let mut results = regions(definitions, checks.filtered.as_ref());
    results.push(tracing(definitions));
    let [mut inclusive, mut exclusive, mut counters, mut finite, mut readable] =
        [Rule::InclusiveSign, Rule::ExclusiveSign, Rule::Counters, Rule::Finite, Rule::Readable]
            .map(Check::new);

    let mut largest = vec![1.0; definitions.metrics().len()];
    let steps = 2.0 * largest.len() as f64;
    for metric in definitions.metrics().filter(|&id| !definitions.metric(id).kind.is_derived()) {
        readable.tested += 1;
        match stored(report, metric, &mut counters, &mut finite) {
            Ok(size) => largest[metric.index()] = size,
            Err(error) => readable.fail(|| error.to_string()),
        }
        progress(metric.index() as f64 / steps);
    }
    for name in report.extra_members() {
        readable.tested += 1;
        if let Err(error) = report.member(name) {
            readable.fail(|| error.to_string());
        }
    }

    // A damaged report has no values to judge, and a ratio may have any sign.
    let is_judged = |&id: &MetricId| {
        let metric = definitions.metric(id);
        readable.broken == 0 && !metric.ghost && metric.kind != MetricKind::Postderived
    };
    let largest_sum = largest.iter().copied().fold(1.0, f64::max);
    for metric in definitions.metrics().filter(is_judged) {
        let is_derived = definitions.metric(metric).kind.is_derived();
        let rounding = ROUNDING * if is_derived { largest_sum } else { largest[metric.index()] };
        // The parts of a time, which remapping derives, are as noisy as the whole.
        let whole = definitions.metric_tree().ancestors(metric).last().unwrap_or(metric);
        let is_noisy = checks.allows_noise && !definitions.metric(whole).value_type.is_integer();
        let noise = NOISE * largest[metric.index()].max(largest[whole.index()]);
        let floor = -if is_noisy { rounding.max(noise) } else { rounding };
        for (check, flavour) in
            [(&mut inclusive, Flavour::Inclusive), (&mut exclusive, Flavour::Exclusive)]
        {
            if !checks.skipped.contains(&check.rule) {
                signs(report, metric, flavour, floor, check)?;
            }
        }
        progress(0.5 + metric.index() as f64 / steps);
    }
    results.extend([inclusive, exclusive, counters, finite, readable, complete(definitions)]);
    results.retain(|check| !checks.skipped.contains(&check.rule));
    Ok(results)
}

fn regions(definitions: &Definitions, filtered: Option<&NameList>) -> Vec<Check> {
    let mut called: Vec<_> = definitions.cnodes().map(|id| definitions.cnode(id).callee).collect();
    called.sort_unstable();
    called.dedup();
    let check = |rule, breaks: &dyn Fn(Region<'_>) -> bool| {
        let mut check = Check { tested: called.len() as u64, ..Check::new(rule) };
        for &id in called.iter().filter(|&&id| breaks(definitions.region(id))) {
            check.fail(|| format!("region {id} ({})", definitions.region(id).name));
        }
        check
    };
    let checks = [
        Some(check(Rule::Named, &|region| matches!(region.name, "" | "UNKNOWN"))),
        filtered.map(|list| check(Rule::Filtered, &|region| list.matches(region.name))),
        Some(check(Rule::NotAnonymous, &|region| region.name.starts_with("ANONYMOUS@"))),
        Some(check(Rule::NotTruncated, &|region| region.name.contains("TRUNCATED"))),
        Some(check(Rule::FileName, &|region| region.module.is_empty())),
        Some(check(Rule::LineNumbers, &|region| region.begin_line < 0 || region.end_line < 0)),
    ];
    checks.into_iter().flatten().collect()
}

fn complete(definitions: &Definitions) -> Check {
    let mut check = Check { tested: 1, ..Check::new(Rule::Complete) };
    if let Some(reason) = definitions.partial_reason() {
        check.fail(|| format!("it is partial: {reason}"));
    }
    check
}

fn tracing(definitions: &Definitions) -> Check {
    let mut check =
        Check { tested: definitions.cnodes().len() as u64, ..Check::new(Rule::Tracing) };
    for id in definitions.cnodes().filter(|&id| definitions.cnode_name(id) == "TRACING") {
        let caller =
            definitions.call_tree().parent(id).map(|parent| definitions.cnode_name(parent));
        if !matches!(caller, Some("MPI_Init" | "MPI_Init_thread" | "MPI_Finalize")) {
            check
                .fail(|| format!("call path {id} ({})", cuber::names::brief_path(definitions, id)));
        }
    }
    check
}

/// Reads every stored row, and gives the largest size of a number in them, or 1.
fn stored(
    report: &Report,
    metric: MetricId,
    counters: &mut Check,
    finite: &mut Check,
) -> Result<f64> {
    let definitions = report.definitions();
    let value_type = definitions.metric(metric).value_type;
    let mut largest = 1.0_f64;
    let fetch = |cnodes: &[CnodeId]| report.stored_rows(metric, cnodes);
    scan::<()>(report, metric, fetch, |cnode, row| {
        if let Some(numbers) = row.as_f64() {
            finite.tested += numbers.len() as u64;
            for (at, &number) in numbers.iter().enumerate() {
                if !number.is_finite() {
                    finite.fail_value(
                        definitions,
                        (metric, cnode, at / value_type.fields()),
                        number,
                    );
                } else if value_type == ValueType::Double {
                    largest = largest.max(number.abs());
                }
            }
        } else if value_type == ValueType::UInt64 {
            counters.tested += row.len() as u64;
            if let Some(cleared) = row.without_backward_counters() {
                for at in (0..row.len()).filter(|&at| cleared.get(at) != row.get(at)) {
                    counters.fail_value(definitions, (metric, cnode, at), signed(&row.get(at)));
                }
            }
        }
        ControlFlow::Continue(())
    })?;
    Ok(largest)
}

/// A count that fell below zero has wrapped around.
fn signed(value: &Value) -> f64 {
    if let Value::UInt(number) = *value { number as i64 as f64 } else { value.to_f64() }
}

fn signs(
    report: &Report,
    metric: MetricId,
    flavour: Flavour,
    floor: f64,
    check: &mut Check,
) -> Result<()> {
    let definitions = report.definitions();
    check.tested += definitions.cnodes().len() as u64 * definitions.locations().len() as u64;
    let floor = if definitions.metric(metric).value_type.is_integer() { 0.0 } else { floor };
    let mut judge = |cnode, row: ValuesRef<'_>| {
        for (at, number) in row.iter().map(|value| signed(&value)).enumerate() {
            if number < floor {
                check.fail_value(definitions, (metric, cnode, at), number);
            }
        }
    };
    if flavour == Flavour::Inclusive || definitions.metric_tree().children(metric).len() == 0 {
        return report.for_each_row::<Error>(metric, flavour, |cnode, row| {
            judge(cnode, row);
            Ok(())
        });
    }
    let fetch = |cnodes: &[CnodeId]| report.rows((metric, flavour), cnodes, flavour);
    let visit = |cnode, row: ValuesRef<'_>| {
        judge(cnode, row);
        ControlFlow::<()>::Continue(())
    };
    scan(report, metric, fetch, visit).map(drop)
}
