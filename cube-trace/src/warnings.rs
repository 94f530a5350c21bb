//! What was odd about a trace that could be loaded all the same.

use std::fmt;

/// A kind of oddity, and what was done about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// The file ends in the middle of a record.
    CutOff,
    /// The last line has no end, and its last value may be incomplete.
    MaybeCutOff,
    /// States that were entered are never left.
    StillOpen,
    /// A record is earlier than the one before it on its track.
    TimeRunsBackwards,
    /// A state is left that is not open.
    StrayPop,
    /// The state that is said to be left is not the innermost.
    WrongPop,
    /// A variable is changed before it is set.
    UnsetVariable,
    /// Only one end of a link is recorded.
    UnpairedLink,
    /// The two ends of a link have different values.
    LinkValuesDiffer,
    /// A record belongs to a container that was destroyed.
    AfterDestruction,
    /// A record is of a kind that the reader does not know.
    UnknownRecord,
    /// A file that the trace refers to cannot be read.
    MissingFile,
    /// A definition refers to one that the trace lacks.
    MissingDefinition,
    /// A receive or a collective operation ends before the partner that it needs has begun.
    ClockViolation,
    /// Not all members of a collective operation have recorded it.
    IncompleteCollective,
}

impl Flaw {
    /// The cause, and what lenient loading does about it.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::CutOff => ("the file is cut off", "it is read as far as it goes"),
            Self::MaybeCutOff => {
                ("the last line has no end, so the file may be cut off", "it is read as it stands")
            }
            Self::StillOpen => {
                ("a state is never left, so the trace may be cut off", "it ends with the trace")
            }
            Self::TimeRunsBackwards => {
                ("time runs backwards", "the record is moved to the time of the one before")
            }
            Self::StrayPop => ("a state is left that is not open", "the record is skipped"),
            Self::WrongPop => {
                ("a state is left that is not the innermost", "those inside it are split there")
            }
            Self::UnsetVariable => ("a variable is changed before it is set", "it starts at 0"),
            Self::UnpairedLink => ("a link has only one end", "it is left out"),
            Self::LinkValuesDiffer => {
                ("the ends of a link have different values", "the first is used")
            }
            Self::AfterDestruction => {
                ("a record belongs to a destroyed container", "it is skipped")
            }
            Self::UnknownRecord => ("a record is of an unknown kind", "it is skipped"),
            Self::MissingFile => ("a file of the trace cannot be read", "its records are missing"),
            Self::MissingDefinition => ("a definition is missing", "a stand-in takes its place"),
            Self::ClockViolation => (
                "an operation ends before its partner begins, so the clocks disagree",
                "its wait ends with its call",
            ),
            Self::IncompleteCollective => {
                ("a collective operation lacks members", "only the others are waited for")
            }
        }
    }

    /// Why a profile is partial, if records may have been lost.
    pub(crate) fn loss(self) -> Option<&'static str> {
        match self {
            Self::CutOff => Some("the trace is cut off"),
            Self::MissingFile => Some("a file of the trace is missing"),
            Self::StillOpen => Some("the trace ends inside a state"),
            _ => None,
        }
    }

    /// Whether it breaks the format's rules, so that strict loading fails.
    pub(crate) fn is_violation(self) -> bool {
        !matches!(self, Self::MaybeCutOff | Self::StillOpen | Self::AfterDestruction)
    }
}

/// All occurrences of one [`Flaw`]. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The kind.
    pub flaw: Flaw,
    /// How often it occurs.
    pub count: u64,
    /// The line of the first occurrence, in a trace that is text.
    pub line: Option<u64>,
    /// What the first occurrence is about, such as a container or a file, or nothing.
    pub subject: String,
}

impl Warning {
    /// The place and the cause, without the remedy.
    pub(crate) fn cause(&self) -> String {
        let mut text = self.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        text += self.flaw.words().0;
        if !self.subject.is_empty() {
            text += &format!(" ({})", self.subject.replace(char::is_control, " "));
        }
        text
    }
}

/// One warning for each kind of flaw, in the order in which the kinds were found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings(Vec<Warning>);

impl Warnings {
    pub(crate) fn all(&self) -> &[Warning] {
        &self.0
    }

    /// Counts a flaw. The first of its kind keeps its line and its subject.
    #[cold]
    pub(crate) fn add(&mut self, flaw: Flaw, line: Option<u64>, subject: impl FnOnce() -> String) {
        match self.0.iter_mut().find(|warning| warning.flaw == flaw) {
            Some(warning) => warning.count += 1,
            None => self.0.push(Warning { flaw, count: 1, line, subject: subject() }),
        }
    }

    pub(crate) fn merge(&mut self, later: &Self) {
        for other in &later.0 {
            match self.0.iter_mut().find(|warning| warning.flaw == other.flaw) {
                Some(warning) => warning.count += other.count,
                None => self.0.push(other.clone()),
            }
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.cause(), self.flaw.words().1)?;
        match self.count {
            1 => Ok(()),
            count => write!(f, " ({count} times in all)"),
        }
    }
}
