//! Adds, replaces, removes and checks derived metrics.

use std::ops::Range;
use std::sync::Arc;

use cubepl::{Library, Program};
use cuber::{
    CnodeId, Definitions, Formulas, Metric, MetricId, MetricKind, Piece, Report, RowSource,
};
use serde::Serialize;

use crate::Result;
use crate::fault::refused;
use crate::view::{DerivedKind, MetricDefinition, MetricDetails};

const KINDS: [(DerivedKind, MetricKind); 3] = [
    (DerivedKind::Postderived, MetricKind::Postderived),
    (DerivedKind::PrederivedInclusive, MetricKind::PrederivedInclusive),
    (DerivedKind::PrederivedExclusive, MetricKind::PrederivedExclusive),
];
/// How many values are passed on at a time.
const BLOCK_VALUES: usize = 1 << 16;

#[derive(Serialize)]
pub(crate) struct Problem {
    field: &'static str,
    line: Option<u32>,
    column: Option<u32>,
    message: String,
}

impl MetricDefinition {
    pub(crate) fn of(definitions: &Definitions, id: MetricId) -> Option<Self> {
        let metric = definitions.metric(id);
        let (kind, _) = KINDS.into_iter().find(|&(_, kind)| kind == metric.kind)?;
        let Metric { name, display_name, unit, url, description, formulas, .. } = metric.clone();
        let Formulas { expression: main, init, plus, minus, aggregate, .. } = formulas;
        let parent = definitions.metric_tree().parent(id);
        let parent =
            parent.map(|parent| definitions.metric(parent).name.clone()).unwrap_or_default();
        let more = MetricDetails {
            display_name,
            parent,
            unit,
            url,
            description,
            init,
            plus,
            minus,
            aggregate,
        };
        Some(Self { kind, name, main, more })
    }

    fn to_metric(&self) -> Metric {
        let more = self.more.clone();
        let mut metric = Metric::derived(&self.name, KINDS[self.kind as usize].1, &self.main);
        if !more.display_name.is_empty() {
            metric.display_name = more.display_name;
        }
        (metric.unit, metric.url, metric.description) = (more.unit, more.url, more.description);
        let formulas = &mut metric.formulas;
        (formulas.init, formulas.plus) = (more.init, more.plus);
        (formulas.minus, formulas.aggregate) = (more.minus, more.aggregate);
        metric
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

pub(crate) fn problems(definitions: &Definitions, new: &MetricDefinition) -> Vec<Problem> {
    let plain = |field, message| Problem { field, line: None, column: None, message };
    let (name, parent, mut problems) = (&new.name, &new.more.parent, Vec::new());
    if name.is_empty() || !name.chars().all(|it| it.is_ascii_alphanumeric() || "_:".contains(it)) {
        problems.push(plain("name", "use letters, digits and '_' for the unique name".to_owned()));
    }
    if definitions.find_metric(name).is_some_and(|id| !definitions.metric(id).kind.is_derived()) {
        problems.push(plain("name", format!("'{name}' is a metric that holds data")));
    }
    if !parent.is_empty() && definitions.find_metric(parent).is_none() {
        problems.push(plain("parent", format!("there is no metric '{parent}'")));
    }
    if new.main.trim().is_empty() {
        problems.push(plain("main", "the expression is empty".to_owned()));
    }
    let (mut library, mut ghosts) = (Library::default(), Vec::new());
    for (field, text) in expressions(&new.to_metric().formulas) {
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
                let (line, column, text) =
                    (Some(error.line()), Some(error.column()), error.to_string());
                let message = text.split_once(": ").map_or(&*text, |(_, cause)| cause).to_owned();
                problems.push(Problem { field, line, column, message });
            }
        }
    }
    problems
}

pub(super) fn define(input: &Arc<Report>, new: &MetricDefinition) -> Result<Report> {
    let before = input.definitions();
    if let Some(Problem { field, line, column, message }) = problems(before, new).first() {
        let place =
            line.zip(*column).map(|(line, column)| format!(", line {line}, column {column}"));
        return Err(refused(format!("{field}{}: {message}", place.unwrap_or_default())));
    }
    let (old, parent) = (before.find_metric(&new.name), before.find_metric(&new.more.parent));
    let blame = |error: cuber::Error| refused(error.to_string());
    match old {
        Some(old) if before.metric_tree().parent(old) == parent || new.more.parent.is_empty() => {
            let (mut definitions, origins) = (before.clone(), before.metrics().collect());
            *definitions.metric_mut(old) = new.to_metric();
            let report = with_metrics(input, definitions, origins);
            if input.check_formulas().is_ok() {
                report.check_formulas().map_err(blame)?;
            }
            Ok(report)
        }
        Some(_) => Err(refused("To move a metric, remove it and define it anew.")),
        None => {
            let mut report = with_metrics(input, before.clone(), before.metrics().collect());
            report.add_metric(new.to_metric(), parent).map_err(blame)?;
            Ok(report)
        }
    }
}

pub(super) fn remove(input: &Arc<Report>, name: &str) -> Result<Report> {
    let (before, gone) = (input.definitions(), input.find_metric(name)?);
    if !before.metric(gone).kind.is_derived() || before.metric_tree().children(gone).len() > 0 {
        return Err(refused("Only a derived metric without children can be removed."));
    }
    let kept: Vec<_> = before.metrics().filter(|&id| id != gone).collect();
    let reads_it = |(_, text): &(&str, &str)| {
        let program = Library::default().compile(text);
        program.is_ok_and(|mut program| operands(&mut program).any(|used| used == name))
    };
    let mut others = kept.iter().map(|&id| before.metric(id));
    if let Some(user) = others.find(|metric| expressions(&metric.formulas).iter().any(reads_it)) {
        return Err(refused(format!("'{}' uses '{name}'.", user.name)));
    }
    let mut definitions = before.clone();
    definitions.clear_metrics();
    for &id in &kept {
        let renumbered = |id: MetricId| MetricId::new(id.get() - u32::from(id > gone));
        let parent = before.metric_tree().parent(id).map(renumbered);
        let copy = definitions.add_metric(before.metric(id).clone(), parent);
        definitions.copy_attributes(copy, before, id);
    }
    Ok(with_metrics(input, definitions, kept))
}

/// `origins` gives the input's metric for each one of `definitions`.
fn with_metrics(input: &Arc<Report>, definitions: Definitions, origins: Vec<MetricId>) -> Report {
    let rows = SameRows { input: input.clone(), origins };
    let mut report = Report::from_source(input.path(), definitions, rows);
    input.extra_members().for_each(|name| report.adopt_member(input, name));
    report
}

struct SameRows {
    input: Arc<Report>,
    origins: Vec<MetricId>,
}

impl RowSource for SameRows {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> cuber::Result<bool> {
        self.input.has_row(self.origins[metric.index()], cnode)
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> cuber::Result<()> {
        let (width, mut index) = (self.input.definitions().locations().len(), 0);
        for block in cnodes.chunks(BLOCK_VALUES.div_ceil(width.max(1))) {
            let rows = self.input.stored_rows(self.origins[metric.index()], block)?;
            for start in (0..block.len()).map(|at| at * width) {
                sink(Piece { index, first_column: 0, values: rows.slice(start..start + width) });
                index += 1;
            }
        }
        Ok(())
    }
}
