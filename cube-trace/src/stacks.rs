//! Every stack of states that occurs in a trace, once.

use crate::{StackId, ValueId};

/// The tree of the stacks that occur in a trace. Its root is [`StackId::EMPTY`].
#[derive(Debug)]
pub struct Stacks(Vec<Frame>);

#[derive(Clone, Copy, Debug)]
struct Frame {
    parent: StackId,
    caller: StackId,
    value: ValueId,
    height: u32,
}

impl Stacks {
    pub(crate) fn new() -> Self {
        Self(vec![Frame {
            parent: StackId::EMPTY,
            caller: StackId::EMPTY,
            value: ValueId(0),
            height: 0,
        }])
    }

    pub(crate) fn add(&mut self, parent: StackId, caller: StackId, value: ValueId) -> StackId {
        self.0.push(Frame { parent, caller, value, height: self.0[parent.index()].height + 1 });
        StackId::new(self.0.len() - 1)
    }

    /// The number of stacks, the empty one included.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Each stack but the empty one, with its parent and its innermost value. Parents come first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (StackId, StackId, ValueId)> {
        let frames = self.0.iter().enumerate().skip(1);
        frames.map(|(index, frame)| (StackId::new(index), frame.parent, frame.value))
    }

    /// The stack without its innermost state. That of the empty stack is itself.
    #[inline]
    pub fn parent(&self, stack: StackId) -> StackId {
        self.0[stack.index()].parent
    }

    /// The stack whose call path this one continues, which has a lower id.
    ///
    /// That is the parent, but for the outermost state of a worker: there it is the stack from
    /// which another thread forked the team.
    #[inline]
    pub fn caller(&self, stack: StackId) -> StackId {
        self.0[stack.index()].caller
    }

    /// The value of the innermost state, if there is one.
    #[inline]
    pub fn value(&self, stack: StackId) -> Option<ValueId> {
        (stack != StackId::EMPTY).then(|| self.0[stack.index()].value)
    }

    /// The number of open states.
    #[inline]
    pub fn height(&self, stack: StackId) -> usize {
        self.0[stack.index()].height as usize
    }
}
