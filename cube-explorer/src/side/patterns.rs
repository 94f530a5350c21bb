//! Scalasca's statistics of wait states.

use serde_json::{Value, json};

use super::files::companion;
use crate::model::Model;
use crate::scene::Scene;
use crate::view::Tree;
use crate::{Fault, Result};

pub(super) const FILE: &str = "*.stat";
const FIGURES: [&str; 8] = ["mean", "median", "min", "max", "sum", "variance", "q1", "q3"];

/// `name metric-id count` and some of the [`FIGURES`]. Scalasca 2 leaves out the id.
///
/// The number of words tells which, but for one case, in which the file's header must.
fn pattern(model: &Model, words: &[&str], header_has_id: bool) -> Option<Value> {
    let (name, numbers) = words.split_first()?;
    let numbers: Vec<f64> = numbers.iter().map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let has_id = match numbers.len() {
        7 => header_has_id,
        2 | 8 | 10 => true,
        1 | 6 | 9 => false,
        _ => return None,
    };
    let (count, figures) = numbers[usize::from(has_id)..].split_first()?;
    let definitions = model.definitions();
    let numbered = || {
        definitions
            .metrics()
            .find(|&id| has_id && definitions.metric_number(id) as f64 == numbers[0])
    };
    let metric = model.metric_row(name).or_else(|| model.metrics.rows.get(numbered()?.index()));
    let mut pattern = json!({"name": name, "metric": metric, "count": *count as u64, "worst": []});
    FIGURES.iter().enumerate().for_each(|(at, &key)| pattern[key] = json!(figures.get(at)));
    Some(pattern)
}

fn instance(model: &Model, words: &[&str]) -> Option<Value> {
    let after = |key| words.iter().skip_while(|&&word| word != key).nth(1);
    let time = |key| after(key)?.parse::<f64>().ok().filter(|time| time.is_finite());
    let cnode: usize = after("cnode:")?.parse().ok()?;
    let row = model.calls.shape.rows.get(cnode);
    let label =
        row.map_or_else(|| format!("call path {cnode}").into(), |row| model.label(Tree::Call, row));
    let (enter, exit, duration) = (time("enter:")?, time("exit:")?, time("duration:")?);
    Some(json!({"row": row, "label": label, "enter": enter, "exit": exit, "duration": duration}))
}

pub(crate) fn patterns(scene: &Scene<'_>) -> Result<Value> {
    let (model, handle) = (scene.model(), &scene.view.report);
    let text = companion(&*scene.reader.request.explorer.store, handle, FILE)?.unwrap_or_default();
    let mut patterns: Vec<Value> = Vec::new();
    let mut lines = (1..).zip(super::lines(&text)).filter(|(_, line)| !line.trim().is_empty());
    let header = lines.next().map_or("", |(_, header)| header);
    let has_id =
        !header.split_whitespace().nth(1).is_some_and(|it| it.eq_ignore_ascii_case("count"));
    for (number, line) in lines {
        let words: Vec<_> = line.split_whitespace().collect();
        let fault = |wanted| {
            Fault::Report(format!(
                "the .stat file of {}, line {number}: expected {wanted}",
                handle.paths[0]
            ))
        };
        if words[0] == "-" {
            let worst = patterns.last_mut().and_then(|last| last["worst"].as_array_mut());
            let instance =
                instance(model, &words).ok_or_else(|| fault("cnode, enter, exit and duration"));
            worst.ok_or_else(|| fault("a pattern first"))?.push(instance?);
        } else {
            patterns.push(
                pattern(model, &words, has_id)
                    .ok_or_else(|| fault("a name, a metric id and a count"))?,
            );
        }
    }
    Ok(json!({"patterns": patterns}))
}
