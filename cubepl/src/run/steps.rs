//! What each step does.

use super::{Evaluator, Outcome, Stop, Value};
use crate::numbers::Function;
use crate::program::Op;
use crate::texts::Cell;
use crate::{Context, Entity, Fact, Failure, Flavour, Lanes, Reference, Scope, Target};

/// What asking for a metric's value is charged.
const REFERENCE_STEPS: u64 = 20;

impl Evaluator<'_> {
    pub(super) fn run<S: Scope>(&mut self, scope: &mut S) -> Outcome<(), S> {
        let program = self.program;
        let mut next = 0;
        let mut flag = false;
        while let Some(op) = program.ops.get(next) {
            self.at = next;
            self.steps += 1;
            next += 1;
            match *op {
                Op::Push(cell) => self.stack.push(Value::One(cell)),
                Op::Load(variable) => {
                    let value = self.load(scope, variable, 0);
                    self.stack.push(value);
                }
                Op::LoadAt(variable) => {
                    let value = self.load_at(scope, variable)?;
                    self.stack.push(value);
                }
                Op::Store(variable) => {
                    let value = self.pop();
                    self.store(scope, variable, 0.0, value)?;
                }
                Op::StoreAt(variable) => {
                    let (value, index) = (self.pop(), self.pop_uniform()?);
                    self.store(scope, variable, index, value)?;
                }
                Op::Binary(operator) => match (self.pop_lanes(), self.pop_lanes()) {
                    (Lanes::Same(b), Lanes::Same(a)) => self.push_number(operator.apply(a, b)),
                    (right, left) => self.stack.push(left.apply(operator, right).into()),
                },
                Op::SkipIfZero(to, is_noticed) => {
                    if self.is_zero(is_noticed)? {
                        next = to as usize;
                    }
                }
                Op::Compare(compare) => flag = self.compare(scope.lanes(), compare)?,
                Op::HoldsText(variable, text) => {
                    let value = self.load(scope, variable, 0);
                    flag = self.as_text(value)? == text;
                }
                Op::SameText => flag = self.pop_text()? == self.pop_text()?,
                Op::Matches(pattern) => flag = self.matches(pattern)?,
                Op::SetFlag(value) => flag = value,
                Op::Not => flag = !flag,
                Op::PushFlag => self.push_number(f64::from(flag)),
                Op::Xor => flag ^= self.pop_uniform()? != 0.0,
                Op::JumpIf(wanted, to) if flag == wanted => next = to as usize,
                Op::JumpIf(..) => {}
                Op::Jump(to) => next = to as usize,
                Op::Repeat(to) => next = self.check_steps().map(|()| to as usize)?,
                Op::Reference(index) => {
                    self.push_reference(scope, program.reference(index as _))?
                }
                _ => self.run_rare(scope, *op)?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn run_rare<S: Scope>(&mut self, scope: &mut S, op: Op) -> Outcome<(), S> {
        let value = match op {
            Op::Argument(context) => self.context(scope, context, 0),
            Op::SizeOf(variable) => Lanes::Same(self.size_of(scope, variable)? as f64).into(),
            Op::Defined(name, metric) => {
                let is_variable = self.library.is_defined(self.text(name));
                Lanes::Same(f64::from(is_variable || self.program.metric(metric).is_some())).into()
            }
            Op::Apply(function) => self.pop_lanes().map(function).into(),
            Op::ApplyPartial(function) => self.apply_partial(function).into(),
            Op::Random => Lanes::Same(self.pop_uniform()? * self.random(scope)?).into(),
            Op::Convert(conversion) => Value::One(Cell::text(self.convert(conversion)?)),
            Op::Property(metric, member) => Value::One(match self.program.metric(metric) {
                Some(index) => self.fact(Fact::Each(Entity::Metric, member), index),
                None => Cell::EMPTY,
            }),
            Op::Call(index, calls, system) => return self.call(scope, index, calls, system),
            _ => {
                self.run_without_value(op);
                return Ok(());
            }
        };
        self.stack.push(value);
        Ok(())
    }

    fn run_without_value(&mut self, op: Op) {
        match (op, &mut self.settings) {
            (Op::SetValue(metric, text), Some(settings)) => {
                if let Some(metric) = self.program.metric(metric) {
                    settings.retain(|&(earlier, _)| earlier != metric);
                    self.steps += settings.len() as u64;
                    settings.push((metric, text));
                }
            }
            (Op::SetValue(..), None) => self.warn("only an init expression can set a property"),
            (Op::Warn(cause), _) => self.warn(self.library.texts.get(cause).unwrap_or_default()),
            _ => drop(self.pop()),
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Value {
        self.stack.pop().unwrap_or(Value::One(Cell::EMPTY))
    }

    #[inline]
    fn push_number(&mut self, number: f64) {
        self.stack.push(Value::One(Cell::number(number)));
    }

    #[inline(always)]
    pub(super) fn pop_lanes(&mut self) -> Lanes {
        match self.pop() {
            Value::One(cell) => Lanes::Same(cell.as_number().unwrap_or_else(|id| self.parse(id))),
            Value::Each(numbers) => {
                self.steps += numbers.len() as u64 / 4;
                Lanes::Each(numbers)
            }
        }
    }

    #[inline]
    fn pop_uniform<E>(&mut self) -> Result<f64, Stop<E>> {
        if let Lanes::Same(number) = self.pop_lanes() { Ok(number) } else { Err(Stop::Diverged) }
    }

    /// Whether the top of the stack is 0 at every point. It stays there.
    #[inline]
    fn is_zero<E>(&mut self, must_agree: bool) -> Result<bool, Stop<E>> {
        let mut left = self.pop_lanes();
        if let Lanes::Each(numbers) = &left {
            if numbers.iter().all(|&number| number == 0.0) {
                left = Lanes::ZERO;
            } else if must_agree && numbers.contains(&0.0) {
                return Err(Stop::Diverged);
            }
        }
        let is_zero = left == Lanes::ZERO;
        self.stack.push(if is_zero { Lanes::ZERO } else { left }.into());
        Ok(is_zero)
    }

    #[inline]
    fn compare<E>(&mut self, lanes: usize, test: fn(&f64, &f64) -> bool) -> Result<bool, Stop<E>> {
        let (right, left) = (self.pop_lanes(), self.pop_lanes());
        if let (Lanes::Same(a), Lanes::Same(b)) = (&left, &right) {
            return Ok(test(a, b));
        }
        let mut outcomes = (0..lanes).map(|lane| test(&left.get(lane), &right.get(lane)));
        let first = outcomes.next().unwrap_or_default();
        if outcomes.all(|outcome| outcome == first) { Ok(first) } else { Err(Stop::Diverged) }
    }

    fn apply_partial(&mut self, function: Function) -> Lanes {
        let mut is_defined = true;
        let result = self.pop_lanes().map(|number| {
            is_defined &= number >= 0.0;
            if number >= 0.0 { function(number) } else { 0.0 }
        });
        if !is_defined {
            self.warn("the argument is negative or not a number, so the result is 0");
        }
        result
    }

    /// A number in [0, 1) that follows from the point, so every query sees the same one.
    fn random<S: Scope>(&mut self, scope: &S) -> Outcome<f64, S> {
        use Context::{CallPath, Metric, Resource, ResourceKind};
        let lane = self.lane.ok_or(Stop::Diverged)?;
        self.random_draws += 1;
        let point = [Metric, CallPath, ResourceKind, Resource]
            .map(|context| scope.context(context, 0, lane).unwrap_or_default() as u64);
        let hash = point.into_iter().chain([self.random_draws, 0]).fold(1, |hash: u64, part| {
            let wide = u128::from(hash ^ part) * 0x9E37_79B9_7F4A_7C15 + 0x2545_F491;
            (wide >> 64) as u64 ^ wide as u64
        });
        Ok((hash >> 11) as f64 / (1u64 << 53) as f64)
    }

    fn call<S: Scope>(
        &mut self,
        scope: &mut S,
        index: u32,
        calls: Flavour,
        system: Option<Flavour>,
    ) -> Outcome<(), S> {
        let system = system.map(|flavour| Ok((self.pop_uniform()?, flavour))).transpose()?;
        let cnode = self.pop_uniform()?;
        let is_id = |id: f64, entities: &[Entity]| {
            let count: usize = entities.iter().map(|&entity| self.facts.count(entity)).sum();
            (0.0..count as f64).contains(&id.trunc())
        };
        let resources = [Entity::Node, Entity::Group, Entity::Location];
        if !is_id(cnode, &[Entity::CallPath]) || system.is_some_and(|s| !is_id(s.0, &resources)) {
            self.warn("no call path or system resource has that id, so the result is 0");
            return self.push_reference(scope, None);
        }
        let system = system.map(|(id, flavour)| (id as usize, flavour));
        let target = Target::Call((cnode as usize, calls), system);
        let reference = self.program.reference(index as usize);
        self.push_reference(scope, reference.map(|reference| Reference { target, ..reference }))
    }

    fn push_reference<S: Scope>(
        &mut self,
        scope: &mut S,
        reference: Option<Reference>,
    ) -> Outcome<(), S> {
        self.steps += REFERENCE_STEPS;
        let lanes = reference.map_or(Ok(Lanes::ZERO), |reference| scope.reference(reference));
        let lanes = lanes.map_err(|error| Stop::Failed(Failure::Scope(error)))?;
        self.stack.push(self.lane.map(|lane| Lanes::Same(lanes.get(lane))).unwrap_or(lanes).into());
        Ok(())
    }
}
