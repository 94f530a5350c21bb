//! `cube remap`, `cube derive`, their old names, and CubePL in the dumps.

use crate::common::Folder;

/// The exclusive values of the sample's five call paths, on the whole system.
fn values(folder: &Folder, options: &str) -> Vec<f64> {
    let table = folder.run(&format!("cube_dump -t aggr -s csv2 {options}")).success();
    table.lines().skip(1).map(|line| line.rsplit(',').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn a_derived_metric_is_kept_as_an_expression_or_as_data() {
    let folder = Folder::new();
    for (line, first) in [
        ("cube derive sample.cubex new 'metric::visits() ^ 2'", 9.0),
        ("cube derive sample.cubex new 'metric::visits() ^ 2' --kind exclusive --store", 3.0),
        ("cube_derive -t postderived -e 'metric::visits() ^ 2' -p root new sample.cubex", 9.0),
        ("cube_derive -r exclusive -e 'metric::visits() ^ 2' -p time new sample", 3.0),
    ] {
        folder.run(line).success();
        let expected = [1.0, 4.0, 9.0, 16.0, 25.0].map(|square| first * square);
        assert_eq!(values(&folder, "-m new derived.cubex"), expected, "{line}");
        folder.assert_like_original("cube_dump -m new -t aggr -s csv2 derived.cubex");
    }
}

#[test]
fn a_faulty_expression_leaves_no_report() {
    let folder = Folder::new();
    folder.run("cube derive sample.cubex new '1 +'").fails(1, "line 1, column 4: expected a value");
    folder.run("cube derive sample.cubex time 1").fails(1, "there is already a metric 'time'");
    folder.run("cube_remap2 sample.cubex").fails(1, "sample.cubex: it holds no remapping spec");
    folder.run("cube remap sample.cubex --spec none.spec").fails(1, "none.spec: ");
    assert!(!folder.join("derived.cubex").exists() && !folder.join("remap.cubex").exists());
}

#[test]
fn what_counts_as_zero_is_warned_of() {
    let folder = Folder::new();
    folder.run("cube dump sample.cubex -m 'metric::tiem()'").fails(0, "there is no metric 'tiem'");
    let line = "cube derive sample.cubex new 'sqrt(-metric::time())' -k exclusive --store";
    folder.run(line).fails(0, "metric 'new': line 1, column 1: the argument is negative");
}

#[test]
fn dumps_take_expressions() {
    let folder = Folder::new();
    std::fs::write(folder.join("ratio.pl"), "\u{feff}metric::mpi()\r\n/ metric::time()\r\n")
        .unwrap();
    for item in ["ratio.pl", "'min(1, metric::mpi() / metric::time())'", "'quarter:1/4'"] {
        assert_eq!(values(&folder, &format!("-m {item} sample.cubex")), [0.25; 5], "{item}");
    }
    assert_eq!(values(&folder, "-m visits -c 'metric::visits(e) - 3' sample.cubex"), [12.0, 15.0]);
    folder
        .assert_like_original("cube_dump -m 'metric::time(),a:2*3,4' -t aggr -s csv2 sample.cubex");
}

#[test]
fn every_name_of_remap_applies_the_spec() {
    let folder = Folder::new();
    let spec = "<metrics><metric type=\"POSTDERIVED\"><uniq_name>rest</uniq_name>
        <cubepl>metric::time() - metric::mpi()</cubepl></metric></metrics>";
    std::fs::write(folder.join("my.spec"), spec).unwrap();
    for (at, start) in
        ["cube remap --spec", "cube_remap -d -r", "cube_remap2 -r"].into_iter().enumerate()
    {
        folder.run(&format!("{start} my.spec -o {at} sample.cubex")).success();
        let expected = [83.25, 166.5, 333.0, 666.0, 1332.0];
        assert_eq!(values(&folder, &format!("-m rest {at}.cubex")), expected, "{start}");
    }
    folder.run("cube_remap2 -c -r my.spec sample.cubex").success();
    folder.run("cube dump remap.cubex -m rest").fails(1, "there is no metric 'rest'");
}

#[test]
fn an_unknown_character_is_named() {
    let folder = Folder::new();
    for (expression, message) in [
        ("{ if (!(1 == 1)) { ${a} = 1; }; return ${a}; }", "column 7: the character '!'"),
        ("metric::visits() % 2", "column 18: the character '%'"),
        ("(\u{2212}1)", "column 2: the character '\u{2212}'"),
    ] {
        folder.run(&format!("cube derive sample.cubex new '{expression}'")).fails(1, message);
        folder.run(&format!("cube dump sample.cubex -m '{expression}'")).fails(1, message);
        folder
            .run(&format!("cube derive sample.cubex new 1 --init '{expression}'"))
            .fails(1, message);
    }
    folder.run("cube derive sample.cubex new '1 + \"!\" // 100%'").success();
}

#[test]
fn mistyped_names_are_pointed_out() {
    let folder = Folder::new();
    folder.run("cube derive sample.cubex new 'metric::tme()'").fails(1, "did you mean 'time'");
    assert!(!folder.join("derived.cubex").exists());
    folder.run("cube_derive -e 'metric::tme()' new sample").fails(0, "there is no metric 'tme'");
    for name in ["cube::#callpath", "calculation::callpath"] {
        let line = format!("cube derive sample.cubex new '${{{name}}}'");
        folder.run(&line).fails(0, &format!("there is no variable '{name}'"));
    }
    let known =
        "{ cube::metric::postderived::g<<${cube::#callpaths}>>; return metric::g() + ${a}; }";
    let run = folder.run(&format!("cube derive sample.cubex new '{known}'"));
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
}
