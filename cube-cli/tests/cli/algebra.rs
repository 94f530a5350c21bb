//! The commands that combine, compare and reshape, under their own and their old names.

use cuber::{Calls, Places, Report, TopologyId};

use crate::common::{Folder, Run};

fn open(folder: &Folder, name: &str) -> Report {
    Report::open(folder.join(&format!("{name}.cubex"))).unwrap()
}

/// The total time, and the numbers of call paths and of locations.
fn outline(report: &Report) -> (f64, usize, usize) {
    let time = report.value(report.find_metric("time").unwrap(), Calls::All, Places::All).unwrap();
    (time.to_f64(), report.definitions().cnodes().len(), report.definitions().locations().len())
}

#[test]
fn each_command_writes_the_report_that_it_promises() {
    let folder = Folder::new();
    for (line, output, expected) in [
        ("cube scale sample.cubex --factor 3 -o slow.cubex", "slow", (10323.0, 5, 3)),
        ("cube diff slow.cubex sample.cubex --compress", "diff", (6882.0, 5, 3)),
        ("cube_diff -C -o a.b sample slow", "a.b", (-6882.0, 5, 3)),
        ("cube mean slow.cubex sample.cubex", "mean", (6882.0, 5, 3)),
        ("cube_mean -o m sample sample sample", "m", (3441.0, 5, 3)),
        ("cube merge sample.cubex slow.cubex", "merge", (10323.0, 5, 3)),
        ("cube_merge slow sample", "merge", (3441.0, 5, 3)),
        ("cube series slow.cubex sample.cubex", "series", (13764.0, 5, 6)),
        ("cube cut sample.cubex --root main --prune send", "cut", (1665.0, 2, 3)),
        ("cube_cut -r send -r absent -o sends sample", "sends", (1332.0, 2, 3)),
        ("cube commoncalltree sample.cubex cut.cubex", "sample_commoncalltree", (1665.0, 2, 3)),
        ("cube_commoncalltree slow.cubex cut.cubex", "slow_commoncalltree", (4995.0, 2, 3)),
        ("cube part sample.cubex --ranks 1-", "part", (3100.0, 5, 1)),
        ("cube_part -I -R 1 sample", "part", (341.0, 5, 3)),
        ("cube clean sample.cubex --system collapse", "clean", (3441.0, 5, 3)),
        ("cube_clean slow", "clean", (10323.0, 5, 3)),
        ("cube inclusify sample.cubex", "inclusify", (3441.0, 5, 3)),
        ("cube exclusify sample.cubex", "exclusify", (3441.0, 5, 3)),
        ("cube_inclusify ./sample.cubex", "sample_incl", (3441.0, 5, 3)),
        ("cube_exclusify -o x sample slow", "x1_excl", (10323.0, 5, 3)),
        ("cube_cut -p solve -o slow slow.cubex", "slow", (10323.0, 3, 3)),
    ] {
        folder.run(line).success();
        assert_eq!(outline(&open(&folder, output)), expected, "{line}");
        let dump = format!("cube_dump -m time -c roots -z incl -t aggr -s csv {output}.cubex");
        let roots = folder.recorded_answer(line, folder.run_original(&dump).map(|it| it.success()));
        let values = roots.lines().filter_map(|line| line.split_once(',')?.1.parse::<f64>().ok());
        assert_eq!(values.sum::<f64>(), expected.0, "CubeLib on {line}");
    }
}

#[test]
fn canonize_rewrites_names() {
    let folder = Folder::new();
    folder.run("cube canonize sample.cubex --max-length 3").success();
    folder.run("cube_canonize -m 2 -f -l sample.cubex short").success();
    let names = ["canonize", "short"].map(|name| {
        open(&folder, name).definitions().cnode_name(cuber::CnodeId::new(1)).to_owned()
    });
    assert_eq!(names, ["sol", "so"]);
}

