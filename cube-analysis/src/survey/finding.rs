//! One thing to fix.

use std::fmt;

use cuber::{CnodeId, Definitions, Region, names};
use serde::Serialize;

use crate::document::escape::quoted;
use crate::document::{Block, words};

/// The file of a region's source code, if the report names one.
#[doc(hidden)]
pub fn source_file<'a>(region: &Region<'a>) -> Option<&'a str> {
    // Score-P puts a word such as `MPI` or `CUDA_KERNEL` in place of a file that it does not know.
    Some(region.module).filter(|module| module.contains(|c: char| c == '.' || c.is_lowercase()))
}

/// Why time can be gained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// Some ranks or threads have more work than others.
    Imbalance,
    /// Work that one rank or one thread does alone, or that each repeats.
    Serial,
    /// Ranks or threads wait for each other, though their totals of work are alike.
    Waiting,
    /// Many small messages.
    Messages,
    /// Time in MPI that is not known to be waiting.
    Communication,
    /// Reading and writing files.
    Io,
    /// Much work in one place. It is no lost time.
    HotSpot,
    /// The measurement of many short calls.
    Filter,
    /// In a scaling study, work that shrinks less than it should.
    Computation,
}

impl Kind {
    /// The name to show.
    pub fn title(self) -> &'static str {
        match self {
            Self::Imbalance => "Load imbalance",
            Self::Serial => "Serial part",
            Self::Waiting => "Waiting",
            Self::Messages => "Many small messages",
            Self::Communication => "Communication",
            Self::Io => "File I/O",
            Self::HotSpot => "Hot spot",
            Self::Filter => "Measurement overhead",
            Self::Computation => "Work that scales badly",
        }
    }
}

/// A place in the source code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Source {
    /// As the report names it.
    pub file: String,
    /// Where the region begins, if the report says so.
    pub line: Option<i32>,
}

impl Source {
    /// That of a call path's region or, for a library's function, of its nearest caller.
    fn of(definitions: &Definitions, cnode: CnodeId) -> Option<Self> {
        let mut upwards = std::iter::once(cnode).chain(definitions.call_tree().ancestors(cnode));
        upwards.find_map(|id| {
            let region = definitions.region(definitions.cnode(id).callee);
            let line = (region.begin_line > 0).then_some(region.begin_line);
            Some(Self { file: source_file(&region)?.to_owned(), line })
        })
    }
}

/// The file without its folders, and the line.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(crate::matching::file_name(&self.file))?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// One thing to fix. In its sentences, names stand between backticks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Why time can be gained.
    pub kind: Kind,
    /// The call path, as its labels joined by `/`.
    pub path: String,
    /// Where its code is.
    pub source: Option<Source>,
    /// The ranks on which it happens, in ascending order.
    pub ranks: Vec<i64>,
    /// An estimate of the runtime that a fix would save.
    pub seconds: f64,
    /// What was measured.
    pub evidence: String,
    /// What to do.
    pub advice: &'static str,
    /// The end of `path`, for one line.
    #[serde(skip)]
    pub short_path: String,
    /// The call path in the tree that was surveyed.
    #[serde(skip)]
    pub(crate) cnode: CnodeId,
}

impl Finding {
    pub(crate) fn new(
        definitions: &Definitions,
        kind: Kind,
        cnode: CnodeId,
        ranks: Vec<i64>,
        seconds: f64,
        evidence: String,
        advice: &'static str,
    ) -> Self {
        Self {
            kind,
            path: names::path(definitions, cnode),
            source: Source::of(definitions, cnode),
            ranks,
            seconds,
            evidence,
            advice,
            short_path: words::short_path(definitions, cnode),
            cnode,
        }
    }

    /// Such as `Load imbalance on rank 3: about 0.120 s (13%)`.
    pub fn headline(&self, processes: usize, runtime: f64) -> String {
        let place = match self.ranks.len() {
            _ if processes == 1 => String::new(),
            count if count == processes => " on all ranks".to_owned(),
            _ => format!(" on {}", words::ranks(&self.ranks)),
        };
        let gain = words::seconds(self.seconds);
        let share = words::percent(self.seconds, runtime);
        format!("{}{place}: about {gain} ({share})", self.kind.title())
    }
}

pub(crate) fn findings_list(findings: &[Finding], processes: usize, runtime: f64) -> Block {
    let item = |finding: &Finding| {
        let source = finding.source.as_ref().map(|it| format!("  ({it})")).unwrap_or_default();
        let place = quoted(&format!("{}{source}", finding.short_path));
        let lines = vec![place, finding.evidence.clone(), finding.advice.to_owned()];
        (finding.headline(processes, runtime), lines)
    };
    Block::NumberedList(findings.iter().map(item).collect())
}
