use crate::common::Folder;

#[test]
fn the_audit_finds_the_two_faults_and_tuning_saves_what_it_promised() {
    let folder = Folder::new();
    folder.run("cube sample run").success();
    folder.run("cube sample tuned --tuned").success();
    let before = folder.run("cube audit run --format json").json();
    let after = folder.run("cube audit tuned --format json").json();
    let number = |value: &serde_json::Value| (value.as_f64().unwrap() * 1e6).round() / 1e6;

    let findings = before["findings"].as_array().unwrap().iter();
    let found: Vec<_> =
        findings.map(|it| (it["path"].as_str().unwrap(), number(&it["seconds"]))).collect();
    assert_eq!(found, [("main/solve/iteration/boundary", 1.2), ("main/read_mesh", 0.375)]);
    assert_eq!((number(&before["runtime"]), number(&after["runtime"])), (5.7, 4.5));
}

#[test]
fn a_measurement_is_never_replaced() {
    let folder = Folder::new();
    std::fs::create_dir(folder.join("run")).unwrap();
    std::fs::write(folder.join("run/profile.cubex"), "real").unwrap();
    folder.run("cube sample run").fails(1, "run/profile.cubex: it exists already");
    assert_eq!(std::fs::read(folder.join("run/profile.cubex")).unwrap(), b"real");
    folder.run("cube sample none --ranks 0").fails(2, "1 to 10000 ranks");
    assert!(!folder.join("none").exists());
}

#[test]
fn a_broadcast_that_only_waits_for_serial_work_is_no_finding_of_a_scaling_study() {
    let folder = Folder::new();
    folder.run("cube sample runs/small --tuned --ranks 2").success();
    folder.run("cube sample runs/large --tuned --ranks 8").success();
    let study = folder.run("cube scaling runs --format json").json();
    let findings = study["findings"].as_array().unwrap().iter();
    let names: Vec<_> =
        findings.map(|it| it["path"].as_str().unwrap().rsplit('/').next().unwrap()).collect();
    assert_eq!(names, ["read_mesh", "MPI_Sendrecv", "MPI_Allreduce"]);
}

#[test]
fn changes_that_cancel_are_shown_as_zero() {
    let folder = Folder::new();
    folder.run("cube sample run").success();
    folder.run("cube sample tuned --tuned").success();
    folder.run("cube diff tuned run -o change").success();
    for call in ["cube stat change.cubex --top 13", "cube stat run tuned --top 13"] {
        let table = folder.run(call).success();
        assert!(table.contains("-4.80000 ") && !table.contains("-0.0"), "{table}");
    }
}
