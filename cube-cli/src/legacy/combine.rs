//! `cube_diff`, `cube_merge`, `cube_mean`, `cube_clean` and `cube_cmp`.

use std::io::Write;

use cube_analysis::SystemShape;

use super::reports::{open_all, open_only, save, shape, with_shared_options};
use super::{Arguments, Tool};
use crate::output::printable;
use crate::{Output, Result};

pub(super) const DIFF: Tool = Tool {
    options: "o:cC",
    usage: with_shared_options!(
        "Usage: cube_diff [-o NAME] [-c|-C] MINUEND SUBTRAHEND"
        "  -o NAME  write NAME.cubex (default: diff)"
    ),
    run: |arguments, _| {
        let inputs = open_all(arguments.exactly::<2>()?)?;
        save(arguments, &cube_analysis::diff(&inputs[0], &inputs[1], shape(arguments))?, "diff")
    },
};

pub(super) const MERGE: Tool = Tool {
    options: "o:cC",
    usage: with_shared_options!(
        "Usage: cube_merge [-o NAME] [-c|-C] REPORT..."
        "  -o NAME  write NAME.cubex (default: merge)"
    ),
    run: |arguments, _| {
        let inputs = open_all(arguments.at_least(1)?)?;
        save(arguments, &cube_analysis::merge(&inputs, shape(arguments))?, "merge")
    },
};

pub(super) const MEAN: Tool = Tool {
    options: "o:cC",
    usage: "\
Usage: cube_mean [-o NAME] [-c|-C] REPORT...
  -o NAME  write NAME.cubex (default: mean)
  -c       keep all levels above the processes, not only machines, nodes and node cards
  -C       hang all processes on one virtual node",
    run: |arguments, _| {
        let shape = match shape(arguments) {
            SystemShape::Keep => SystemShape::Reduce,
            SystemShape::Reduce => SystemShape::Keep,
            collapse => collapse,
        };
        save(
            arguments,
            &cube_analysis::mean_of_any_sizes(&open_all(arguments.at_least(1)?)?, shape)?,
            "mean",
        )
    },
};

pub(super) const CLEAN: Tool = Tool {
    options: "o:cC",
    usage: with_shared_options!(
        "Usage: cube_clean [-o NAME] [-c|-C] REPORT"
        "  -o NAME  write NAME.cubex (default: clean)"
    ),
    run: |arguments, _| {
        let report = open_only(arguments)?;
        save(arguments, &cube_analysis::clean(&report, shape(arguments))?, "clean")
    },
};

pub(super) const CMP: Tool = Tool {
    options: "",
    usage: "Usage: cube_cmp REPORT REPORT\nExits 0 if the two hold the same, and 1 if not.",
    run: compare,
};

fn compare(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let inputs = open_all(arguments.exactly::<2>()?)?;
    let comparison = cube_analysis::compare(&inputs[0], &inputs[1], 0.0)?;
    out.set_status((comparison.count > 0).into());
    for difference in &comparison.differences {
        writeln!(out, " {}", printable(&difference.to_string()))?;
    }
    Ok(writeln!(out, "Experiments are {}equal.", if comparison.count > 0 { "not " } else { "" })?)
}
