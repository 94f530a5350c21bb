//! The time and the ranks of a trace that need not fit in memory, to choose a part of it.

use cube_trace::Kind;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Request, Result};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExtentQuestion {
    trace: String,
}

impl ExtentQuestion {
    pub(crate) fn answer(&self, request: Request<'_>) -> Result<Value> {
        let store = &request.explorer.store;
        let key = format!("extent of {:?} {}", self.trace, store.version(&self.trace));
        let sum_up = || {
            let summary = store.sum_up_trace(&self.trace)?;
            let extent = json!({
                "start": summary.start,
                "end": summary.end,
                "ranks": summary.ranks.len(),
                "firstRank": summary.ranks.first(),
                "lastRank": summary.ranks.last(),
                "states": summary.count(Kind::State),
            });
            Ok((extent, 0))
        };
        Ok(Value::clone(&*request.explorer.traces.get(&key, sum_up)?))
    }
}
