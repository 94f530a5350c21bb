//! The sections of `-w`.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use cuber::{Clusters, Definitions, Entity, OpenOptions, Report, Resource, Topology};

use super::trees;
use crate::error::warn;
use crate::legacy::Arguments;
use crate::{Error, Output, Result};

const SECTIONS: [(&str, &str); 7] = [
    ("attributes", "CUBE ATTRIBUTES"),
    ("mirrors", "CUBE MIRRORS"),
    ("metrics", "METRIC DIMENSION"),
    ("calltree", "CALLTREE DIMENSION"),
    ("systemtree", "SYSTEM DIMENSION"),
    ("topologies", "TOPOLOGIES"),
    ("files", "FILES"),
];

/// `attached` has the tasks below their roots.
pub(super) fn print(
    report: &Report,
    attached: &Definitions,
    arguments: &Arguments,
    out: &mut Output,
) -> Result<()> {
    let definitions = report.definitions();
    let wants_all = arguments.values('w').any(str::is_empty);
    let names: Vec<_> = if wants_all {
        SECTIONS.iter().map(|section| section.0).collect()
    } else {
        arguments.values('w').collect()
    };
    for name in names {
        let unknown = || Error::usage(format_args!("-w has no section '{name}'"));
        let (_, title) = SECTIONS.iter().find(|section| section.0 == name).ok_or_else(unknown)?;
        write!(out, "{}", if wants_all { "\n\n" } else { "" })?;
        banner(title, out)?;
        match name {
            "attributes" => attributes(report, out)?,
            "mirrors" => {
                for (number, url) in (1..).zip(definitions.mirrors()) {
                    writeln!(out, "Mirror {number} : {url}")?;
                }
            }
            "metrics" => {
                trees::metrics(definitions, out)?;
                if arguments.has('g') {
                    banner("GHOST METRICS", out)?;
                    trees::ghosts(definitions, out)?;
                }
            }
            "calltree" => trees::calls(definitions, attached, out)?,
            "systemtree" => trees::system(definitions, out)?,
            "topologies" => {
                for id in definitions.topologies() {
                    topology(definitions, definitions.topology(id), arguments.has('d'), out)?;
                }
            }
            _ => files(report, arguments.value('f'), out)?,
        }
    }
    Ok(())
}

fn banner(title: &str, out: &mut Output) -> Result<()> {
    Ok(writeln!(out, " =============== {title} ============= ")?)
}

fn attributes(report: &Report, out: &mut Output) -> Result<()> {
    // Expanding clusters drops the attributes that describe them.
    let has_iterations = report.definitions().find_region("iteration=0").is_some();
    let stored = has_iterations
        .then(|| report.view(OpenOptions::new().as_stored().clusters(Clusters::Stored)));
    let definitions = stored.as_ref().unwrap_or(report).definitions();
    let version = match report.version() {
        "3.0" => ("Cube syntax version", "3"),
        version => ("Cube anchor.xml syntax version", version.trim_end_matches(".0")),
    };
    let sorted: BTreeMap<_, _> =
        [version].into_iter().chain(definitions.attributes(Entity::Report)).collect();
    let width = sorted.keys().map(|key| key.len()).max().unwrap_or(0) + 1;
    for (key, value) in sorted {
        out.push_left(key, width);
        writeln!(out, ": {value}")?;
    }
    Ok(())
}

fn topology(
    definitions: &Definitions,
    topology: &Topology,
    shows_cells: bool,
    out: &mut Output,
) -> Result<()> {
    let dimensions = topology.dimensions();
    writeln!(out, "{:-<50}\nTopology name: {}", "", topology.name())?;
    writeln!(out, "Number of dimensions: {}", dimensions.len())?;
    let has_names = dimensions.iter().any(|dimension| !dimension.name.is_empty());
    for (at, dimension) in dimensions.iter().enumerate() {
        let (non, tab) =
            (if dimension.periodic { "" } else { "non " }, if has_names { "\t" } else { "" });
        writeln!(
            out,
            "Dimension {at}: {}\t\t{non}periodic{tab}{}",
            dimension.size, dimension.name
        )?;
    }
    writeln!(out)?;
    if !shows_cells {
        return Ok(());
    }
    writeln!(out, "Coordinates mapping:")?;
    let named = topology.placements().map(|(occupant, cell)| match occupant {
        Resource::Node(id) => (id.get(), definitions.node(id).name, cell),
        Resource::Group(id) => (id.get(), definitions.group(id).name, cell),
        Resource::Location(id) => (id.get(), definitions.location(id).name, cell),
    });
    let mut named: Vec<_> = named.collect();
    named.sort_by_key(|&(id, ..)| id);
    for (id, name, cell) in named {
        write!(out, "{name} {id}\t\t -> ")?;
        cell.iter().try_for_each(|coordinate| write!(out, "{coordinate} "))?;
        writeln!(out)?;
    }
    Ok(())
}

fn files(report: &Report, wanted: Option<&str>, out: &mut Output) -> Result<()> {
    if let Some(name) = wanted {
        if let Some(content) = report.member(name)? {
            writeln!(out, " =============== Content of the file \"{name}\" : ")?;
            out.write_all(&content)?;
            return Ok(writeln!(
                out,
                "\n =============== End of content of the file \"{name}\" : "
            )?);
        }
        warn(report.path(), format_args!("the archive has no member '{name}'"));
    }
    let definitions = report.definitions();
    let by_number = |id| (definitions.metric_number(id), &definitions.metric(id).name);
    let metrics: HashMap<_, _> = definitions.metrics().map(by_number).collect();
    for (number, name) in (1..).zip(report.members()) {
        write!(out, "File {number}: {name}")?;
        let metric = |stem: &str| {
            let name =
                stem.trim_start_matches("ghost_").parse().ok().and_then(|id| metrics.get(&id));
            name.map(|name| format!("\"{name}\"")).unwrap_or_default()
        };
        match name.rsplit_once('.') {
            _ if name == "anchor.xml" => writeln!(out, " ( Meta data of the cube report )"),
            Some((stem, "data")) => {
                writeln!(out, " ( Stored content of the metric {} )", metric(stem))
            }
            Some((stem, "index")) => {
                writeln!(out, " ( Stored index for data of the metric {} )", metric(stem))
            }
            _ => writeln!(out),
        }?;
    }
    Ok(())
}
