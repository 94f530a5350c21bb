//! The reader for Pajé's text format.

mod clock;
mod header;
mod lines;
mod names;
mod records;
mod repeats;
mod text_map;

use std::collections::VecDeque;
use std::io::Read;
use std::path::{Component, Path};

use hashbrown::HashSet;

use crate::{Builder, ContainerId, Error, ErrorKind, Files, Flaw, OpenOptions, Result, Trace};
use crate::{TypeId, ValueId};
use clock::Clock;
use header::Header;
use lines::Chunks;
use names::Names;
use repeats::{Effect, Repeats};

struct Reader {
    builder: Builder,
    clock: Clock,
    types: Names<TypeId>,
    containers: Names<ContainerId>,
    /// By type.
    values: Vec<Names<ValueId>>,
    repeats: Repeats,
    /// What the latest line did, if it would do the same at another time.
    repeatable: Option<Effect>,
    /// Further files of the trace that are still to be read.
    parts: VecDeque<String>,
}

fn syntax(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Syntax, message)
}

pub(crate) fn read(files: &dyn Files, path: &Path, options: OpenOptions) -> Result<Trace> {
    let mut clock = Clock::new();
    loop {
        let mut reader = Reader::new(clock, options.units_per_second);
        let outcome = reader.read_all(files, path);
        // Rare times, such as microseconds since 1970, need other ticks and a second pass.
        let so_far = reader.builder.so_far();
        match reader.clock.better(so_far.start(), so_far.end()) {
            Some(better) => clock = better,
            None => return outcome.map(|()| reader.builder.finish()),
        }
    }
}

impl Reader {
    fn new(clock: Clock, units_per_second: f64) -> Self {
        let mut builder = Builder::new(clock.ticks_per_unit() * units_per_second);
        builder.add_property("format", "Pajé");
        Self {
            builder,
            clock,
            types: Names::with_root(TypeId::ROOT),
            containers: Names::with_root(ContainerId::ROOT),
            values: vec![Names::default()],
            repeats: Repeats::default(),
            repeatable: None,
            parts: VecDeque::new(),
        }
    }

    fn read_all(&mut self, files: &dyn Files, path: &Path) -> Result<()> {
        let header = self.read_file(files.open(path)?, None)?;
        if header.is_empty() && self.builder.so_far().warnings().is_empty() {
            return Err(not_paje());
        }
        let mut seen: HashSet<_> = HashSet::from([path.to_owned()]);
        while let Some(name) = self.parts.pop_front() {
            // A trace from a stranger must not lead to files outside its folder.
            let stays_below = |part| matches!(part, Component::Normal(_) | Component::CurDir);
            let part = path.with_file_name(&name);
            self.builder.at_line(None);
            if !Path::new(&name).components().all(stays_below) {
                self.builder
                    .warn(Flaw::MissingFile, format!("{name} is outside the trace's folder"));
            } else if seen.insert(part.clone()) {
                match files.open(&part) {
                    Ok(file) => {
                        self.read_file(file, Some(&header)).map_err(|error| error.in_file(part))?;
                    }
                    Err(error) => self.builder.warn(Flaw::MissingFile, format!("{name}: {error}")),
                }
            }
        }
        Ok(())
    }

    /// Does what an earlier line like the first of `text` did, and tells the line's length.
    #[inline]
    fn repeat(&mut self, text: &str) -> Option<usize> {
        let (parts, effect) = self.repeats.find(text)?;
        effect.apply(&mut self.builder, self.clock.ticks(parts.time).ok()?);
        Some(parts.length)
    }

    /// Reads one file, with the `inherited` header if it has none, and returns its own.
    fn read_file(&mut self, file: impl Read, inherited: Option<&Header>) -> Result<Header> {
        let (mut chunks, mut header, mut number) = (Chunks::new(file), Header::default(), 0);
        self.repeats.forget();
        while let Some(chunk) = chunks.next().map_err(|error| at_line(error, number + 1))? {
            let (mut rest, mut fields) = (&*chunk, Vec::new());
            while !rest.is_empty() {
                number += 1;
                self.builder.at_line(Some(number));
                let start = rest;
                if let Some(length) = self.repeat(start) {
                    rest = &rest[length..];
                    continue;
                }
                let line = lines::split(&mut rest, &mut fields);
                if number == 1 && !line.is_ended && start.trim_end().contains('\r') {
                    return Err(syntax("its lines end in CR alone; save it with LF or CRLF"));
                }
                if line.is_blank(&fields) {
                    continue;
                }
                let outcome = match (line.is_header, inherited) {
                    _ if header.is_empty() && !line.is_header && inherited.is_none() => {
                        return Err(not_paje());
                    }
                    _ if line.has_open_quote => Err(syntax("a quote is not closed")),
                    (true, _) => {
                        self.repeats.forget();
                        header.line(&fields, &mut self.builder)
                    }
                    (false, Some(inherited)) if header.is_empty() => {
                        self.record(inherited, &fields)
                    }
                    (false, _) => self.record(&header, &fields),
                };
                if let Some(effect) = self.repeatable.take() {
                    self.repeats.add(start, effect);
                }
                match outcome {
                    Err(error) if line.is_ended => return Err(at_line(error, number)),
                    Err(_) => self.builder.warn(Flaw::CutOff, ""),
                    // A cut through a value leaves a line that reads well.
                    Ok(()) if !line.is_ended && self.builder.has_live_containers() => {
                        self.builder.warn(Flaw::MaybeCutOff, "");
                    }
                    Ok(()) => {}
                }
            }
            self.builder.check_size()?;
        }
        let is_told = self.builder.so_far().warnings().iter().any(|told| told.flaw == Flaw::CutOff);
        if header.is_inside_definition() && !is_told {
            self.builder.warn(Flaw::CutOff, "");
        }
        Ok(header)
    }
}

fn at_line(error: Error, number: u64) -> Error {
    match error.kind() {
        ErrorKind::Io(_) => error,
        _ => error.context(format_args!("line {number}")),
    }
}

fn not_paje() -> Error {
    Error::new(ErrorKind::NotAReport, "not a Pajé trace: it does not start with %EventDef in UTF-8")
}
