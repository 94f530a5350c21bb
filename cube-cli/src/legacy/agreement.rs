//! `cube_test`

use std::collections::HashMap;

use cube_analysis::inspect::{Column, SideBySide};
use cuber::{CnodeId, Report};

use super::columns::{Group, abridge, announce_merge};
use super::reports::open_report;
use super::verdicts::{self, Verdict};
use super::{Arguments, Tool};
use crate::output::number::Style;
use crate::{Error, Output, Result};

pub(super) const TOOL: Tool = Tool {
    options: "e:s:c:a:r:x:v:o:",
    usage: "\
Usage: cube_test [options] REPORT REPORT...
Tests whether reports agree, call path by call path. Exits 0 if they do, 1 if not, and 2 on an error.
Options act in their order. A SPEC is NAME[:incl|excl[:RANK[.THREAD]]], and a TREE is ALL unless
you name one. See also 'cube cmp'.

  -e SPEC[,TREE]               The values must be equal
  -s SPEC,KIND,LIMIT[,TREE]    They may differ by LIMIT (ABS), or by that share of their mean (REL)
  -c TREE[,FROM]               Make a copy of a tree
  -a SPEC,LIMIT[,TREE]         Remove call paths whose value is at most LIMIT
  -r SPEC,SHARE[,TREE]         Remove those with at most this share of their root's value
  -x SPEC,SHARE[,TREE]         Remove the smallest siblings, up to this share of their sum
  -v LEVEL                     Details: 1 counts the failures, and 2 or 3 names the first of them
  -o FILE                      Write the details to FILE
  -h                           This help",
    run: |arguments, out| run(arguments, out).map_err(|error| error.with_status(2)),
};

const WHOLE_TREE: &str = "ALL";
const EXAMPLES: usize = 100;

#[derive(Clone, Copy)]
enum Tolerance {
    None,
    Absolute(f64),
    Relative(f64),
}

struct Comparison<'a> {
    reports: &'a [Report],
    united: SideBySide<'a>,
    /// Which call paths each named tree has, by id.
    trees: HashMap<&'a str, Vec<bool>>,
    verdicts: Vec<Verdict>,
}

fn run(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let paths = arguments.at_least(2)?;
    if !arguments.has('e') && !arguments.has('s') {
        return Err(Error::usage("name a test with -e or -s"));
    }
    let reports = paths.iter().map(|path| open_report(path)).collect::<Result<Vec<_>>>()?;
    let united = SideBySide::new(&reports);
    let trees = HashMap::from([(WHOLE_TREE, vec![true; united.definitions().cnodes().len()])]);
    let mut comparison = Comparison { reports: &reports, united, trees, verdicts: Vec::new() };
    for (letter, text) in arguments.options().filter(|option| !matches!(option.0, 'v' | 'o')) {
        comparison.apply(letter, text)?;
    }
    announce_merge(&reports, out)?;
    out.set_status(u8::from(comparison.verdicts.iter().any(|verdict| verdict.has_failed)));
    verdicts::print(&comparison.verdicts, arguments, paths, out)
}

impl<'a> Comparison<'a> {
    fn apply(&mut self, letter: char, text: &'a str) -> Result<()> {
        let wrong = || Error::usage(format_args!("-{letter} cannot take '{text}'"));
        let number = |word: &str| word.parse::<f64>().ok().filter(|x| *x >= 0.0).ok_or_else(wrong);
        let mut words: Vec<&str> = text.split(',').map(str::trim).collect();
        let needed = match letter {
            'e' | 'c' => 1,
            's' => 3,
            _ => 2,
        };
        let name = if words.len() == needed + 1 { words.remove(needed) } else { WHOLE_TREE };
        let unknown = || Error::usage(format_args!("there is no tree '{name}'; make it with -c"));
        let mut tree = self.trees.get(name).ok_or_else(unknown)?.clone();
        match (letter, &words[..]) {
            ('c', &[copy]) => drop(self.trees.insert(copy, tree)),
            ('e', &[spec]) => self.test(spec, Tolerance::None, &tree)?,
            ('s', &[spec, kind, limit]) => {
                let tolerance = match kind.to_uppercase().as_str() {
                    "ABS" => Tolerance::Absolute(number(limit)?),
                    "REL" => Tolerance::Relative(number(limit)?),
                    _ => return Err(wrong()),
                };
                self.test(spec, tolerance, &tree)?;
            }
            ('a' | 'r' | 'x', &[spec, limit]) => {
                let group = Group::of_metric(spec, self.reports, &self.united)?;
                abridge((letter, number(limit)?), group, &self.united, &mut tree)?;
                self.trees.insert(name, tree);
            }
            _ => return Err(wrong()),
        }
        Ok(())
    }

    fn test(&mut self, spec: &str, tolerance: Tolerance, tree: &[bool]) -> Result<()> {
        let group = Group::of_metric(spec, self.reports, &self.united)?;
        let definitions = self.united.definitions();
        let numbers_of = |id: CnodeId| -> Vec<f64> {
            // Nothing ran in a call path that a report lacks. A metric that it lacks has no value.
            let number = |column: &Column| {
                self.united.value(column, id, group.flavour).map_or(0.0, |value| value.to_f64())
            };
            group.columns.iter().map(|column| column.as_ref().map_or(f64::NAN, number)).collect()
        };
        let tested: Vec<_> =
            definitions.call_tree().preorder().filter(|id| tree[id.index()]).collect();
        let broken: Vec<_> =
            tested.iter().filter(|&&id| !tolerance.admits(&numbers_of(id))).collect();
        let describe = |&&id: &&CnodeId| {
            let numbers: Vec<_> =
                numbers_of(id).into_iter().map(|x| Style::G(6).show(x).to_string()).collect();
            format!(
                "call path {id} ({}): {}",
                cuber::names::brief_path(definitions, id),
                numbers.join(" | ")
            )
        };
        self.verdicts.push(Verdict {
            title: tolerance.title(&group.spec),
            indent: "",
            has_failed: !broken.is_empty(),
            tested: tested.len() as u64,
            broken: broken.len() as u64,
            examples: broken.iter().take(EXAMPLES).map(describe).collect(),
        });
        Ok(())
    }
}

impl Tolerance {
    fn admits(self, numbers: &[f64]) -> bool {
        if numbers.iter().any(|number| number.is_nan()) {
            return numbers.iter().all(|number| number.is_nan());
        }
        let lowest = numbers.iter().copied().fold(f64::INFINITY, f64::min);
        let highest = numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
        match self {
            Self::None => highest == lowest,
            Self::Absolute(limit) => highest - lowest <= limit,
            Self::Relative(share) => highest - lowest <= share * mean.abs(),
        }
    }

    fn title(self, spec: &str) -> String {
        match self {
            Self::None => format!("Equality {spec}"),
            Self::Absolute(limit) => {
                format!("Similarity {spec} (absolute, {})", Style::G(6).show(limit))
            }
            Self::Relative(share) => {
                format!("Similarity {spec} (relative, {})", Style::G(6).show(share))
            }
        }
    }
}
