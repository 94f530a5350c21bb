//! `cube dump`, and the three formats of a table.

use cubew::{Metric, MetricKind, Options};
use serde_json::json;

use crate::common::Folder;

#[test]
fn the_default_is_the_call_tree_with_each_root_metric() {
    let expected = "\
callpath  time [s]  visits  min_time [s]  region
       0       111       3             -  main
       1       222       6             -    solve
       2       444       9             4      send
       3       888      12             8    send
       4      1776      15             -  idle
";
    assert_eq!(Folder::new().run("cube dump sample.cubex").success(), expected);
}

#[test]
fn options_choose_along_all_three_trees() {
    let folder = Folder::new();
    let csv = |options: &str| {
        folder.run(&format!("cube dump sample.cubex --format csv {options}")).success()
    };
    assert_eq!(
        csv("-m mpi,time -i -c 1 -l 2,0"),
        "callpath,parent,location,rank,thread,mpi,time,region\n\
         1,0,2,1,0,150,600,solve\n1,0,0,0,0,1.5,6,solve\n"
    );
    let body = |options| csv(options).split_once('\n').unwrap().1.to_owned();
    assert_eq!(body("-m time --without-child-metrics -c roots"), "0,,83.25,main\n4,,1332,idle\n");
    assert_eq!(body("-m visits -r send -c level>1"), "2,1,9,send\n");
    assert_eq!(body("-m time,mpi --stored -c 0 -l 0"), "0,,0,0,0,15,0.25,main\n");
    assert_eq!(body("-m time --flat"), "0,111,main\n1,222,solve\n2,1332,send\n3,1776,idle\n");
    assert_eq!(body("-m time --flat -i -r solve -l 1"), "1,1,0,1,60,solve\n");
}

#[test]
fn levels_compare_in_every_way() {
    let folder = Folder::new();
    for (choice, expected) in [
        ("level<1", "04"),
        ("level<=1", "0134"),
        ("level=1", "13"),
        ("level >= 1", "123"),
        ("level>=0", "01234"),
        ("level>1", "2"),
    ] {
        let rows =
            folder.run(&format!("cube dump sample.cubex -c '{choice}' --format json")).json();
        let ids = rows.as_array().unwrap().iter().map(|row| row["callpath"].to_string());
        assert_eq!(ids.collect::<String>(), expected, "{choice}");
    }
}

#[test]
fn a_metric_is_found_by_its_exact_name() {
    let folder = Folder::new();
    let sample = cuber::Report::open(folder.join("sample.cubex")).unwrap();
    let mut definitions = sample.definitions().clone();
    for (name, value) in [("a", "1"), ("a,b", "2"), ("x:1", "3"), ("ev:u=1, k", "4"), ("f(", "5")] {
        definitions.add_metric(Metric::derived(name, MetricKind::Postderived, value), None);
    }
    Options::new().create(folder.join("odd.cubex"), definitions).unwrap().finish().unwrap();
    let choice = "-m 'f(,a,b, a,ev:u=1, k,x:1' -c 0 odd.cubex";
    assert_eq!(
        folder.run(&format!("cube dump {choice} --format json")).json()[0],
        json!({"callpath": 0, "parent": null, "region": "main",
               "a": 1, "a,b": 2, "x:1": 3, "ev:u=1, k": 4, "f(": 5})
    );
    let old = folder.run(&format!("cube_dump {choice} -t aggr -s csv2")).success();
    assert!(old.ends_with("\n0,3,4,1,2,5\n"), "{old}");
}

