//! One report as rows with labels and numbers.

use std::ops::Range;
use std::sync::Arc;

use cuber::{Calls, CnodeId, Flavour, LocationId, MetricChoice, MetricId, Places, RegionId};
use cuber::{Report, Result, Values};

use super::Column;
use crate::CommonPaths;
use crate::size::{Processes, Size};

/// The rows that are fetched at once, unless one item has more.
const BLOCK_ROWS: usize = 1 << 18;

/// What the rows of a table stand for. By default: call paths, exclusive, on the whole system.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Shape {
    /// The items are the regions that are called, in place of call paths.
    pub flat: bool,
    /// A value covers all that its item calls.
    pub inclusive: bool,
    /// Each item has a row for each location.
    pub per_location: bool,
    /// A call path is also labelled with its [path](cuber::names::path).
    pub paths: bool,
    /// A call path is also labelled with whether its values are estimates.
    pub estimates: bool,
    /// A metric's value leaves out what its child metrics hold.
    pub without_child_metrics: bool,
    /// The iterations of each loop are [folded](crate::fold_iterations) into one.
    pub folds_iterations: bool,
}

impl Shape {
    /// The names of [`Table::item_labels`].
    pub fn item_headings(self) -> &'static [&'static str] {
        match (self.flat, self.paths, self.estimates) {
            (true, ..) => &["region_id", "region"],
            (_, false, false) => &["callpath", "parent", "region"],
            (_, false, true) => &["callpath", "parent", "region", "estimate"],
            (_, true, false) => &["callpath", "parent", "region", "path"],
            (_, true, true) => &["callpath", "parent", "region", "path", "estimate"],
        }
    }

    /// The names of [`Table::place_labels`].
    pub fn place_headings(self) -> &'static [&'static str] {
        if self.per_location { &["location", "rank", "thread"] } else { &[] }
    }
}

/// One label of each item, or of each place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Labels<'a> {
    /// Ids or ranks. The parent of a root is `None`.
    Numbers(Vec<Option<i64>>),
    /// Names.
    Texts(Vec<&'a str>),
    /// Marks.
    Flags(Vec<bool>),
}

#[derive(Clone, Debug)]
enum Items {
    Paths(Vec<CnodeId>),
    Regions(Vec<RegionId>),
}

/// A row for each item and place, with the places of an item next to each other.
///
/// The items are call paths in pre-order, or regions. The places are the locations, or the whole
/// system as one.
#[derive(Clone, Debug)]
pub struct Table {
    report: Arc<Report>,
    shape: Shape,
    /// The system, or one run of a series.
    places: Places<'static>,
    /// Those that have rows of their own.
    locations: Vec<LocationId>,
    items: Items,
    /// By id; empty unless the shape has them.
    paths: Vec<String>,
}

fn flavour(is_inclusive: bool) -> Flavour {
    if is_inclusive { Flavour::Inclusive } else { Flavour::Exclusive }
}

fn numbers<I>(of: impl Iterator<Item = I>, number: impl Fn(I) -> i64) -> Labels<'static> {
    Labels::Numbers(of.map(|each| Some(number(each))).collect())
}

impl Table {
    /// The table of a report or, of a series, one for each run with that run's name.
    ///
    /// Fails if the shape has paths, and they would take more than 1 GiB.
    pub fn of_each_run(report: Arc<Report>, shape: Shape) -> Result<Vec<(Option<String>, Self)>> {
        Self::of_each_run_among(report, shape, &mut CommonPaths::default())
    }

