//! What the old tools take from scripts and files that were made for the originals.

use cuber::{Cnode, Definitions, Metric, MetricKind, Region, Report, ValueType};
use cubew::{Rows, Writer};

use crate::common::Folder;

/// The name of our own input, and the path of the case that once showed the fault.
fn with_case(own: &str, case: &str) -> Vec<String> {
    let case = cube_testkit::case(&format!("old-tools/{case}")).map(|it| it.display().to_string());
    std::iter::once(own.to_owned()).chain(case).collect()
}

#[test]
fn a_spec_may_leave_a_metric_open() {
    let folder = Folder::new();
    let spec = r#"<metrics>
<metric><uniq_name>time</uniq_name><dtype>FLOAT</dtype>
  <metric type="PREDERIVED_EXCLUSIVE"><uniq_name>half</uniq_name><dtype>FLOAT</dtype>
  <cubepl>metric::time(e) / 2</cubepl>
  </metric>


</metrics>"#;
    std::fs::write(folder.join("open.spec"), spec).unwrap();
    for spec in with_case("open.spec", "unclosed.spec") {
        let line = format!("cube_remap2 -r {spec} sample.cubex");
        folder.run(&line).fails(0, r#"line 8: metric "time" has no </metric>"#);
        let table =
            folder.run("cube_dump -m half -c 0 -z incl -t aggr -s csv2 remap.cubex").success();
        assert_eq!(table, "Cnode ID,half\n0,832.5\n");
    }
}

#[test]
fn cube_dump_prints_the_metrics_that_the_report_has() {
    let folder = Folder::new();
    for report in with_case("sample.cubex", "no-mpi.cubex") {
        let time = folder.run(&format!("cube_dump -m time -s csv2 {report}")).success();
        let run = folder.run(&format!("cube_dump -m time,absent -s csv2 {report}"));
        assert!(time.starts_with("Cnode ID, Thread ID,time\n0,0,1\n"), "{time}");
        assert_eq!(run.fails(0, "there is no metric 'absent'").stdout, time);
    }
}

/// A report whose regions are all roots, with a maximum that is 0 or is not stored.
fn write(folder: &Folder, name: &str, regions: &[&str], stores_zero: bool) {
    let mut definitions = Definitions::new();
    let maximum = Metric::new("max_time", ValueType::MaxDouble, MetricKind::Exclusive);
    let maximum = definitions.add_metric(maximum, None);
    for name in regions {
        let region = definitions.add_region(Region::new(name));
        definitions.add_cnode(Cnode::new(region), None);
    }
    let node = definitions.add_node(cuber::Node::new("host", "node"), None);
    let group = definitions.add_group(cuber::Group::process("rank", 0), node);
    definitions.add_location(cuber::Location::thread("thread", 0), group);
    let cnodes: Vec<_> = definitions.cnodes().collect();
    let mut writer = Writer::create(folder.join(name), definitions).unwrap();
    if stores_zero {
        let zero = cuber::Values::from(vec![0.0]).into_type(ValueType::MaxDouble).unwrap();
        let mut rows = writer.metric(maximum, Rows::Only(&cnodes)).unwrap();
        cnodes.iter().for_each(|&cnode| rows.write(cnode, &zero).unwrap());
    }
    writer.finish().unwrap();
}

#[test]
fn a_maximum_that_is_not_stored_equals_one_of_zero() {
    let folder = Folder::new();
    write(&folder, "none.cubex", &["main"], false);
    write(&folder, "zero.cubex", &["main"], true);
    let [none, zero] = [
        with_case("none.cubex", "no-maximum.cubex"),
        with_case("zero.cubex", "zero-maximum.cubex"),
    ];
    for (none, zero) in none.iter().zip(&zero) {
        for line in [format!("cube_cmp {none} {zero}"), format!("cube_cmp {zero} {none}")] {
            assert_eq!(folder.run(&line).success(), "Experiments are equal.\n");
        }
    }
}

#[test]
fn cube_canonize_keeps_the_trailing_signs_that_the_original_keeps() {
    let folder = Folder::new();
    let regions = ["_both_", "tail_", "_head", "_ns::stub_", "ns::stub_", "__two__"];
    write(&folder, "signs.cubex", &regions, false);
    let names = |line: String| {
        folder.run(&line).success();
        let report = Report::open(folder.join("o.cubex")).unwrap();
        let definitions = report.definitions();
        definitions
            .regions()
            .take(6)
            .map(|id| definitions.region(id).name)
            .collect::<Vec<_>>()
            .join(" ")
    };
    for report in with_case("signs.cubex", "underscores.cubex") {
        assert_eq!(
            names(format!("cube_canonize -cfl {report} o")),
            "both_ tail head ns::stub_ ns::stub two__"
        );
        assert_eq!(
            names(format!("cube canonize {report} -o o")),
            "both tail head ns::stub ns::stub two"
        );
    }
}
