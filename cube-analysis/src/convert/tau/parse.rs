//! The text of one TAU profile: one metric on one thread.

use cuber::{Error, ErrorKind, Result};

pub(super) struct Profile<'a> {
    pub(super) metric: &'a str,
    pub(super) timers: Vec<Timer<'a>>,
    /// What sampling has found within the timers.
    pub(super) samples: Vec<Timer<'a>>,
    /// Whether timers were left out that only break others down by parameter or by call site.
    pub(super) has_breakdowns: bool,
    pub(super) has_user_events: bool,
}

pub(super) struct Timer<'a> {
    /// A function, or the last few of a call path with ` => ` between them.
    pub(super) name: &'a str,
    pub(super) calls: f64,
    pub(super) exclusive: f64,
    pub(super) inclusive: f64,
}

pub(super) fn parse(text: &str) -> Result<Profile<'_>> {
    let numbered = cuber::text::lines(text).map(str::trim).zip(1..);
    let mut lines = numbered.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    let (count, metric) = lines.next().and_then(|(line, _)| header(line)).ok_or_else(|| {
        Error::new(
            ErrorKind::Syntax,
            "this is no TAU profile: it must start 'N templated_functions'",
        )
    })?;
    let mut timers = Vec::new();
    let mut samples = Vec::new();
    let mut has_breakdowns = false;
    for found in 0..count {
        let cut_off = || format!("the file is cut off after {found} of {count} timers");
        let (line, number) =
            lines.next().ok_or_else(|| Error::new(ErrorKind::Damaged, cut_off()))?;
        let (timer, groups) = timer(line).ok_or_else(|| {
            let cause =
                "expected a quoted name, then calls, subroutines, exclusive and inclusive value";
            Error::new(ErrorKind::Syntax, format!("line {number}: {cause}"))
        })?;
        let is_in = |names: [&str; 2]| names.iter().any(|group| groups.contains(group));
        if is_in(["TAU_SAMPLE", "TAU_UNWIND"]) {
            samples.push(timer);
        } else if is_in(["TAU_PARAM", "TAU_CALLSITE"]) {
            has_breakdowns = true;
        } else {
            timers.push(timer);
        }
    }
    if let Some((_, number)) = lines.next().filter(|(line, _)| line.starts_with('"')) {
        let cause = format!("line {number}: there are more timers than the {count} announced");
        return Err(Error::new(ErrorKind::Syntax, cause));
    }
    let has_user_events = lines.any(|(line, _)| line.starts_with('"'));
    Ok(Profile { metric, timers, samples, has_breakdowns, has_user_events })
}

fn header(line: &str) -> Option<(u64, &str)> {
    let (count, kind) = line.split_once(char::is_whitespace)?;
    let metric = match kind.trim_start().strip_prefix("templated_functions")? {
        "" => "TIME",
        other => other.strip_prefix("_MULTI").unwrap_or(other).strip_prefix('_')?,
    };
    Some((count.parse().ok()?, metric))
}

/// The timer and its groups. Names may hold quotes, so the line is taken apart from its end.
fn timer(line: &str) -> Option<(Timer<'_>, &str)> {
    let (line, groups) = line.rsplit_once("GROUP=\"").unwrap_or((line, ""));
    let (name, numbers) = line.strip_prefix('"')?.rsplit_once('"')?;
    let numbers =
        numbers.split_whitespace().map(|word| word.parse().ok().filter(|x: &f64| x.is_finite()));
    match numbers.collect::<Option<Vec<_>>>()?[..] {
        [calls, _, exclusive, inclusive, ..] => {
            Some((Timer { name, calls, exclusive, inclusive }, groups))
        }
        _ => None,
    }
}
