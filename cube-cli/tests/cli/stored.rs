//! Files that earlier releases wrote must open whole. Neither they nor their values ever change.

use std::fs;

use crate::common::Folder;

fn release(version: &str) -> Folder {
    let folder = Folder::new();
    let stored = cube_testkit::repository().join("tests/stored").join(version);
    for file in fs::read_dir(stored).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn reports_of_0_1_have_all_their_values() {
    let folder = release("0.1");
    let values = fs::read_to_string(folder.join("values.csv")).unwrap();
    for report in ["plain.cubex", "compressed.cubex"] {
        let run = folder.run(&format!("cube dump {report} -m all -l all --format csv"));
        assert_eq!(run.stderr, "");
        assert_eq!(run.success(), values);
        let topologies = folder.run(&format!("cube topoassist {report} --format csv")).success();
        assert!(topologies.ends_with("\n0,Grid,2x2,\"y,x\",4\n"), "{topologies}");
    }
}

#[test]
fn a_trace_from_the_timers_of_0_1_has_all_its_states() {
    let folder = release("0.1");
    folder.run("cube trace profile timers.paje -o timers").success();
    let values = folder.run("cube dump timers.cubex -m time,visits --format csv").success();
    assert_eq!(values, "callpath,parent,time,visits,region\n0,,1,1,main\n1,0,6,3,step\n");
}
