//! A document as one page without scripts.

use cuber::escape_xml;

use super::{Block, Document};

/// All its rules are for `.cube-page`, so they leave the rest of a notebook alone.
const STYLE: &str = include_str!("page.css");

fn element(tag: &str, text: &str) -> String {
    let piece = |(at, piece): (usize, &str)| {
        let is_quoted = at % 2 == 1;
        if is_quoted {
            format!("<code>{}</code>", escape_xml(piece))
        } else {
            escape_xml(piece).into()
        }
    };
    format!("<{tag}>{}</{tag}>", text.split('`').enumerate().map(piece).collect::<String>())
}

fn elements(tag: &str, texts: &[String]) -> String {
    texts.iter().map(|text| element(tag, text)).collect()
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => element("h2", text),
        Block::Paragraph(text) => element("p", text),
        Block::Table(rows) => {
            let row = |(at, cells): (usize, &Vec<String>)| {
                format!("<tr>{}</tr>", elements(if at == 0 { "th" } else { "td" }, cells))
            };
            format!("<table>{}</table>", rows.iter().enumerate().map(row).collect::<String>())
        }
        Block::NumberedList(items) => {
            let item = |(title, lines): &(String, Vec<String>)| {
                format!("<li>{}{}</li>\n", element("strong", title), elements("p", lines))
            };
            format!("<ol>{}</ol>", items.iter().map(item).collect::<String>())
        }
        Block::Chart { caption, svg } => {
            format!("<figure>{}{svg}</figure>", element("figcaption", caption))
        }
    }
}

impl Document {
    /// A whole page with its plots in SVG. It has no scripts, and loads nothing.
    pub fn to_html(&self) -> String {
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
            <meta name=\"viewport\" content=\"width=device-width\">\n{}\n{}</html>\n",
            element("title", &self.title.replace('`', "")),
            self.to_html_fragment()
        )
    }

    /// The same as a part of another page, such as a notebook.
    pub fn to_html_fragment(&self) -> String {
        let title = element("h1", &self.title.replace('`', ""));
        let blocks: Vec<_> = self.blocks.iter().map(block).collect();
        // Jupyter would read what stands between two dollar signs as a formula.
        let classes = "cube-page tex2jax_ignore mathjax_ignore";
        format!(
            "<style>\n{STYLE}</style>\n<div class=\"{classes}\">\n{title}\n{}\n</div>\n",
            blocks.join("\n")
        )
    }
}
