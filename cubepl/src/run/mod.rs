//! Runs a program for all points of a scope at once, as long as they all take the same path.

mod steps;
mod strings;
mod variables;

use std::fmt;
use std::rc::Rc;

use hashbrown::HashSet;

use crate::program::Origin;
use crate::texts::{Cell, TextId};
use crate::{Effects, Entity, Error, Facts, Failure, Lanes, Library, Program, Scope, limits};
use strings::Strings;
use variables::Variable;

/// Why a run ends early.
enum Stop<E> {
    /// The points need different treatment, so each must be evaluated alone.
    Diverged,
    Failed(Failure<E>),
}

type Outcome<T, S> = Result<T, Stop<<S as Scope>::Error>>;

#[derive(Clone)]
enum Value {
    One(Cell),
    Each(Rc<Vec<f64>>),
}

impl From<Lanes> for Value {
    #[inline]
    fn from(lanes: Lanes) -> Self {
        match lanes {
            Lanes::Same(number) => Self::One(Cell::number(number)),
            Lanes::Each(numbers) => Self::Each(numbers),
        }
    }
}

/// Evaluates one program again and again. It keeps buffers and matches, but no variables.
pub struct Evaluator<'a> {
    library: &'a Library,
    program: &'a Program,
    facts: Box<dyn Facts + 'a>,
    report_size: usize,
    strings: Strings,
    warned: HashSet<usize>,
    stack: Vec<Value>,
    variables: Vec<Variable>,
    /// The point that is evaluated alone, if any.
    lane: Option<usize>,
    /// The step that is running.
    at: usize,
    steps: u64,
    random_draws: u64,
    /// Only an init expression may set a metric's `val`.
    settings: Option<Vec<(usize, TextId)>>,
}

impl<'a> Evaluator<'a> {
    /// Prepares to run a program that `library` compiled.
    pub fn new(library: &'a Library, program: &'a Program, facts: impl Facts + 'a) -> Self {
        use Entity::*;
        let entities = [Metric, Region, CallPath, Node, Group, Location];
        Self {
            library,
            program,
            report_size: entities.into_iter().map(|entity| facts.count(entity)).sum(),
            facts: Box::new(facts),
            strings: Strings::new(library),
            warned: HashSet::new(),
            stack: Vec::new(),
            variables: vec![Variable::default(); program.variables.len()],
            lane: None,
            at: 0,
            steps: 0,
            random_draws: 0,
            settings: None,
        }
    }

    /// The value at each point of the scope, as if each had been evaluated alone.
    ///
    /// What the program writes to global variables lasts for this evaluation only.
    pub fn evaluate<S: Scope>(&mut self, scope: &mut S) -> Result<Lanes, Failure<S::Error>> {
        let lanes = scope.lanes();
        if let Some(all) = self.attempt(scope, (lanes == 1).then_some(0))? {
            return Ok(all);
        }
        let one = |lane| Ok(self.alone(scope, lane)?.get(lane));
        (0..lanes).map(one).collect::<Result<Vec<f64>, _>>().map(Lanes::from)
    }

    /// Runs an init expression at the first point of the scope.
    pub fn initialise<S: Scope>(mut self, scope: &mut S) -> Result<Effects, Failure<S::Error>> {
        self.settings = Some(Vec::new());
        self.alone(scope, 0)?;
        let settings = self.settings.take().unwrap_or_default().into_iter();
        let values = settings.map(|(metric, id)| (metric, self.text(id).to_owned())).collect();
        let written = self.program.variables.iter().zip(self.variables);
        let globals = written.filter_map(|(origin, variable)| match origin {
            Origin::Global(slot) => Some((*slot, variable.into_written()?)),
            _ => None,
        });
        Ok(Effects { globals: globals.collect(), texts: self.strings.into_texts(), values })
    }

    fn alone<S: Scope>(&mut self, scope: &mut S, lane: usize) -> Result<Lanes, Failure<S::Error>> {
        Ok(self.attempt(scope, Some(lane))?.expect("one point takes one path"))
    }

    /// Returns nothing if the points diverge.
    fn attempt<S: Scope>(
        &mut self,
        scope: &mut S,
        lane: Option<usize>,
    ) -> Result<Option<Lanes>, Failure<S::Error>> {
        (self.lane, self.steps, self.random_draws) = (lane, 0, 0);
        self.stack.clear();
        self.variables.iter_mut().for_each(Variable::reset);
        match self.run(scope) {
            Ok(()) => Ok(Some(self.pop_lanes())),
            Err(Stop::Diverged) => Ok(None),
            Err(Stop::Failed(failure)) => Err(failure),
        }
    }

    fn check_steps<E>(&self) -> Result<(), Stop<E>> {
        let limit = limits::STEPS + limits::STEPS_PER_ENTITY * self.report_size as u64;
        match (self.steps > limit, self.lane) {
            (false, _) => Ok(()),
            // The limit holds for each point, and all together are charged more.
            (true, None) => Err(Stop::Diverged),
            (true, Some(_)) => Err(self.past_limit(limit, "steps; is a loop endless?")),
        }
    }

    #[cold]
    fn past_limit<E>(&self, limit: impl fmt::Display, what: &str) -> Stop<E> {
        let error = Error::limit(self.program.positions[self.at], limit, what);
        Stop::Failed(Failure::Expression(error))
    }

    /// Warns once for each place in the program.
    #[cold]
    fn warn(&mut self, cause: &str) {
        if self.warned.insert(self.at) {
            self.facts.warn(Error::new(self.program.positions[self.at], cause));
        }
    }
}

impl fmt::Debug for Evaluator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evaluator").finish_non_exhaustive()
    }
}
