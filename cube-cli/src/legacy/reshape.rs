//! `cube_cut`, `cube_part`, `cube_canonize`, `cube_commoncalltree` and the two that change storage.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cube_analysis::{Canonical, Cut, OtherRanks};
use cuber::{Flavour, RegionId, Report};

use super::reports::{open_all, open_only, save, shape, with_shared_options};
use super::{Arguments, Tool};
use crate::words::Ranks;
use crate::{Error, Output, Result, error, lookup, writing};

pub(super) const CUT: Tool = Tool {
    options: "r:p:o:cC",
    usage: with_shared_options!(
        "Usage: cube_cut [-r NAME]... [-p NAME]... [-c|-C] [-o NAME] REPORT"
        "  -r NAME  make the calls of this region the roots"
        "  -p NAME  prune the calls of this region into their callers"
        "  -o NAME  write NAME.cubex (default: cut)"
    ),
    run: cut,
};

pub(super) const PART: Tool = Tool {
    options: "R:Io:",
    usage: "\
Usage: cube_part -R RANKS [-I] [-o NAME] REPORT
  -R RANKS  the ranks to keep, such as 0-3,7,13-; the others become void
  -I        keep the others instead
  -o NAME   write NAME.cubex (default: part)",
    run: |arguments, _| {
        let ranks = arguments.value('R').ok_or_else(|| Error::usage("-R is missing"))?;
        let ranks: Ranks = ranks.parse().map_err(Error::usage)?;
        let report = open_only(arguments)?;
        let keep = |rank| ranks.contains(rank) != arguments.has('I');
        save(arguments, &cube_analysis::part(&report, keep, OtherRanks::Void)?, "part")
    },
};

pub(super) const CANONIZE: Tool = Tool {
    options: "pm:cfl",
    usage: "\
Usage: cube_canonize [-p] [-m N] [-c] [-f] [-l] REPORT OUTPUT
  -p    drop return types and arguments from region names
  -m N  cut names to N characters
  -c    turn names to lower case
  -f    forget source files
  -l    forget line numbers",
    run: |arguments, _| {
        let [report, output] = arguments.exactly()?;
        let mut rules = Canonical::default();
        [rules.bare_name, rules.lowercase, rules.drop_files, rules.drop_lines] =
            ['p', 'c', 'f', 'l'].map(|letter| arguments.has(letter));
        rules.trims_like_cubelib = true;
        rules.max_length = arguments.number('m')?.filter(|&length| length > 0);
        let report = open_all(std::slice::from_ref(report))?.remove(0);
        writing::save(&cube_analysis::canonize(&report, &rules), output, false)
    },
};

pub(super) const COMMON_CALL_TREE: Tool = Tool {
    options: "",
    usage: "\
Usage: cube_commoncalltree REPORT...
Writes REPORT_commoncalltree.cubex for each, with the call paths that all of them have.",
    run: |arguments, _| {
        let names = arguments.at_least(1)?;
        let results = cube_analysis::common_call_trees(&open_all(names)?)?;
        names.iter().zip(&results).try_for_each(|(name, result)| {
            writing::save(
                result,
                &writing::with_ending(&writing::stem(name), "_commoncalltree"),
                false,
            )
        })
    },
};

pub(super) const INCLUSIFY: Tool = Tool {
    options: "o:cC",
    usage: with_shared_options!(
        "Usage: cube_inclusify [-o NAME] [-c|-C] REPORT..."
        "  -o NAME  write NAME_incl.cubex, NAME1_incl.cubex and so on (default: each input's name)"
    ),
    run: |arguments, _| store_as(arguments, Flavour::Inclusive, "_incl"),
};

pub(super) const EXCLUSIFY: Tool = Tool {
    options: "o:cC",
    usage: with_shared_options!(
        "Usage: cube_exclusify [-o NAME] [-c|-C] REPORT..."
        "  -o NAME  write NAME_excl.cubex, NAME1_excl.cubex and so on (default: each input's name)"
    ),
    run: |arguments, _| store_as(arguments, Flavour::Exclusive, "_excl"),
};

fn cut(arguments: &Arguments, _: &mut Output) -> Result<()> {
    let report = &open_only(arguments)?;
    let mut cut = Cut::default();
    cut.roots = some_regions(report, arguments.values('r'))?;
    cut.prune = some_regions(report, arguments.values('p'))?;
    cut.shape = shape(arguments);
    save(arguments, &cube_analysis::cut(report, &cut)?, "cut")
}

/// Scripts list names for several programs, so it is an error only if none of them is found.
fn some_regions<'a>(
    report: &Report,
    names: impl Iterator<Item = &'a str>,
) -> Result<Vec<RegionId>> {
    let (mut regions, mut misses) = (Vec::new(), Vec::new());
    for name in names {
        match lookup::find_exactly(report, name) {
            Ok(found) => regions.extend(found),
            Err(error) => misses.push((name, error)),
        }
    }
    for (name, error) in misses {
        if regions.is_empty() {
            return Err(error);
        }
        error::warn(report.path(), format_args!("no region '{name}' is called"));
    }
    Ok(regions)
}

fn store_as(arguments: &Arguments, flavour: Flavour, ending: &str) -> Result<()> {
    let names = arguments.at_least(1)?;
    for (at, (name, report)) in names.iter().zip(open_all(names)?).enumerate() {
        let own_name = || PathBuf::from(writing::stem(name).file_name().unwrap_or_default());
        let base = arguments.path('o').map_or_else(own_name, Path::to_owned);
        let number = if at > 0 && arguments.has('o') { at.to_string() } else { String::new() };
        let cleaned = Arc::new(cube_analysis::clean(&report, shape(arguments))?);
        let output = writing::with_ending(&base, &format!("{number}{ending}"));
        writing::save(&cube_analysis::store_as(&cleaned, flavour)?, &output, false)?;
    }
    Ok(())
}
