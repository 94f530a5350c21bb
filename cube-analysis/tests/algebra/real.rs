use std::process::Command;
use std::sync::Arc;

use cube_analysis::SystemShape::Keep;
use cube_analysis::{diff, mean, merge};
use cube_testkit::{corpus, corpus_reports, original};
use cuber::Report;

use crate::{assert_all_zero, assert_equal, saved};

#[test]
fn the_laws_hold_for_every_real_report() {
    for (_, path, _) in corpus_reports(".values.tsv") {
        let report = Arc::new(Report::open(path).unwrap());
        assert_all_zero(&saved(diff(&report, &report, Keep).unwrap()));
        assert_equal(&saved(mean(&vec![report.clone(); 3], Keep).unwrap()), &report, 0.0);
    }
}

/// CubeLib is right on sums over one call tree, which leaves out its minima and maxima.
#[test]
fn sums_agree_with_cubelib() {
    let (Some(corpus), Some(tools)) = (corpus(), original("cubelib/bin")) else { return };
    let folder = tempfile::tempdir().unwrap();
    let paths =
        ["heat-4x2.cubex", "heat-4x2-again.cubex"].map(|name| corpus.join("reports").join(name));
    let as_stored = cuber::OpenOptions::new().as_stored();
    let runs = paths.each_ref().map(|path| Arc::new(as_stored.open(path).unwrap()));
    for (tool, ours) in
        [("cube_diff", diff(&runs[0], &runs[1], Keep)), ("cube_merge", merge(&runs, Keep))]
    {
        let output = folder.path().join(tool).with_extension("cubex");
        assert!(
            Command::new(tools.join(tool))
                .arg("-o")
                .arg(&output)
                .args(&paths)
                .output()
                .unwrap()
                .status
                .success()
        );
        let (ours, theirs) =
            (saved(ours.unwrap()).view(as_stored), as_stored.open(output).unwrap());
        let cnodes: Vec<_> = ours.definitions().cnodes().collect();
        for name in ["time", "visits", "bytes_sent"] {
            let rows = |of: &Report| {
                of.stored_rows(of.find_metric(name).unwrap(), &cnodes).unwrap().to_f64()
            };
            assert_eq!(rows(&ours), rows(&theirs), "{tool} {name}");
        }
    }
}
