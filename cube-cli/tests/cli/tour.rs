//! Runs every command of the manual's tour.

use std::fs;
use std::path::Path;

use cubew::{MetricId, Rows, Writer};

use crate::common::Folder;
use crate::profiles::write_profile;

const TOUR: &str = include_str!("../../../docs/tour.md");
const RUNS: [(&str, usize); 5] =
    [("first", 4), ("run1", 4), ("run2", 4), ("tuned", 4), ("larger", 8)];
const SPEC: &str = r#"<metrics><metric><uniq_name>time</uniq_name><dtype>DOUBLE</dtype>
<metric type="PREDERIVED_EXCLUSIVE"><uniq_name>mpi</uniq_name><dtype>DOUBLE</dtype><cubepl>
{ if (${cube::region::paradigm}[${calculation::region::id}] eq "mpi") { ${t} = metric::time(e); }; return ${t}; }
</cubepl></metric></metric></metrics>"#;

/// Lays out the runs with `write`, takes the tour, and returns the last output of each command.
fn take_tour(write: impl Fn(&Path, usize)) -> impl Fn(&str) -> String {
    let folder = Folder::new();
    for (name, ranks) in RUNS {
        fs::create_dir(folder.join(name)).unwrap();
        write(&folder.join(name).join("profile.cubex"), ranks);
    }
    let lines = TOUR.lines().filter(|line| line.starts_with("cube "));
    let outputs: Vec<_> = lines.map(|line| (line, folder.run(line).success())).collect();
    move |start| outputs.iter().rfind(|(line, _)| line.starts_with(start)).unwrap().1.clone()
}

/// Each rank spends 3 s in ten million calls of `stencil`, and 1 s in MPI.
pub(crate) fn write_run(path: &Path, ranks: usize) {
    let row = |time: f64, visits: f64| [vec![time; ranks], vec![visits; ranks]].concat();
    let rows = [row(0.0, 1.0), row(0.0, 10.0), row(3.0, 1e7), row(1.0, 10.0)];
    let regions = [(0, "main"), (1, "iteration"), (2, "stencil"), (2, "MPI_Allreduce|mpi|all2all")];
    let calls: Vec<_> =
        regions.iter().zip(&rows).map(|(&(depth, name), row)| (depth, name, &row[..])).collect();
    write_profile(path, &vec![1; ranks], &["time", "visits"], &calls);

    let bare = cuber::Report::open(path).unwrap();
    let mut writer = Writer::create(path, bare.definitions().clone()).unwrap();
    writer.add_member("remapping.spec", SPEC.as_bytes()).unwrap();
    for metric in [0, 1].map(MetricId::new) {
        let mut rows = writer.metric(metric, Rows::All).unwrap();
        bare.for_each_stored_row(metric, |cnode, row| rows.write(cnode, row)).unwrap();
    }
    writer.finish().unwrap();
}

#[test]
fn the_tour_gives_the_right_numbers() {
    let output = take_tour(write_run);
    assert!(output("cube score --filter").contains("FLT"));
    let dump = output("cube dump");
    assert!(dump.lines().nth(1).unwrap().starts_with("0,,16,0.25,"), "{dump}");
    assert!(
        output("cube cmp")
            .starts_with("No regression: runtime went from 4 s in baseline.cubex to 4 s")
    );
}

#[test]
fn the_tour_works_on_real_measurements() {
    let Some(corpus) = cube_testkit::corpus() else { return };
    let output = take_tour(|path, ranks| {
        fs::copy(corpus.join(format!("reports/heat-{ranks}x2.cubex")), path).unwrap();
    });
    assert!(output("cube dump").lines().nth(1).unwrap().ends_with("iteration"));
}
