//! Settings from a text.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::shared::Shared;
use crate::{Clock, Result, all_of, invalid, output};

pub(crate) fn apply(shared: &Arc<Shared>, text: &str) -> Result<()> {
    let items = text.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty());
    let pairs = items.map(|item| item.split_once('=').unwrap_or((item, "")));
    let mut pairs: Vec<_> =
        pairs.map(|(key, value)| (key.trim().to_ascii_lowercase(), value.trim())).collect();
    // Paths depend on the rank, and a trace on the wall clock.
    pairs.sort_by_key(|(key, _)| !matches!(key.as_str(), "rank" | "clocks"));
    all_of(pairs.iter().map(|(key, value)| apply_one(shared, key, value)))
}

fn apply_one(shared: &Arc<Shared>, key: &str, value: &str) -> Result<()> {
    let malformed = |wanted: &str| invalid(format!("'{key}' needs {wanted}, not '{value}'"));
    match key {
        "on" | "off" if value.is_empty() => shared.enabled.store(key == "on", Relaxed),
        "on" | "off" => return Err(malformed("no value")),
        "rank" => {
            shared.state().process.rank = Some(value.parse().map_err(|_| malformed("a number"))?);
        }
        "clocks" => all_of(value.split('+').map(|name| add_clock(shared, name.trim())))?,
        "report" | "trace" if value.is_empty() => return Err(malformed("a path")),
        "report" => output::add_report(shared, value.as_ref())?,
        "trace" => output::start_trace(shared, value.as_ref())?,
        "every" => {
            let period = value.parse().ok().and_then(|x| Duration::try_from_secs_f64(x).ok());
            output::repeat(shared, period.ok_or_else(|| malformed("a number of seconds"))?)?;
        }
        _ => {
            let known = "clocks, report, every, trace, rank, off and on";
            return Err(invalid(format!("there is no setting '{key}'; there are {known}")));
        }
    }
    Ok(())
}

fn add_clock(shared: &Shared, name: &str) -> Result<()> {
    match name.to_ascii_lowercase().as_str() {
        "wall" => Ok(()),
        "manual" => shared.use_manual_clock(),
        _ => shared.add_clock(Clock::named(name)?).map(drop),
    }
}
