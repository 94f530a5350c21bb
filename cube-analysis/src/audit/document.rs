//! An audit, laid out.

use super::{Audit, Split};
use crate::document::escape::quoted;
use crate::document::{Block, Document, charts, words};
use crate::pop::Efficiencies;
use crate::survey::findings_list;

/// The efficiencies that are shown, by their keys.
const SHOWN: [(&str, &str); 7] = [
    ("parallel", "Parallel"),
    ("load_balance", "Load balance"),
    ("communication", "Communication"),
    ("serialisation", "Serialisation"),
    ("transfer", "Transfer"),
    ("thread", "Threads"),
    ("offload", "Offloading"),
];
const MOST_COLUMNS: usize = 64;

impl Audit {
    /// The audit as text, Markdown or a page.
    pub fn document(&self) -> Document {
        let mut blocks = vec![Block::Paragraph(self.summary())];
        blocks.push(Block::Chart {
            caption: "How the average thread spends the runtime".to_owned(),
            svg: charts::divided_bar(&Split::series(&[self.split])),
        });
        blocks.push(self.split_table());
        blocks.extend(self.efficiency_table().map(Block::Table));
        if self.findings.is_empty() {
            blocks.push(Block::Paragraph(Self::NO_FINDINGS.to_owned()));
        } else {
            blocks.push(Block::Heading("What to fix, by the estimated gain in runtime".to_owned()));
            blocks.push(findings_list(&self.findings, self.size.processes, self.runtime));
        }
        blocks.extend(self.rank_chart());
        blocks.extend(self.notes.iter().cloned().map(Block::Paragraph));
        Document { title: format!("Audit of {}", quoted(&self.run)), blocks }
    }

    /// What to say in place of findings.
    pub const NO_FINDINGS: &str = "Nothing stands out: no single fix would gain 3% of the runtime.";

    /// A few sentences on the size and the time of the run. Names stand between backticks.
    pub fn summary(&self) -> String {
        let mut text = format!("The runtime is {} on {}", words::seconds(self.runtime), self.size);
        if self.split.startup > 0.0 {
            text += &format!(", besides {} of start-up", words::seconds(self.split.startup));
        }
        text.push('.');
        if let Some(main_loop) = &self.main_loop {
            let share = words::percent(main_loop.runtime, self.runtime);
            text += &format!(" The main loop, {}, takes {share}.", main_loop.description);
        }
        if let Some(hottest) = self.hottest.as_ref().filter(|it| it.seconds >= 0.05 * self.runtime)
        {
            let share = words::percent(hottest.seconds, self.runtime);
            text += &format!(" The most work is in {}: {share} of the runtime.", hottest.name);
        }
        text
    }

    fn split_table(&self) -> Block {
        let series = Split::series(&[self.split]);
        let row = |label: &str, cell: &dyn Fn(&charts::Series) -> String| {
            std::iter::once(label.to_owned()).chain(series.iter().map(cell)).collect()
        };
        Block::Table(vec![
            row("Average thread", &|part| part.name.to_owned()),
            row("Time", &|part| words::seconds(part.values[0])),
            row("Share", &|part| words::percent(part.values[0], self.runtime)),
        ])
    }

    /// The main efficiencies as rows of text, headings first. A single thread has none.
    pub fn efficiency_table(&self) -> Option<Vec<Vec<String>>> {
        let shown: Vec<_> =
            SHOWN.iter().filter(|(key, _)| self.efficiencies.get(key).is_some()).collect();
        let row = |label: &str, all: &Efficiencies| {
            let cell = |(key, _): &&(&str, &str)| {
                all.get(key).map_or("-".to_owned(), |it| format!("{it:.2}"))
            };
            std::iter::once(label.to_owned()).chain(shown.iter().map(cell)).collect()
        };
        let headings = std::iter::once("Efficiency").chain(shown.iter().map(|(_, name)| *name));
        let mut rows =
            vec![headings.map(str::to_owned).collect(), row("Whole run", &self.efficiencies)];
        rows.extend(self.main_loop.as_ref().map(|it| row("Main loop", &it.efficiencies)));
        let is_parallel = self.size.threads > 1 || self.efficiencies.get("offload").is_some();
        (is_parallel && !shown.is_empty()).then_some(rows)
    }

    fn rank_chart(&self) -> Option<Block> {
        if self.masters.len() < 2 {
            return None;
        }
        let per_column = self.masters.len().div_ceil(MOST_COLUMNS);
        let mut labels = Vec::new();
        let mut splits = Vec::new();
        for group in self.masters.chunks(per_column) {
            // A mean would hide the one slow rank among many.
            let work = |(_, split): &&(i64, Split)| split.computation + split.io;
            let (_, busiest) = group.iter().max_by(|a, b| work(a).total_cmp(&work(b)))?;
            labels.push(group[0].0.to_string());
            splits.push(*busiest);
        }
        let caption = match per_column {
            1 => "The seconds of each rank's master thread".to_owned(),
            _ => format!(
                "The seconds of a master thread, for the busiest of each {per_column} ranks"
            ),
        };
        Some(Block::Chart {
            caption,
            svg: charts::stacked_columns(&labels, &Split::series(&splits)),
        })
    }
}
