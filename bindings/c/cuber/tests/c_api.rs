//! C programs, built against the installation and run under Valgrind.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use cube_testkit::{installation, programs, repository, sample};
use cuber::{
    CnodeId, Dimension, Entity, Flavour, Metric, MetricKind, Parameter, Report, Statistics,
    Topology, Value, ValueType, Values,
};

const BUILD: &str = "cc -std=c99 -Wall -Wextra -Wpedantic -Wno-unused-value -Werror -o client";
const RUN: &str = "valgrind -q --leak-check=full --error-exitcode=99 ./client";

/// What a script prints in a folder with the sample and other reports, if there is an installation.
fn output_of(script: &str) -> Option<String> {
    let (prefix, folder) = (installation()?, tempfile::tempdir().unwrap());
    write_changed(&sample(folder.path())).unwrap();
    write_samples(folder.path()).unwrap();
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

/// Writes `samples.cubex`: the sample's trees, with a topology, composite values, and a ghost
/// whose values no double can hold.
fn write_samples(folder: &Path) -> cuber::Result<()> {
    let mut definitions = cube_testkit::sample_definitions();
    definitions.clear_metrics();
    definitions.add_parameter(CnodeId::new(2), "tag", Parameter::Text("7"));
    definitions.add_parameter(CnodeId::new(2), "size", Parameter::Number(4.5));
    definitions.set_attribute(Entity::Report, "site", "home");
    let width = definitions.locations().len() as u64;
    let mut ring = Topology::new("ring", vec![Dimension::new("x", width)]);
    for location in definitions.locations() {
        ring.place(location, &[width - 1 - u64::from(location.get())])?;
    }
    definitions.add_topology(ring);
    let stored = |name, value_type| Metric::new(name, value_type, MetricKind::Exclusive);
    let sizes = definitions.add_metric(stored("sizes", ValueType::TauAtomic), None);
    let bytes = definitions.add_metric(stored("bytes", ValueType::UInt64), None);
    let squared = Metric::derived("squared", MetricKind::Postderived, "metric::bytes() ^ 2");
    definitions.add_metric(squared, None);
    // The ghost comes last: CubeLib's list has a null pointer in its place otherwise.
    let huge = definitions.add_metric(stored("huge", ValueType::UInt64), None);
    definitions.metric_mut(huge).ghost = true;
    let cnodes: Vec<_> = definitions.cnodes().collect();
    let mut writer = cubew::Options::new().create(folder.join("samples.cubex"), definitions)?;
    let two_samples = |at: u64| {
        let (min, max) = (at as f64 + 1.0, at as f64 + 3.0);
        Value::TauAtomic(Statistics {
            count: 2,
            min,
            max,
            sum: min + max,
            sum_of_squares: min * min + max * max,
        })
    };
    let sizes_row = Values::collect(ValueType::TauAtomic, (0..width).map(two_samples))?;
    let counts_from = |first: u64| Values::from(Vec::from_iter(first..first + width));
    for (metric, row) in
        [(sizes, sizes_row), (bytes, counts_from(10)), (huge, counts_from(1 << 56))]
    {
        let mut rows = writer.metric(metric, cubew::Rows::Only(&cnodes))?;
        cnodes.iter().try_for_each(|&cnode| rows.write(cnode, row.view()))?;
    }
    writer.finish()
}

/// A script that builds `classes.cpp` by this `cubelib-config`, and runs it as `run`.
fn classes_script(config: &str, run: &str) -> String {
    format!(
        "c++ -std=c++11 -o client $({config} --cflags) \"$CRATE\"/tests/programs/classes.cpp \
             $({config} --ldflags) $({config} --libs)
         {run} sample.cubex samples absent.cubex"
    )
}

#[test]
fn cubelibs_classes_print_what_the_originals_do() {
    let Some(ours) = output_of(&classes_script("\"$PREFIX\"/bin/cubelib-config", RUN)) else {
        return;
    };
    let fresh = cube_testkit::original("cubelib/bin/cubelib-config")
        .and_then(|config| output_of(&classes_script(config.to_str().unwrap(), "./client")));
    assert_eq!(ours, cube_testkit::recorded_answer("cubelib-classes", "classes.cpp", fresh));
}

#[test]
fn the_manuals_classes_link_by_pkg_config_and_cmake_and_name_the_file_in_errors() {
    let manual =
        std::fs::read_to_string(repository().join("docs/reference/cpp-reader.md")).unwrap();
    assert!(manual.contains(include_str!("../examples/regions.cpp")));
    let script = "
        c++ -std=c++11 -Wall -Wextra -Wpedantic -Wshadow -Werror \"$CRATE\"/examples/regions.cpp \
            $(pkg-config --cflags --libs cubelib)
        ./a.out sample.cubex
        cmake -S \"$CRATE\"/tests/programs/cubelib -B build -DCMAKE_PREFIX_PATH=\"$PREFIX\" >&2
        cmake --build build >&2; build/regions sample.cubex
        ./a.out samples.cubex 2>&1 || echo failed";
    let Some(output) = output_of(script) else { return };
    let regions = "111 main\n222 solve\n1332 send\n1776 idle\n";
    let refusal = "samples.cubex: a value was asked for, but the metric is null\nfailed\n";
    assert_eq!(output, format!("{regions}{regions}{refusal}"));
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
fn fields_are_exact_and_lists_whole() {
    let script = format!(
        "{BUILD} \"$CRATE\"/tests/programs/fields.c $(pkg-config --cflags --libs cuber); {RUN}"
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
    let manual = std::fs::read_to_string(repository().join("docs/reference/c-reader.md")).unwrap();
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
