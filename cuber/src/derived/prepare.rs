//! Compiles derived metrics and runs their init expressions.

use std::sync::Arc;

use cube_format::limits;
use cubepl::{Context, Failure, Ghost, Lanes, Program, Reference, Scope, Target};
use hashbrown::HashMap;

use super::{Formula, expression_error, flavour_of};
use crate::{
    Error, ErrorKind, Flavour, Id, Metric, MetricId, MetricKind, Report, Result, ValueType, invalid,
};

/// Who defines a metric.
#[derive(Clone, Copy, PartialEq)]
enum Author {
    Report,
    Caller,
}

impl Report {
    /// Adds a derived metric, in memory, as the last child of `parent` or as the last root.
    ///
    /// It sees the metrics and global variables that exist by now, and takes its parent's value
    /// type. Fails, and changes nothing, if the name is taken or an expression is faulty, as it
    /// is with a character that is no part of CubePL. A metric or a predefined variable that does
    /// not exist reads as 0 and gives a [warning](Self::warnings).
    ///
    /// ```
    /// use cuber::{Calls, Metric, MetricKind, Places, Report};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let mut report = Report::open(cube_testkit::sample(folder.path()))?;
    /// let share = Metric::derived("share", MetricKind::Postderived, "metric::mpi() / metric::time()");
    /// let share = report.add_metric(share, None)?;
    /// assert_eq!(report.value(share, Calls::All, Places::All)?.to_f64(), 0.25);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the name is taken, or if an expression is faulty. The message has the line and the column, and
    /// the report stays as it was.
    pub fn add_metric(&mut self, metric: Metric, parent: Option<MetricId>) -> Result<MetricId> {
        self.check_new_metric(&metric, parent).map_err(|error| self.blame(error))?;
        let (definitions, compiled) = (self.definitions.clone(), self.derived.compiled.clone());
        let id = self.definitions.add_metric(metric, parent);
        self.prepare(vec![id], Author::Caller);
        if let Some(fault) = self.derived.compiled.faults.get(compiled.faults.len()).cloned() {
            (self.definitions, self.derived.compiled) = (definitions, compiled);
            return Err(self.blame(fault));
        }
        for added in self.definitions.metrics().skip(id.index()) {
            self.formula(added)?.programs().for_each(|it| self.warn_of_unknown_names(added, it));
        }
        self.view.forget_placed();
        Ok(id)
    }

    fn warn_of_unknown_names(&self, id: MetricId, program: &Program) {
        let metrics = program.unknown_metrics().map(|name| ("metric", name));
        for (what, name) in metrics.chain(program.unknown_variables().map(|it| ("variable", it))) {
            self.warn(id, invalid(format!("there is no {what} '{name}', so it counts as 0")));
        }
    }

    /// Fails with the first fault in an expression, of which opening the report only warns.
    pub fn check_formulas(&self) -> Result<()> {
        self.derived.compiled.faults.first().map_or(Ok(()), |fault| Err(self.blame(fault.clone())))
    }

    fn check_new_metric(&self, metric: &Metric, parent: Option<MetricId>) -> Result<()> {
        let (name, count) = (&metric.name, self.definitions.metrics().len());
        parent.map_or(Ok(()), |parent| self.check_metric(parent))?;
        if !metric.kind.is_derived() {
            return Err(invalid(format!("metric '{name}' cannot be added: it is not derived")));
        }
        if self.definitions.find_metric(name).is_some() {
            return Err(invalid(format!("there is already a metric '{name}'")));
        }
        limits::check(count as u64 + 1, limits::METRICS as u64, "metrics")
    }

    pub(crate) fn prepare_derived(&mut self) {
        let mut ids: Vec<_> =
            self.definitions.metrics().filter(|&id| self.is_derived(id)).collect();
        if !ids.is_empty() {
            ids.sort_by_key(|&id| self.definitions.metric(id).ghost);
            self.prepare(ids, Author::Report);
            for fault in &self.derived.compiled.faults {
                self.late_warnings.add(&self.warnings, &fault.to_string());
            }
        }
        self.prepare_missing();
    }

