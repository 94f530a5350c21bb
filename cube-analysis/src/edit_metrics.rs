//! Checks, adds, replaces and removes derived metrics, as an editor does. The others keep their order.

use std::fmt;
use std::sync::Arc;

use cubepl::{Library, Program};
use cuber::{Definitions, Formulas, Metric, Report, Result};

use crate::invalid;
use crate::remap::Plan;

/// A mistake in the definition of a derived metric.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// `name`, `parent`, or one of the expressions `init`, `main`, `plus`, `minus` and `aggregate`.
    pub field: &'static str,
    /// The line and the column in that expression, from 1.
    pub place: Option<(u32, u32)>,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { field, place, message } = self;
        match place {
            Some((line, column)) => write!(f, "{field}, line {line}, column {column}: {message}"),
            None => write!(f, "{field}: {message}"),
        }
    }
}

/// The init expression comes first, since it may declare what the others use.
fn expressions(formulas: &Formulas) -> [(&'static str, &str); 5] {
    let Formulas { expression, init, plus, minus, aggregate, .. } = formulas;
    [
        ("init", init),
        ("main", expression),
        ("plus", plus),
        ("minus", minus),
        ("aggregate", aggregate),
    ]
}

/// The names of the metrics that a program reads.
fn operands(program: &mut Program) -> impl Iterator<Item = &str> {
    program.link(|_| None);
    program.unknown_metrics()
}

/// All that is wrong with a derived metric, which is to go below the one named `parent`.
pub fn problems(definitions: &Definitions, new: &Metric, parent: Option<&str>) -> Vec<Problem> {
    let plain = |field, message| Problem { field, place: None, message };
    let name = &new.name;
    let mut problems = Vec::new();
    if name.is_empty() || !name.chars().all(|it| it.is_ascii_alphanumeric() || "_:".contains(it)) {
        problems.push(plain("name", "use letters, digits and '_' for the unique name".to_owned()));
    }
    if definitions.find_metric(name).is_some_and(|id| !definitions.metric(id).kind.is_derived()) {
        problems.push(plain("name", format!("'{name}' is a metric that holds data")));
    }
    if let Some(parent) = parent.filter(|parent| definitions.find_metric(parent).is_none()) {
        problems.push(plain("parent", format!("there is no metric '{parent}'")));
    }
    if new.formulas.expression.trim().is_empty() {
        problems.push(plain("main", "the expression is empty".to_owned()));
    }
    let mut library = Library::default();
    let mut ghosts = Vec::new();
    for (field, text) in expressions(&new.formulas) {
        let strictly = |it: Program| it.stray_character().cloned().map_or(Ok(it), Err);
        match library.compile(text).and_then(strictly) {
            Ok(mut program) => {
                ghosts.extend(program.ghosts().iter().map(|ghost| ghost.name.clone()));
                let is_unknown = |used: &&str| {
                    used != name
                        && definitions.find_metric(used).is_none()
                        && !ghosts.iter().any(|ghost| ghost == used)
                };
                let unknown = operands(&mut program).filter(is_unknown);
                problems.extend(
                    unknown.map(|used| plain(field, format!("there is no metric '{used}'"))),
                );
            }
            Err(error) => {
                let text = error.to_string();
                let message = text.split_once(": ").map_or(&*text, |(_, cause)| cause).to_owned();
                let place = Some((error.line(), error.column()));
                problems.push(Problem { field, place, message });
            }
        }
    }
    problems
}

/// The report with one more derived metric, or with this in place of the one of its name.
pub fn define(input: &Arc<Report>, new: Metric, parent: Option<&str>) -> Result<Report> {
    let before = input.definitions();
    if let Some(problem) = problems(before, &new, parent).first() {
        return Err(invalid(problem.to_string()));
    }
    let parent = parent.and_then(|name| before.find_metric(name));
    let mut plan = Plan::copy(input);
    let Some(old) = before.find_metric(&new.name) else {
        let mut report = plan.into_report(input.path(), input);
        report.add_metric(new, parent)?;
        return Ok(report);
    };
    if parent.is_some() && parent != before.metric_tree().parent(old) {
        return Err(invalid("To move a metric, remove it and define it anew."));
    }
    *plan.definitions.metric_mut(old) = new;
    let report = plan.into_report(input.path(), input);
    if input.check_formulas().is_ok() {
        report.check_formulas()?;
    }
    Ok(report)
}

/// The report without a derived metric, which must have no children and which no other may use.
pub fn remove(input: &Arc<Report>, name: &str) -> Result<Report> {
    let before = input.definitions();
    let gone = input.find_metric(name)?;
    if !before.metric(gone).kind.is_derived() || before.metric_tree().children(gone).len() > 0 {
        return Err(invalid("Only a derived metric without children can be removed."));
    }
    let kept: Vec<_> = before.metric_tree().preorder().filter(|&id| id != gone).collect();
    let reads_it = |(_, text): &(&str, &str)| {
        let program = Library::default().compile(text);
        program.is_ok_and(|mut program| operands(&mut program).any(|used| used == name))
    };
    let mut others = kept.iter().map(|&id| before.metric(id));
    if let Some(user) = others.find(|metric| expressions(&metric.formulas).iter().any(reads_it)) {
        return Err(invalid(format!("'{}' uses '{name}'.", user.name)));
    }
    Ok(Plan::copy_in_order(input, &kept).into_report(input.path(), input))
}
