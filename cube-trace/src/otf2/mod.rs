//! Reads OTF2, the trace format of Score-P.
//!
//! Beside the anchor `NAME.otf2` lie the definitions in `NAME.def`, and each location's own
//! definitions and events in `NAME/ID.def` and `NAME/ID.evt`.

mod anchor;
mod calls;
mod codes;
mod communicators;
mod details;
mod events;
mod fields;
mod global;
mod local;
mod lookup;
mod messages;
mod metrics;
mod records;
mod system;

use std::io;
use std::path::{Path, PathBuf};

use anchor::Anchor;
use events::{Events, Shared};
use fields::Fields;
use global::Global;
use local::Local;
use records::{Ending, Holding};
use system::Location;

use crate::{Builder, Error, ErrorKind, Files, Flaw, Result, Trace};

fn damaged(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Damaged, cause)
}

pub(crate) fn is_anchor(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("otf2"))
}

/// The anchor in an experiment folder.
pub(crate) fn anchor_in(folder: &Path) -> Result<PathBuf> {
    let paths = folder.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut anchors = paths.collect::<Result<Vec<_>>>()?;
    anchors.retain(|path| is_anchor(path));
    let cause = match anchors.len() {
        1 => return Ok(anchors.remove(0)),
        0 => "there is no OTF2 trace, such as traces.otf2, in this folder",
        _ => "there are several OTF2 traces in this folder; name one",
    };
    Err(Error::new(ErrorKind::NotAReport, cause))
}

pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Trace> {
    let archive = Archive { files, path, anchor: Anchor::read(files.open(path)?)? };
    let mut builder = Builder::new(1.0);
    let mut global = Global::new(&mut builder);
    let definitions = path.with_extension("def");
    let sink = |code, fields: Fields<'_>| global.add(&mut builder, code, fields);
    let is_cut_off = archive.read(&definitions, Holding::Definitions, sink)? == Ending::CutOff;
    let Some(origin) = global.origin else {
        let cause = if is_cut_off { "the file is cut off" } else { "no clock is defined" };
        return Err(damaged(cause).in_file(definitions));
    };
    if is_cut_off {
        builder.warn(Flaw::CutOff, archive.short_name(&definitions));
    }

    let mut locations = std::mem::take(&mut global.system.locations);
    // A thread has a higher id than the one that forks it, whose call paths it continues.
    locations.sort_by_key(|location| location.id);
    let mut shared = Shared::new(builder, global, is_cut_off);
    for location in locations {
        archive.read_location(&mut shared, location, origin)?;
    }
    let Shared { mut builder, mut global, messages, events, .. } = shared;
    messages.link(&mut builder, &mut global.communicators);
    let Anchor { version, creator, machine, description, .. } = archive.anchor;
    let properties = [
        ("format", format!("OTF2 {version}")),
        ("creator", creator),
        ("machine", machine),
        ("description", description),
        ("records", events.to_string()),
    ];
    for (name, value) in properties.into_iter().filter(|(_, value)| !value.is_empty()) {
        builder.add_property(name, value);
    }
    Ok(builder.finish())
}

struct Archive<'a> {
    files: &'a dyn Files,
    path: &'a Path,
    anchor: Anchor,
}

impl Archive<'_> {
    fn short_name<'a>(&self, file: &'a Path) -> impl std::fmt::Display + 'a {
        self.path
            .parent()
            .and_then(|folder| file.strip_prefix(folder).ok())
            .unwrap_or(file)
            .display()
    }

    fn read(
        &self,
        file: &Path,
        holding: Holding,
        sink: impl FnMut(u8, Fields<'_>) -> Result<()>,
    ) -> Result<Ending> {
        let chunk_bytes = match holding {
            Holding::Definitions => self.anchor.definition_chunk_bytes,
            Holding::Events => self.anchor.event_chunk_bytes,
        };
        let read = |stream| records::read(stream, holding, chunk_bytes, sink);
        self.files.open(file).and_then(read).map_err(|error| error.in_file(file))
    }

    /// Like [`read`](Self::read), for a file without which the rest of the trace is still of use.
    fn flaw_of(
        &self,
        file: &Path,
        holding: Holding,
        sink: impl FnMut(u8, Fields<'_>) -> Result<()>,
    ) -> Result<Option<Flaw>> {
        match self.read(file, holding, sink) {
            Ok(ending) => Ok((ending == Ending::CutOff).then_some(Flaw::CutOff)),
            Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::NotFound) => {
                Ok(Some(Flaw::MissingFile))
            }
            Err(error) => Err(error),
        }
    }

    fn read_location(&self, shared: &mut Shared, location: Location, origin: u64) -> Result<()> {
        let file = |suffix| self.path.with_extension("").join(format!("{}.{suffix}", location.id));
        let mut local = Local::default();
        let flaw = self
            .flaw_of(&file("def"), Holding::Definitions, |code, fields| local.add(code, fields))?;
        // Other writers may use the trace's ids in events, and then need no such file.
        let needs_mappings = self.anchor.creator.starts_with("Score-P") && location.has_events;
        if let Some(flaw) = flaw.filter(|&flaw| flaw == Flaw::CutOff || needs_mappings) {
            // Without all mappings, the events would get the names of other regions.
            let name = self.short_name(&file("def")).to_string();
            shared.builder.warn(
                flaw,
                format_args!("{name}, without which that location's events make no sense"),
            );
            return Ok(());
        }
        let mut events = Events::new(shared, location, local, origin);
        let flaw =
            self.flaw_of(&file("evt"), Holding::Events, |code, fields| events.add(code, fields))?;
        events.finish(flaw.is_some());
        if let Some(flaw) = flaw.filter(|&flaw| flaw == Flaw::CutOff || location.has_events) {
            shared.builder.warn(flaw, self.short_name(&file("evt")));
        }
        Ok(())
    }
}
