//! C programs, built against the installation and run under Valgrind.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use cube_testkit::{installation, programs, repository, sample};
use cuber::{CnodeId, Entity, Flavour, Metric, MetricKind, Parameter, Report};

const BUILD: &str = "cc -std=c99 -Wall -Wextra -Wpedantic -Wno-unused-value -Werror -o client";
const RUN: &str = "valgrind -q --leak-check=full --error-exitcode=99 ./client";

/// What a script prints in a folder with the sample and other reports, if there is an installation.
fn output_of(script: &str) -> Option<String> {
    let (prefix, folder) = (installation()?, tempfile::tempdir().unwrap());
    write_changed(&sample(folder.path())).unwrap();
    let hybrid = Arc::new(Report::open(programs::hybrid(folder.path())).unwrap());
    let runs = ["first", "second"].map(|name| (name.to_owned(), hybrid.clone()));
    let series = cube_analysis::series(&runs).unwrap();
    cube_analysis::save(&series, folder.path().join("series.cubex"), cubew::Options::new())
        .unwrap();
    let output = Command::new("sh")
        .args(["-ec", script])
        .env("PREFIX", &prefix)
        .env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig"))
        .env_remove("LD_LIBRARY_PATH")
        .env("CRATE", env!("CARGO_MANIFEST_DIR"))
        .current_dir(folder.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stdout).unwrap())
}

/// Writes `changed.cubex`: the sample with an attribute, a parameter and a derived metric.
fn write_changed(sample: &Path) -> cuber::Result<()> {
    let report = Report::open(sample)?;
    let mut definitions = report.definitions().clone();
    definitions.set_attribute(Entity::Report, "site", "home");
    definitions.add_parameter(CnodeId::new(1), "size", Parameter::Number(4.5));
    let twice = Metric::derived("twice", MetricKind::Postderived, "2 * metric::time()");
    definitions.add_metric(twice, None);
    let mut writer =
        cubew::Options::new().create(sample.with_file_name("changed.cubex"), definitions)?;
    let cnodes: Vec<_> = report.definitions().cnodes().collect();
    for (name, flavour) in [("time", Flavour::Inclusive), ("mpi", Flavour::Exclusive)] {
        let metric = report.find_metric(name)?;
        let mut rows = writer.metric(metric, cubew::Rows::Only(&cnodes))?;
        report.for_each_row(metric, flavour, |cnode, row| rows.write(cnode, row))?;
    }
    writer.finish()
}

#[test]
fn every_function_answers_and_refuses() {
    let script = format!(
        "{BUILD} \"$CRATE\"/tests/programs/sample.c $(pkg-config --cflags --libs cuber)
         head -c 2000 sample.cubex >cut.cubex; {RUN}"
    );
    let Some(output) = output_of(&script) else { return };
    assert_eq!(output, "done\n");
}

#[test]
fn numbers_are_interpreted_and_analysed() {
    let script = format!(
        "{BUILD} \"$CRATE\"/tests/programs/meaning.c $(pkg-config --cflags --libs cuber); {RUN}"
    );
    let Some(output) = output_of(&script) else { return };
    assert_eq!(output, "done\n");
}

#[test]
fn the_manuals_example_runs_however_it_is_linked() {
    let example = include_str!("../examples/call_paths.c");
    let manual = std::fs::read_to_string(repository().join("docs/c-reader.md")).unwrap();
    assert!(manual.contains(example));
    let script = format!(
        "{BUILD} \"$CRATE\"/examples/call_paths.c $(pkg-config --cflags --libs cuber)
         {RUN} sample.cubex
         {BUILD} -static \"$CRATE\"/examples/call_paths.c $(pkg-config --static --cflags --libs cuber)
         ./client sample.cubex
         c++ -Wall -Wpedantic -Werror -x c++ \"$CRATE\"/examples/call_paths.c $(pkg-config --cflags --libs cuber)
         ./a.out sample.cubex
         cmake -S \"$CRATE\"/tests/programs -B build -DCMAKE_PREFIX_PATH=\"$PREFIX\" >&2
         cmake --build build >&2; build/call_paths sample.cubex"
    );
    let Some(output) = output_of(&script) else { return };
    assert_eq!(
        output,
        "1665 main\n666 main/solve\n444 main/solve/send\n888 main/send\n1776 idle\n".repeat(4)
    );
}
