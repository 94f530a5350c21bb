use std::num::NonZeroUsize;
use std::path::Path;

use cube_format::model::*;
use cuber::{Calls, Flavour, OpenOptions, Places, Report};
use cubew::{Options, Rows};

const METRIC: MetricId = MetricId::new(0);

/// One exclusive metric over a chain of calls.
fn chain(value_type: ValueType, depth: usize, threads: i64) -> Definitions {
    let mut definitions = Definitions::new();
    definitions.add_metric(Metric::new("m", value_type, MetricKind::Exclusive), None);
    let region = definitions.add_region(Region::new("f"));
    (0..depth).fold(None, |parent, _| Some(definitions.add_cnode(Cnode::new(region), parent)));
    let node = definitions.add_node(Node::new("host", "node"), None);
    let group = definitions.add_group(Group::process("Process", 0), node);
    (0..threads)
        .for_each(|rank| _ = definitions.add_location(Location::thread("Thread", rank), group));
    definitions
}

fn write(
    path: &Path,
    options: Options,
    definitions: Definitions,
    cell: impl Fn(usize, usize) -> f64,
) {
    let (cnodes, width) = (definitions.cnodes(), definitions.locations().len());
    let mut writer = options.create(path, definitions).unwrap();
    let mut rows = writer.metric(METRIC, Rows::All).unwrap();
    for cnode in cnodes {
        rows.write(cnode, &(0..width).map(|at| cell(cnode.index(), at)).collect::<Vec<_>>())
            .unwrap();
    }
    writer.finish().unwrap();
}

#[test]
fn a_call_depth_of_100_000_needs_no_stack() {
    let file = tempfile::NamedTempFile::new().unwrap();
    write(file.path(), Options::new(), chain(ValueType::Double, 100_000, 2), |_, _| 1.0);
    let report = Report::open(file.path()).unwrap();
    assert_eq!(report.value(METRIC, Calls::All, Places::All).unwrap(), Value::Double(200_000.0));
    assert_eq!(report.row(METRIC, Calls::All).unwrap().to_f64(), [100_000.0; 2]);
    assert_eq!(report.flat_profile(METRIC, Places::All).unwrap().inclusive.to_f64(), [200_000.0]);
}

#[test]
fn sums_have_the_same_bits_whatever_the_threads_and_the_encoding() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let cell = |cnode: usize, at: usize| ((cnode * 70_001 + at) as f64).sqrt();
    let some: Vec<_> = (32_000..66_000).map(LocationId::new).collect();
    let mut results = Vec::new();
    for (compress, threads) in [(false, 1), (false, 3), (true, 2)] {
        write(
            file.path(),
            Options::new().compress(compress),
            chain(ValueType::Double, 9, 70_001),
            cell,
        );
        let report = OpenOptions::new()
            .threads(NonZeroUsize::new(threads).unwrap())
            .open(file.path())
            .unwrap();
        results.push(
            [Places::All, Places::Locations(&some)]
                .map(|places| report.call_tree_values(METRIC, places).unwrap()),
        );
    }
    assert!(results[0] == results[1] && results[0] == results[2]);
    let expected: f64 = (32_000..66_000).map(|at| cell(8, at)).sum();
    assert!((results[0][1].exclusive.get(8).to_f64() / expected - 1.0).abs() < 1e-12);
}

/// Rows that are never written stay holes in the file, so this takes no room.
#[test]
fn a_member_may_pass_8_gib_and_2_to_the_32_values() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (cnodes, threads) = (66_000, 65_536);
    let mut writer = Options::new()
        .plain(true)
        .create(file.path(), chain(ValueType::UInt16, cnodes, threads))
        .unwrap();
    let last = CnodeId::new(cnodes as u32 - 1);
    let row: Vec<u64> = (0..threads as u64).collect();
    writer.metric(METRIC, Rows::All).unwrap().write(last, &row).unwrap();
    writer.finish().unwrap();
    assert!(std::fs::metadata(file.path()).unwrap().len() > 8 << 30);
    let report = Report::open(file.path()).unwrap();
    assert_eq!(
        report.row(METRIC, Calls::Path(last, Flavour::Exclusive)).unwrap().as_u64(),
        Some(&row[..])
    );
}

#[test]
fn a_report_can_be_shared_between_threads() {
    let report = std::sync::Arc::new(Report::from_bytes("a", crate::sample_bytes(true)).unwrap());
    let readers = [(); 4]
        .map(|()| report.clone())
        .map(|report| std::thread::spawn(move || crate::total_time(&report)));
    assert_eq!(readers.map(|reader| reader.join().unwrap().unwrap()), [3441.0; 4]);
}
