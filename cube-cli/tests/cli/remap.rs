//! `cube remap` on reports that other commands have made.

use cuber::{Calls, Places, Report, Value};

use crate::common::Folder;

const COUNTS: &str = r#"<metrics>
  <metric><uniq_name>visits</uniq_name><dtype>UINT64</dtype></metric>
  <metric type="POSTDERIVED"><uniq_name>all</uniq_name><dtype>UINT64</dtype>
    <cubepl>metric::calls()</cubepl>
    <metric type="PREDERIVED_EXCLUSIVE"><uniq_name>calls</uniq_name>
      <cubepl>metric::visits(e)</cubepl></metric>
  </metric>
</metrics>"#;

fn with_spec(spec: &str) -> Folder {
    let folder = Folder::new();
    std::fs::write(folder.join("my.spec"), spec).unwrap();
    folder
}

fn total(folder: &Folder, file: &str, metric: &str) -> Value {
    let report = Report::open(folder.join(file)).unwrap();
    report.value(report.find_metric(metric).unwrap(), Calls::All, Places::All).unwrap()
}

#[test]
fn a_metric_that_is_computed_into_a_scratch_file_keeps_each_row_in_its_place() {
    const WIDTH: usize = 3000;
    let folder = with_spec(COUNTS);
    // These are 36 MB. Each call path has as many visits on each thread as its id says.
    let rows: Vec<_> = (0..1500).map(|id| vec![f64::from(id); WIDTH]).collect();
    let calls: Vec<_> = rows.iter().enumerate().map(|(id, row)| (id % 3, "f", &row[..])).collect();
    crate::profiles::write_profile(&folder.join("p.cubex"), &[WIDTH as i64], &["visits"], &calls);
    folder.run("cube remap p.cubex --spec my.spec --store").success();
    let report = Report::open(folder.join("remap.cubex")).unwrap();
    let stored = report.call_tree_values(report.find_metric("calls").unwrap(), Places::All);
    let expected: Vec<_> = rows.iter().map(|row| row[0] * WIDTH as f64).collect();
    assert_eq!(stored.unwrap().exclusive.to_f64(), expected);
}

#[test]
fn counts_keep_their_fractions_and_signs() {
    let folder = with_spec(COUNTS);
    folder.run("cube scale sample.cubex -f 0.25 -m visits -o quarter").success();
    folder.run("cube scale sample.cubex -f 3 -m visits -o triple").success();
    folder.run("cube diff sample.cubex triple.cubex -o fewer").success();
    folder.run("cube diff triple.cubex sample.cubex -o more").success();
    for (input, expected) in [
        ("sample", Value::UInt(45)),
        ("quarter", Value::Double(11.25)),
        ("fewer", Value::Int(-90)),
        ("more", Value::UInt(90)),
    ] {
        for store in ["", "--store"] {
            folder.run(&format!("cube remap {input}.cubex --spec my.spec {store}")).success();
            for metric in ["visits", "all", "calls"] {
                assert_eq!(total(&folder, "remap.cubex", metric), expected, "{input} {metric}");
            }
        }
    }
}

#[test]
fn score_ps_spec_keeps_fractions_of_visits_and_bytes() {
    let folder = Folder::new();
    if !folder.link_corpus("heat-4x2.cubex", "heat.cubex") {
        return;
    }
    folder.run("cube scale heat.cubex -f 0.001 -m visits,bytes_sent -o small").success();
    for store in ["", "--store"] {
        folder.run(&format!("cube remap heat.cubex {store} -o whole")).success();
        folder.run(&format!("cube remap small.cubex {store}")).success();
        for metric in ["visits", "bytes_sent_p2p", "bytes_sent_coll"] {
            let Value::Int(whole @ 1..) = total(&folder, "whole.cubex", metric) else {
                panic!("{metric} is no count");
            };
            let small = total(&folder, "remap.cubex", metric).to_f64();
            assert!((1000.0 * small / whole as f64 - 1.0).abs() < 1e-12, "{metric}: {small}");
        }
    }
}

#[test]
fn the_inputs_ratio_is_not_stored() {
    let folder = with_spec(COUNTS);
    folder.run("cube derive sample.cubex share 'metric::mpi() / metric::time()'").success();
    folder.run("cube remap derived.cubex --spec my.spec --store").success();
    assert_eq!(total(&folder, "remap.cubex", "share"), Value::Double(0.25));
}

#[test]
fn a_stray_character_in_a_spec_is_skipped_with_a_warning() {
    let folder = with_spec(&COUNTS.replace("metric::calls()", "@metric::calls()"));
    for store in ["", "--store"] {
        let line = format!("cube remap sample.cubex --spec my.spec {store}");
        folder.run(&line).fails(0, "the character '@' is no part of CubePL");
        assert_eq!(total(&folder, "remap.cubex", "all"), Value::UInt(45));
    }
}
