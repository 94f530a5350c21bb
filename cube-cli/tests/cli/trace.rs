//! `cube trace`

use std::fs;

use serde_json::json;

use crate::common::Folder;

fn folder() -> Folder {
    let sample = cube_testkit::repository().join("cube-trace/tests/formats/sample.paje");
    let folder = Folder::new();
    fs::copy(sample, folder.join("run.paje")).unwrap();
    folder
}

fn edit(folder: &Folder, change: impl FnOnce(&str) -> String) {
    let path = folder.join("run.paje");
    fs::write(&path, change(&fs::read_to_string(&path).unwrap())).unwrap();
}

#[test]
fn info_counts_the_entities_in_the_chosen_unit() {
    let folder = folder();
    let facts = &folder.run("cube trace info run.paje --unit ms --format json").json()[0];
    let keys = ["end", "containers", "states", "events", "variables", "links"];
    assert_eq!(json!(keys.map(|key| &facts[key])), json!([0.01, 5, 5, 1, 2, 1]));
    let text = folder.run("cube trace info run.paje").success();
    assert!(
        text.contains("end         10.000000\n") && text.contains("5  state      Function"),
        "{text}"
    );
}

#[test]
fn dump_and_export_write_the_same_to_a_file_and_spare_the_trace() {
    let folder = folder();
    let link = "Link, Rank 0, Message, 2.00, 3.00, 1.00, halo, Main, Worker, k1, 4096\n";
    for (action, part) in [("dump -u -l 2", link), ("export", r#""traceEvents":["#)] {
        let line = format!("cube trace {action} run.paje");
        folder.run(&format!("{line} -o ./run.paje")).fails(1, "would replace");
        let printed = folder.run(&line).success();
        assert!(printed.contains(part), "{printed}");
        assert_eq!(folder.run(&format!("{line} -o out")).success(), "");
        assert_eq!(fs::read_to_string(folder.join("out")).unwrap(), printed);
    }
}

#[test]
fn a_profile_is_a_report_for_the_other_commands() {
    let folder = folder();
    for (range, totals) in [("", json!([5, 15])), ("--from 2 --to 6", json!([1, 8]))] {
        folder.run(&format!("cube trace profile run.paje {range} -o part")).success();
        let metrics = &folder.run("cube info part.cubex --totals --format json").json()["metrics"];
        assert_eq!(json!([metrics[0]["total"], metrics[1]["total"]]), totals);
        folder.run("cube sanity part.cubex").success();
        folder.assert_like_original("cube_calltree -m time -i part.cubex");
    }
}

#[test]
fn a_range_without_time_in_it_is_refused() {
    let folder = folder();
    folder.run("cube trace profile run.paje --from 3 --to 2").fails(2, "--from must be before");
    folder.run("cube trace profile run.paje --to nan").fails(2, "no number of seconds");
    folder.run("cube trace profile run.paje --from 11").fails(1, "runs from 0 to 10 s");
    assert!(!folder.join("trace.cubex").exists());
}

#[test]
fn a_cut_off_trace_opens_with_a_warning_unless_reading_is_strict() {
    let folder = folder();
    edit(&folder, |text| text[..text.find("a M checkpoint").unwrap()].into());
    let run = folder.run("cube trace dump run.paje");
    assert!(run.stderr.starts_with("warning: run.paje: line ") && run.stderr.contains("cut off"));
    assert!(run.success().contains("State, Main, Function, 1.000000, 4.000000"));
    folder.run("cube trace dump run.paje --strict").fails(1, "cut off");
}

#[test]
fn bad_input_names_the_file_and_leaves_an_earlier_output() {
    let folder = folder();
    edit(&folder, |text| text.replace("7 4 a F", "7 4 nobody F"));
    fs::write(folder.join("out.cubex"), "earlier").unwrap();
    for action in ["dump", "profile", "export"] {
        let run = |trace| folder.run(&format!("cube trace {action} {trace} -o out.cubex"));
        run("run.paje").fails(1, "run.paje: line ");
        run("sample.cubex").fails(1, "sample.cubex: ");
        run(".").fails(1, "there is no OTF2 trace");
    }
    assert_eq!(fs::read_to_string(folder.join("out.cubex")).unwrap(), "earlier");
}

#[test]
fn a_paje_process_has_the_rank_in_its_name() {
    let folder = Folder::new();
    let trace = include_str!("../../../tests/stored/0.1/timers.paje");
    for rank in ["0", "3"] {
        std::fs::write(folder.join("run.paje"), trace.replace("Rank 0", &format!("Rank {rank}")))
            .unwrap();
        folder.run(&format!("cube trace profile run.paje -o rank{rank}")).success();
    }
    folder.run("cube merge rank0.cubex rank3.cubex -o both").success();
    let visits = folder.run("cube dump both.cubex -m visits --format csv").success();
    assert!(visits.ends_with("1,0,6,step\n"), "{visits}");
}

#[test]
fn a_dump_as_csv_or_json_keeps_names_with_commas_whole() {
    let folder = folder();
    edit(&folder, |text| text.replace("F main", r#"F "std::map<int, double>::at(int, char)""#));
    let csv = folder.run("cube trace dump run.paje --format csv --from 1 --to 3").success();
    let heading = "kind,container,rank,type,name,start,end,duration,depth,value,from,from_rank,to,to_rank,key,bytes\n";
    assert!(csv.starts_with(heading), "{csv}");
    let state = r#"state,Main,0,Function,"std::map<int, double>::at(int, char)",1,3,2,0,,,,,,,"#;
    assert!(csv.lines().any(|line| line == state), "{csv}");

    let rows = folder.run("cube trace dump run.paje --format json --fields").json();
    let link = rows.as_array().unwrap().iter().find(|row| row["kind"] == "link").unwrap();
    let keys = ["name", "from", "to", "to_rank", "key", "bytes", "Size", "depth"];
    assert_eq!(
        json!(keys.map(|key| &link[key])),
        json!(["halo", "Main", "Worker", 0, "k1", 4096, "4096", null])
    );
}

/// An OTF2 trace in `run/`, in which each of many ranks calls `main` and sends to the next.
fn write_many_ranks(folder: &Folder, ranks: u64) {
    use cube_testkit::otf2::{Archive, ENTER, LEAVE, RECV, SEND};
    let mut archive = Archive::with_ranks(ranks);
    for rank in 0..ranks {
        let [next, previous] = [rank + 1, rank + ranks - 1].map(|peer| peer % ranks);
        archive.events(rank, &[(0, ENTER, &[0]), (1, SEND, &[next, 0, 0, 8])]);
        archive.events(rank, &[(2, RECV, &[previous, 0, 0, 8]), (3, LEAVE, &[0])]);
    }
    fs::create_dir_all(folder.join("run/run")).unwrap();
    for (name, bytes) in archive.files() {
        fs::write(folder.join("run").join(name), bytes).unwrap();
    }
}

#[test]
fn a_trace_may_have_more_locations_than_files_can_be_open() {
    let folder = Folder::new();
    write_many_ranks(&folder, 100);
    let line = r#"ulimit -n 16; exec "$0" trace info run --format json"#;
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", line, env!("CARGO_BIN_EXE_cube")])
        .current_dir(folder.join(""))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let facts: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&facts[0]["ranks"], &facts[0]["links"]], [100, 100]);
}

#[test]
fn some_ranks_can_be_chosen() {
    let folder = Folder::new();
    write_many_ranks(&folder, 9);
    let facts = &folder.run("cube trace info run --ranks 0-2,7 --format json").json()[0];
    assert_eq!([&facts["ranks"], &facts["states"], &facts["links"]], [4, 4, 2]);
    folder.run("cube trace profile run --ranks 3-4 -o part").success();
    let metrics = &folder.run("cube info part.cubex --totals --format json").json()["metrics"];
    assert_eq!([&metrics[2]["metric"], &metrics[2]["total"]], [&json!("bytes_sent"), &json!(16)]);
    folder.run("cube trace info run --ranks 4-2").fails(2, "as in 0-3,8");
    folder.run("cube trace info run --ranks 9").fails(1, "none of these ranks");
}
