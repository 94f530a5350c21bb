//! scorep-score's text, to the byte: scripts grep it.

use std::io::Write;

use cube_analysis::score::{Cost, Filter, Line, RegionType};

use super::Scored;
use crate::output::number::Style;
use crate::output::printable;
use crate::{Output, Result};

/// The widths of the columns that grow with the numbers of the whole program.
pub(super) struct Widths {
    pub(super) bytes: usize,
    pub(super) visits: usize,
    pub(super) time: usize,
    hits: usize,
    time_per_visit: usize,
}

impl Widths {
    pub(super) fn of(all: &Cost) -> Self {
        let length = |number| Style::F(2).show(number).to_string().len();
        Self {
            bytes: grouped(all.max_bytes).len().max(10),
            visits: grouped(all.visits).len().max(6),
            time: length(all.time).max(7),
            hits: grouped(all.hits).len().max(4),
            time_per_visit: (length(all.time) + length(all.microseconds_per_visit())).max(14),
        }
    }
}

/// `1,234,567`
pub(super) fn grouped(number: u64) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// A size that is always rounded up, so that it can be pasted into `SCOREP_TOTAL_MEMORY`.
fn size(mut count: u64) -> String {
    let mut unit = 0;
    while count > 4096 {
        (count, unit) = (count / 1024, unit + 1);
    }
    format!("{}{}", count + 1, [" bytes", "kB", "MB", "GB", "TB", "PB", "EB"][unit])
}

fn print_totals(trace: &Cost, total_memory: u64, out: &mut Output) -> Result<()> {
    let memory = size(total_memory);
    for (caption, size) in [
        ("aggregate size of event trace:", &size(trace.total_bytes)),
        ("requirements for largest trace buffer (max_buf):", &size(trace.max_bytes)),
        ("memory requirements (SCOREP_TOTAL_MEMORY):", &memory),
    ] {
        write!(out, "\nEstimated {caption:48} {size}")?;
    }
    let lead = match u32::try_from(total_memory) {
        Ok(_) => &format!(
            "hint: When tracing set SCOREP_TOTAL_MEMORY={memory} to avoid intermediate flushes\n"
        ),
        Err(_) => {
            "warning: The memory requirements cannot be satisfied by Score-P to avoid\n \
             intermediate flushes when tracing. Set SCOREP_TOTAL_MEMORY=4G to get the\n \
             maximum supported memory"
        }
    };
    Ok(writeln!(out, "\n({lead} or reduce requirements using USR regions filters.)\n")?)
}

pub(super) fn print(scored: &Scored<'_>, advice: Option<&str>, out: &mut Output) -> Result<()> {
    let Scored { request, estimate, .. } = scored;
    print_totals(&estimate.trace, estimate.total_memory, out)?;
    let mut page = Page { scored, widths: Widths::of(&estimate.unfiltered), out };
    let headings = ["type", "max_buf[B]", "visits", "hits", "time[s]", "time[%]", "time/visit[us]"];
    page.cells("flt", headings, "region")?;
    for line in &estimate.types {
        page.line(if request.filter.is_some() { '-' } else { ' ' }, line, line.kind.name())?;
    }
    if request.filter.is_some() {
        writeln!(page.out)?;
    }
    for line in &estimate.filtered_types {
        let name = format!("{}-FLT", line.kind.name());
        match line.kind {
            RegionType::Filtered => page.line('+', line, "FLT")?,
            kind => page.line(if kind.is_filterable() { '*' } else { '-' }, line, &name)?,
        }
    }
    if request.regions {
        writeln!(page.out)?;
        estimate.regions.iter().try_for_each(|line| page.region(line))?;
    }
    Ok(advice.map_or(Ok(()), |advice| writeln!(out, "\n{advice}"))?)
}

struct Page<'a> {
    scored: &'a Scored<'a>,
    widths: Widths,
    out: &'a mut Output,
}

impl Page<'_> {
    fn region(&mut self, line: &Line) -> Result<()> {
        let Some(region) = line.region.map(|id| self.scored.definitions.region(id)) else {
            return Ok(());
        };
        let mark = line.is_filtered.map_or(' ', |is_filtered| if is_filtered { '+' } else { '-' });
        match (self.scored.request.mangled, line.kind.is_filterable()) {
            (false, _) => self.line(mark, line, region.name),
            (true, false) => self.line(mark, line, region.mangled_name),
            (true, true) => self.line(mark, line, &Filter::pattern(region.mangled_name)),
        }
    }

    fn line(&mut self, mark: char, line: &Line, name: &str) -> Result<()> {
        let cost = &line.cost;
        if cost.total_bytes == 0 {
            return Ok(());
        }
        let timed = |decimals, number| {
            if self.scored.score.has_time() {
                Style::F(decimals).show(number).to_string()
            } else {
                "-".to_owned()
            }
        };
        let cells = [
            line.kind.name(),
            &grouped(cost.max_bytes),
            &grouped(cost.visits),
            &grouped(cost.hits),
            &timed(2, cost.time),
            &timed(1, self.scored.percent_of_time(line)),
            &timed(2, cost.microseconds_per_visit()),
        ];
        self.cells(&format!(" {mark} "), cells, name)
    }

    fn cells(&mut self, mark: &str, cells: [&str; 7], name: &str) -> Result<()> {
        const HITS: usize = 3;
        let Widths { bytes, visits, time, hits, time_per_visit } = self.widths;
        let widths = [8, bytes, visits, hits, time, 7, time_per_visit];
        write!(self.out, "{mark}")?;
        for (column, (cell, width)) in cells.into_iter().zip(widths).enumerate() {
            if column != HITS || self.scored.score.has_hits() {
                write!(self.out, " {cell:>width$}")?;
            }
        }
        Ok(writeln!(self.out, "  {}", printable(name))?)
    }
}
