//! Why a question has no answer.

use serde::Serialize;

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", content = "message", rename_all = "camelCase")]
pub(crate) enum Fault {
    /// The question breaks the protocol.
    Question(String),
    /// A file cannot be read.
    Report(String),
    /// The rules forbid an action: show the message and keep the view.
    Refused(String),
    /// The report's file is no longer the one that the view has numbered its rows in.
    Changed(String),
    /// A newer question has taken its place.
    Cancelled(&'static str),
}

impl From<cuber::Error> for Fault {
    fn from(error: cuber::Error) -> Self {
        Self::Report(error.to_string())
    }
}

pub(crate) fn refused(message: impl Into<String>) -> Fault {
    Fault::Refused(message.into())
}

/// For an error that is about what the user has typed or chosen.
pub(crate) fn refusal(error: cuber::Error) -> Fault {
    refused(error.to_string())
}

pub(crate) fn bad_question(message: impl Into<String>) -> Fault {
    Fault::Question(message.into())
}