    fn prepare(&mut self, mut ids: Vec<MetricId>, author: Author) {
        let names = self.definitions.metrics().rev();
        let mut names: HashMap<String, usize> =
            names.map(|id| (self.definitions.metric(id).name.clone(), id.index())).collect();
        self.settle_types(&ids);
        // All init texts come first, so that a global variable is known to every main expression.
        let with_init =
            |id| Formula { init: self.compile(id, Part::Init, author), ..Formula::default() };
        let mut formulas: Vec<Formula> = ids.iter().copied().map(with_init).collect();
        let mut next = 0;
        while let Some(&id) = ids.get(next) {
            self.compile_all_but_init(id, &mut formulas[next], author);
            let programs = formulas[next].init.iter().chain([&formulas[next].main]);
            for ghost in programs.flat_map(Program::ghosts) {
                names.entry_ref(&ghost.name).or_insert_with(|| {
                    ids.push(self.definitions.add_metric(ghost_metric(ghost), None));
                    self.definitions.metrics().len() - 1
                });
            }
            formulas.resize_with(ids.len(), Formula::default);
            next += 1;
        }
        let all = &mut self.derived.compiled.formulas;
        all.resize(self.definitions.metrics().len(), None);
        for (id, mut formula) in ids.iter().zip(formulas) {
            let Formula { main, init, plus, minus, aggregate } = &mut formula;
            let programs = [init, plus, minus, aggregate].into_iter().flatten().chain([main]);
            programs.for_each(|program| program.link(|name| names.get(name).copied()));
            all[id.index()] = Some(Arc::new(formula));
        }
        self.refuse_cycles();
        ids.iter().for_each(|&id| self.run_init(id));
    }

    /// A derived metric holds plain numbers, of its parent's type if that is plain.
    fn settle_types(&mut self, ids: &[MetricId]) {
        let is_plain =
            |value_type: &ValueType| value_type.is_integer() || *value_type == ValueType::Double;
        let mut by_id = ids.to_vec();
        by_id.sort_unstable();
        for id in by_id {
            let parent = self.definitions.metric_tree().parent(id);
            let own = self.value_type(id);
            let inherited = parent.map(|parent| self.value_type(parent)).filter(is_plain);
            let value_type = inherited.or(Some(own).filter(is_plain)).unwrap_or_else(|| {
                self.warn(id, invalid(format!("a derived metric cannot be {own}; using DOUBLE")));
                ValueType::Double
            });
            self.definitions.metric_mut(id).value_type = value_type;
        }
    }

    fn compile_all_but_init(&mut self, id: MetricId, formula: &mut Formula, author: Author) {
        formula.main = self.compile(id, Part::Main, author).unwrap_or_default();
        let kind = self.definitions.metric(id).kind;
        if kind != MetricKind::Postderived {
            formula.plus = self.compile(id, Part::Plus, author);
        }
        if kind == MetricKind::PrederivedInclusive {
            formula.minus = self.compile(id, Part::Minus, author);
        }
        if kind != MetricKind::Postderived || author == Author::Caller {
            formula.aggregate = self.compile(id, Part::Aggregate, author);
        }
    }

