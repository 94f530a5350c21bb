//! The elements of the three trees, one at a time, as the fields of the classes in `_trees.py`.

use cuber::{CnodeId, Id, Ids, MetricId, Parameter, RegionId, Resource, Tree, names};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyIndexError, PyKeyError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::report::Report;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(metrics, module)?)?;
    module.add_function(wrap_pyfunction!(region, module)?)?;
    module.add_function(wrap_pyfunction!(find_regions, module)?)?;
    module.add_function(wrap_pyfunction!(path, module)?)?;
    module.add_function(wrap_pyfunction!(callpath, module)?)?;
    module.add_function(wrap_pyfunction!(callees, module)?)?;
    module.add_function(wrap_pyfunction!(place, module)?)?;
    module.add_function(wrap_pyfunction!(places_below, module)?)
}

macro_rules! fields {
    ($py:expr, $($key:ident: $value:expr),* $(,)?) => {{
        let fields = pyo3::types::PyDict::new($py);
        $(fields.set_item(stringify!($key), $value)?;)*
        Ok(fields)
    }};
}
pub(crate) use fields;

pub(crate) type Fields<'py> = PyResult<Bound<'py, PyDict>>;

/// An element of the system tree: its level (`node`, `group` or `location`) and its id.
pub(crate) type Place = (String, usize);

/// The id with this number, or an `IndexError`.
pub(crate) fn checked<I: Id>(report: &cuber::Report, mut all: Ids<I>, id: usize) -> PyResult<I> {
    let (file, count) = (report.path().display(), all.len());
    let missing = || format!("{file}: there is no id {id}; it has {count}, counted from 0");
    all.nth(id).ok_or_else(|| PyIndexError::new_err(missing()))
}

pub(crate) fn resource(report: &cuber::Report, (level, id): &Place) -> PyResult<Resource> {
    let all = report.definitions();
    match level.as_str() {
        "node" => checked(report, all.nodes(), *id).map(Resource::Node),
        "group" => checked(report, all.groups(), *id).map(Resource::Group),
        _ => checked(report, all.locations(), *id).map(Resource::Location),
    }
}

fn as_place(resource: Resource) -> (&'static str, usize) {
    match resource {
        Resource::Node(id) => ("node", id.index()),
        Resource::Group(id) => ("group", id.index()),
        Resource::Location(id) => ("location", id.index()),
    }
}

/// The children of an element, or the roots.
fn below<I: Id>(tree: &Tree<I>, parent: Option<I>) -> Vec<I> {
    parent.map_or_else(|| tree.roots().collect(), |id| tree.children(id).collect())
}

fn line(number: i32) -> Option<i32> {
    (number >= 0).then_some(number)
}

/// All metrics in the order of their tree, ghosts included.
#[pyfunction]
fn metrics<'py>(py: Python<'py>, report: &Report) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let report = report.shared()?;
    let (all, tree) = (report.definitions(), report.definitions().metric_tree());
    let describe = |id: MetricId| -> Fields<'py> {
        let metric = all.metric(id);
        fields!(py,
            id: id.get(),
            name: &metric.name,
            display_name: &metric.display_name,
            unit: &metric.unit,
            description: &metric.description,
            dtype: metric.value_type.to_string().to_lowercase(),
            kind: metric.kind.name().to_lowercase(),
            expression: &metric.formulas.expression,
            has_values: report.has_values(id),
            _is_ghost: metric.ghost,
            _adds_up: report.adds_up(id),
            _parent: tree.parent(id).map(MetricId::get),
            _children: tree.children(id).map(MetricId::get).collect::<Vec<_>>(),
        )
    };
    tree.preorder().map(describe).collect()
}

#[pyfunction]
fn region<'py>(py: Python<'py>, report: &Report, id: usize) -> Fields<'py> {
    let report = report.shared()?;
    let all = report.definitions();
    let region = all.region(checked(&report, all.regions(), id)?);
    fields!(py,
        id: id,
        name: region.name,
        mangled_name: region.mangled_name,
        paradigm: region.paradigm,
        role: region.role,
        module: region.module,
        begin_line: line(region.begin_line),
        end_line: line(region.end_line),
    )
}

