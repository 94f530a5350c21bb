//! Variables during evaluation. A write goes to a private copy.

use std::rc::Rc;

use super::{Evaluator, Outcome, Stop, Value};
use crate::library::Global;
use crate::program::Origin;
use crate::texts::Cell;
use crate::{Context, Fact, Lanes, Scope, limits};

/// What a new cell is charged, which bounds the memory of all arrays together.
const CELL_STEPS: u64 = 4;

#[derive(Clone, Default)]
pub(super) struct Variable {
    is_written: bool,
    cells: Vec<Cell>,
    /// The first cell, while it differs between the points.
    first: Option<Rc<Vec<f64>>>,
}

impl Variable {
    pub(super) fn reset(&mut self) {
        (self.is_written, self.first) = (false, None);
        self.cells.clear();
    }

    pub(super) fn into_written(self) -> Option<Vec<Cell>> {
        self.is_written.then_some(self.cells)
    }
}

/// An index is cut towards zero. A negative one names no cell.
#[inline]
fn cell_index(index: f64) -> usize {
    if index > -1.0 { index as usize } else { usize::MAX }
}

impl Evaluator<'_> {
    #[inline(always)]
    pub(super) fn load(&mut self, scope: &impl Scope, id: u32, index: usize) -> Value {
        let variable = &self.variables[id as usize];
        match &variable.first {
            Some(numbers) if index == 0 => Value::Each(numbers.clone()),
            _ if variable.is_written => {
                Value::One(variable.cells.get(index).copied().unwrap_or(Cell::EMPTY))
            }
            _ => self.load_original(scope, id, index),
        }
    }

    fn load_original(&mut self, scope: &impl Scope, id: u32, index: usize) -> Value {
        Value::One(match self.program.variables[id as usize] {
            Origin::Nothing => Cell::EMPTY,
            Origin::Context(context) => return self.context(scope, context, index),
            Origin::Global(slot) => match self.library.globals[slot] {
                Global::Cells(ref cells) => cells.get(index).copied().unwrap_or(Cell::EMPTY),
                Global::Fact(fact) if index < self.fact_len(fact) => self.fact(fact, index),
                Global::Fact(_) => Cell::EMPTY,
            },
        })
    }

    /// Takes the index from the stack.
    #[inline]
    pub(super) fn load_at<S: Scope>(&mut self, scope: &S, id: u32) -> Outcome<Value, S> {
        match self.pop_lanes() {
            Lanes::Same(index) => Ok(self.load(scope, id, cell_index(index))),
            Lanes::Each(_) => Err(Stop::Diverged),
        }
    }

    pub(super) fn context(&mut self, scope: &impl Scope, context: Context, index: usize) -> Value {
        let at = |lane| scope.context(context, index, lane);
        if self.lane.is_none() && scope.varies(context) {
            self.steps += scope.lanes() as u64;
            let numbers = (0..scope.lanes()).map(|lane| at(lane).unwrap_or_default());
            return Lanes::from(numbers.collect::<Vec<_>>()).into();
        }
        Value::One(at(self.lane.unwrap_or(0)).map_or(Cell::EMPTY, Cell::number))
    }

    fn fact_len(&self, fact: Fact) -> usize {
        if let Fact::Each(entity, _) = fact { self.facts.count(entity) } else { 1 }
    }

    pub(super) fn size_of<S: Scope>(&mut self, scope: &S, id: u32) -> Outcome<usize, S> {
        let variable = &self.variables[id as usize];
        Ok(match self.program.variables[id as usize] {
            _ if variable.is_written => variable.cells.len(),
            Origin::Nothing => 0,
            Origin::Global(slot) => match &self.library.globals[slot] {
                Global::Cells(cells) => cells.len(),
                Global::Fact(fact) => self.fact_len(*fact),
            },
            Origin::Context(context) => {
                let lane = self.lane.ok_or(Stop::Diverged)?;
                let size = (0..).map_while(|index| scope.context(context, index, lane)).count();
                self.steps += size as u64;
                size
            }
        })
    }

    #[inline]
    pub(super) fn store<S: Scope>(
        &mut self,
        scope: &S,
        id: u32,
        index: f64,
        value: Value,
    ) -> Outcome<(), S> {
        if index <= -1.0 || index.is_nan() {
            self.warn("nothing is stored at an index that is negative or not a number");
            return Ok(());
        }
        let index = index as usize;
        if index >= self.variables[id as usize].cells.len() {
            self.make_room(scope, id, index)?;
        }
        let variable = &mut self.variables[id as usize];
        match (value, index) {
            (Value::One(cell), 0) => (variable.cells[0], variable.first) = (cell, None),
            (Value::One(cell), _) => variable.cells[index] = cell,
            (Value::Each(numbers), 0) => variable.first = Some(numbers),
            (Value::Each(_), _) => return Err(Stop::Diverged),
        }
        Ok(())
    }

    fn make_room<S: Scope>(&mut self, scope: &S, id: u32, index: usize) -> Outcome<(), S> {
        let limit = limits::CELLS + self.report_size;
        if index >= limit {
            return Err(self.past_limit(limit, "cells in an array"));
        }
        let (before, size) = (self.variables[id as usize].cells.len(), self.size_of(scope, id)?);
        self.steps += CELL_STEPS * (size.max(index + 1) - before) as u64;
        self.check_steps()?;
        for index in before..size {
            let Value::One(cell) = self.load_original(scope, id, index) else {
                return Err(Stop::Diverged);
            };
            self.variables[id as usize].cells.push(cell);
        }
        let variable = &mut self.variables[id as usize];
        variable.cells.resize(size.max(index + 1), Cell::EMPTY);
        variable.is_written = true;
        Ok(())
    }
}
