//! Statistics of wait states: from a trace's analysis, from Scalasca's `.stat` file, or from metrics.

use cube_trace::waits::{WaitKind, WaitStates};
use cuber::{Definitions, MetricId, Places, Report, Result};

use super::Statistics;
use crate::invalid;
use crate::pop::measured;

const WORST_INSTANCES: usize = 10;

/// The names of a [`Pattern`]'s figures.
pub const FIGURES: [&str; 8] = ["mean", "median", "min", "max", "sum", "variance", "q1", "q3"];

/// One kind of wait state.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern<'a> {
    /// As the file has it.
    pub name: &'a str,
    /// Its metric, if the report has that.
    pub metric: Option<MetricId>,
    /// How often it occurred, if that is known.
    pub count: Option<u64>,
    /// The first few of the [`FIGURES`]. One that is not known is NaN.
    pub figures: Vec<f64>,
    /// Its worst instances.
    pub worst: Vec<Instance>,
}

/// One occurrence of a wait state. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// The id of a call path, which the report may lack.
    pub cnode: usize,
    /// When that was entered.
    pub enter: f64,
    /// When it was left.
    pub exit: f64,
    /// How long the wait was.
    pub duration: f64,
}

/// `name metric-id count` and some of the [`FIGURES`]. Scalasca 2 leaves out the id.
///
/// The number of words tells which, but for one case, in which the file's header must.
fn pattern<'a>(
    definitions: &Definitions,
    words: &[&'a str],
    header_has_id: bool,
) -> Option<Pattern<'a>> {
    let (&name, numbers) = words.split_first()?;
    let numbers: Vec<f64> = numbers.iter().map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let has_id = match numbers.len() {
        7 => header_has_id,
        2 | 8 | 10 => true,
        1 | 6 | 9 => false,
        _ => return None,
    };
    let (&count, figures) = numbers[usize::from(has_id)..].split_first()?;
    let is_numbered = |&id: &MetricId| has_id && definitions.metric_number(id) as f64 == numbers[0];
    let metric = definitions.find_metric(name).or_else(|| definitions.metrics().find(is_numbered));
    Some(Pattern {
        name,
        metric,
        count: Some(count as u64),
        figures: figures.to_vec(),
        worst: Vec::new(),
    })
}

/// Scalasca 1 has a colon after each key, and Scalasca 2 has none after `cnode`.
fn instance(words: &[&str]) -> Option<Instance> {
    let after = |key| words.iter().skip_while(|word| word.trim_end_matches(':') != key).nth(1);
    let time = |key| after(key)?.parse::<f64>().ok().filter(|time| time.is_finite());
    Some(Instance {
        cnode: after("cnode")?.parse().ok()?,
        enter: time("enter")?,
        exit: time("exit")?,
        duration: time("duration")?,
    })
}

/// Reads the text of a `.stat` file that belongs to a report with these definitions.
pub fn parse<'a>(definitions: &Definitions, text: &'a str) -> Result<Vec<Pattern<'a>>> {
    let mut patterns: Vec<Pattern<'a>> = Vec::new();
    let mut lines = (1..).zip(cuber::text::lines(text)).filter(|(_, line)| !line.trim().is_empty());
    let header = lines.next().map_or("", |(_, header)| header);
    let has_id =
        !header.split_whitespace().nth(1).is_some_and(|it| it.eq_ignore_ascii_case("count"));
    for (number, line) in lines {
        let words: Vec<_> = line.split_whitespace().collect();
        let fault = |wanted: &str| invalid(format!("line {number}: expected {wanted}"));
        if words[0] == "-" {
            let last = patterns.last_mut().ok_or_else(|| fault("a pattern first"))?;
            last.worst
                .push(instance(&words).ok_or_else(|| fault("cnode, enter, exit and duration"))?);
        } else {
            let pattern = pattern(definitions, &words, has_id);
            patterns.push(pattern.ok_or_else(|| fault("a name, a metric id and a count"))?);
        }
    }
    Ok(patterns)
}

/// The statistics of the single waits.
pub fn of_waits(found: &WaitStates) -> Vec<Pattern<'static>> {
    let seconds = |ticks: cube_trace::Time| ticks as f64 / found.ticks_per_second;
    let of_kind = |kind: WaitKind| {
        let waits = || found.waits().filter(move |wait| wait.kind == kind);
        let all = Statistics::of(waits().map(|wait| seconds(wait.ticks)));
        let mut worst: Vec<Instance> = Vec::new();
        for wait in waits() {
            let duration = seconds(wait.ticks);
            let place = worst.partition_point(|longer| longer.duration >= duration);
            if let Some(cnode) = wait.cnode.filter(|_| place < WORST_INSTANCES) {
                let enter = seconds(wait.start);
                let exit = seconds(wait.end);
                worst.insert(place, Instance { cnode: cnode.index(), enter, exit, duration });
                worst.truncate(WORST_INSTANCES);
            }
        }
        let [q1, median, q3] = all.quartiles;
        let sum = all.mean * all.count as f64;
        (all.count > 0).then(|| Pattern {
            name: kind.metric(),
            metric: found.report.definitions().find_metric(kind.metric()),
            count: Some(all.count as u64),
            figures: vec![all.mean, median, all.minimum, all.maximum, sum, all.variance, q1, q3],
            worst,
        })
    };
    WaitKind::ALL.into_iter().filter_map(of_kind).collect()
}

/// The metrics of a report that only the analysis of a trace can fill.
pub fn wait_metrics(report: &Report) -> impl Iterator<Item = (WaitKind, MetricId)> {
    let kinds = WaitKind::ALL.into_iter().filter(|&kind| kind != WaitKind::IdleThreads);
    kinds.filter_map(|kind| Some((kind, measured(report, kind.metric())?)))
}

/// What a report alone tells: the sum of each kind, with whole call paths for its instances.
pub fn of_metrics(report: &Report) -> Result<Vec<Pattern<'static>>> {
    let mut patterns = Vec::new();
    for (kind, metric) in wait_metrics(report) {
        let by_cnode = report.call_tree_values(metric, Places::All)?.exclusive.to_f64();
        let sum: f64 = by_cnode.iter().sum();
        let instance =
            |(cnode, duration)| Instance { cnode, enter: f64::NAN, exit: f64::NAN, duration };
        let waiting = by_cnode.into_iter().enumerate().filter(|&(_, seconds)| seconds > 0.0);
        let mut worst: Vec<_> = waiting.map(instance).collect();
        worst.sort_by(|a, b| b.duration.total_cmp(&a.duration));
        worst.truncate(WORST_INSTANCES);
        if !worst.is_empty() {
            let figures = FIGURES.map(|name| if name == "sum" { sum } else { f64::NAN }).to_vec();
            let name = kind.metric();
            let metric = Some(metric);
            patterns.push(Pattern { name, metric, count: None, figures, worst });
        }
    }
    Ok(patterns)
}
