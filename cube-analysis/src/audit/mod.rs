//! What to fix in a run, and what each fix would gain.
//!
//! ```
//! use cube_analysis::OpenedRun;
//! use cube_analysis::audit::{Kind, audit};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("profile.cubex");
//! # cube_analysis::sample(cube_analysis::SampleProgram::Unbalanced, 4)?.write(&path)?;
//! let run = OpenedRun::open(path, cuber::OpenOptions::new())?;
//! let result = audit(&run)?;
//! let first = &result.findings[0];
//! assert_eq!(first.kind, Kind::Imbalance);
//! assert_eq!(first.path, "main/solve/iteration/boundary");
//! println!("{}", result.document().to_text());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod communication;
mod delays;
mod document;
mod files;
mod hot_spots;
mod overhead;
mod ranks;
mod threads;

use cuber::{Calls, CnodeId, Definitions, Flavour, Places, Result, names};
use serde::Serialize;

use crate::document::words;
use crate::pop::{Efficiencies, Model, measured};
use crate::survey::Survey;
pub use crate::survey::{Finding, Kind, Source, Split, source_file};
use crate::{OpenedRun, Size};
use delays::Delays;
pub(crate) use threads::{SCHEDULE, SHORTEN_LOCK};

const MOST_FINDINGS: usize = 5;
/// What would gain less than this share of the runtime is within the noise of most machines.
const LEAST_SHARE: f64 = 0.03;
/// A hot spot is only a finding in a run that has no loss of this share.
const CLEAR_LOSS: f64 = 0.05;
/// A finding moves down to a callee that has this share of it.
const CALLEE_SHARE: f64 = 0.7;

/// The answer of [`audit`]. Times are seconds of wall-clock time.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The report or the trace that was read.
    pub run: String,
    /// The size of the run.
    #[serde(flatten)]
    pub size: Size,
    /// Whether the causes of waiting come from the analysis of a trace.
    pub has_trace: bool,
    /// The time of the slowest process, without start-up.
    pub runtime: f64,
    /// How the average thread spends it.
    pub split: Split,
    /// Those of the whole run.
    pub efficiencies: Efficiencies,
    /// The calls that are repeated for most of the runtime, if there are such.
    pub main_loop: Option<MainLoop>,
    /// The region with the most work of its own.
    pub hottest: Option<Hottest>,
    /// Up to five, the largest gain first.
    pub findings: Vec<Finding>,
    /// What limits the audit.
    pub notes: Vec<String>,
    /// The rank of each process, and how its master spends the runtime.
    #[serde(skip)]
    masters: Vec<(i64, Split)>,
    #[serde(skip)]
    folded: Option<Vec<Option<CnodeId>>>,
}

/// The main loop of a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MainLoop {
    /// The call path that is repeated, or that repeats several calls.
    pub path: String,
    /// Its time on the slowest process.
    pub runtime: f64,
    /// Its efficiencies.
    pub efficiencies: Efficiencies,
    #[serde(skip)]
    description: String,
}

/// The region with the most work of its own.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hottest {
    /// Its largest call path, as its labels joined by `/`.
    pub path: String,
    /// In all its call paths, on the average process.
    pub seconds: f64,
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    cnode: CnodeId,
}

impl Audit {
    fn unfolded(&self, cnode: CnodeId) -> Vec<CnodeId> {
        let Some(targets) = &self.folded else { return vec![cnode] };
        let origins = (0..).zip(targets).filter(|&(_, &target)| target == Some(cnode));
        origins.map(|(origin, _)| CnodeId::new(origin)).collect()
    }

    /// The call paths of the audited report that a finding is about: one in each iteration.
    pub fn call_paths(&self, finding: &Finding) -> Vec<CnodeId> {
        self.unfolded(finding.cnode)
    }

    /// The same for the [`hottest`](Self::hottest) call path.
    pub fn hottest_call_paths(&self) -> Vec<CnodeId> {
        self.hottest.as_ref().map_or_else(Vec::new, |it| self.unfolded(it.cnode))
    }
}

/// Finds what limits a run.
///
/// Fails for a series, a difference, and a report without a time for each thread.
pub fn audit(run: &OpenedRun) -> Result<Audit> {
    run.report.check_single_run("audit one of them, or study their scaling")?;
    let survey = Survey::new(&run.report, Places::All, true)?;
    let delays = Delays::read(&survey, run.waits.as_deref())?;
    let definitions = survey.definitions();
    let model = Model::for_runs([&survey.run]);
    let main_loop = survey.main_loop.as_ref().map(|(tops, run)| {
        let caller = definitions.call_tree().parent(tops[0]).filter(|_| tops.len() > 1);
        let cnode = caller.unwrap_or(tops[0]);
        let name = words::name(definitions, cnode);
        MainLoop {
            path: names::path(definitions, cnode),
            runtime: run.runtime(),
            efficiencies: Efficiencies(run.efficiencies(model)),
            description: if caller.is_some() {
                format!("the repeated calls of {name}")
            } else {
                name
            },
        }
    });
    let hot_regions = hot_spots::ranked(&survey);
    let hottest = hot_regions.first().map(|&(cnode, seconds)| Hottest {
        path: names::path(definitions, cnode),
        seconds,
        name: words::name(definitions, cnode),
        cnode,
    });
    let runtime = survey.run.runtime();
    let masters = survey.masters.iter().map(|split| split.idle_until(runtime));
    let mut masters: Vec<_> = survey.processes.ranks.iter().copied().zip(masters).collect();
    masters.sort_by_key(|&(rank, _)| rank);
    Ok(Audit {
        run: run.report.path().display().to_string(),
        size: survey.size(),
        has_trace: delays.is_some(),
        runtime,
        split: survey.split(),
        efficiencies: Efficiencies(survey.run.efficiencies(model)),
        main_loop,
        hottest,
        findings: findings(&survey, delays.as_ref(), &hot_regions)?,
        notes: notes(run, &survey),
        masters,
        folded: survey.folded,
    })
}

