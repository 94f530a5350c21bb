//! Everything in a trace, as the rows of one table.

use std::borrow::Cow;

use hashbrown::HashSet;

use crate::{ContainerId, Content, Kind, Link, Role, Time, Trace, TrackId, TypeId};

/// A container, a state, an event, one value of a variable, or a link.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entity<'a> {
    /// Which of those it is.
    pub kind: Kind,
    /// The container that holds it.
    pub container: ContainerId,
    /// The rank of the process that it is or lies in.
    pub rank: Option<u32>,
    /// Its type.
    pub type_id: TypeId,
    /// When it begins.
    pub start: Time,
    /// When it ends, which for an event is when it begins.
    pub end: Time,
    /// The name of a container, or of the value of a state, an event or a link.
    pub name: Option<&'a str>,
    /// The number of states around a state.
    pub depth: Option<u32>,
    /// The value of a variable.
    pub number: Option<f64>,
    /// The ends and the size of a link.
    pub link: Option<&'a Link>,
    /// Its extra fields, as names and values.
    pub fields: &'a [(&'a str, &'a str)],
}

/// What an [`Entity`] has in one of its [columns](Entity::COLUMNS).
#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    /// The column does not apply to its kind.
    Empty,
    /// A name.
    Text(Cow<'a, str>),
    /// A rank, a depth or a size.
    Count(u64),
    /// A time in seconds, or the value of a variable.
    Number(f64),
}

impl<'a> Entity<'a> {
    /// The headings of [`cells`](Self::cells).
    pub const COLUMNS: [&'static str; 16] = [
        "kind",
        "container",
        "rank",
        "type",
        "name",
        "start",
        "end",
        "duration",
        "depth",
        "value",
        "from",
        "from_rank",
        "to",
        "to_rank",
        "key",
        "bytes",
    ];

    /// The entity as a row of a table.
    pub fn cells(&self, trace: &'a Trace) -> [Cell<'a>; 16] {
        let text = |text: Option<&'a str>| text.map_or(Cell::Empty, |text| Cell::Text(text.into()));
        let count = |count: Option<u64>| count.map_or(Cell::Empty, Cell::Count);
        let place =
            |id: Option<ContainerId>| id.map_or(Cell::Empty, |id| Cell::Text(trace.full_name(id)));
        let rank =
            |id: Option<ContainerId>| count(id.and_then(|id| trace.rank_of(id)).map(u64::from));
        let seconds = |ticks| Cell::Number(trace.seconds(ticks));
        let from = self.link.map(|link| link.from);
        let to = self.link.map(|link| link.to);
        [
            text(Some(self.kind.name())),
            place(Some(self.container)),
            count(self.rank.map(u64::from)),
            text(Some(&trace[self.type_id].name)),
            text(self.name),
            seconds(self.start),
            seconds(self.end),
            seconds(self.end - self.start),
            count(self.depth.map(u64::from)),
            self.number.map_or(Cell::Empty, Cell::Number),
            place(from),
            rank(from),
            place(to),
            rank(to),
            text(self.link.map(|link| trace.key(link))),
            count(self.link.map(|link| link.bytes).filter(|&bytes| bytes > 0)),
        ]
    }

    /// The value of an extra field. Those of several with this name have `; ` between them.
    pub fn field(&self, name: &str) -> Option<Cow<'a, str>> {
        let values =
            self.fields.iter().filter(|field| field.0 == name).map(|field| Cow::from(field.1));
        values.reduce(|all, value| (all.into_owned() + "; " + &value).into())
    }
}