    /// Gives nothing for a text that is absent or faulty.
    fn compile(&mut self, id: MetricId, part: Part, author: Author) -> Option<Program> {
        let formulas = &self.definitions.metric(id).formulas;
        let (text, name) = match part {
            Part::Main => (&formulas.expression, "expression"),
            Part::Init => (&formulas.init, "init expression"),
            Part::Plus => (&formulas.plus, "plus expression"),
            Part::Minus => (&formulas.minus, "minus expression"),
            Part::Aggregate => (&formulas.aggregate, "aggr expression"),
        };
        let library = self.derived.compiled.library.get_or_insert_default();
        let error = match (text.trim().is_empty(), part) {
            (true, Part::Main) => Error::new(ErrorKind::Syntax, "it is empty"),
            (true, _) => return None,
            _ => match library.compile(text) {
                Ok(program) => match program.stray_character().map(expression_error) {
                    Some(stray) if author == Author::Caller => stray,
                    Some(stray) => {
                        self.warn(id, stray.context(format_args!("{name}: skipped")));
                        return Some(program);
                    }
                    None => return Some(program),
                },
                Err(error) => expression_error(&error),
            },
        };
        let fault = self.about(id, error.context(name));
        // Falling back on `+` would give numbers that look right.
        if !matches!(part, Part::Main | Part::Init) {
            self.derived.compiled.failures.insert(id, fault.clone());
        }
        if matches!(part, Part::Main) {
            self.derived.compiled.faulty.insert(id);
        }
        self.derived.compiled.faults.push(fault);
        None
    }

    fn run_init(&mut self, id: MetricId) {
        let Ok(Formula { init: Some(init), .. }) = self.formula(id) else { return };
        let outcome = self.evaluator(id, init).initialise(&mut Init { report: self, metric: id });
        self.derived.forget_tables();
        match outcome {
            Ok(effects) => {
                let library = self.derived.compiled.library.get_or_insert_default();
                for (metric, val) in library.apply(effects) {
                    let below =
                        self.definitions.metric_tree().subtree(MetricId::from_index(metric));
                    for id in below.collect::<Vec<_>>() {
                        self.definitions.metric_mut(id).val.clone_from(&val);
                    }
                }
            }
            Err(Failure::Expression(error)) => self.fail_init(id, expression_error(&error)),
            Err(Failure::Scope(error)) => self.fail_init(id, error),
        }
    }

    /// Without their global variables, the other metrics would read as zeros.
    fn fail_init(&mut self, id: MetricId, error: Error) {
        let fault = self.about(id, error.context("init expression"));
        let compiled = &mut self.derived.compiled;
        for (other, formula) in self.definitions.metrics().zip(&compiled.formulas) {
            if formula.as_ref().is_some_and(|formula| other == id || formula.main.uses_globals()) {
                compiled.failures.entry(other).or_insert_with(|| fault.clone());
            }
        }
        compiled.faults.push(fault);
    }
}

#[derive(Clone, Copy)]
enum Part {
    Main,
    Init,
    Plus,
    Minus,
    Aggregate,
}

fn ghost_metric(ghost: &Ghost) -> Metric {
    let kind = match ghost.flavour.map(flavour_of) {
        Some(Flavour::Exclusive) => MetricKind::PrederivedExclusive,
        Some(Flavour::Inclusive) => MetricKind::PrederivedInclusive,
        None => MetricKind::Postderived,
    };
    let mut metric = Metric::derived(&ghost.name, kind, &ghost.expression);
    metric.ghost = true;
    metric
}

/// An init expression runs at no call path and no location.
struct Init<'a> {
    report: &'a Report,
    metric: MetricId,
}

impl Scope for Init<'_> {
    type Error = Error;

    fn lanes(&self) -> usize {
        1
    }

    fn reference(&mut self, reference: Reference) -> Result<Lanes> {
        let other = MetricId::from_index(reference.metric);
        Ok(Lanes::Same(match reference.target {
            Target::Fixed => self.report.grand_total(other)?,
            Target::Call(calls, system) => self.report.value_at(other, calls, system)?,
            Target::Here(..) | Target::WholeSystem(_) => {
                let cause = "an init expression has no call path, so a metric's value there is 0";
                self.report.warn(self.metric, invalid(cause));
                0.0
            }
        }))
    }

    fn context(&self, context: Context, index: usize, _lane: usize) -> Option<f64> {
        (context == Context::Metric && index == 0).then_some(self.metric.get().into())
    }
}
