//! Scalasca's statistics of wait states, from the `.stat` file beside its report.

use cuber::{Definitions, MetricId, Result};

use crate::invalid;

/// The names of a [`Pattern`]'s figures.
pub const FIGURES: [&str; 8] = ["mean", "median", "min", "max", "sum", "variance", "q1", "q3"];

/// One kind of wait state.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern<'a> {
    /// As the file has it.
    pub name: &'a str,
    /// Its metric, if the report has that.
    pub metric: Option<MetricId>,
    /// How often it occurred.
    pub count: u64,
    /// The first few of the [`FIGURES`].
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
        count: count as u64,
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
