use std::path::PathBuf;

use cuber::{Definitions, Dimension, Topology};

use crate::output::{Cell, FormatOption, Table};
use crate::writing::Destination;
use crate::{Error, Output, Result, input};

const EXAMPLES: &str = "\
Examples:
  cube topoassist profile.cubex                                     List the topologies
  cube topoassist profile.cubex --create 8x4 --name Grid --axes y,x --periodic 1
  cube topoassist profile.cubex --edit 0 --name Torus --axes a,b,c  Rename the first";

/// List, create or rename Cartesian topologies
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group(clap::ArgGroup::new("change")))]
pub(super) struct Arguments {
    /// The report whose topologies are meant
    report: PathBuf,
    /// Add a grid of these sizes, filled in the order of rank and thread, last axis fastest
    #[arg(long, value_name = "AxBxC", value_delimiter = 'x', group = "change")]
    create: Vec<u64>,
    /// Change the topology of this number
    #[arg(long, value_name = "N", group = "change")]
    edit: Option<usize>,
    /// The topology's name
    #[arg(long, requires = "change")]
    name: Option<String>,
    /// The names of its axes
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "change")]
    axes: Vec<String>,
    /// The numbers, from 0, of the new axes that wrap around
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', requires = "create")]
    periodic: Vec<usize>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    format: FormatOption,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let report = input::open_shared(&arguments.report)?;
    if arguments.create.is_empty() && arguments.edit.is_none() {
        return list(report.definitions(), arguments.format, out);
    }
    if let Some(axis) = arguments.periodic.iter().find(|&&axis| axis >= arguments.create.len()) {
        return Err(Error::usage(format_args!(
            "--periodic names axis {axis}, which is not created"
        )));
    }
    let edited = cube_analysis::edit(&report, |definitions| {
        let id = match arguments.edit {
            Some(number) => cube_analysis::find_topology(definitions, number)?,
            None => {
                let axis = |(at, &size)| {
                    Dimension::new("", size).with_periodic(arguments.periodic.contains(&at))
                };
                let axes = arguments.create.iter().enumerate().map(axis).collect();
                cube_analysis::add_filled_topology(definitions, Topology::new("", axes))?
            }
        };
        let topology = definitions.topology_mut(id);
        arguments.name.iter().for_each(|name| topology.set_name(name));
        arguments
            .axes
            .iter()
            .enumerate()
            .try_for_each(|(at, name)| topology.set_dimension_name(at, name))
    })?;
    arguments.destination.save(&edited, "topo")
}

pub(crate) fn list(
    definitions: &Definitions,
    format: FormatOption,
    out: &mut Output,
) -> Result<()> {
    let mut table = Table::new(out, format.format, ["topology", "name", "sizes", "axes", "placed"]);
    for id in definitions.topologies() {
        let topology = definitions.topology(id);
        let joined = |text: fn(&Dimension) -> String, separator| {
            Cell::from(topology.dimensions().iter().map(text).collect::<Vec<_>>().join(separator))
        };
        let (sizes, axes) =
            (joined(|axis| axis.size.to_string(), "x"), joined(|axis| axis.name.clone(), ","));
        table.row([
            id.index().into(),
            topology.name().into(),
            sizes,
            axes,
            topology.placements().len().into(),
        ])?;
    }
    table.finish()
}
