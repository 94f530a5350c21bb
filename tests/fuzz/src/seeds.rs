//! Reports to start from, made by our own writer.

use std::fs;

use cubew::MetricKind::{Exclusive, Inclusive, Postderived};
use cubew::{
    Cnode, CnodeId, Definitions, Dimension, Entity, Metric, Options, Parameter, Region, Result,
    Rows, Topology, ValueType, Values,
};

pub(crate) fn sample(compress: bool) -> Vec<u8> {
    let folder = tempfile::tempdir().expect("there is room for temporary files");
    let path = cube_testkit::sample_with(folder.path(), Options::new().compress(compress));
    fs::read(path).expect("the sample is there")
}

/// The sample's trees with clusters, tasks, a topology, parameters and a derived metric.
fn ornate_definitions() -> Result<Definitions> {
    let mut definitions = cube_testkit::sample_definitions();
    let mut call = |region, parent| {
        let region = definitions.add_region(region);
        definitions.add_cnode(Cnode::new(region), Some(CnodeId::new(parent)))
    };
    let [first, second] = ["instance=1", "instance=2"].map(|name| call(Region::new(name), 4));
    let send = call(Region::new("MPI_Send").with_role("mpi", "point2point"), first.get());
    call(Region::new("_Z1fv").with_source("a.c", 1, 9), second.get());
    call(Region::new("TASKS").with_role("openmp", "artificial"), 0);
    definitions.add_parameter(send, "peer", Parameter::Text("left"));
    for (key, value) in [
        ("CLUSTERING", "ON"),
        ("CLUSTER ROOT CNODE ID", "4"),
        ("CLUSTER ITERATION COUNT", "2"),
        ("CLUSTER MAPPING 0", "5,6"),
        ("CLUSTER MAPPING 1", "6,0"),
    ] {
        definitions.set_attribute(Entity::Report, key, value);
    }
    let mut grid = Topology::new("grid", vec![Dimension::new("x", 2), Dimension::new("y", 2)]);
    for (at, location) in (0..).zip(definitions.locations()) {
        grid.place(location, &[at / 2, at % 2])?;
    }
    definitions.add_topology(grid);
    definitions.add_metric(Metric::derived("each", Postderived, "metric::time() / 2"), None);
    Ok(definitions)
}

/// The sample's trees with a metric of each type.
fn typed_definitions() -> Result<Definitions> {
    use ValueType::*;
    let mut definitions = cube_testkit::sample_definitions();
    definitions.clear_metrics();
    let simple = [Double, MaxDouble, Int8, Int64, UInt16, UInt64];
    let composite = [TauAtomic, Rate, Complex, Doubles(2), Histogram(2), ScaleFunction];
    for (at, value_type) in simple.into_iter().chain(composite).enumerate() {
        let kind =
            if matches!(value_type, Double | Int64 | UInt64) { Inclusive } else { Exclusive };
        definitions.add_metric(Metric::new(&format!("m{at}"), value_type, kind), None);
    }
    Ok(definitions)
}

fn write(definitions: Result<Definitions>, compress: bool) -> Result<Vec<u8>> {
    let file = tempfile::NamedTempFile::new()?;
    let mut writer = Options::new().compress(compress).create(file.path(), definitions?)?;
    let cnodes: Vec<_> = writer.definitions().cnodes().step_by(3).collect();
    for id in writer.definitions().metrics() {
        let Metric { value_type, kind, .. } = *writer.definitions().metric(id);
        if !kind.is_derived() {
            let counts = Values::from(vec![1u64, 2, 3]).into_type(value_type);
            let row = counts.unwrap_or_else(|_| Values::neutral(value_type, 3));
            let mut rows = writer.metric(id, Rows::Only(&cnodes))?;
            cnodes.iter().try_for_each(|&cnode| rows.write(cnode, &row))?;
        }
    }
    writer.finish()?;
    Ok(fs::read(file.path())?)
}

pub(crate) fn ornate() -> Vec<u8> {
    write(ornate_definitions(), false).expect("the seed can be written")
}

pub(crate) fn typed(compress: bool) -> Vec<u8> {
    write(typed_definitions(), compress).expect("the seed can be written")
}