fn findings(
    survey: &Survey,
    delays: Option<&Delays<'_>>,
    hot_regions: &[(CnodeId, f64)],
) -> Result<Vec<Finding>> {
    let (mut all, waiting_for_files) = files::find(survey)?;
    let (between_ranks, explained) = ranks::find(survey, delays, waiting_for_files)?;
    all.extend(between_ranks);
    all.extend(communication::find(survey, explained)?);
    all.extend(overhead::find(survey)?);
    for finding in threads::find(survey)? {
        // Work that one thread of one rank does is one matter, though both levels lose by it.
        match all.iter_mut().find(|it| (it.kind, it.cnode) == (finding.kind, finding.cnode)) {
            Some(same) => merge(same, finding),
            None => all.push(finding),
        }
    }
    let runtime = survey.run.runtime();
    all.retain(|finding| finding.seconds >= LEAST_SHARE * runtime);
    if all.iter().all(|finding| finding.seconds < CLEAR_LOSS * runtime) {
        all.extend(hot_spots::find(survey, hot_regions)?);
    }
    all.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    all.truncate(MOST_FINDINGS);
    Ok(all)
}

/// The larger part gives the ranks and the advice.
fn merge(kept: &mut Finding, mut other: Finding) {
    if other.seconds > kept.seconds {
        std::mem::swap(kept, &mut other);
    }
    kept.seconds += other.seconds;
    kept.evidence = format!("{} {}", kept.evidence, other.evidence);
}

fn notes(run: &OpenedRun, survey: &Survey) -> Vec<String> {
    let mut notes = Vec::new();
    let runtime = survey.run.runtime();
    if run.report.definitions().partial_reason().is_some() {
        notes.push("The report is partial, so time is missing from all figures.".to_owned());
    }
    if runtime < 0.1 {
        notes.push("The run is so short that chance may decide these figures.".to_owned());
    }
    let threads = survey.processes.threads.len() as f64;
    for &(topic, seconds) in run.waits.iter().flat_map(|waits| &waits.unanalysed) {
        if seconds / threads >= LEAST_SHARE * runtime {
            let share = words::percent(seconds / threads, runtime);
            notes.push(format!(
                "Waiting in {topic} is not analysed; {share} of the time lies there."
            ));
        }
    }
    notes
}

/// The few items with the largest gains, among those that could become a finding.
fn largest_gains<T>(survey: &Survey, gains: impl IntoIterator<Item = (T, f64)>) -> Vec<(T, f64)> {
    // Two gains may add up to one finding.
    let least = LEAST_SHARE * survey.run.runtime() / 2.0;
    let mut large: Vec<_> = gains.into_iter().filter(|&(_, gain)| gain >= least).collect();
    large.sort_by(|a, b| b.1.total_cmp(&a.1));
    large.truncate(MOST_FINDINGS);
    large
}

/// The deepest call path at or below `top` that still has most of a quantity, which is given for
/// each call path alone.
fn locate(definitions: &Definitions, top: CnodeId, own: impl Fn(CnodeId) -> f64) -> CnodeId {
    let tree = definitions.call_tree();
    let subtree: Vec<_> = tree.subtree(top).collect();
    let mut inclusive = vec![0.0; definitions.cnodes().len()];
    for &cnode in subtree.iter().rev() {
        inclusive[cnode.index()] += own(cnode);
        if let Some(parent) = tree.parent(cnode) {
            inclusive[parent.index()] += inclusive[cnode.index()];
        }
    }
    let of = |cnode: &CnodeId| inclusive[cnode.index()];
    let largest_callee = |&caller: &CnodeId| {
        let largest = tree.children(caller).max_by(|a, b| of(a).total_cmp(&of(b)));
        largest.filter(|callee| of(callee) > CALLEE_SHARE * of(&top).max(0.0))
    };
    std::iter::successors(Some(top), largest_callee).last().unwrap_or(top)
}

/// The sum of those of some metrics that the report has, over call paths without their callees.
fn total(survey: &Survey, metrics: &[&str], cnodes: &[CnodeId]) -> Result<f64> {
    let terms: Vec<_> = cnodes.iter().map(|&cnode| (cnode, Flavour::Exclusive)).collect();
    let found = metrics.iter().filter_map(|name| measured(&survey.report, name));
    found.map(|id| Ok(survey.report.value(id, Calls::Paths(&terms), Places::All)?.to_f64())).sum()
}
