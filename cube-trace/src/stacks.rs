//! Every stack of states that occurs in a trace, once.

use hashbrown::HashMap;

use crate::{Result, StackId, ValueId};

/// The tree of the stacks that occur in a trace. Its root is [`StackId::EMPTY`].
#[derive(Clone, Debug)]
pub struct Stacks {
    frames: Vec<Frame>,
    /// The stacks of several states, by their parents.
    nested: HashMap<(StackId, ValueId), StackId>,
    /// The stacks of one state, by their callers.
    outermost: HashMap<(StackId, ValueId), StackId>,
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    parent: StackId,
    caller: StackId,
    value: ValueId,
    height: u32,
}

impl Stacks {
    pub(crate) fn new() -> Self {
        let empty =
            Frame { parent: StackId::EMPTY, caller: StackId::EMPTY, value: ValueId(0), height: 0 };
        Self { frames: vec![empty], nested: HashMap::new(), outermost: HashMap::new() }
    }

    /// The stack of `value` inside `parent`. If that is empty, it continues the path of `caller`.
    #[inline]
    pub(crate) fn intern(&mut self, parent: StackId, caller: StackId, value: ValueId) -> StackId {
        let (known, caller) = match parent {
            StackId::EMPTY => (&mut self.outermost, caller),
            _ => (&mut self.nested, parent),
        };
        *known.entry((caller, value)).or_insert_with(|| {
            let height = self.frames[parent.index()].height + 1;
            self.frames.push(Frame { parent, caller, value, height });
            StackId::new(self.frames.len() - 1)
        })
    }

    /// For when no more stacks will come.
    pub(crate) fn forget_index(&mut self) {
        self.nested = HashMap::new();
        self.outermost = HashMap::new();
    }

    /// Fails well before the ids, which have 30 bits in a track, run out.
    pub(crate) fn check_count(&self) -> Result<()> {
        cube_format::limits::check(self.count() as u64, 1 << 28, "call paths")
    }

    /// A stack and its ancestors, without the empty one.
    pub fn outwards(&self, stack: StackId) -> impl Iterator<Item = StackId> {
        let ancestors = std::iter::successors(Some(stack), |&stack| Some(self.parent(stack)));
        ancestors.take_while(|&stack| stack != StackId::EMPTY)
    }

    /// The number of stacks, the empty one included.
    pub fn count(&self) -> usize {
        self.frames.len()
    }

    /// Each stack but the empty one, with its parent and its innermost value. Parents come first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (StackId, StackId, ValueId)> {
        let frames = self.frames.iter().enumerate().skip(1);
        frames.map(|(index, frame)| (StackId::new(index), frame.parent, frame.value))
    }

    /// The stack without its innermost state. That of the empty stack is itself.
    #[inline]
    pub fn parent(&self, stack: StackId) -> StackId {
        self.frames[stack.index()].parent
    }

    /// The stack whose call path this one continues, which has a lower id.
    ///
    /// That is the parent, but for the outermost state of a worker: there it is the stack from
    /// which another thread forked the team.
    #[inline]
    pub fn caller(&self, stack: StackId) -> StackId {
        self.frames[stack.index()].caller
    }

    /// The value of the innermost state, if there is one.
    #[inline]
    pub fn value(&self, stack: StackId) -> Option<ValueId> {
        (stack != StackId::EMPTY).then(|| self.frames[stack.index()].value)
    }

    /// The number of open states.
    #[inline]
    pub fn height(&self, stack: StackId) -> usize {
        self.frames[stack.index()].height as usize
    }
}
