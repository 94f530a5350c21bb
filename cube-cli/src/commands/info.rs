//! `cube info`

use std::io::Write;
use std::path::PathBuf;

use cube_analysis::inspect::hosts;
use cuber::{Calls, CnodeId, Definitions, Entity, Places, Report, names};

use crate::output::number::Style;
use crate::output::{Cell, Format, FormatOption, Heading, Table, indented};
use crate::view::ViewOptions;
use crate::{Output, Result};

const EXAMPLES: &str = "\
Examples:
  cube info profile.cubex
  cube info profile.cubex --totals
  cube info profile.cubex --list locations --format csv";

/// Show what a report holds: its size and metrics, or a list of its definitions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to read
    report: PathBuf,
    /// Print this list in place of the overview
    #[arg(short, long, value_enum, value_name = "WHAT", ignore_case = true)]
    list: Option<List>,
    /// Add each metric's value for the whole run, which reads the data
    #[arg(short, long)]
    totals: bool,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    output: FormatOption,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum List {
    Metrics,
    Regions,
    Callpaths,
    Locations,
    Topologies,
    Attributes,
    Files,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let report = arguments.view.open(&arguments.report)?;
    report.check_layout()?;
    let (definitions, format) = (report.definitions(), arguments.output.format);
    match arguments.list {
        None => overview(&report, &arguments, out),
        Some(List::Metrics) => metrics(&report, &arguments, out),
        Some(List::Regions) => regions(definitions, format, out),
        Some(List::Callpaths) => callpaths(definitions, format, out),
        Some(List::Locations) => locations(definitions, format, out),
        Some(List::Topologies) => topologies(definitions, format, out),
        Some(List::Attributes) => {
            let rows = definitions.attributes(Entity::Report);
            Table::print(
                out,
                format,
                ["key", "value"],
                rows.map(|(key, value)| [key.into(), value.into()]),
            )
        }
        Some(List::Files) => {
            Table::print(out, format, ["name"], report.members().map(|name| [name.into()]))
        }
    }
}

fn facts(report: &Report) -> Vec<(&'static str, Cell<'_>)> {
    let definitions = report.definitions();
    let hosts = hosts(definitions, Places::All);
    vec![
        ("file", report.path().display().to_string().into()),
        ("version", report.version().into()),
        ("creator", definitions.attribute(Entity::Report, "Creator").into()),
        ("regions", definitions.regions().len().into()),
        ("callpaths", definitions.call_tree().preorder().count().into()),
        ("nodes", hosts.len().into()),
        ("processes", hosts.iter().map(|host| host.processes).sum::<usize>().into()),
        ("locations", definitions.locations().len().into()),
        ("topologies", definitions.topologies().len().into()),
    ]
}

fn overview(report: &Report, arguments: &Arguments, out: &mut Output) -> Result<()> {
    let facts = facts(report);
    match arguments.output.format {
        // CSV holds one table.
        Format::Csv if arguments.totals => metrics(report, arguments, out),
        Format::Csv => {
            let (keys, cells): (Vec<_>, Vec<_>) = facts.into_iter().unzip();
            Table::print(out, Format::Csv, keys, [cells])
        }
        Format::Text => {
            for (key, cell) in facts.iter().filter(|fact| !matches!(fact.1, Cell::Empty)) {
                write!(out, "{key:12}")?;
                cell.push_text(&mut out.buffer, Style::Brief);
                writeln!(out)?;
            }
            writeln!(out)?;
            metrics(report, arguments, out)
        }
        Format::Json => {
            for (at, (key, cell)) in facts.iter().enumerate() {
                write!(out, "{}\"{key}\":", if at == 0 { "{" } else { "," })?;
                cell.push_json(&mut out.buffer);
            }
            write!(out, ",\"metrics\":")?;
            metrics(report, arguments, out)?;
            Ok(writeln!(out, "}}")?)
        }
    }
}

