//! `cube info`

use serde_json::json;

use crate::common::Folder;

#[test]
fn the_overview_has_sizes_and_the_metric_tree() {
    let text = Folder::new().run("cube info sample.cubex --totals").success();
    let expected = "\
callpaths   5
nodes       1
processes   2
locations   3
topologies  0

metric      total  unit  type       kind       display_name
time      3441.00  sec   double     inclusive  time
  mpi      860.25  sec   double     exclusive  mpi
visits      45     occ   uint64     exclusive  visits
min_time     4.00  sec   mindouble  exclusive  min_time
";
    assert!(text.starts_with("file        sample.cubex\n") && text.ends_with(expected), "{text}");
}

#[test]
fn json_is_one_object() {
    let info = Folder::new().run("cube info sample.cubex --format json").json();
    assert_eq!((&info["locations"], &info["metrics"][1]["parent"]), (&json!(3), &json!("time")));
}

#[test]
fn each_list_is_a_table() {
    let folder = Folder::new();
    for (list, line) in [
        ("metrics", "mpi,sec,double,exclusive,mpi,time,false,,"),
        ("regions", "2,send,unknown,unknown,,,,send"),
        ("callpaths", "3,0,2,send,"),
        ("locations", "2,1,0,thread,Master,Rank 1,node0"),
        ("topologies", "topology,name,dimension,size,periodic"),
        ("attributes", "key,value"),
        ("files", "anchor.xml"),
    ] {
        let csv =
            folder.run(&format!("cube info sample.cubex --list {list} --format csv")).success();
        assert!(csv.lines().any(|found| found == line), "{csv}");
    }
}