impl Trace {
    /// The names of the extra fields that entities have, each once.
    pub fn field_names(&self) -> Vec<&str> {
        let mut is_used = vec![false; self.field_names.len()];
        for note in self.tracks.iter().flat_map(|track| &track.notes) {
            is_used[note.names.index()] = true;
        }
        let of_containers =
            self.preorder().flat_map(|(id, _)| &self[id].fields).map(|(name, _)| name);
        let of_records = self.field_names.iter().zip(is_used).filter(|(_, is_used)| *is_used);
        let names = of_containers.chain(of_records.flat_map(|(names, _)| names));
        let mut seen = HashSet::new();
        names.map(String::as_str).filter(|name| seen.insert(*name)).collect()
    }

    /// A name that tells a container from others. The threads of OTF2 have the same names in every
    /// process, so they get that of theirs in front.
    pub fn full_name(&self, id: ContainerId) -> Cow<'_, str> {
        match self[id].role {
            Role::Thread | Role::Stream | Role::Metric => self.place_name(id).into(),
            _ => self[id].name.as_str().into(),
        }
    }

    /// The rank of the process that a container is, or is a thread of.
    pub fn rank_of(&self, id: ContainerId) -> Option<u32> {
        self[self.process_of(id)].rank
    }

    /// Hands `visit` the containers depth first, each before what it holds, until that fails.
    ///
    /// ```
    /// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/sample.paje");
    /// let trace = cube_trace::Trace::open(path)?;
    /// trace.try_for_each_entity(|entity| {
    ///     println!("{:?} for {} s", entity.name, trace.seconds(entity.end - entity.start));
    ///     Ok::<(), cube_trace::Error>(())
    /// })?;
    /// # Ok::<(), cube_trace::Error>(())
    /// ```
    pub fn try_for_each_entity<E>(
        &self,
        mut visit: impl FnMut(Entity<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        for (id, _) in self.preorder() {
            let container = &self[id];
            let fields = container.fields.iter().map(|(name, value)| (&**name, &**value));
            visit(Entity {
                name: Some(&self.full_name(id)),
                rank: self.rank_of(id),
                fields: &fields.collect::<Vec<_>>(),
                ..self.entity(container.parent, container.type_id, container.start, container.end)
            })?;
            for &track in container.tracks() {
                self.visit_track(track, &mut visit)?;
            }
        }
        Ok(())
    }

    fn entity(
        &self,
        container: ContainerId,
        type_id: TypeId,
        start: Time,
        end: Time,
    ) -> Entity<'_> {
        Entity {
            kind: self[type_id].kind,
            container,
            rank: self.rank_of(container),
            type_id,
            start,
            end,
            name: None,
            depth: None,
            number: None,
            link: None,
            fields: &[],
        }
    }

    fn visit_track<E>(
        &self,
        id: TrackId,
        visit: &mut impl FnMut(Entity<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let track = &self[id];
        let common = self.entity(track.container, track.type_id, 0, 0);
        let lasting = |start, end| Entity { start, end, ..common };
        let fields = |record| self.fields(id, record).collect::<Vec<_>>();
        match &track.content {
            Content::States(_) => self.states(id).iter().try_for_each(|state| {
                visit(Entity {
                    name: Some(&self[state.value].name),
                    depth: Some(state.depth),
                    fields: &self.state_fields(id, state).collect::<Vec<_>>(),
                    ..lasting(state.start, state.end)
                })
            }),
            Content::Events(events) => (0..events.times().len()).try_for_each(|at| {
                let time = events.times()[at];
                let name = Some(self[events.values()[at]].name.as_str());
                visit(Entity { name, fields: &fields(at), ..lasting(time, time) })
            }),
            Content::Variable(variable) => (0..variable.times().len()).try_for_each(|at| {
                visit(Entity {
                    number: Some(variable.values()[at]),
                    fields: &fields(at),
                    ..lasting(variable.times()[at], variable.end_of(at))
                })
            }),
            Content::Links(links) => links.all().iter().try_for_each(|link| {
                visit(Entity {
                    name: Some(&self[link.value].name),
                    link: Some(link),
                    fields: &fields(link.record()),
                    ..lasting(link.start, link.end)
                })
            }),
        }
    }
}
