//! `cube_topoassist`, a dialogue on standard input. It asks what the original asks, in that order.

use std::io::Write;
use std::str::FromStr;

use cuber::{Definitions, Dimension, Topology};

use super::reports::{open_only, save};
use super::{Arguments, Tool};
use crate::commands::topoassist::list;
use crate::output::{Format, FormatOption, printable};
use crate::{Error, Output, Result};

pub(super) const TOOL: Tool = Tool {
    options: "cnd",
    usage: "\
Usage: cube_topoassist -c|-n|-d REPORT
Asks on standard input, where a line that starts with # is a comment, and writes topo.cubex.
  -c  create a topology
  -n  name a topology
  -d  name the dimensions of a topology",
    run,
};

fn run(arguments: &Arguments, out: &mut Output) -> Result<()> {
    if arguments.options().next().is_none() {
        return Err(Error::usage("one of -c, -n and -d is needed"));
    }
    let report = &open_only(arguments)?;
    let mut definitions = report.definitions().clone();
    let mut dialogue = Dialogue { out, line: 0 };
    for (letter, _) in arguments.options() {
        match letter {
            'c' => dialogue.create(&mut definitions)?,
            _ => dialogue.rename(&mut definitions, letter == 'd')?,
        }
    }
    let replace = |unchanged: &mut Definitions| {
        *unchanged = definitions;
        Ok(())
    };
    save(arguments, &cube_analysis::edit(report, replace)?, "topo")
}

struct Dialogue<'a> {
    out: &'a mut Output,
    line: usize,
}

impl Dialogue<'_> {
    fn create(&mut self, definitions: &mut Definitions) -> Result<()> {
        let name = self.ask("Name of the new topology?")?;
        let count: usize = self.ask_positive("How many dimensions?")?;
        let has_names = self.ask_yes("Do the dimensions have names? (Y/N)")?;
        let mut axes = Vec::new();
        for at in 0..count {
            let name = if has_names {
                self.ask(&format!("Name of dimension {at}?"))?
            } else {
                String::new()
            };
            let size = self.ask_positive(&format!("Size of dimension {at}?"))? as u64;
            let is_periodic = self.ask_yes(&format!("Does dimension {at} wrap around? (Y/N)"))?;
            axes.push(Dimension::new(&name, size).with_periodic(is_periodic));
        }
        let mut topology = Topology::new(&name, axes);
        for id in cube_analysis::locations_by_rank(definitions) {
            let (name, group) =
                (definitions.location(id).name, definitions.group(definitions.group_of(id)));
            let mut question = format!("The {count} coordinates of {name} of rank {}?", group.rank);
            let mut cell = Vec::new();
            while cell.len() < count {
                for word in self.ask(&std::mem::take(&mut question))?.split_whitespace() {
                    cell.push(self.number(word)?);
                }
            }
            topology.place(id, &cell).map_err(|error| self.wrong(error))?;
        }
        definitions.add_topology(topology);
        Ok(())
    }

    fn rename(&mut self, definitions: &mut Definitions, its_dimensions: bool) -> Result<()> {
        list(definitions, FormatOption { format: Format::Text }, self.out)?;
        let answer = self.ask("Which topology?")?;
        let id = cube_analysis::find_topology(definitions, self.number(&answer)?);
        let topology = definitions.topology_mut(id.map_err(|error| self.wrong(error))?);
        if !its_dimensions {
            topology.set_name(&self.ask("Its new name?")?);
            return Ok(());
        }
        for at in 0..topology.dimensions().len() {
            topology.set_dimension_name(at, &self.ask(&format!("Name of dimension {at}?"))?)?;
        }
        Ok(())
    }

    /// An empty question reads on without a prompt.
    fn ask(&mut self, question: &str) -> Result<String> {
        if !question.is_empty() {
            writeln!(self.out, "{}", printable(question))?;
            self.out.flush()?;
        }
        loop {
            self.line += 1;
            let line = std::io::stdin().lines().next();
            let line = line.ok_or_else(|| self.wrong("the answers end too early"))?;
            let line = line.map_err(|error| self.wrong(error))?;
            let answer = cuber::text::without_mark(&line).trim();
            if !answer.starts_with('#') {
                return Ok(answer.to_owned());
            }
        }
    }

    fn ask_positive(&mut self, question: &str) -> Result<usize> {
        let answer = self.ask(question)?;
        self.number::<std::num::NonZeroUsize>(&answer).map(usize::from)
    }

    fn ask_yes(&mut self, question: &str) -> Result<bool> {
        match self.ask(question)?.to_ascii_lowercase().as_str() {
            "y" | "yes" => Ok(true),
            "n" | "no" => Ok(false),
            other => Err(self.wrong(format_args!("'{other}' is neither Y nor N"))),
        }
    }

    fn number<T: FromStr>(&self, word: &str) -> Result<T> {
        word.parse().map_err(|_| self.wrong(format_args!("'{word}' is not a valid number")))
    }

    fn wrong(&self, cause: impl std::fmt::Display) -> Error {
        Error::failure(format_args!("standard input: line {}: {cause}", self.line))
    }
}
