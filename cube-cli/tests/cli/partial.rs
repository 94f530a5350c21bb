//! A report that covers only a part of its run says so, and passes no check.

use cubew::{Rows, Writer};

use crate::common::Folder;

const WARNING: &str = "the report is partial: the program was still running";

/// The sample's definitions, with less time than the sample has.
fn write_partial(folder: &Folder, name: &str, reason: &str) {
    let mut definitions = cube_testkit::sample_definitions();
    definitions.mark_partial(reason);
    let time = definitions.find_metric("time").unwrap();
    let mut writer = Writer::create(folder.join(name), definitions).unwrap();
    writer.metric(time, Rows::AsWritten).unwrap().write(cuber::CnodeId::new(0), &[1.0; 3]).unwrap();
    writer.finish().unwrap();
}

fn with_partial() -> Folder {
    let folder = Folder::new();
    write_partial(&folder, "p.cubex", "the program was still running");
    folder
}

#[test]
fn every_command_shows_the_mark_once() {
    let folder = with_partial();
    for line in
        ["cube info", "cube stat", "cube calltree", "cube export", "cube_dump -w", "cube clean"]
    {
        let said = folder.run(&format!("{line} p.cubex")).fails(0, WARNING).stderr;
        assert_eq!(said.matches("partial").count(), 1, "{line}: {said}");
    }
}

#[test]
fn the_mark_survives_the_algebra() {
    let folder = with_partial();
    write_partial(&folder, "q.cubex", "the trace is cut off");
    let spec =
        "<metrics><metric><uniq_name>time</uniq_name><dtype>FLOAT</dtype></metric></metrics>";
    std::fs::write(folder.join("time.spec"), spec).unwrap();
    for line in [
        "merge sample.cubex p.cubex q.cubex sample.cubex",
        "mean sample.cubex p.cubex q.cubex",
        "diff sample.cubex p.cubex",
        "series sample.cubex p.cubex",
        "scale p.cubex --factor 2",
        "cut p.cubex --prune send",
        "part p.cubex --ranks 0",
        "canonize p.cubex",
        "exclusify p.cubex",
        "convert p.cubex",
        "derive p.cubex twice '2 * metric::time()'",
        "remap p.cubex --spec time.spec",
    ] {
        folder.run(&format!("cube {line} -o out")).success();
        folder.run("cube info out.cubex").fails(0, WARNING);
    }
    folder.run("cube convert p.cubex -o old.cube").success();
    folder.run("cube info old.cube").fails(0, WARNING);
}

#[test]
fn the_checks_fail() {
    let folder = with_partial();
    let sanity = folder.run("cube sanity p.cubex").fails(1, WARNING).stdout;
    assert!(sanity.contains("whole run:\n  it is partial: the program"), "{sanity}");
    assert!(
        folder.run("cube_sanity p.cubex").fails(1, WARNING).stdout.contains("whole run ... 0 / 1")
    );
    for line in
        ["cmp p.cubex sample.cubex", "cmp sample.cubex p.cubex", "diff p.cubex sample.cubex"]
    {
        let check = folder.run(&format!("cube {line} -t 1000000%"));
        check.fails(1, "error: p.cubex: the report is partial");
    }
}
