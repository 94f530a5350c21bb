//! What a trace holds, counted without keeping it.

use std::path::PathBuf;

use crate::sink::{Extra, Record, Sink};
use crate::{Change, Kind, Trace, TrackId, Type, Warning};

/// What a trace holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// Facts about the file, such as its format, as names and values.
    pub properties: Vec<(String, String)>,
    /// The time of the earliest record, in seconds.
    pub start: f64,
    /// The time of the latest record, in seconds.
    pub end: f64,
    /// Each type that occurs, with the number of its entities. The type of the root comes first.
    pub types: Vec<(Type, u64)>,
    /// The ranks of the processes, in rising order.
    pub ranks: Vec<u32>,
    /// The files that were read, the main one first.
    pub files: Vec<PathBuf>,
    /// What was odd about the files; show these to your users.
    pub warnings: Vec<Warning>,
}

impl Summary {
    /// The number of entities of a kind. Each value that a variable takes is one.
    pub fn count(&self, kind: Kind) -> u64 {
        self.types.iter().filter(|(it, _)| it.kind == kind).map(|(_, count)| count).sum()
    }
}

/// The number of entities, by track.
#[derive(Default)]
pub(crate) struct Counts(Vec<u64>);

impl Counts {
    pub(crate) fn into_summary(self, outline: Trace) -> Summary {
        let mut counts = vec![0; outline.types.len()];
        for (id, _) in outline.preorder() {
            counts[outline[id].type_id.index()] += 1;
        }
        for (track, count) in outline.tracks.iter().zip(self.0) {
            counts[track.type_id.index()] += count;
        }
        Summary {
            start: outline.seconds(outline.start),
            end: outline.seconds(outline.end),
            ranks: outline.ranks(),
            warnings: outline.warnings().to_vec(),
            properties: outline.properties,
            types: outline.types.into_iter().zip(counts).filter(|&(_, count)| count > 0).collect(),
            files: outline.files,
        }
    }
}

impl Sink for Counts {
    fn wants_fields(&self) -> bool {
        false
    }

    fn take(&mut self, _: &Trace, track: TrackId, record: Record<'_>, _: &[Extra<'_>]) {
        let is_new_entity = match record {
            Record::Step(step) => step.change != Change::Leave,
            Record::Value { replaces, .. } => !replaces,
            Record::Event { .. } | Record::Link { .. } => true,
            Record::End(_) | Record::Amount(..) => false,
        };
        if track.index() >= self.0.len() {
            self.0.resize(track.index() + 1, 0);
        }
        self.0[track.index()] += u64::from(is_new_entity);
    }
}