/// The regions that a name stands for, and a sentence that says which unless it is exactly theirs.
#[pyfunction]
fn find_regions(report: &Report, name: &str) -> PyResult<(Vec<u32>, Option<String>)> {
    let found = report.shared()?.find_regions(name);
    let found = found.map_err(|error| PyKeyError::new_err(error.to_string()))?;
    Ok((found.regions.into_iter().map(RegionId::get).collect(), found.note))
}

pub(crate) fn region_ids(mut ids: Vec<u32>) -> Vec<RegionId> {
    ids.sort_unstable();
    ids.into_iter().map(RegionId::new).collect()
}

#[pyfunction]
fn path(report: &Report, id: usize) -> PyResult<String> {
    let report = report.shared()?;
    let all = report.definitions();
    Ok(names::path(all, checked(&report, all.cnodes(), id)?))
}

#[pyfunction]
fn callpath<'py>(py: Python<'py>, report: &Report, id: usize) -> Fields<'py> {
    let report = report.shared()?;
    let all = report.definitions();
    let id = checked(&report, all.cnodes(), id)?;
    let parameters = PyDict::new(py);
    for (key, value) in all.parameters(id) {
        let value = match value {
            Parameter::Number(number) => number.into_py_any(py)?,
            Parameter::Text(text) => text.into_py_any(py)?,
        };
        parameters.set_item(key, value)?;
    }
    fields!(py,
        id: id.get(),
        name: all.cnode_name(id),
        label: names::label(all, id),
        is_estimate: all.cnode(id).is_estimate,
        is_hidden: all.call_tree().is_hidden(id),
        module: all.cnode(id).module,
        line: line(all.cnode(id).line),
        parameters: parameters,
        _region: all.cnode(id).callee.get(),
        _parent: all.call_tree().parent(id).map(CnodeId::get),
    )
}

/// The children of a call path, or the roots.
#[pyfunction]
fn callees(report: &Report, parent: Option<usize>) -> PyResult<Vec<u32>> {
    let report = report.shared()?;
    let all = report.definitions();
    let parent = parent.map(|id| checked(&report, all.cnodes(), id)).transpose()?;
    Ok(below(all.call_tree(), parent).into_iter().map(CnodeId::get).collect())
}

#[pyfunction]
fn place<'py>(py: Python<'py>, report: &Report, place: Place) -> Fields<'py> {
    let report = report.shared()?;
    let all = report.definitions();
    let (name, kind, rank, parent) = match resource(&report, &place)? {
        Resource::Node(id) => {
            let (node, parent) = (all.node(id), all.node_tree().parent(id));
            (node.name, node.class, None, parent.map(Resource::Node))
        }
        Resource::Group(id) => {
            let (group, parent) = (all.group(id), Resource::Node(all.node_of(id)));
            (group.name, group.kind.name(), Some(group.rank), Some(parent))
        }
        Resource::Location(id) => {
            let (location, parent) = (all.location(id), Resource::Group(all.group_of(id)));
            (location.name, location.kind.name(), Some(location.rank), Some(parent))
        }
    };
    fields!(py,
        id: place.1,
        name: name,
        kind: kind,
        rank: rank,
        _level: place.0,
        _parent: parent.map(as_place),
    )
}

/// The children of an element of the system tree, or the roots.
#[pyfunction]
fn places_below(report: &Report, parent: Option<Place>) -> PyResult<Vec<(&'static str, usize)>> {
    let report = report.shared()?;
    let all = report.definitions();
    let nodes = |parent| below(all.node_tree(), parent).into_iter().map(Resource::Node);
    let children: Vec<_> = match parent.map(|place| resource(&report, &place)).transpose()? {
        None => nodes(None).collect(),
        Some(Resource::Node(id)) => {
            nodes(Some(id)).chain(all.groups_of(id).map(Resource::Group)).collect()
        }
        Some(Resource::Group(id)) => all.locations_of(id).map(Resource::Location).collect(),
        Some(Resource::Location(_)) => Vec::new(),
    };
    Ok(children.into_iter().map(as_place).collect())
}
