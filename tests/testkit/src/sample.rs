//! One small report whose every value is easy to work out by hand.

use std::path::{Path, PathBuf};

use cubew::{
    Cnode, CnodeId, Definitions, Group, Location, Metric, MetricKind, Node, Options, Region, Rows,
    ValueType,
};

/// The definitions of [`sample`].
pub fn sample_definitions() -> Definitions {
    let mut definitions = Definitions::new();
    let metric = |name, value_type, kind, unit| Metric::new(name, value_type, kind).with_unit(unit);
    let time = metric("time", ValueType::Double, MetricKind::Inclusive, "sec");
    let time = definitions.add_metric(time, None);
    definitions
        .add_metric(metric("mpi", ValueType::Double, MetricKind::Exclusive, "sec"), Some(time));
    definitions.add_metric(metric("visits", ValueType::UInt64, MetricKind::Exclusive, "occ"), None);
    let min_time = metric("min_time", ValueType::MinDouble, MetricKind::Exclusive, "sec");
    definitions.add_metric(min_time, None);

    let [main, solve, send, idle] =
        ["main", "solve", "send", "idle"].map(|name| definitions.add_region(Region::new(name)));
    let root = definitions.add_cnode(Cnode::new(main), None);
    let solver = definitions.add_cnode(Cnode::new(solve), Some(root));
    definitions.add_cnode(Cnode::new(send), Some(solver));
    definitions.add_cnode(Cnode::new(send), Some(root));
    definitions.add_cnode(Cnode::new(idle), None);

    let machine = definitions.add_node(Node::new("cluster", "machine"), None);
    let node = definitions.add_node(Node::new("node0", "node"), Some(machine));
    let first = definitions.add_group(Group::process("Rank 0", 0), node);
    let second = definitions.add_group(Group::process("Rank 1", 1), node);
    for (name, rank, group) in [("Master", 0, first), ("Worker", 1, first), ("Master", 0, second)] {
        definitions.add_location(Location::thread(name, rank), group);
    }
    definitions
}

/// Writes `sample.cubex` into a folder.
///
/// The call paths, by id, are `main(solve(send), send)` and `idle`. Their exclusive `time` is
/// 1, 2, 4, 8 and 16 on location 0, ten times that on 1 and a hundred times on 2. Locations 0 and
/// 1 form group 0. The child metric `mpi` is a quarter of `time`. `visits` is the call path's id
/// plus one everywhere. `min_time` has rows for the two `send` only, equal to their `time`.
pub fn sample(folder: &Path) -> PathBuf {
    sample_with(folder, Options::new())
}

/// Writes [`sample`] with other options.
pub fn sample_with(folder: &Path, options: Options) -> PathBuf {
    let path = folder.join("sample.cubex");
    write_sample(&path, options).expect("the sample can be written");
    path
}

fn write_sample(path: &Path, options: Options) -> cubew::Result<()> {
    let mut writer = options.create(path, sample_definitions())?;
    let tables: [&[(u32, f64)]; 4] = [
        &[(0, 15.0), (1, 6.0), (2, 4.0), (3, 8.0), (4, 16.0)],
        &[(0, 0.25), (1, 0.5), (2, 1.0), (3, 2.0), (4, 4.0)],
        &[(0, 1.0), (1, 2.0), (2, 3.0), (3, 4.0), (4, 5.0)],
        &[(2, 4.0), (3, 8.0)],
    ];
    for (metric, table) in writer.definitions().metrics().zip(tables) {
        let is_count = writer.definitions().metric(metric).value_type.is_integer();
        let cnodes: Vec<_> = table.iter().map(|&(id, _)| CnodeId::new(id)).collect();
        let mut rows = writer.metric(metric, Rows::Only(&cnodes))?;
        for (&cnode, &(_, value)) in cnodes.iter().zip(table) {
            if is_count {
                rows.write(cnode, &[value as u64; 3])?
            } else {
                rows.write(cnode, &[value, 10.0 * value, 100.0 * value])?
            }
        }
    }
    writer.finish()
}
