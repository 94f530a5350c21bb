//! Large metrics that are nearly empty: the writer makes them small, and they read back the same.

use cuber::{CnodeId, MetricId, Report};
use cubew::{
    Cnode, Definitions, Group, Location, Metric, MetricKind, Node, Options, Region, Rows, ValueType,
};

/// Call paths and locations. Plain rows take a little over 32 MiB.
const SIDE: usize = 2051;
const PLAIN_BYTES: u64 = (SIDE * SIDE * 8) as u64;

fn definitions(value_type: ValueType) -> (Definitions, [MetricId; 2]) {
    let mut definitions = Definitions::new();
    let metrics = ["large", "after"].map(|name| {
        definitions.add_metric(Metric::new(name, value_type, MetricKind::Exclusive), None)
    });
    let region = definitions.add_region(Region::new("f"));
    let node = definitions.add_node(Node::new("host", "node"), None);
    let group = definitions.add_group(Group::process("Process", 0), node);
    for thread in 0..SIDE as i64 {
        definitions.add_cnode(Cnode::new(region), None);
        definitions.add_location(Location::thread("Thread", thread), group);
    }
    (definitions, metrics)
}

struct Case {
    value_type: ValueType,
    /// What a location has that never visited the call path.
    background: f64,
    /// Every so many rows have a value on each location. The others have one on their own.
    full_every: usize,
    rows: Rows<'static>,
    options: Options,
}

impl Default for Case {
    fn default() -> Self {
        let options = Options::new();
        Self {
            value_type: ValueType::Double,
            background: 0.0,
            full_every: 100,
            rows: Rows::All,
            options,
        }
    }
}

impl Case {
    fn row(&self, cnode: usize) -> Vec<f64> {
        let is_full = cnode.is_multiple_of(self.full_every);
        let mut row = vec![if is_full { 0.5 } else { self.background }; SIDE];
        row[cnode] = cnode as f64 + 1.0;
        row
    }

    /// Writes the report, checks every value, and gives the size of the file.
    fn size(&self) -> u64 {
        let (definitions, [large, after]) = definitions(self.value_type);
        let cnodes: Vec<_> = definitions.cnodes().collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut writer = self.options.create(file.path(), definitions).unwrap();
        let mut rows = writer.metric(large, self.rows).unwrap();
        // A full row and a nearly empty one are each replaced by the other kind.
        rows.write(cnodes[0], &self.row(1)).unwrap();
        rows.write(cnodes[1], &self.row(0)).unwrap();
        cnodes.iter().for_each(|&cnode| rows.write(cnode, &self.row(cnode.index())).unwrap());
        writer.metric(after, Rows::AsWritten).unwrap().write(cnodes[3], &self.row(3)).unwrap();
        writer.finish().unwrap();

        let report = Report::open(file.path()).unwrap();
        let is_same = |metric: MetricId, cnode: CnodeId| {
            report.stored_rows(metric, &[cnode]).unwrap().as_f64().unwrap()
                == self.row(cnode.index())
        };
        assert!(cnodes.iter().all(|&cnode| is_same(large, cnode)) && is_same(after, cnodes[3]));
        assert!(report.warnings().is_empty());
        assert!(report.member("1.data").unwrap().unwrap().starts_with(b"CUBEX.DATA"));
        file.path().metadata().unwrap().len()
    }
}

#[test]
fn a_call_path_for_each_location_gives_a_small_report() {
    let minimum =
        |background| Case { value_type: ValueType::MinDouble, background, ..Case::default() };
    let unannounced = Case { rows: Rows::AsWritten, ..Case::default() };
    for case in [Case::default(), unannounced, minimum(f64::MAX), minimum(0.0)] {
        assert!(case.size() < PLAIN_BYTES / 20);
    }
}

#[test]
fn rows_that_are_never_written_take_no_room_either() {
    let (definitions, [large, _]) = definitions(ValueType::Double);
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = Options::new().create(file.path(), definitions).unwrap();
    writer.metric(large, Rows::All).unwrap().write(CnodeId::new(7), &[1.0; SIDE]).unwrap();
    writer.finish().unwrap();
    assert!(file.path().metadata().unwrap().len() < PLAIN_BYTES / 20);
    let values = Report::open(file.path()).unwrap().call_tree_values(large, cuber::Places::All);
    let mut expected = vec![0.0; SIDE];
    expected[7] = SIDE as f64;
    assert_eq!(values.unwrap().exclusive.to_f64(), expected);
}

#[test]
fn a_metric_stays_plain_on_request_or_with_many_full_rows() {
    let on_request = Case { options: Options::new().plain(true), ..Case::default() };
    let fuller = |rows| Case { full_every: 5, rows, ..Case::default() };
    for case in [on_request, fuller(Rows::All), fuller(Rows::AsWritten)] {
        assert!(case.size() > PLAIN_BYTES);
    }
}