    /// The same for one of several reports, whose matching call paths share their `paths`.
    pub fn of_each_run_among(
        report: Arc<Report>,
        shape: Shape,
        paths: &mut CommonPaths,
    ) -> Result<Vec<(Option<String>, Self)>> {
        let whole = Self::new(report, shape, paths)?;
        let runs = whole.report.run_scopes();
        if runs.len() == 1 {
            return Ok(vec![(None, whole)]);
        }
        let of_run = |run: &cuber::RunScope<'_>| {
            let locations = whole.report.locations_in(run.places)?;
            let table = Self { places: run.places, locations, ..whole.clone() };
            Ok((run.name.map(str::to_owned), table))
        };
        runs.iter().map(of_run).collect()
    }

    fn new(mut report: Arc<Report>, shape: Shape, paths: &mut CommonPaths) -> Result<Self> {
        if shape.flat && !report.options().is_as_stored() {
            report = report.with_tasks_placed().map_or(report, Arc::new);
        }
        if shape.folds_iterations {
            report = Arc::new(crate::fold_all_iterations(&report));
        }
        let definitions = report.definitions();
        let items = if shape.flat {
            Items::Regions(definitions.called_regions())
        } else {
            Items::Paths(definitions.call_tree().preorder().collect())
        };
        let paths = (shape.paths && !shape.flat).then(|| paths.add(definitions)).transpose();
        let paths = paths.map_err(|error| error.in_file(report.path()))?.unwrap_or_default();
        let locations = definitions.locations().filter(|_| shape.per_location).collect();
        Ok(Self { report, shape, places: Places::All, locations, items, paths })
    }

    /// The size of its run.
    pub fn size(&self) -> Result<Size> {
        Ok(Processes::new(&self.report, self.places)?.size())
    }

    /// The number of call paths or regions.
    pub fn item_count(&self) -> usize {
        match &self.items {
            Items::Paths(cnodes) => cnodes.len(),
            Items::Regions(regions) => regions.len(),
        }
    }

    /// The number of rows that each item has.
    pub fn place_count(&self) -> usize {
        if self.shape.per_location { self.locations.len() } else { 1 }
    }

    /// The ids and names of all items.
    pub fn item_labels(&self) -> Vec<Labels<'_>> {
        let definitions = self.report.definitions();
        match &self.items {
            Items::Regions(regions) => vec![
                numbers(regions.iter(), |id| id.get().into()),
                Labels::Texts(regions.iter().map(|&id| definitions.region(id).name).collect()),
            ],
            Items::Paths(cnodes) => {
                let parent = |&id| Some(definitions.call_tree().parent(id)?.get().into());
                let paths = cnodes.iter().map(|id| self.paths[id.index()].as_str());
                let mut labels = vec![
                    numbers(cnodes.iter(), |id| id.get().into()),
                    Labels::Numbers(cnodes.iter().map(parent).collect()),
                    Labels::Texts(cnodes.iter().map(|&id| definitions.cnode_name(id)).collect()),
                ];
                labels.extend(self.shape.paths.then(|| Labels::Texts(paths.collect())));
                let marks = cnodes.iter().map(|&id| definitions.cnode(id).is_estimate);
                labels.extend(self.shape.estimates.then(|| Labels::Flags(marks.collect())));
                labels
            }
        }
    }

    /// The call paths whose values are estimates. Those of a region never are.
    pub fn estimates(&self) -> Vec<CnodeId> {
        let Items::Paths(cnodes) = &self.items else { return Vec::new() };
        let is_estimate = |&id: &CnodeId| self.report.definitions().cnode(id).is_estimate;
        cnodes.iter().copied().filter(is_estimate).collect()
    }

    /// The ids, ranks and threads of all locations. The whole system has no labels.
    pub fn place_labels(&self) -> Vec<Labels<'_>> {
        let all = self.report.definitions();
        if !self.shape.per_location {
            return Vec::new();
        }
        vec![
            numbers(self.locations.iter(), |&id| id.get().into()),
            numbers(self.locations.iter(), |&id| all.group(all.group_of(id)).rank),
            numbers(self.locations.iter(), |&id| all.location(id).rank),
        ]
    }

    /// Ranges of items whose [`values`](Self::values) take bounded memory, and cover all rows.
    pub fn blocks(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let count = if self.place_count() == 0 { 0 } else { self.item_count() };
        // Totals come in one pass over the whole tree.
        let rows = if self.shape.per_location { BLOCK_ROWS } else { count };
        let len = (rows / self.place_count().max(1)).max(1);
        (0..count).step_by(len).map(move |start| start..count.min(start + len))
    }

    /// The numbers in the rows of some items, or `None` if the report lacks the column's metric.
    pub fn values(&self, column: &Column, items: Range<usize>) -> Result<Option<Values>> {
        let Some(metric) = self.report.definitions().find_metric(&column.name) else {
            return Ok(None);
        };
        column.convert(&self.report, self.fetch(metric, items)?).map(Some)
    }

    fn fetch(&self, id: MetricId, items: Range<usize>) -> Result<Values> {
        let (report, calls) = (&self.report, flavour(self.shape.inclusive));
        let metric = MetricChoice(id, flavour(!self.shape.without_child_metrics));
        let mut values = Values::neutral(report.definitions().metric(id).value_type, 0);
        let mut add_row = |row: cuber::ValuesRef<'_>| {
            if row.len() == self.locations.len() {
                return values.extend(row);
            }
            self.locations
                .iter()
                .for_each(|id| values.extend(row.slice(id.index()..id.index() + 1)));
        };
        match (&self.items, self.shape.per_location) {
            (Items::Paths(cnodes), true) if self.places == Places::All => {
                return report.rows(metric, &cnodes[items], calls);
            }
            (Items::Paths(cnodes), true) => {
                for cnodes in cnodes[items].chunks(report.block_len(id)) {
                    report.row_block(metric, cnodes, calls)?.rows().for_each(&mut add_row);
                }
            }
            (Items::Regions(regions), true) => {
                for &region in &regions[items] {
                    add_row(report.row(metric, Calls::Region(region, calls))?.view());
                }
            }
            (Items::Paths(cnodes), false) => {
                let all = report.call_tree_values(metric, self.places)?;
                for at in cnodes[items].iter().map(|id| id.index()) {
                    values.extend(all.of(calls).slice(at..at + 1));
                }
            }
            (Items::Regions(regions), false) => {
                let flat = report.flat_profile(metric, self.places)?;
                let all = if self.shape.inclusive { flat.inclusive } else { flat.exclusive };
                for at in regions[items].iter().map(|id| id.index()) {
                    values.extend(all.slice(at..at + 1));
                }
            }
        }
        Ok(values)
    }
}
