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

use crate::files::inflated;
use crate::sink::Sink;
use crate::{Builder, ContainerId, Error, ErrorKind, Files, Flaw, Result, Trace, TypeId, ValueId};
pub(crate) use clock::Clock;
use header::Header;
use lines::Chunks;
use names::Names;
use repeats::{Effect, Repeats};

struct Reader<'a> {
    builder: Builder<'a>,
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

/// How a pass over a file ends.
pub(crate) enum Pass {
    /// With the outline of the trace.
    Done(Box<Trace>),
    /// Rare times, such as microseconds since 1970, need other ticks and another pass.
    Again(Clock),
}

pub(crate) fn read(
    files: &dyn Files,
    path: &Path,
    clock: Clock,
    units_per_second: f64,
    sink: &mut dyn Sink,
) -> Result<Pass> {
    let mut reader = Reader::new(clock, units_per_second, sink);
    let outcome = reader.read_all(files, path);
    let mut builder = reader.builder;
    if let Some(better) = reader.clock.better(builder.outline.start(), builder.outline.end()) {
        return Ok(Pass::Again(better));
    }
    outcome?;
    builder.warn_of_unpaired_links();
    builder.warn_of_open_states();
    Ok(Pass::Done(builder.finish().into()))
}

impl<'a> Reader<'a> {
    fn new(clock: Clock, units_per_second: f64, sink: &'a mut dyn Sink) -> Self {
        let mut outline = Trace::empty(clock.ticks_per_unit() * units_per_second);
        outline.properties.push(("format".into(), "Pajé".into()));
        let builder = Builder::new(outline, sink);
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
        if header.is_empty() && self.builder.outline.warnings().is_empty() {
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
    fn read_file(
        &mut self,
        file: Box<dyn Read + '_>,
        inherited: Option<&Header>,
    ) -> Result<Header> {
        let file = inflated(file)?;
        let mut chunks = Chunks::new(file);
        let mut header = Header::default();
        let mut number = 0;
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
                        header.line(&fields, &mut self.builder.outline)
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
            self.builder.check()?;
        }
        let is_told = self.builder.outline.warnings().iter().any(|told| told.flaw == Flaw::CutOff);
        if (header.is_inside_definition() || chunks.is_cut_off) && !is_told {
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
