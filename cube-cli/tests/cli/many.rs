//! More reports than a process may have open. `make bench-growth` judges the time that they take.

use cuber::{Calls, Flavour, Places, Report};
use cubew::{
    Cnode, Definitions, Dimension, Group, Location, Metric, MetricKind, Node, Region, Rows,
    Topology, ValueType, Writer,
};

use crate::common::{Folder, Run};

const RANKS: usize = 300;

/// `main` takes 1 s on each rank, and calls a function that only this rank has, for `rank` seconds.
fn write_rank(folder: &Folder, rank: usize) {
    let mut definitions = Definitions::new();
    let time =
        definitions.add_metric(Metric::new("time", ValueType::Double, MetricKind::Exclusive), None);
    let main = definitions.add_region(Region::new("main"));
    let main = definitions.add_cnode(Cnode::new(main), None);
    let own = definitions.add_region(Region::new(&format!("f{rank}")));
    let own = definitions.add_cnode(Cnode::new(own), Some(main));
    let node = definitions.add_node(Node::new("host", "node"), None);
    let group = definitions.add_group(Group::process("Process", rank as i64), node);
    let location = definitions.add_location(Location::thread("Thread", 0), group);
    let mut line = Topology::new("line", vec![Dimension::new("x", RANKS as u64)]);
    line.place(location, &[rank as u64]).unwrap();
    definitions.add_topology(line);
    let mut writer =
        Writer::create(folder.join(&format!("r{rank:03}.cubex")), definitions).unwrap();
    let mut rows = writer.metric(time, Rows::All).unwrap();
    rows.write(main, &[1.0]).unwrap();
    rows.write(own, &[rank as f64]).unwrap();
    writer.finish().unwrap();
}

#[test]
fn three_hundred_reports_combine_with_two_hundred_open_files() {
    let folder = Folder::new();
    (0..RANKS).for_each(|rank| write_rank(&folder, rank));
    let run =
        |line: &str| Run::of(&mut folder.shell(&format!("ulimit -n 200; $CUBE {line}"))).success();
    for (command, divisor, topologies) in
        [("merge", 1, 1), ("mean", RANKS, 1), ("series", 1, RANKS)]
    {
        run(&format!("{command} r*.cubex -o out"));
        let report = Report::open(folder.join("out.cubex")).unwrap();
        let (definitions, time) = (report.definitions(), report.find_metric("time").unwrap());
        let total = report.value(time, Calls::All, Places::All).unwrap().to_f64();
        assert!((total * divisor as f64 - 45_150.0).abs() < 1e-6, "{command}: {total}");
        let f299 = Calls::Region(definitions.find_region("f299").unwrap(), Flavour::Exclusive);
        let mut expected = vec![0.0; RANKS];
        expected[299] = 299.0 / divisor as f64;
        assert_eq!(report.row(time, f299).unwrap().to_f64(), expected, "{command}");
        let placed = definitions.topologies().map(|id| definitions.topology(id).placements().len());
        assert_eq!((placed.len(), placed.sum()), (topologies, RANKS), "{command}");
    }
    assert_eq!(run("export r*.cubex").lines().count(), 1 + 2 * RANKS);
    assert_eq!(run("calltree r*.cubex --format csv").lines().count(), 2 + RANKS);
}

#[test]
fn a_report_that_is_replaced_while_its_file_is_closed_gives_no_numbers() {
    let folder = Folder::new();
    write_rank(&folder, 0);
    let reports =
        cuber::OpenOptions::new().open_all(&vec![folder.join("r000.cubex"); RANKS]).unwrap();
    folder.write_flat("r000.cubex", &[("main", 5.0), ("f0", 7.0)]);
    let mut refused = 0;
    for report in reports {
        match report.value(report.find_metric("time").unwrap(), Calls::All, Places::All) {
            Ok(total) => assert_eq!(total.to_f64(), 1.0),
            Err(error) => refused += usize::from(error.to_string().contains("has changed")),
        }
    }
    assert!(refused >= 100, "{refused}");
}