fn metrics(report: &Report, arguments: &Arguments, out: &mut Output) -> Result<()> {
    let (definitions, format) = (report.definitions(), arguments.output.format);
    let tree = definitions.metric_tree();
    let depths = tree.depths();
    let is_full = format != Format::Text;
    let runs = if arguments.totals { report.run_scopes() } else { Vec::new() };
    let mut headings = vec![Heading::from("metric")];
    for (place, run) in runs.iter().enumerate() {
        let total = Heading::from("total");
        headings.push(run.name.map_or(total.clone(), |name| total.of_run(place, name)));
    }
    headings.extend(["unit", "type", "kind", "display_name"].map(Heading::from));
    if is_full {
        headings.extend(["parent", "ghost", "description", "expression"].map(Heading::from));
    }
    let mut table = Table::new(out, format, headings);
    for id in tree.preorder() {
        let metric = definitions.metric(id);
        let mut cells = vec![indented(format, depths[id.index()], metric.name.as_str())];
        for run in &runs {
            cells.push(report.value(id, Calls::All, run.places)?.into());
        }
        let mark = if metric.ghost && !is_full { ", ghost" } else { "" };
        let state = if report.has_values(id) || is_full { "" } else { ", not computed" };
        let kind = metric.kind.name().to_lowercase() + mark + state;
        let value_type = metric.value_type.to_string().to_lowercase();
        cells.extend([metric.unit.as_str().into(), value_type.into(), kind.into()]);
        cells.push(metric.display_name.as_str().into());
        if is_full {
            let parent = tree.parent(id).map(|parent| definitions.metric(parent).name.as_str());
            let expression =
                metric.kind.is_derived().then_some(metric.formulas.expression.as_str());
            cells.extend([parent.into(), metric.ghost.into()]);
            cells.extend([metric.description.as_str().into(), expression.into()]);
        }
        table.row(cells)?;
    }
    table.finish()
}

fn line(number: i32) -> Cell<'static> {
    (number >= 0).then_some(i64::from(number)).into()
}

fn regions(definitions: &Definitions, format: Format, out: &mut Output) -> Result<()> {
    let headings =
        ["region_id", "region", "paradigm", "role", "begin", "end", "file", "mangled_name"];
    let rows = definitions.regions().map(|id| {
        let region = definitions.region(id);
        let what = [region.name, region.paradigm, region.role].map(Cell::from);
        let lines = [region.begin_line, region.end_line].map(line);
        let source = [region.module, region.mangled_name].map(Cell::from);
        [id.index().into()].into_iter().chain(what).chain(lines).chain(source)
    });
    Table::print(out, format, headings, rows)
}

fn callpaths(definitions: &Definitions, format: Format, out: &mut Output) -> Result<()> {
    let tree = definitions.call_tree();
    let depths = tree.depths();
    let rows = tree.preorder().map(|id| {
        [
            id.index().into(),
            tree.parent(id).map(CnodeId::index).into(),
            definitions.cnode(id).callee.index().into(),
            indented(format, depths[id.index()], definitions.cnode_name(id)),
            names::parameters(definitions, id).into(),
        ]
    });
    Table::print(out, format, ["callpath", "parent", "region_id", "region", "parameters"], rows)
}

fn locations(definitions: &Definitions, format: Format, out: &mut Output) -> Result<()> {
    let rows = definitions.locations().map(|id| {
        let (location, group_id) = (definitions.location(id), definitions.group_of(id));
        let (group, node) =
            (definitions.group(group_id), definitions.node(definitions.node_of(group_id)));
        let names = [location.kind.name(), location.name, group.name, node.name].map(Cell::from);
        [id.index().into(), group.rank.into(), location.rank.into()].into_iter().chain(names)
    });
    Table::print(out, format, ["location", "rank", "thread", "kind", "name", "group", "node"], rows)
}

fn topologies(definitions: &Definitions, format: Format, out: &mut Output) -> Result<()> {
    let rows = definitions.topologies().flat_map(|id| {
        let topology = definitions.topology(id);
        topology.dimensions().iter().map(move |dimension| {
            let (name, size) = (dimension.name.as_str().into(), dimension.size.into());
            [id.index().into(), topology.name().into(), name, size, dimension.periodic.into()]
        })
    });
    Table::print(out, format, ["topology", "name", "dimension", "size", "periodic"], rows)
}
