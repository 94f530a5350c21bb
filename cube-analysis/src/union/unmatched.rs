//! How much of a report has found no match.

use std::fmt;

use cuber::{Places, Report, Result};

use super::Union;

const LISTED_REPORTS: usize = 3;

/// The call paths of one report that another lacks. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unmatched {
    /// How many they are.
    pub count: usize,
    /// How many the report has in all.
    pub all: usize,
    /// Their exclusive share of `time`, from 0 to 1, if the report has any.
    pub share: Option<f64>,
}

impl fmt::Display for Unmatched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} call paths", self.count, self.all)?;
        if let Some(share) = self.share {
            write!(f, ", with {:.1}% of the time,", 100.0 * share)?;
        }
        f.write_str(if self.count == 1 { " has no match" } else { " have no match" })
    }
}

impl Union {
    /// The call paths of the report at place `input` that are false in `is_matched`, by the union's ids.
    pub(crate) fn unmatched(
        &self,
        input: usize,
        report: &Report,
        is_matched: &[bool],
    ) -> Result<Unmatched> {
        let cnodes = &self.origins[input].cnodes;
        let lone = cnodes.pairs().filter(|(united, _)| !is_matched[united.index()]);
        let lone: Vec<_> = lone.map(|(_, own)| own).collect();
        let mut share = None;
        if let Some(time) = report.definitions().find_metric("time").filter(|_| !lone.is_empty()) {
            let seconds = report.call_tree_values(time, Places::All)?.exclusive.to_f64();
            let whole: f64 = cnodes.pairs().map(|(_, own)| seconds[own.index()].abs()).sum();
            let part: f64 = lone.iter().map(|id| seconds[id.index()].abs()).sum();
            share = (whole > 0.0).then(|| part / whole);
        }
        Ok(Unmatched { count: lone.len(), all: cnodes.len(), share })
    }

    /// Says for each of the united reports how much of it some other one lacks, if anything.
    pub fn warnings(&self, reports: &[&Report]) -> Result<Vec<String>> {
        let mut holders = vec![0; self.definitions.cnodes().len()];
        for origins in &self.origins {
            origins.cnodes.pairs().for_each(|(united, _)| holders[united.index()] += 1);
        }
        let is_matched: Vec<_> = holders.iter().map(|&count| count == reports.len()).collect();
        let matched = is_matched.iter().filter(|&&is_matched| is_matched).count();
        let mut lacking = (0..reports.len()).filter(|&at| self.origins[at].cnodes.len() > matched);
        let mut warnings = Vec::new();
        for input in lacking.by_ref().take(LISTED_REPORTS) {
            let unmatched = self.unmatched(input, reports[input], &is_matched)?;
            warnings.push(format!("in {}, {unmatched}", reports[input].path().display()));
        }
        let more = |count| format!("{count} more reports have call paths without a match");
        warnings.extend(Some(lacking.count()).filter(|&count| count > 0).map(more));
        Ok(warnings)
    }
}
