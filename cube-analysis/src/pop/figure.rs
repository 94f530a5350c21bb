//! One number of an analysis, or the reason why there is none.

use std::fmt;

/// What a report would need for a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Need {
    /// The waiting times that Scalasca finds in a trace.
    TraceAnalysis,
    /// The hardware counter of this name.
    Counter(&'static str),
    /// Time spent computing in the selected call paths.
    Computation,
    /// Calls of MPI or SHMEM. Without them, nothing tells a process's work from its waiting.
    Mpi,
    /// Regions of OpenMP or POSIX threads. Without them, the same holds for a thread.
    Threads,
    /// Regions of OpenMP.
    OpenMp,
    /// Calls of a device's API.
    Offload,
    /// Calls of a wrapped library.
    Library,
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TraceAnalysis => f.write_str("needs trace analysis"),
            Self::Counter(name) => write!(f, "needs {name}"),
            Self::Computation => f.write_str("needs computation time"),
            Self::Mpi => f.write_str("no MPI measured"),
            Self::Threads => f.write_str("no threading measured"),
            Self::OpenMp => f.write_str("no OpenMP measured"),
            Self::Offload => f.write_str("no offloading measured"),
            Self::Library => f.write_str("no library wrapped"),
        }
    }
}

/// One row of an analysis. The rows of a list form a tree, in which parents come first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// The name for programs, such as `load_balance`, which is unique among a model's figures.
    pub key: &'static str,
    /// The name to show.
    pub name: &'static str,
    /// The level in the tree, from 0.
    pub depth: usize,
    /// The number, or what is missing for it.
    pub value: Result<f64, Need>,
    /// Whether 1 is ideal and less is worse.
    pub is_efficiency: bool,
}

impl Figure {
    /// The least efficiency that earns each word, from the best down.
    pub const RATINGS: [(f64, &str); 6] = [
        (0.95, "excellent"),
        (0.9, "very good"),
        (0.8, "good"),
        (0.7, "fair"),
        (0.5, "poor"),
        (f64::NEG_INFINITY, "very poor"),
    ];

    /// For an efficiency, a word. It is `good` from 0.8, below which POP sees a need to act.
    pub fn rating(&self) -> Option<&'static str> {
        let value = self.value.ok().filter(|_| self.is_efficiency)?;
        // Rounding error must not cost a step.
        let step = Self::RATINGS.iter().find(|&&(least, _)| value + 1e-9 >= least);
        step.map(|&(_, word)| word)
    }

    /// Whether the figure is a factor that most runs lack, as this one does, and so needs no line.
    pub fn is_absent_factor(&self) -> bool {
        matches!(self.value, Err(Need::Offload | Need::Library))
    }
}

/// A number that passes on what is missing through arithmetic.
pub(super) type Amount = Result<f64, Need>;

pub(super) fn ratio(numerator: Amount, denominator: Amount) -> Amount {
    let (numerator, denominator) = (numerator?, denominator?);
    if denominator > 0.0 { Ok(numerator / denominator) } else { Err(Need::Computation) }
}

pub(super) fn efficiency(
    depth: usize,
    key: &'static str,
    name: &'static str,
    value: Amount,
) -> Figure {
    Figure { key, name, depth, value, is_efficiency: true }
}

pub(super) fn quantity(key: &'static str, name: &'static str, value: Amount) -> Figure {
    Figure { key, name, depth: 0, value, is_efficiency: false }
}

/// The figures of a model. In JSON it is an object with a number or `null` for each key.
#[derive(Clone, Debug, PartialEq)]
pub struct Efficiencies(pub Vec<Figure>);

impl Efficiencies {
    /// The value of a figure, if it has one.
    pub fn get(&self, key: &str) -> Option<f64> {
        self.0.iter().find(|figure| figure.key == key)?.value.ok()
    }
}

impl serde::Serialize for Efficiencies {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|figure| (figure.key, figure.value.ok())))
    }
}
