//! `cube export`. DuckDB reads its Parquet in the Python package's tests.

use std::fs;

use crate::common::Folder;

#[test]
fn csv_has_the_run_the_labels_and_every_metric() {
    let csv = Folder::new().run("cube export sample.cubex").success();
    let lines: Vec<_> = csv.lines().collect();
    assert_eq!(lines[0], "run,callpath,parent,region,time,mpi,visits,min_time,processes,threads");
    assert_eq!(lines[1], "sample,0,,main,111,27.75,3,,2,3");
    assert_eq!((lines[3], lines.len()), ("sample,2,1,send,444,111,9,4,2,3", 6));
}

#[test]
fn options_choose_the_rows() {
    let folder = Folder::new();
    for (options, line) in [
        ("--inclusive --paths", "sample,1,0,solve,main/solve,666"),
        ("--flat", "sample,2,send,1332"),
        ("--flat --per-location", "sample,2,send,2,1,0,1200"),
        ("--per-location --without-child-metrics", "sample,4,,idle,1,0,1,120"),
    ] {
        let csv = folder.run(&format!("cube export sample.cubex -m time {options}")).success();
        assert!(csv.lines().any(|own| own == format!("{line},2,3")), "{options}: {csv}");
    }
}

#[test]
fn no_name_becomes_a_formula_or_a_frame() {
    let folder = Folder::new();
    folder.write_flat("=run.cubex", &[("=cmd|'a',b", 1.0), ("x;y\nz", 0.5), ("-less", -1.0)]);
    let csv = folder.run("cube export =run.cubex").success();
    let rows =
        "'=run,0,,\"'=cmd|'a',b\",1,1,1\n'=run,1,,\"x;y\\nz\",0.5,1,1\n'=run,2,,'-less,-1,1,1\n";
    assert_eq!(csv.split_once('\n').unwrap().1, rows);

    let folded = folder.run("cube export =run.cubex --format folded");
    let folded = folded.fails(0, "=run.cubex: call paths left out for a negative");
    assert_eq!(folded.stdout, "=cmd|'a',b 1\nx:y z 0.5\n");
}

#[test]
fn folded_stacks_count_nanoseconds_and_start_with_the_run_if_there_are_several() {
    let folder = Folder::new();
    folder.run("cube export sample.cubex -o time.FOLDED").success();
    let stacks = fs::read_to_string(folder.join("time.FOLDED")).unwrap();
    assert_eq!(stacks.lines().nth(2), Some("main;solve;send 444000000000"));

    fs::copy(folder.join("sample.cubex"), folder.join("again.cubex")).unwrap();
    let stacks = folder.run("cube export . -m visits --format folded").success();
    assert!(stacks.starts_with("again;main 3\n") && stacks.ends_with("\nsample;idle 15\n"));
    folder.run("cube export . -m min_time --format folded").fails(1, "does not add up");
}

#[test]
fn runs_are_named_by_as_much_of_their_path_as_is_needed() {
    let folder = Folder::new();
    for file in ["a/one/profile.cubex", "a/one/summary.cubex", "a/two.cubex", "b/two.cubex"] {
        fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        folder.write_flat(file, &[("main", 1.0)]);
    }
    let names = |runs: &str| {
        let csv = folder.run(&format!("cube export {runs}")).success();
        csv.lines()
            .skip(1)
            .map(|line| line.split(',').next().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(names("a"), "one two");
    assert_eq!(names("a/one/ b/two.cubex"), "one two");
    assert_eq!(names("a/one/profile.cubex"), "one");
    assert_eq!(names("a b"), "a/one a/two b/two");
    folder.run("cube export a").fails(0, "summary.cubex: skipped; the profile stands for its");
    folder.run("cube export b b").fails(1, "b/two.cubex: this run is given twice");
}

#[test]
fn a_failure_leaves_the_earlier_file() {
    let folder = Folder::new();
    let mut bytes = fs::read(folder.join("sample.cubex")).unwrap();
    let marker = bytes.windows(10).position(|it| it == b"CUBEX.DATA").unwrap();
    bytes[marker] = b'X';
    fs::write(folder.join("torn.cubex"), bytes).unwrap();
    for file in ["out.parquet", "out.csv", "out.folded"] {
        fs::write(folder.join(file), "earlier").unwrap();
        let line = format!("cube export sample.cubex torn.cubex -o {file}");
        folder.run(&line).fails(1, "error: torn.cubex: ");
        assert_eq!(fs::read_to_string(folder.join(file)).unwrap(), "earlier");
        folder.run(&format!("cube export sample.cubex -o no/{file}")).fails(1, "error: no/out.");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 5);
}

#[test]
fn mistakes_are_explained() {
    let folder = Folder::new();
    for (options, status, message) in [
        ("--format parquet", 2, "Parquet needs a file"),
        ("-o out.xlsx", 2, "'out.xlsx' ends in none of"),
        ("--format folded --flat", 2, "folded stacks take none of"),
        ("--format folded -m time,visits", 2, "folded stacks hold one metric"),
        ("-m tme", 1, "sample.cubex: there is no metric 'tme'; did you mean 'time'"),
        ("--format csv -o sample.cubex", 1, "would replace a report"),
        ("absent.cubex", 1, "absent.cubex: No such file"),
    ] {
        folder.run(&format!("cube export sample.cubex {options}")).fails(status, message);
    }
}