#[test]
fn bad_input_is_named_and_leaves_no_output() {
    let folder = Folder::new();
    folder.run("cube diff sample.cubex absent.cubex").fails(1, "absent.cubex: No such file");
    folder
        .run("cube cut sample.cubex --root solv")
        .fails(1, "no region 'solv'; did you mean 'solve'?");
    folder
        .run("cube diff sample.cubex sample.cubex --threshold 1 -m tim")
        .fails(1, "did you mean 'time'");
    folder
        .run("cube part sample.cubex --ranks 7")
        .fails(1, "sample.cubex: it has none of the chosen ranks");
    folder.run("cube part sample.cubex --ranks 3-1").fails(2, "'3-1' is not a rank");
    folder.run("cube scale sample.cubex --factor -1").fails(2, "0 or more");
    folder
        .run("cube topoassist sample.cubex --create 1x2")
        .fails(1, "3 locations do not fit 2 cells");
    folder
        .run("cube scale sample.cubex -f 2 -m mpi")
        .fails(1, "metric 'mpi' is part of 'time'; scale that");
    folder.run("cube clean sample.cubex -o ./").fails(2, "the output must name a file");
    folder.run("cube_diff sample.cubex").fails(2, "expected 2 file names");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_regression_fails_and_names_its_causes() {
    let folder = Folder::new();
    folder.run("cube scale sample.cubex --factor 1.1 --metric time -o slow").success();
    for line in ["cube cmp slow.cubex sample.cubex", "cube diff slow.cubex sample.cubex"] {
        let text = folder.run(&format!("{line} --threshold 5% -m time")).fails(1, "").stdout;
        assert!(
            text.starts_with("Regression: time went from 3441 s in sample.cubex to 3785.1 s in slow.cubex (+10.00%, threshold 5%)"),
            "{text}"
        );
        assert!(text.lines().nth(3).unwrap().ends_with("idle"), "{text}");
        assert!(
            folder.run(&format!("{line} --threshold 11")).success().starts_with("No regression")
        );
    }
    folder.run("cube cmp sample.cubex slow.cubex --threshold 0").success();
}

#[test]
fn rounding_error_is_no_regression() {
    let folder = Folder::new();
    folder.write_flat("before.cubex", &[("main", 1.0)]);
    folder.write_flat("after.cubex", &[("main", 1.1)]);
    folder.run("cube cmp after.cubex before.cubex -t 10% -r main").success();
    folder.run("cube cmp after.cubex before.cubex -t 9.9999% -r main").fails(1, "");
}

#[test]
fn cmp_tells_equal_from_different() {
    let folder = Folder::new();
    folder.run("cube scale sample.cubex --factor 1.001 --metric time").success();
    folder.run("cube inclusify sample.cubex").success();
    assert_eq!(folder.run("cube_cmp sample inclusify").success(), "Experiments are equal.\n");
    assert!(
        folder
            .run("cube_cmp sample scale")
            .fails(1, "")
            .stdout
            .ends_with("Experiments are not equal.\n")
    );
    let text = folder.run("cube cmp sample.cubex scale.cubex").fails(1, "").stdout;
    assert!(text.contains("time of idle on Rank 0/Master is 16, then 16.016"), "{text}");
    folder.run("cube cmp sample.cubex scale.cubex --tolerance 0.2%").success();
}

#[test]
fn a_topology_comes_from_flags_or_from_a_dialogue() {
    let folder = Folder::new();
    let topology = || open(&folder, "topo").definitions().topology(TopologyId::new(0)).clone();
    let answer = |line: &str, answers: &str| {
        std::fs::write(folder.join("answers"), answers).unwrap();
        Run::of(folder.command(line).stdin(std::fs::File::open(folder.join("answers")).unwrap()))
    };
    folder
        .run("cube topoassist sample.cubex --create 2x2 --name Grid --axes y,x --periodic 1")
        .success();
    let from_flags = topology();
    assert_eq!(
        from_flags.placements().map(|(_, cell)| cell).collect::<Vec<_>>(),
        [[0, 0], [0, 1], [1, 0]]
    );
    answer(
        "cube_topoassist -c sample.cubex",
        "# typed\r\nGrid\r\n2\nY\ny\n2\nn\nx\n2\ny\n0 0\n0\n1\n1 0\n",
    )
    .success();
    assert_eq!(topology(), from_flags);
    answer("cube_topoassist -n topo.cubex", "0\nTorus\n").success();
    assert_eq!(folder.run("cube topoassist topo.cubex --format json").json()[0]["name"], "Torus");
    answer("cube_topoassist -d topo.cubex", "0\n")
        .fails(1, "standard input: line 2: the answers end too early");
}

#[test]
fn a_warning_that_arises_in_a_query_is_shown_once() {
    let folder = Folder::new();
    let mut definitions = cube_testkit::sample_definitions();
    let kind = cuber::MetricKind::PrederivedExclusive;
    definitions.add_metric(cuber::Metric::derived("odd", kind, "sqrt(0 - arg1)"), None);
    cubew::Writer::create(folder.join("odd.cubex"), definitions).unwrap().finish().unwrap();
    for line in ["cube stat odd.cubex --metric odd", "cube inclusify odd.cubex"] {
        let run = folder.run(line).fails(0, "warning: odd.cubex: metric 'odd'");
        assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
    }
}
