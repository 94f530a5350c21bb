//! A result for people to read, as plain text, Markdown or a page.

pub(crate) mod charts;
#[doc(hidden)]
pub mod escape;
mod html;
mod markdown;
mod text;
#[doc(hidden)]
pub mod words;

/// An audit or a scaling study, laid out. Text from a report stays text in each form.
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) title: String,
    pub(crate) blocks: Vec<Block>,
}

/// Its texts are our own words. Whatever a report says is [quoted](escape::quoted) in them.
#[derive(Clone, Debug)]
pub(crate) enum Block {
    Heading(String),
    Paragraph(String),
    /// The first row has the headings, and the first column the labels.
    Table(Vec<Vec<String>>),
    /// Each has a title and some lines.
    NumberedList(Vec<(String, Vec<String>)>),
    /// Only a page shows it.
    Chart {
        caption: String,
        svg: String,
    },
}
