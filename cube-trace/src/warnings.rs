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
    /// A state is left while none is open.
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
            Self::StrayPop => ("a state is left while none is open", "the record is skipped"),
            Self::WrongPop => ("a state is left that is not the innermost", "the innermost ends"),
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

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.cause(), self.flaw.words().1)?;
        match self.count {
            1 => Ok(()),
            count => write!(f, " ({count} times in all)"),
        }
    }
}