#[test]
fn detached_tasks_leave_the_root_its_own_time() {
    let folder = Folder::new();
    if !folder.link_corpus("heat-2x2.cubex", "heat.cubex") {
        return;
    }
    let json = |line: &str| folder.run(&format!("cube {line} heat.cubex --format json")).json();
    let time = |flag| json(&format!("dump -m time -c 0 -l 1 {flag}"))[0]["time"].as_f64().unwrap();
    assert!(time("--as-stored") < 0.0);
    assert_eq!(time(""), 0.0);
    assert_eq!(time("--detach-tasks"), 0.0);
    let parent_of_tasks = |flag| {
        let rows = json(&format!("info --list callpaths {flag}"));
        let tasks = rows.as_array().unwrap().iter().find(|row| row["region"] == "TASKS");
        tasks.unwrap()["parent"].clone()
    };
    assert_eq!(["--as-stored", "--detach-tasks"].map(parent_of_tasks), [json!(0), json!(null)]);
}

#[test]
fn json_has_null_for_what_is_no_number() {
    let folder = Folder::new();
    folder.write_flat("odd.cubex", &[("a", f64::NAN), ("b", f64::INFINITY), ("c", 0.1 + 0.2)]);
    let rows = folder.run("cube dump odd.cubex --format json").json();
    assert_eq!(rows[0], json!({"callpath": 0, "parent": null, "time": null, "region": "a"}));
    assert_eq!(rows[1]["time"], json!(null));
    assert!(folder.run("cube dump odd.cubex").success().contains("0.30000000000000004"));
    assert_eq!(folder.run("cube dump odd.cubex -c name=/z/ --format json").json(), json!([]));
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    let names = ["=cmd(1,\"x\")", "red\u{9b}31m\nline", "@sum"];
    folder.write_flat("names.cubex", &names.map(|name| (name, -1.0)));
    assert_eq!(
        folder.run("cube dump names.cubex --format csv").success(),
        "callpath,parent,time,region\n0,,-1,\"'=cmd(1,\"\"x\"\")\"\n\
         1,,-1,red\\u{9b}31m\\nline\n2,,-1,'@sum\n"
    );
    assert!(folder.run("cube dump names.cubex").success().contains("red\\u{9b}31m\\nline\n"));
    let rows = folder.run("cube dump names.cubex --format json").json();
    assert_eq!([0, 1, 2].map(|at| rows[at]["region"].as_str().unwrap()), names);
}

#[test]
fn every_value_type_is_valid_json() {
    let folder = Folder::new();
    if folder.link_corpus("cubelib482-all-value-types.cubex", "types.cubex") {
        let row = &folder.run("cube dump types.cubex -m all -c 0 -l 0 --format json").json()[0];
        assert_eq!((&row["INT8"], &row["COMPLEX"]), (&json!(-13), &json!({"re": -1, "im": -13})));
        assert_eq!(row["HISTOGRAM5"], json!({"min": 1, "max": 3, "counts": [0, 1, 2, 3, 4]}));
    }
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::new();
    std::fs::write(folder.join("empty.cubex"), "").unwrap();
    for (words, status, message) in [
        (
            "sample.cubex -m tmie",
            1,
            "sample.cubex: there is no metric 'tmie'; did you mean 'time'?",
        ),
        ("sample.cubex -r Solv", 1, "there is no region 'Solv'; did you mean 'solve'?"),
        ("sample.cubex -c 5", 1, "there is no call path 5"),
        ("sample.cubex -l 3", 1, "there is no location 3"),
        ("sample.cubex -c 0,3-60", 1, "there is no call path 5"),
        ("sample.cubex -l 2-9", 1, "there is no location 3"),
        ("sample.cubex -c word", 2, "syntax error in 'word'"),
        ("sample.cubex -c level=<1", 2, "syntax error in 'level=<1'"),
        ("absent.cubex", 1, "absent.cubex: No such file"),
        ("empty.cubex", 1, "empty.cubex: not a Cube report: the file is empty"),
    ] {
        assert_eq!(folder.run(&format!("cube dump {words}")).fails(status, message).stdout, "");
    }
}

#[test]
fn an_empty_list_of_metrics_does_not_choose_the_default() {
    let folder = Folder::new();
    for command in ["dump", "stat", "export -o out.csv"] {
        folder.run(&format!("cube {command} sample.cubex -m ''")).fails(1, "no metric ''");
    }
}
