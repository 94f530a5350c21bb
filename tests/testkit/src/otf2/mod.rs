//! Writes small OTF2 traces in memory. A tick is a second, and time 0 is at tick 1000.

#![allow(missing_docs, reason = "the names are those of OTF2's records")]

pub mod mpi;
pub mod scenes;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub const ORIGIN: u64 = 1000;
/// Small, so that every trace has several chunks.
pub const CHUNK_BYTES: usize = 400;
pub const NONE: u64 = u64::MAX;

pub const ENTER: u8 = 12;
pub const LEAVE: u8 = 13;
pub const SEND: u8 = 14;
pub const ISEND: u8 = 15;
pub const ISEND_COMPLETE: u8 = 16;
pub const POST: u8 = 17;
pub const RECV: u8 = 18;
pub const IRECV: u8 = 19;
pub const CANCEL: u8 = 21;
pub const COLLECTIVE_BEGIN: u8 = 22;
pub const COLLECTIVE_END: u8 = 23;
pub const TEAM_BEGIN: u8 = 55;
pub const TEAM_END: u8 = 56;
pub const SWITCH: u8 = 60;

/// A field of a record.
#[derive(Clone, Copy, Debug)]
pub enum Field<'a> {
    Byte(u8),
    /// A compressed integer.
    N(u64),
    Fixed(u64),
    Text(&'a str),
}
use Field::{Byte, Fixed, N, Text};

/// Whole records, each with the number of events in it.
type Records = Vec<(Vec<u8>, u64)>;

#[derive(Debug)]
pub struct Archive {
    is_big_endian: bool,
    strings: u64,
    /// By file name.
    files: BTreeMap<String, Records>,
}

impl Archive {
    /// The regions `main`, `a`, `b` and `c`; three ranks of two threads, whose locations are
    /// 0, 1, 2 and 10, 11, 12; and their communicator 0.
    pub fn new(is_big_endian: bool) -> Self {
        Self::with_threads(is_big_endian, 3, &[0, 10])
    }

    /// Like [`new`](Self::new), with ranks of one thread each.
    pub fn with_ranks(ranks: u64) -> Self {
        Self::with_threads(false, ranks, &[0])
    }

    /// The id of a location is its rank plus one of the `offsets`.
    pub fn with_threads(is_big_endian: bool, ranks: u64, offsets: &[u64]) -> Self {
        let mut archive = Self { is_big_endian, strings: 0, files: BTreeMap::new() };
        archive.define(5, &[N(1), N(ORIGIN), N(100)]);
        let names = ["host", "node"].map(|name| archive.string(name));
        archive.define(12, &[N(0), names[0], names[1], N(NONE)]);
        for rank in 0..ranks {
            let name = archive.string(&format!("Rank {rank}"));
            archive.define(13, &[N(rank), name, Byte(1), N(0)]);
            for id in offsets.iter().map(|offset| rank + offset) {
                let name = archive.string(&format!("T{id}"));
                archive.define(14, &[N(id), name, Byte(1), N(1), N(rank)]);
                for suffix in ["def", "evt"] {
                    archive.files.insert(format!("run/{id}.{suffix}"), Vec::new());
                }
            }
        }
        for (id, name) in (0..).zip(["main", "a", "b", "c"]) {
            archive.region(id, name, 1, 2);
        }
        let all: Vec<_> = (0..ranks).collect();
        archive.group(100, 4, &all, 0);
        archive.communicator(0, "world", 5, &all);
        archive
    }

