//! One line for each entity, in the layout of PajeNG's `pj_dump`.

use std::fmt::{self, Display};
use std::io::{self, Write};

use crate::{ContainerId, Entity, Kind, Trace};

/// Writes a trace in the layout of `pj_dump`: containers depth first, each before its entities.
#[derive(Clone, Copy, Debug)]
pub struct Dump {
    decimals: usize,
    has_extra_fields: bool,
}

impl Default for Dump {
    fn default() -> Self {
        Self::new()
    }
}

impl Dump {
    /// Six decimals, and no extra fields.
    pub fn new() -> Self {
        Self { decimals: 6, has_extra_fields: false }
    }

    /// The number of digits after the point.
    #[must_use]
    pub fn decimals(self, decimals: u8) -> Self {
        Self { decimals: decimals.into(), ..self }
    }

    /// Appends the values of each entity's extra fields.
    #[must_use]
    pub fn extra_fields(self, has_extra_fields: bool) -> Self {
        Self { has_extra_fields, ..self }
    }

    /// Writes all of `trace`, with times in seconds. `out` should have a buffer.
    pub fn write(self, trace: &Trace, out: &mut dyn Write) -> io::Result<()> {
        let containers = (0..trace.containers().len()).map(ContainerId::new);
        let names: Vec<_> = containers.map(|id| Text(&trace.full_name(id)).to_string()).collect();
        trace.try_for_each_entity(|entity| {
            self.write_entity(trace, &names, entity, out)?;
            if self.has_extra_fields {
                // In Pajé the size of a link is one of the fields.
                let size = entity.link.map(|link| link.bytes).filter(|&bytes| bytes > 0);
                if let Some(bytes) = size.filter(|_| entity.fields.is_empty()) {
                    write!(out, ", {bytes}")?;
                }
                entity.fields.iter().try_for_each(|(_, value)| write!(out, ", {}", Text(value)))?;
            }
            writeln!(out)
        })
    }

    /// `names` has those of the containers.
    fn write_entity(
        self,
        trace: &Trace,
        names: &[String],
        entity: Entity<'_>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let decimals = self.decimals;
        let holder = &names[entity.container.index()];
        write!(out, "{:?}, {holder}, {}", entity.kind, Text(&trace[entity.type_id].name))?;
        let times = [entity.start, entity.end, entity.end - entity.start];
        let shown = if entity.kind == Kind::Event { 1 } else { times.len() };
        for seconds in times[..shown].iter().map(|&ticks| trace.seconds(ticks)) {
            if entity.kind == Kind::Container && decimals > 0 {
                let digits = format!("{seconds:.decimals$}");
                write!(out, ", {}", digits.trim_end_matches('0').trim_end_matches('.'))?;
            } else {
                write!(out, ", {seconds:.decimals$}")?;
            }
        }
        if let Some(number) = entity.depth.map(f64::from).or(entity.number) {
            write!(out, ", {number:.decimals$}")?;
        }
        if let Some(name) = entity.name {
            write!(out, ", {}", Text(name))?;
        }
        if let Some(link) = entity.link {
            let [from, to] = [link.from, link.to].map(|id| &names[id.index()]);
            write!(out, ", {from}, {to}, {}", Text(trace.key(link)))?;
        }
        Ok(())
    }
}

/// A name that stays on its line.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.contains(['\n', '\r']) {
            f.write_str(&self.0.replace(['\n', '\r'], " "))
        } else {
            f.write_str(self.0)
        }
    }
}
