//! A document for a merge request or a wiki.

use super::{Block, Document};

fn table(rows: &[Vec<String>]) -> String {
    let mut lines: Vec<_> = rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect();
    lines.insert(1, format!("|:--|{}", "--:|".repeat(rows[0].len() - 1)));
    lines.join("\n")
}

fn list(items: &[(String, Vec<String>)]) -> String {
    let item = |(number, (title, lines)): (usize, &(String, Vec<String>))| {
        let lines: String = lines.iter().map(|line| format!("\n    - {line}")).collect();
        format!("{number}. **{title}**{lines}")
    };
    (1..).zip(items).map(item).collect::<Vec<_>>().join("\n")
}

impl Document {
    /// Markdown with tables, as GitHub and GitLab read it.
    pub fn to_markdown(&self) -> String {
        let blocks = self.blocks.iter().filter_map(|block| match block {
            Block::Heading(text) => Some(format!("### {text}")),
            Block::Paragraph(text) => Some(text.clone()),
            Block::Table(rows) => Some(table(rows)),
            Block::NumberedList(items) => Some(list(items)),
            Block::Chart { .. } => None,
        });
        format!("## {}\n\n{}\n", self.title, blocks.collect::<Vec<_>>().join("\n\n"))
    }
}
