//! How a program speeds up with more processes and threads, and what holds it back.
//!
//! ```
//! use std::sync::Arc;
//!
//! use cube_analysis::pop::Scaling;
//! use cube_analysis::scaling::study;
//!
//! # let folder = tempfile::tempdir()?;
//! # let paths = [1, 4].map(|ranks| {
//! #     let mut run = cube_testkit::Measurement::new(ranks, 1);
//! #     for rank in 0..ranks {
//! #         run.visit("read_input", rank, 1, 1.0);
//! #         run.visit("solve", rank, 1, 4.0 / ranks as f64);
//! #     }
//! #     let path = folder.path().join(format!("{ranks}.cubex"));
//! #     run.write(&path);
//! #     path
//! # });
//! let mut runs = Vec::new();
//! for path in paths {
//!     runs.push((path.display().to_string(), Arc::new(cuber::Report::open(path)?)));
//! }
//! let result = study(&runs, Scaling::Strong)?;
//! assert_eq!(result.sizes[1].speedup, 2.5);
//! assert_eq!((&*result.findings[0].path, result.findings[0].seconds), ("program/read_input", 0.75));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod costs;
mod document;
mod losses;

use std::sync::Arc;

use cuber::{Report, Result};
use serde::Serialize;

use crate::matching::CallMatcher;
use crate::pop::{Efficiencies, Figure, Model, Scaling};
use crate::regression::{Sample, median};
use crate::survey::{Finding, Split, Survey};
use crate::{Size, invalid};
use costs::Measured;

/// The answer of [`study`]. Times are seconds of wall-clock time.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Study {
    /// Whether the problem grows with the number of threads.
    pub weak: bool,
    /// From the smallest, which is the reference, to the largest.
    pub sizes: Vec<AtSize>,
    /// The call paths that lose most against ideal scaling at the largest size.
    pub findings: Vec<Finding>,
}

/// The runs of one size. Where there are several, each number is their median.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AtSize {
    /// Their size.
    #[serde(flatten)]
    pub size: Size,
    /// Their names.
    pub runs: Vec<String>,
    /// The time of the slowest process, without start-up.
    pub runtime: f64,
    /// That of the fastest run.
    pub min_runtime: f64,
    /// That of the slowest run.
    pub max_runtime: f64,
    /// How many times as much work it does in a second as the smallest size.
    pub speedup: f64,
    /// The speed-up over the growth in threads.
    pub efficiency: f64,
    /// The POP efficiencies, with the scaling of the computation against the smallest size.
    pub efficiencies: Efficiencies,
    /// How the average thread spends the runtime.
    pub split: Split,
}

/// Compares named runs of several sizes. A series stands for its runs.
///
/// Fails if all have one size, if one is partial or has no times, or if the call trees of the
/// smallest and the largest mostly differ.
pub fn study(runs: &[(String, Arc<Report>)], scaling: Scaling) -> Result<Study> {
    let mut matcher = CallMatcher::default();
    let mut all = Vec::new();
    for (name, report) in runs {
        if let Some(reason) = report.definitions().partial_reason() {
            let cause = format!("the report is partial, so it cannot be compared: {reason}");
            return Err(invalid(cause).in_file(report.path()));
        }
        for scope in report.run_scopes() {
            let survey = Survey::new(report, scope.places, false)?;
            all.push(Measured::new(scope.name.unwrap_or(name), survey, &mut matcher));
        }
    }
    all.sort_by_key(|run| (run.size().threads, run.size().processes));
    let groups: Vec<_> = all.chunk_by(|a, b| a.size() == b.size()).collect();
    let [smallest, .., largest] = groups[..] else {
        let found = all
            .first()
            .map_or("there is no run".to_owned(), |it| format!("all have {}", it.size()));
        return Err(invalid(format!(
            "a scaling study needs runs of two sizes or more, but {found}"
        )));
    };
    let model = Model::for_runs(all.iter().map(|it| &it.survey.run));
    Ok(Study {
        weak: scaling == Scaling::Weak,
        sizes: groups.iter().map(|runs| at_size(runs, smallest, model, scaling)).collect(),
        findings: losses::find(smallest, largest, scaling)?,
    })
}

fn runtimes(runs: &[Measured]) -> Sample {
    Sample::of(&runs.iter().map(|it| it.survey.run.runtime()).collect::<Vec<_>>())
}

/// The run whose runtime is nearest to the median.
fn typical(runs: &[Measured]) -> &Measured {
    let median = runtimes(runs).median;
    let distance = |run: &Measured| (run.survey.run.runtime() - median).abs();
    runs.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("a size has a run")
}

/// How many times as many threads the first has.
fn growth(runs: &[Measured], reference: &[Measured]) -> f64 {
    runs[0].size().threads as f64 / reference[0].size().threads as f64
}

/// The median of each efficiency, against the typical run of the reference size.
fn median_efficiencies(
    runs: &[Measured],
    reference: &[Measured],
    model: Model,
    scaling: Scaling,
) -> Vec<Figure> {
    let compared =
        |it: &Measured| it.survey.run.compared_with(&typical(reference).survey.run, model, scaling);
    let each: Vec<_> = runs.iter().map(compared).collect();
    let median_figure = |(at, first): (usize, &Figure)| {
        let value = first.value.map(|_| median(each.iter().filter_map(|all| all[at].value.ok())));
        Figure { value, ..*first }
    };
    each[0].iter().enumerate().map(median_figure).collect()
}

/// The same against the reference's median, which none of its runs need have.
fn efficiencies(
    runs: &[Measured],
    reference: &[Measured],
    model: Model,
    scaling: Scaling,
) -> Efficiencies {
    let of_reference = Efficiencies(median_efficiencies(reference, reference, model, scaling));
    let mut figures = median_efficiencies(runs, reference, model, scaling);
    for figure in &mut figures {
        let key = if figure.key == "global" { "computation_scaling" } else { figure.key };
        if let Some(base) = of_reference.get(key).filter(|_| key.ends_with("_scaling")) {
            figure.value = figure.value.map(|value| value / base);
        }
    }
    Efficiencies(figures)
}

fn at_size(runs: &[Measured], reference: &[Measured], model: Model, scaling: Scaling) -> AtSize {
    let runtime = runtimes(runs);
    let growth = growth(runs, reference);
    let problem_growth = if scaling == Scaling::Weak { growth } else { 1.0 };
    let speedup = problem_growth * runtimes(reference).median / runtime.median;
    AtSize {
        size: runs[0].size(),
        runs: runs.iter().map(|it| it.name.clone()).collect(),
        runtime: runtime.median,
        min_runtime: runtime.minimum,
        max_runtime: runtime.maximum,
        speedup,
        efficiency: speedup / growth,
        efficiencies: efficiencies(runs, reference, model, scaling),
        split: Split::reduce(&runs.iter().map(|it| it.survey.split()).collect::<Vec<_>>(), median),
    }
}
