//! A scaling study, laid out.

use super::{AtSize, Study};
use crate::document::charts::{self, COLORS, LIGHT_GREY, Series};
use crate::document::{Block, Document, words};
use crate::survey::{Split, findings_list};

/// The POP efficiencies that are shown, by their keys.
const SHOWN: [(&str, &str); 4] = [
    ("load_balance", "Load balance"),
    ("communication", "Communication"),
    ("thread", "Threads"),
    ("computation_scaling", "Computation"),
];

impl AtSize {
    /// Such as `8`, or `8 × 4` for eight processes of four threads.
    fn label(&self) -> String {
        let crate::Size { processes, threads } = self.size;
        match threads / processes {
            _ if threads % processes != 0 => format!("{processes} ({threads})"),
            1 => processes.to_string(),
            each => format!("{processes} × {each}"),
        }
    }
}

impl Study {
    /// The study as text, Markdown or a page.
    pub fn document(&self) -> Document {
        let (first, last) = (&self.sizes[0], &self.sizes[self.sizes.len() - 1]);
        let mut summary = format!(
            "From {} to {}, the speed-up is {} of an ideal {}.",
            first.size,
            last.size,
            words::number(last.speedup),
            words::number(last.speedup / last.efficiency),
        );
        if !self.weak && last.speedup < 1.1 {
            summary += " If the problem grows with the run, ask for weak scaling.";
        }
        let mut blocks = vec![Block::Paragraph(summary), self.table()];
        if self.findings.is_empty() {
            let text = "No call path loses 2% of the largest size's runtime against ideal scaling.";
            blocks.push(Block::Paragraph(text.to_owned()));
        } else {
            let text = "What holds it back, by the estimated runtime lost at the largest size";
            blocks.push(Block::Heading(text.to_owned()));
            blocks.push(findings_list(&self.findings, last.size.processes, last.runtime));
        }
        blocks.extend(self.charts());
        let title = if self.weak { "Weak scaling" } else { "Strong scaling" };
        Document { title: title.to_owned(), blocks }
    }

    fn shown_efficiencies(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        SHOWN
            .into_iter()
            .filter(|(key, _)| self.sizes.iter().any(|it| it.efficiencies.get(key).is_some()))
    }

    fn table(&self) -> Block {
        let is_repeated = self.sizes.iter().any(|it| it.runs.len() > 1);
        let has_threads = self.sizes.iter().any(|it| it.size.threads > it.size.processes);
        let mut headings = vec![if has_threads { "Ranks × threads" } else { "Ranks" }, "Runtime"];
        if is_repeated {
            headings.extend(["Runs", "Spread"]);
        }
        headings.extend(["Speed-up", "Efficiency"]);
        headings.extend(self.shown_efficiencies().map(|(_, name)| name));
        let mut rows = vec![headings.into_iter().map(str::to_owned).collect()];
        for it in &self.sizes {
            let mut row = vec![it.label(), words::seconds(it.runtime)];
            if is_repeated {
                let spread = words::percent(it.max_runtime - it.min_runtime, it.runtime);
                row.extend([
                    it.runs.len().to_string(),
                    if it.runs.len() > 1 { spread } else { "-".into() },
                ]);
            }
            row.extend([it.speedup, it.efficiency].map(|value| format!("{value:.2}")));
            let cell = |(key, _)| {
                it.efficiencies.get(key).map_or("-".to_owned(), |value| format!("{value:.2}"))
            };
            row.extend(self.shown_efficiencies().map(cell));
            rows.push(row);
        }
        Block::Table(rows)
    }

    fn charts(&self) -> [Block; 3] {
        let labels: Vec<_> = self.sizes.iter().map(AtSize::label).collect();
        let series = |name, color, value: &dyn Fn(&AtSize) -> f64| Series {
            name,
            color,
            values: self.sizes.iter().map(value).collect(),
        };
        let speedups = [
            series("Measured", COLORS[0], &|it| it.speedup),
            series("Ideal", LIGHT_GREY, &|it| it.speedup / it.efficiency),
        ];
        let range = |it: &AtSize| {
            [it.max_runtime, it.min_runtime].map(|time| it.speedup * it.runtime / time)
        };
        let ranges: Vec<_> = self.sizes.iter().map(range).collect();
        let mut efficiencies = vec![series("Efficiency", COLORS[0], &|it| it.efficiency)];
        for ((key, name), color) in self.shown_efficiencies().zip(&COLORS[1..]) {
            efficiencies
                .push(series(name, color, &|it| it.efficiencies.get(key).unwrap_or(f64::NAN)));
        }
        let splits: Vec<_> = self.sizes.iter().map(|it| it.split).collect();
        let chart = |caption: &str, svg| Block::Chart { caption: caption.to_owned(), svg };
        [
            chart("Speed-up at each size", charts::lines(&labels, &speedups, &ranges)),
            chart("Efficiencies at each size", charts::lines(&labels, &efficiencies, &[])),
            chart(
                "The seconds of the average thread at each size",
                charts::stacked_columns(&labels, &Split::series(&splits)),
            ),
        ]
    }
}
