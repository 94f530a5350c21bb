//! The call paths of one process. Each process numbers its own, so that none waits for another.

use hashbrown::HashMap;

use crate::{Result, StackId, Stacks, Trace, Value, ValueId};

/// The stacks that occur in a process.
#[derive(Debug)]
pub struct Paths {
    pub(super) stacks: Stacks,
    /// The regions that only the events tell of. Their ids follow those that the trace defines.
    own_regions: Vec<Value>,
    by_name: HashMap<String, ValueId>,
    defined_regions: usize,
}

impl Paths {
    pub(super) fn new(outline: &Trace) -> Self {
        Self {
            stacks: Stacks::new(),
            own_regions: Vec::new(),
            by_name: HashMap::new(),
            defined_regions: outline.values().len(),
        }
    }

    /// The region of this name that the trace does not define, which is made on first use.
    pub(super) fn own_region(&mut self, name: &str, define: impl FnOnce() -> Value) -> ValueId {
        *self.by_name.entry_ref(name).or_insert_with(|| {
            self.own_regions.push(define());
            ValueId::new(self.defined_regions + self.own_regions.len() - 1)
        })
    }

    fn own(&self, id: ValueId) -> Option<&Value> {
        self.own_regions.get(id.index().checked_sub(self.defined_regions)?)
    }

    /// A region of these paths, given the outline of their archive.
    pub fn region<'a>(&'a self, outline: &'a Trace, id: ValueId) -> &'a Value {
        self.own(id).unwrap_or_else(|| &outline[id])
    }

    /// The stacks, whose values [`region`](Self::region) knows.
    pub fn stacks(&self) -> &Stacks {
        &self.stacks
    }

    /// Adds the stacks that `ids` lacks to those of a whole trace, and their ids there to `ids`.
    pub(crate) fn merge_into(&self, outline: &mut Trace, ids: &mut Vec<StackId>) -> Result<()> {
        for stack in (ids.len()..self.stacks.count()).map(StackId::new) {
            let Some(region) = self.stacks.value(stack) else {
                ids.push(StackId::EMPTY);
                continue;
            };
            let region = self.own(region).map_or(region, |own| outline.add_value(own.clone()));
            let parent = ids[self.stacks.parent(stack).index()];
            let caller = ids[self.stacks.caller(stack).index()];
            ids.push(outline.stacks.intern(parent, caller, region));
        }
        outline.stacks.check_count()
    }
}