    pub fn string(&mut self, text: &str) -> Field<'static> {
        self.strings += 1;
        self.define(10, &[N(self.strings), Text(text)]);
        N(self.strings)
    }

    pub fn region(&mut self, id: u64, name: &str, role: u8, paradigm: u8) {
        let name = self.string(name);
        let source = [N(NONE), Byte(0), N(NONE), N(7), N(0)];
        let kind = [name, Byte(role), Byte(paradigm), N(0)];
        self.define(15, &[&[N(id), name], &source[..], &kind].concat());
    }

    pub fn group(&mut self, id: u64, kind: u8, members: &[u64], flags: u64) {
        let mut fields = vec![N(id), N(NONE), Byte(0), N(members.len() as u64)];
        fields.extend(members.iter().copied().map(N).chain([Byte(kind), Byte(4), N(flags)]));
        self.define(18, &fields);
    }

    /// A communicator, and a group of the same id.
    pub fn communicator(&mut self, id: u64, name: &str, kind: u8, ranks: &[u64]) {
        self.group(id, kind, ranks, 0);
        let name = self.string(name);
        self.define(22, &[N(id), name, N(id), N(NONE)]);
    }

    pub fn define(&mut self, code: u8, fields: &[Field<'_>]) {
        let record = self.record(code, fields);
        self.files.entry("run.def".into()).or_default().push((record, 0));
    }

    pub fn define_locally(&mut self, location: u64, code: u8, fields: &[Field<'_>]) {
        let record = self.record(code, fields);
        self.files.entry(format!("run/{location}.def")).or_default().push((record, 0));
    }

    /// An event, or with code 6 the attributes of the next.
    pub fn event(&mut self, location: u64, time: u64, code: u8, fields: &[Field<'_>]) {
        let mut bytes = self.encode(&[Byte(5), Fixed(ORIGIN + time)]);
        match code {
            12 | 13 | 16 | 17 | 20 | 21 | 24 | 28..=30 => {
                bytes.extend(self.encode(&[Byte(code), fields[0]]))
            }
            _ => bytes.extend(self.record(code, fields)),
        }
        self.files
            .entry(format!("run/{location}.evt"))
            .or_default()
            .push((bytes, (code != 6).into()));
    }

    /// Events whose fields are all compressed integers, each as its time, its code and those.
    pub fn events(&mut self, location: u64, events: &[(u64, u8, &[u64])]) {
        for &(time, code, numbers) in events {
            self.event(location, time, code, &numbers.iter().copied().map(N).collect::<Vec<_>>());
        }
    }

    fn record(&self, code: u8, fields: &[Field<'_>]) -> Vec<u8> {
        let body = self.encode(fields);
        let head = match u8::try_from(body.len()) {
            Ok(length @ ..=254) => vec![code, length],
            _ => self.encode(&[Byte(code), Byte(255), Fixed(body.len() as u64)]),
        };
        [head, body].concat()
    }

    fn encode(&self, fields: &[Field<'_>]) -> Vec<u8> {
        let digits = |number: u64, width: usize| {
            if self.is_big_endian {
                number.to_be_bytes()[8 - width..].to_vec()
            } else {
                number.to_le_bytes()[..width].to_vec()
            }
        };
        let encode = |field: &Field<'_>| match *field {
            Byte(byte) => vec![byte],
            N(NONE) => vec![255],
            N(number) => {
                let width = 8 - number.leading_zeros() as usize / 8;
                [vec![width as u8], digits(number, width)].concat()
            }
            Fixed(number) => digits(number, 8),
            Text(text) => [text.as_bytes(), &[0]].concat(),
        };
        fields.iter().flat_map(encode).collect()
    }

    fn magic(&self) -> [Field<'static>; 2] {
        [Byte(3), Byte(if self.is_big_endian { 0x23 } else { 0x42 })]
    }

    fn chunks(&self, records: &Records, chunk_bytes: usize) -> Vec<u8> {
        let mut chunks = vec![(Vec::<u8>::new(), 0)];
        for (record, events) in records {
            if chunks.last().unwrap().0.len() + record.len() + 20 > chunk_bytes {
                chunks.push((Vec::new(), 0));
            }
            let chunk = chunks.last_mut().unwrap();
            chunk.0.extend(record);
            chunk.1 += events;
        }
        let (mut file, mut before) = (Vec::new(), 0);
        for (body, events) in chunks {
            file.resize(file.len().next_multiple_of(chunk_bytes), 0);
            file.extend(
                self.encode(&[self.magic(), [Fixed(before + 1), Fixed(before + events)]].concat()),
            );
            file.extend(body);
            before += events;
        }
        [file, vec![2, 1]].concat()
    }

    pub fn write(&self, folder: &std::path::Path) {
        std::fs::create_dir_all(folder.join("run")).expect("the folder can be made");
        for (name, bytes) in self.files() {
            std::fs::write(folder.join(name), bytes).expect("the trace can be written");
        }
    }

    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let versions = [Text("OTF2"), Byte(3), Byte(2), Byte(3), Byte(0), Byte(3)];
        // The group of all ranks must fit in a chunk.
        let longest = self.files["run.def"].iter().map(|(record, _)| record.len() + 20).max();
        let definition_bytes = longest.unwrap_or(0).max(CHUNK_BYTES);
        let sizes = [CHUNK_BYTES, definition_bytes].map(|bytes| Fixed(bytes as u64));
        let layout = [sizes[0], sizes[1], Byte(1), Byte(1), Fixed(6), Fixed(6)];
        let texts = [Text(""), Text("Score-P 8.4"), Text("")];
        let anchor = self.encode(&[&self.magic()[..], &versions, &layout, &texts].concat());
        let files = self.files.iter().map(|(name, records)| {
            let chunk_bytes = if name.ends_with(".def") { definition_bytes } else { CHUNK_BYTES };
            (name.into(), self.chunks(records, chunk_bytes))
        });
        files.chain([("run.otf2".into(), anchor)]).collect()
    }
}
