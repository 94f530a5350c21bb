//! Finds single states without making a list of all.

use super::{Change, State, States};
use crate::{StackId, Stacks};

#[doc(hidden)]
impl States {
    /// The states that are open after the step at `position`, outermost first.
    pub fn open_after(&self, stacks: &Stacks, position: usize) -> Vec<State> {
        let after = position + 1;
        let mut open = Vec::new();
        let mut unseen = stacks.height(self.stack_before(after));
        let mut earlier = (0..after).rev();
        while let Some(position) = earlier.next().filter(|_| unseen > 0) {
            let step = self.step(position);
            if step.kept(stacks) < unseen {
                open.extend(step.opens(position, stacks));
                unseen -= 1;
            }
        }
        open.reverse();
        let mut unended = open.len();
        let mut later = after..self.times.len();
        while let Some(position) = later.next().filter(|_| unended > 0) {
            let step = self.step(position);
            let kept = step.kept(stacks).min(unended);
            for (nesting, state) in open[kept..unended].iter_mut().enumerate() {
                state.close(position, step, nesting == 0);
            }
            unended = kept;
        }
        open
    }

    /// Hands `sink` each state whose stack is `wanted`, in the order of their ends.
    pub fn for_each_state(
        &self,
        stacks: &Stacks,
        wanted: impl Fn(StackId) -> bool,
        mut sink: impl FnMut(State),
    ) {
        let mut open: Vec<State> = Vec::new();
        for (position, step) in self.steps().enumerate() {
            while let Some(mut state) =
                open.pop_if(|state| state.depth as usize >= step.kept(stacks))
            {
                state.close(position, step, state.depth as usize == step.kept(stacks));
                sink(state);
            }
            if step.change != Change::Leave && wanted(step.stack) {
                open.extend(step.opens(position, stacks));
            }
        }
    }
}
