//! An open trace, with what is worked out once about it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use cube_trace::{ContainerId, Content, Kind, Profiler, StackId, Time, Trace, TypeId, ValueId};
use cuber::Report;
use hashbrown::HashSet;
use serde::Deserialize;
use serde_json::{Value, json};

use super::lanes::{Arrangement, Lanes};
use super::states::Painter;
use super::{Span, groups};
use crate::fault::{bad_question, refused};
use crate::{Request, Result};

pub(crate) const CACHED_TRACES: usize = 2;
const OVERVIEW_BINS: usize = 300;

pub(super) struct Loaded {
    /// Tells its results from those of other traces in a cache.
    pub(super) key: String,
    pub(super) path: String,
    pub(super) trace: Trace,
    /// The containers depth first.
    order: Vec<ContainerId>,
    /// By container, where it and its descendants are in `order`.
    subtrees: Vec<Range<usize>>,
    /// By track, the most states that are open at once.
    pub(super) heights: Vec<usize>,
    /// The containers that links of a type start or end in.
    pub(super) link_ends: HashSet<(TypeId, ContainerId)>,
    profiler: OnceLock<Result<Profiler, String>>,
}

impl Loaded {
    pub(super) fn get(request: Request<'_>, path: &str) -> Result<Arc<Self>> {
        let store = &request.explorer.store;
        let key = format!("{path:?} {}", store.version(path));
        request
            .explorer
            .traces
            .get(&key, || Ok((Self::new(&key, path, store.open_trace(path)?), 1)))
    }

    fn new(key: &str, path: &str, trace: Trace) -> Self {
        let order: Vec<_> = trace.preorder().map(|(id, _)| id).collect();
        let mut subtrees = vec![0..0; trace.containers().len()];
        for (at, &id) in order.iter().enumerate().rev() {
            let end = trace[id].children().last().map_or(at + 1, |last| subtrees[last.index()].end);
            subtrees[id.index()] = at..end;
        }
        let (mut heights, mut link_ends) = (vec![0; trace.tracks().len()], HashSet::new());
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
        let (key, path) = (key.to_owned(), path.to_owned());
        Self { key, path, trace, order, subtrees, heights, link_ends, profiler: OnceLock::new() }
    }

    pub(super) fn profiler(&self) -> Result<&Profiler> {
        let make = || Profiler::new(&self.trace).map_err(|error| error.to_string());
        self.profiler.get_or_init(make).as_ref().map_err(refused)
    }

    pub(super) fn has_states(&self) -> bool {
        self.trace.stacks().count() > 1
    }

    /// A container and its descendants, depth first.
    pub(super) fn subtree(&self, id: ContainerId) -> &[ContainerId] {
        &self.order[self.subtrees[id.index()].clone()]
    }

    /// A time as the page counts it.
    pub(super) fn offset(&self, time: Time) -> Time {
        time - self.trace.start()
    }

    /// The part of a span that is in the trace. One that reaches the end holds the last records.
    pub(super) fn range(&self, [from, to]: Span) -> Result<Range<Time>> {
        if from > to {
            return Err(bad_question("a range of time must not end before it starts"));
        }
        let (start, duration) = (self.trace.start(), self.offset(self.trace.end()));
        let time = |offset: f64| start + (offset.round() as Time).clamp(0, duration + 1);
        Ok(time(from)..if to >= duration as f64 { start + duration + 1 } else { time(to) })
    }

    /// Where there are states, variables and links between other things would crowd them out.
    pub(super) fn types_hidden_at_first(&self) -> Vec<usize> {
        let holds_states =
            |id: ContainerId| self.trace[id].tracks().iter().any(|it| self.heights[it.index()] > 0);
        let ends = self.link_ends.iter().filter(|&&(_, end)| !holds_states(end));
        let mut hidden: BTreeSet<_> = ends.map(|(type_id, _)| type_id.index()).collect();
        let types = self.trace.types().iter().enumerate();
        hidden.extend(types.filter(|(_, it)| it.kind == Kind::Variable).map(|(id, _)| id));
        hidden.into_iter().filter(|_| self.has_states()).collect()
    }

