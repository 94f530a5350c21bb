//! `cube_calltree`

use std::io::Write;
use std::path::Path;

use cube_analysis::inspect::{Abridgement, SideBySide, Where, epik};
use cuber::{Calls, CnodeId, Flavour, Places, Report};

use super::reports::open_report;
use super::{Arguments, Tool};
use crate::error::note;
use crate::output::number::Style;
use crate::{Error, Output, Result, words};

pub(super) const TOOL: Tool = Tool {
    options: "icapm:f:t:",
    usage: "\
Usage: cube_calltree [options] REPORT...
Prints the call tree. See also 'cube calltree'.

  -m NAME     With this metric's exclusive values
  -i          Inclusive values
  -p          Add each value's share of the whole run
  -t PERCENT  Hide call paths whose inclusive share is smaller
  -c          Add each call path's full name
  -a          With -c: put its class before that
  -f REPORT   Another report to print
  -h          This help",
    run,
};

fn run(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let threshold =
        arguments.value('t').map(words::share_in_percent).transpose().map_err(Error::usage)?;
    if threshold.is_some() && !arguments.has('m') {
        return Err(Error::usage("-t needs a metric; name one with -m"));
    }
    let operands = arguments.at_least(usize::from(!arguments.has('f')))?;
    for path in arguments.values('f').map(Path::new).chain(operands.iter().map(AsRef::as_ref)) {
        let report = open_report(path)?;
        note(format_args!("Reading {}... done.", path.display()));
        print(&report, arguments, threshold, out)?;
    }
    Ok(())
}

fn print(
    report: &Report,
    arguments: &Arguments,
    threshold: Option<f64>,
    out: &mut Output,
) -> Result<()> {
    let (definitions, trees) =
        (report.definitions(), SideBySide::new(std::slice::from_ref(report)));
    let (tree, mut values) = (definitions.call_tree(), None);
    let mut shown = vec![true; definitions.cnodes().len()];
    if let Some(name) = arguments.value('m') {
        let metric = report.find_metric(name)?;
        let column = trees.column((0, Places::All), metric, Where::Everywhere)?;
        if let Some(percent) = threshold {
            let rule = Abridgement::BelowShareOfRun(percent / 100.0);
            trees.abridge(&mut shown, std::slice::from_ref(&column), Flavour::Inclusive, rule)?;
        }
        values = Some((column, report.value(metric, Calls::All, Places::All)?.to_f64()));
    }
    let flavour = if arguments.has('i') { Flavour::Inclusive } else { Flavour::Exclusive };
    let [has_shares, has_paths, has_classes] = ['p', 'c', 'a'].map(|letter| arguments.has(letter));
    let (depths, classes) = (tree.depths(), epik::callpath_classes(definitions));
    let depth = |id: CnodeId| depths[id.index()] as usize;
    let cnodes: Vec<_> = tree.preorder().filter(|id| shown[id.index()]).collect();
    let longest = cnodes.iter().map(|&id| 4 * depth(id) + definitions.cnode_name(id).len()).max();
    let mut path = Vec::new();
    for id in cnodes {
        if let Some((column, whole)) = &values {
            let number = trees.value(column, id, flavour).map_or(0.0, |value| value.to_f64());
            let (mut text, percent) =
                (Style::G(6).show(number).to_string(), number / whole * 100.0);
            if has_shares {
                text +=
                    &format!(" ({}%)", Style::G(if percent < 10.0 { 4 } else { 5 }).show(percent));
            }
            out.push_left(&text, if has_shares { 32 } else { 16 });
        }
        let indent =
            depth(id).checked_sub(1).map_or(String::new(), |bars| "  | ".repeat(bars) + "  + ");
        out.push_left(&(indent + definitions.cnode_name(id)), longest.unwrap_or(0) + 4);
        path.truncate(depth(id));
        path.push(definitions.cnode_name(id));
        if has_paths && has_classes {
            write!(out, "{}:", classes[id.index()].name())?;
        }
        if has_paths {
            write!(out, "/{}", path.join("/"))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
