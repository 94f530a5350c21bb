//! Paths that name a part of a trace.

use cube_trace::TraceReader;
use cuber::{Error, ErrorKind, Result};

/// Follows the path of a trace, before settings that choose a part of it: `from=2&to=3&ranks=0-7`.
/// Nothing lies below a file, so no path of one is taken for a part.
const PART_MARK: &str = "/?";

/// The path of a trace's file, and the settings that choose a part of it.
pub(super) fn split(path: &str) -> (&str, &str) {
    let parts =
        path.rsplit_once(PART_MARK).filter(|(_, part)| part.contains('=') && !part.contains('/'));
    parts.unwrap_or((path, ""))
}

pub(super) fn choose<'a>(mut reader: TraceReader<'a>, part: &str) -> Result<TraceReader<'a>> {
    let invalid = |cause: String| Error::new(ErrorKind::Invalid, cause);
    let seconds =
        |text: &str| text.parse().map_err(|_| invalid(format!("'{text}' is no number of seconds")));
    let [mut from, mut to] = [None; 2];
    for setting in part.split_terminator('&') {
        match setting.split_once('=') {
            Some(("from", text)) => from = Some(seconds(text)?),
            Some(("to", text)) => to = Some(seconds(text)?),
            Some(("ranks", text)) => reader = reader.ranks(cube_trace::parse_ranks(text)?),
            _ => return Err(invalid(format!("'{setting}' chooses no part of a trace"))),
        }
    }
    reader.range(from, to)
}
