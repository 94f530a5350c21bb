//! A document for a terminal.

use super::{Block, Document};

const LINE_LETTERS: usize = 92;
const INDENT: &str = "   ";

fn push_wrapped(out: &mut String, text: &str, indent: &str) {
    // A line that is one name needs no marks to set it off.
    let sole_name = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    if let Some(name) = sole_name.filter(|name| !name.contains('`')) {
        return out.extend([indent, name, "\n"]);
    }
    let mut line = String::new();
    for word in text.split(' ') {
        let length = indent.len() + line.chars().count() + word.chars().count();
        // A number stays with its unit, and a name in one piece.
        let ends_in_number = line.trim_end().ends_with(|c: char| c.is_ascii_digit());
        let may_break =
            !line.is_empty() && !ends_in_number && line.matches('`').count().is_multiple_of(2);
        if may_break && length > LINE_LETTERS {
            out.extend([indent, line.trim_end(), "\n"]);
            line.clear();
        }
        line.extend([word, " "]);
    }
    out.extend([indent, line.trim_end(), "\n"]);
}

fn push_table(out: &mut String, rows: &[Vec<String>]) {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
    for row in rows {
        let mut line = format!("{:1$}", row[0], widths[0]);
        for (cell, width) in row.iter().zip(&widths).skip(1) {
            line += &format!("  {cell:>width$}");
        }
        out.extend([line.trim_end(), "\n"]);
    }
}

impl Document {
    /// Plain text, in lines of about 100 letters.
    pub fn to_text(&self) -> String {
        let mut out = format!("{}\n", self.title.replace('`', ""));
        let mut needs_gap = false;
        for block in self.blocks.iter().filter(|it| !matches!(it, Block::Chart { .. })) {
            if needs_gap {
                out.push('\n');
            }
            match block {
                Block::Heading(text) | Block::Paragraph(text) => push_wrapped(&mut out, text, ""),
                Block::Table(rows) => push_table(&mut out, rows),
                Block::NumberedList(items) => {
                    for (number, (title, lines)) in (1..).zip(items) {
                        out += &format!("{number}. {title}\n");
                        lines.iter().for_each(|line| push_wrapped(&mut out, line, INDENT));
                    }
                }
                Block::Chart { .. } => {}
            }
            needs_gap = !matches!(block, Block::Heading(_));
        }
        out
    }
}
