//! An open trace, with what is worked out once about it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use cube_trace::{ContainerId, Content, Kind, Profiler, StackId, Time, Trace, TypeId, ValueId};
use cuber::Report;
use hashbrown::HashSet;

use crate::protocol::{Result, Span, TraceValue, bad_question, refused};

pub(crate) struct LoadedTrace {
    pub(crate) path: String,
    /// With the path, it tells its results from those of other traces in a cache.
    pub(crate) version: String,
    pub(crate) trace: Trace,
    /// The containers depth first.
    order: Vec<ContainerId>,
    /// By container, where it and its descendants are in `order`.
    subtrees: Vec<Range<usize>>,
    /// By track, the most states that are open at once.
    pub(crate) heights: Vec<usize>,
    /// The containers that links of a type start or end in.
    pub(crate) link_ends: HashSet<(TypeId, ContainerId)>,
    profiler: OnceLock<Result<Profiler, String>>,
}

impl LoadedTrace {
    pub(crate) fn new(path: &str, version: &str, trace: Trace) -> Self {
        let order: Vec<_> = trace.preorder().map(|(id, _)| id).collect();
        let mut subtrees = vec![0..0; trace.containers().len()];
        for (at, &id) in order.iter().enumerate().rev() {
            let end = trace[id].children().last().map_or(at + 1, |last| subtrees[last.index()].end);
            subtrees[id.index()] = at..end;
        }
        let mut heights = vec![0; trace.tracks().len()];
        let mut link_ends = HashSet::new();
        for (track, height) in trace.tracks().iter().zip(&mut heights) {
            match &track.content {
                Content::States(states) => {
                    states.for_each_share(trace.start()..trace.end() + 1, |share| {
                        *height = trace.stacks().height(share.stack).max(*height);
                    });
                }
                Content::Links(links) => {
                    for end in links.all().iter().flat_map(|link| [link.from, link.to]) {
                        link_ends.insert((track.type_id, end));
                    }
                }
                _ => {}
            }
        }
        let path = path.to_owned();
        let version = version.to_owned();
        Self {
            path,
            version,
            trace,
            order,
            subtrees,
            heights,
            link_ends,
            profiler: OnceLock::new(),
        }
    }

    pub(crate) fn profiler(&self) -> Result<&Profiler> {
        let make = || Profiler::new(&self.trace).map_err(|error| error.to_string());
        self.profiler.get_or_init(make).as_ref().map_err(refused)
    }

    /// The report of a range of time, or of the whole trace.
    pub(crate) fn profile(&self, span: Option<Span>) -> Result<Report> {
        let range = self.range(span.unwrap_or([0.0, f64::MAX]))?;
        Ok(self.profiler()?.report(&self.trace, &self.path, range))
    }

    pub(crate) fn has_states(&self) -> bool {
        self.trace.stacks().count() > 1
    }

    /// A container and its descendants, depth first.
    pub(crate) fn subtree(&self, id: ContainerId) -> &[ContainerId] {
        &self.order[self.subtrees[id.index()].clone()]
    }

    /// A time as the page counts it.
    pub(crate) fn offset(&self, time: Time) -> Time {
        time - self.trace.start()
    }

    /// The part of a span that is in the trace. One that reaches the end holds the last records.
    pub(crate) fn range(&self, [from, to]: Span) -> Result<Range<Time>> {
        if from > to {
            return Err(bad_question("a range of time must not end before it starts"));
        }
        let start = self.trace.start();
        let duration = self.offset(self.trace.end());
        let time = |offset: f64| start + (offset.round() as Time).clamp(0, duration + 1);
        Ok(time(from)..if to >= duration as f64 { start + duration + 1 } else { time(to) })
    }

    /// Where there are states, variables and links between other things would crowd them out.
    pub(crate) fn types_hidden_at_first(&self) -> Vec<usize> {
        let holds_states =
            |id: ContainerId| self.trace[id].tracks().iter().any(|it| self.heights[it.index()] > 0);
        let ends = self.link_ends.iter().filter(|&&(_, end)| !holds_states(end));
        let mut hidden: BTreeSet<_> = ends.map(|(type_id, _)| type_id.index()).collect();
        let types = self.trace.types().iter().enumerate();
        hidden.extend(types.filter(|(_, it)| it.kind == Kind::Variable).map(|(id, _)| id));
        hidden.into_iter().filter(|_| self.has_states()).collect()
    }

    /// A name that makes sense away from the tree. Every process has a thread of the same name.
    pub(crate) fn place(&self, id: ContainerId) -> String {
        match self.trace.process_of(id) {
            process if process == id => self.name(id).to_owned(),
            process => format!("{} / {}", self.trace[process].name, self.trace[id].name),
        }
    }

    pub(crate) fn name(&self, id: ContainerId) -> &str {
        if id == ContainerId::ROOT { "Whole trace" } else { &self.trace[id].name }
    }

    /// The values of a stack, outermost first.
    pub(crate) fn path(&self, stack: StackId) -> Vec<&str> {
        let stacks = self.trace.stacks();
        let callers = std::iter::successors(Some(stack), |&it| Some(stacks.caller(it)));
        let values = callers.map_while(|it| stacks.value(it));
        let mut names: Vec<_> = values.map(|value| self.trace[value].name.as_str()).collect();
        names.reverse();
        names
    }

    /// What the page needs to name and colour a value.
    pub(crate) fn describe(&self, id: ValueId) -> TraceValue {
        let value = &self.trace[id];
        let paradigm = value.code.as_ref().map_or("", |code| &code.paradigm);
        let kind = cuber::RegionKind::of(&cuber::Region::new(&value.name).with_role(paradigm, ""));
        let family = (kind.paradigm != cuber::Paradigm::Unknown).then(|| kind.family().key());
        TraceValue { id: id.index(), name: value.name.clone(), color: value.color, family }
    }
}