    /// A name that makes sense away from the tree. Every process has a thread of the same name.
    pub(super) fn place(&self, id: ContainerId) -> String {
        match self.trace.process_of(id) {
            process if process == id => self.name(id).to_owned(),
            process => format!("{} / {}", self.trace[process].name, self.trace[id].name),
        }
    }

    pub(super) fn name(&self, id: ContainerId) -> &str {
        if id == ContainerId::ROOT { "Whole trace" } else { &self.trace[id].name }
    }

    /// The values of a stack, outermost first.
    pub(super) fn path(&self, stack: StackId) -> Vec<&str> {
        let stacks = self.trace.stacks();
        let callers = std::iter::successors(Some(stack), |&it| Some(stacks.caller(it)));
        let values = callers.map_while(|it| stacks.value(it));
        let mut names: Vec<_> = values.map(|value| self.trace[value].name.as_str()).collect();
        names.reverse();
        names
    }

    /// What the page needs to name and colour a value.
    pub(super) fn look(&self, id: ValueId) -> Value {
        let value = &self.trace[id];
        let paradigm = value.code.as_ref().map_or("", |code| &code.paradigm);
        let kind = cuber::RegionKind::of(&cuber::Region::new(&value.name).with_role(paradigm, ""));
        let family = (kind.paradigm != cuber::Paradigm::Unknown).then(|| kind.family().key());
        json!({"id": id.index(), "name": value.name, "color": value.color, "family": family})
    }
}

/// The report of a range of time, or of the whole trace.
pub(crate) fn profile(request: Request<'_>, path: &str, span: Option<Span>) -> Result<Report> {
    let loaded = Loaded::get(request, path)?;
    let range = loaded.range(span.unwrap_or([0.0, f64::MAX]))?;
    Ok(loaded.profiler()?.report(&loaded.trace, path, range))
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TraceQuestion {
    trace: String,
}

impl TraceQuestion {
    pub(crate) fn answer(&self, request: Request<'_>) -> Result<Value> {
        let loaded = &*Loaded::get(request, &self.trace)?;
        let trace = &loaded.trace;
        let mut uses = vec![0_usize; trace.types().len()];
        trace.tracks().iter().for_each(|track| uses[track.type_id.index()] += 1);
        let containers = loaded.order[1..].iter().map(|&id| &trace[id]);
        let groups = containers.filter(|it| !it.children().is_empty());
        groups.for_each(|group| uses[group.type_id.index()] += 1);
        let types = trace.types().iter().enumerate().filter(|&(id, _)| uses[id] > 0);
        let main = types.clone().filter(|(_, it)| it.kind == Kind::State).rev();
        let main = main.max_by_key(|&(id, _)| uses[id]).map(|(id, _)| TypeId::new(id));
        let types = types.map(|(id, it)| {
            json!({"id": id, "name": it.name, "kind": format!("{:?}", it.kind).to_lowercase()})
        });

        let everything = Lanes::default();
        let arrangement = Arrangement::new(loaded, &everything);
        let mut painter = Painter::new(&arrangement, None);
        let tracks = main.map_or(Vec::new(), |main| arrangement.tracks_in(ContainerId::ROOT, main));
        let bins = groups::bins(OVERVIEW_BINS, tracks.len());
        let edges = super::frame::edges(loaded.range([0.0, f64::MAX])?, bins);
        let overview = groups::mix(&mut painter, &tracks, &edges);
        Ok(json!({
            "ticksPerSecond": trace.ticks_per_second(),
            "start": trace.seconds(trace.start()),
            "duration": loaded.offset(trace.end()),
            "records": trace.record_count(),
            "containers": loaded.order.len() - 1,
            "hasStates": loaded.has_states(),
            "types": types.collect::<Vec<_>>(),
            "hiddenTypes": loaded.types_hidden_at_first(),
            "properties": trace.properties(),
            "warnings": trace.warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
            "overview": overview,
            "values": painter.looks(),
        }))
    }
}
