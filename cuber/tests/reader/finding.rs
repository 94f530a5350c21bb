use cuber::{Calls, Places, Report, Value, names};

#[test]
fn a_call_path_is_found_by_its_names_and_gives_its_values() {
    let folder = tempfile::tempdir().unwrap();
    let report = Report::open(cube_testkit::programs::hybrid(folder.path())).unwrap();
    let find = |path: &str| report.find_call_path(path.split('/'));
    let smooth = find("main/timestep/iteration=1/smooth (level=2)").unwrap();
    let path = names::path(report.definitions(), smooth);
    assert_eq!(path, "program/main/timestep/iteration=1/smooth (level=2)");
    assert_eq!(find(&path).unwrap(), smooth);
    let relax = find("main/timestep/iteration=1/relax").unwrap();

    let time = report.find_metric("time").unwrap();
    let tree = report.call_tree_values(time, Places::All).unwrap();
    assert_eq!((tree.inclusive(relax), tree.exclusive(smooth)), (6.0.into(), 1.0.into()));
    let flat = report.flat_profile(time, Places::All).unwrap();
    let region = report.definitions().cnode(relax).callee;
    assert_eq!((flat.exclusive(region), flat.subroutines(region)), (0.0.into(), 24.0.into()));
    let system = report.system_tree_values(time, Calls::All).unwrap();
    assert_eq!(system.get(report.definitions().nodes().next().unwrap()), Value::Double(56.0));

    for (path, cause) in [
        ("mian", "there is no call of 'mian' at the top; did you mean 'main'?"),
        ("main/timestep/iteration=1/smooth", "'smooth (level=1)', 'smooth (level=2)'"),
    ] {
        let message = find(path).unwrap_err().to_string();
        assert!(message.ends_with(cause), "{message}");
    }
}
