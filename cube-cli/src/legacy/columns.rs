//! What `cube_info` and `cube_test` share: columns over the united call tree of several reports.

use std::io::Write;

use cube_analysis::inspect::{Abridgement, Column, SideBySide, Where};
use cuber::{Flavour, MetricKind, Places, Report};

use crate::{Error, Output, Result};

const TITLE_WIDTH: usize = 13;

/// One option's columns: one for each report, unless that lacks the metric or the rank.
pub(super) struct Group {
    pub(super) title: String,
    /// The spec in full, such as `basic@time:incl:*.*`.
    pub(super) spec: String,
    pub(super) flavour: Flavour,
    pub(super) adds_up: bool,
    pub(super) columns: Vec<Option<Column>>,
}

impl Group {
    pub(super) fn of_metric(
        spec: &str,
        reports: &[Report],
        trees: &SideBySide<'_>,
    ) -> Result<Self> {
        let definitions = trees.definitions();
        let spec = spec.strip_prefix("basic@").unwrap_or(spec);
        // Names such as those of hardware counters hold colons themselves.
        let mut ends = spec.match_indices(':').map(|found| found.0).chain([spec.len()]);
        let Some((end, metric)) =
            ends.find_map(|end| Some((end, definitions.find_metric(&spec[..end])?)))
        else {
            let unknown = reports[0].find_metric(spec.split(':').next().unwrap_or(spec));
            return Err(unknown
                .err()
                .map_or_else(|| Error::failure(spec), Error::from)
                .with_status(255));
        };
        let rest = spec[end..].strip_prefix(':').unwrap_or("");
        let (mode, place) = rest.split_once(':').unwrap_or((rest, ""));
        let (flavour, mut marks) = match mode.to_lowercase().as_str() {
            "" | "incl" | "inclusive" => (Flavour::Inclusive, Vec::new()),
            "excl" | "exclusive" => (Flavour::Exclusive, vec!["E".to_owned()]),
            _ => return Err(Error::usage(format_args!("'{mode}' is neither incl nor excl"))),
        };
        let place: Where = place.parse().map_err(Error::usage)?;
        match place {
            Where::Process(rank) => marks.push(rank.to_string()),
            Where::Thread(rank, thread) => marks.push(format!("{rank}.{thread}")),
            _ => {}
        }
        if reports.iter().all(|report| place.in_report(report).is_err()) {
            place.in_report(&reports[0])?;
        }
        let metric = definitions.metric(metric);
        let marks =
            if marks.is_empty() { String::new() } else { format!(" ({})", marks.join(",")) };
        let room = metric.display_name.floor_char_boundary(TITLE_WIDTH.saturating_sub(marks.len()));
        let columns = reports.iter().enumerate().map(|(at, report)| {
            let id = report
                .definitions()
                .find_metric(&metric.name)
                .filter(|_| place.in_report(report).is_ok());
            id.map(|id| trees.column((at, Places::All), id, place)).transpose()
        });
        Ok(Self {
            title: format!("{}{marks}", &metric.display_name[..room]),
            spec: full_spec(&metric.name, flavour, place),
            flavour,
            adds_up: metric.kind != MetricKind::Postderived,
            columns: columns.collect::<cuber::Result<_>>()?,
        })
    }

    pub(super) fn of_visitors(reports: &[Report], trees: &SideBySide<'_>) -> Result<Self> {
        let column = |(at, report): (usize, &Report)| {
            Ok(Some(trees.visitors(at, report.find_metric("visits")?)?))
        };
        let columns = reports.iter().enumerate().map(column).collect::<Result<_>>()?;
        Ok(Self {
            title: "Visitors".to_owned(),
            spec: "visitors@".to_owned(),
            flavour: Flavour::Exclusive,
            adds_up: false,
            columns,
        })
    }
}

fn full_spec(metric: &str, flavour: Flavour, place: Where) -> String {
    let mode = if flavour == Flavour::Inclusive { "incl" } else { "excl" };
    match place {
        Where::Process(rank) => format!("basic@{metric}:{mode}:{rank}.*"),
        Where::Thread(rank, thread) => format!("basic@{metric}:{mode}:{rank}.{thread}"),
        _ => format!("basic@{metric}:{mode}:*.*"),
    }
}

/// Clears `shown` for the call paths that the option `-a`, `-r` or `-x` finds too small.
pub(super) fn abridge(
    (letter, limit): (char, f64),
    group: Group,
    trees: &SideBySide<'_>,
    shown: &mut [bool],
) -> Result<()> {
    let rule = match letter {
        'a' => Abridgement::AtMost(limit),
        'r' => Abridgement::AtMostShareOfRoot(limit),
        _ => Abridgement::SmallestSiblings(limit),
    };
    let columns: Vec<_> = group.columns.into_iter().flatten().collect();
    Ok(trees.abridge(shown, &columns, group.flavour, rule)?)
}

/// Scripts skip these lines by their number.
pub(super) fn announce_merge(reports: &[Report], out: &mut Output) -> Result<()> {
    if reports.len() == 1 {
        return Ok(());
    }
    for at in 0..reports.len() {
        writeln!(out, "INFO::Start operation \"MERGE\" with {at}-th cube...")?;
        for part in ["metric dimension", "program dimension", "system dimension", "topologies"] {
            writeln!(out, "INFO::Merging {part}... done.")?;
        }
    }
    Ok(writeln!(out, "INFO::Merge operation... done.")?)
}
