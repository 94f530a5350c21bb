//! Many reports as the runs of one table.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cuber::files::{Candidate, candidates, run_name};
use cuber::{Error, ErrorKind, OpenOptions, Report, Result};
use hashbrown::{HashMap, HashSet};

use super::{Column, Shape};
use crate::{CommonPaths, Size, invalid};

/// Reports with a name each, and the metrics of them all. They are opened one at a time.
#[derive(Debug)]
pub struct Runs {
    names: Vec<String>,
    paths: Vec<PathBuf>,
    columns: Vec<Column>,
    has_estimates: bool,
    options: OpenOptions,
    /// Stays open, so that a single report may come through a pipe.
    first: Arc<Report>,
}

impl Runs {
    /// Each run's table, with the place of its report and its name. A series gives several.
    ///
    /// Call paths that match have one path, that of the first run that has them.
    pub fn tables(
        &self,
        shape: Shape,
    ) -> impl Iterator<Item = Result<(usize, String, super::Table)>> {
        let mut paths = CommonPaths::default();
        (0..self.names.len()).flat_map(move |place| {
            let named = |(run, table): (Option<String>, _)| {
                Ok((place, self.full_name(place, run.as_deref()), table))
            };
            let split = |report| super::Table::of_each_run_among(report, shape, &mut paths);
            match self.open(place).and_then(split) {
                Ok(tables) => tables.into_iter().map(named).collect(),
                Err(error) => vec![Err(error)],
            }
        })
    }

    /// Takes reports, and all reports at or below folders. `profile.cubex` stands for its folder.
    ///
    /// `skipped` is told each file in a folder that is left out, and why. A damaged report is an
    /// error, and so is finding none.
    pub fn find(
        paths: &[impl AsRef<Path>],
        options: OpenOptions,
        mut skipped: impl FnMut(&Path, &str),
    ) -> Result<Self> {
        let (mut runs, mut first) = (Vec::new(), None);
        let (mut columns, mut places) = (Vec::<Column>::new(), HashMap::<String, _>::new());
        let mut has_estimates = false;
        for given in paths {
            let earlier = runs.len();
            for candidate in candidates(given.as_ref(), &mut skipped)? {
                let report = match options.open(&candidate.path) {
                    Err(error) if candidate.is_stray(&error) => {
                        let file = error.file().unwrap_or(&candidate.path);
                        let (text, prefix) = (error.to_string(), format!("{}: ", file.display()));
                        skipped(file, text.strip_prefix(&prefix).unwrap_or(&text));
                        continue;
                    }
                    opened => opened?,
                };
                let definitions = report.definitions();
                has_estimates |= definitions.has_estimates();
                for metric in definitions.metric_tree().preorder() {
                    let column = Column::of(definitions.metric(metric));
                    let place = *places.entry_ref(&column.name).or_insert(columns.len());
                    match columns.get_mut(place) {
                        Some(known) => known.widen(&column),
                        None => columns.push(column),
                    }
                }
                first.get_or_insert_with(|| Arc::new(report));
                runs.push(candidate);
            }
            if runs.len() == earlier {
                return Err(Error::new(ErrorKind::NotAReport, "it holds no report").in_file(given));
            }
        }
        let first = first.ok_or_else(|| invalid("no report is given"))?;
        let (names, paths) = (names(&runs)?, runs.into_iter().map(|run| run.path).collect());
        Ok(Self { names, paths, columns, has_estimates, options, first })
    }

    /// Whether the values of any call path of any run are estimates.
    pub fn has_estimates(&self) -> bool {
        self.has_estimates
    }

    /// The name of each run: as much of its path as tells it from the others, without a suffix.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The name at this place or, for one of the runs within a series there, `SERIES/RUN`.
    pub fn full_name(&self, place: usize, within: Option<&str>) -> String {
        let name = &self.names[place];
        within.map_or_else(|| name.clone(), |run| format!("{name}/{run}"))
    }

    /// The file of each run.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Opens the run at this place among the [`names`](Self::names).
    pub fn open(&self, run: usize) -> Result<Arc<Report>> {
        match run {
            0 => Ok(self.first.clone()),
            _ => self.options.open(&self.paths[run]).map(Arc::new),
        }
    }

    /// Opens all runs, each with its name.
    pub fn open_all(&self) -> Result<Vec<(String, Arc<Report>)>> {
        self.names
            .iter()
            .enumerate()
            .map(|(run, name)| Ok((name.clone(), self.open(run)?)))
            .collect()
    }

    /// The columns of these metrics or, if none is named, of every visible metric of any run.
    pub fn columns(&self, metrics: &[impl AsRef<str>]) -> Result<Vec<Column>> {
        if metrics.is_empty() {
            return Ok(self.columns.iter().filter(|column| !column.is_ghost).cloned().collect());
        }
        let find = |name: &str| {
            self.columns.iter().find(|column| column.name == name).cloned().ok_or_else(|| {
                let elsewhere = if self.paths.len() > 1 { ", nor in any other run" } else { "" };
                invalid(format!("there is no metric '{name}'{elsewhere}")).in_file(&self.paths[0])
            })
        };
        metrics.iter().map(|name| find(name.as_ref())).collect()
    }

    /// The headings of a table of runs: `run`, the labels, the metrics, and the run's size.
    ///
    /// One that repeats an earlier one in any letter case gets a `_` appended, as databases need.
    pub fn headings(shape: Shape, columns: &[Column]) -> Vec<String> {
        let labels = [&["run"], shape.item_headings(), shape.place_headings()].concat();
        let mut taken = HashSet::new();
        let unique = |name: &str| {
            let mut name = name.to_owned();
            while !taken.insert(name.to_lowercase()) {
                name.push('_');
            }
            name
        };
        let metrics = columns.iter().map(|it| it.name.as_str());
        labels.into_iter().chain(metrics).chain(Size::HEADINGS).map(unique).collect()
    }
}

fn names(runs: &[Candidate]) -> Result<Vec<String>> {
    let namings: [fn(&Candidate) -> String; 3] = [
        |run| run_name(&run.short),
        |run| run_name(&run.path),
        |run| run.path.to_string_lossy().into_owned(),
    ];
    let mut repeated = 0;
    for naming in namings {
        let names = runs.iter().map(naming).collect::<Vec<_>>();
        let mut seen = HashSet::new();
        match names.iter().position(|name| !seen.insert(name.clone())) {
            None => return Ok(names),
            Some(at) => repeated = at,
        }
    }
    Err(invalid("this run is given twice").in_file(&runs[repeated].path))
}
