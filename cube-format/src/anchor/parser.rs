//! The outline of an anchor, and the state that the readers of its sections share.

use std::io::Read;

use super::Anchor;
use super::element::{Element, Tag};
use super::numbering::Numbering;
use super::scanner::Scanner;
use crate::definitions::{NewIds, TraitsId};
use crate::{Entity, Error, ErrorKind, Result, limits};

const MAX_WARNINGS: usize = 100;

pub(super) struct Parser<'a> {
    pub(super) scanner: Scanner<'a>,
    pub(super) anchor: Anchor,
    pub(super) is_spec: bool,
    pub(super) fields: Fields,
    pub(super) metric_numbers: Vec<u64>,
    pub(super) regions: Numbering,
    pub(super) cnodes: Numbering,
    pub(super) nodes: Numbering,
    pub(super) groups: Numbering,
    pub(super) locations: Numbering,
    /// For each place in a process, the text of the last plain thread there, and what it says.
    pub(super) usual_threads: Vec<(String, TraitsId)>,
}

/// The text elements and attributes at the start of an entity. The buffers are reused.
pub(super) struct Fields {
    texts: [String; Element::COUNT],
    present: u64,
    attributes: Vec<(String, String)>,
}

impl Fields {
    pub(super) fn get(&self, element: Element) -> Option<&str> {
        (self.present >> element as usize & 1 == 1).then(|| self.texts[element as usize].as_str())
    }

    pub(super) fn text(&self, element: Element) -> &str {
        self.get(element).unwrap_or_default()
    }
}

pub(super) fn parse<'a>(
    input: &'a mut dyn Read,
    outline: fn(&mut Parser<'a>) -> Result<()>,
) -> Result<Anchor> {
    let mut parser = Parser::new(input)?;
    match outline(&mut parser) {
        Ok(()) => {
            for (name, line) in std::mem::take(&mut parser.scanner.skipped) {
                parser.warn(format!("line {line}: the unknown element <{name}> is skipped"));
            }
            if let Some(encoding) = parser.scanner.failed_encoding() {
                parser.warn(format!("bytes that are not valid {encoding} are read as '\u{fffd}'"));
            }
            Ok(parser.anchor)
        }
        Err(error) if matches!(error.kind(), ErrorKind::Syntax | ErrorKind::Limit) => {
            Err(error.context(format_args!("line {}", parser.scanner.line())))
        }
        Err(error) => Err(error),
    }
}

pub(super) fn unexpected(tag: Tag, inside: Element) -> Error {
    Error::syntax(match tag {
        Tag::Open(element) => format!("<{element}> is out of place in <{inside}>"),
        Tag::Close(element) => format!("</{element}> is out of place in <{inside}>"),
        Tag::EndOfText => format!("the text is cut off inside <{inside}>"),
    })
}

/// What a definition refuses is, in a file, a fault of its text.
pub(super) fn as_syntax(error: Error) -> Error {
    if error.kind() == ErrorKind::Invalid { Error::syntax(error.to_string()) } else { error }
}

impl<'a> Parser<'a> {
    fn new(input: &'a mut dyn Read) -> Result<Self> {
        let texts = std::array::from_fn(|_| String::new());
        Ok(Self {
            scanner: Scanner::new(input)?,
            anchor: Anchor::default(),
            is_spec: false,
            fields: Fields { texts, present: 0, attributes: Vec::new() },
            metric_numbers: Vec::new(),
            regions: Numbering::new("regions", limits::ENTITIES),
            cnodes: Numbering::new("call paths", limits::ENTITIES),
            nodes: Numbering::new("system nodes", limits::ENTITIES),
            groups: Numbering::new("location groups", limits::ENTITIES),
            locations: Numbering::new("locations", limits::ENTITIES),
            usual_threads: Vec::new(),
        })
    }

    pub(super) fn document(&mut self) -> Result<()> {
        self.root()?;
        self.open_section(Element::Metrics)?;
        self.metrics()?;
        self.open_section(Element::Program)?;
        self.program()?;
        self.open_section(Element::System)?;
        self.system()?;
        self.anchor.definitions.check_limits()?;
        let mut tag = self.scanner.next_tag()?;
        if tag == Tag::Open(Element::Severity) {
            self.severity()?;
            tag = self.scanner.next_tag()?;
        }
        if tag != Tag::Close(Element::Cube) {
            return Err(unexpected(tag, Element::Cube));
        }
        Ok(())
    }

    fn root(&mut self) -> Result<()> {
        match self.scanner.next_tag() {
            Ok(Tag::Open(Element::Cube)) => {}
            Err(error) if error.kind() != ErrorKind::Syntax => return Err(error),
            _ => return Err(Error::new(ErrorKind::NotAReport, "no <cube> element at the start")),
        }
        let version = self.scanner.required("version")?.into_owned();
        if !matches!(version.split('.').next(), Some("3" | "4")) {
            let message = format!("the anchor has version {version}; only 3 and 4 can be read");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        self.anchor.version = version;
        self.scanner.skips_unknown = true;
        Ok(())
    }

    /// Reads the report's attributes and mirrors up to the opening tag of `section`.
    pub(super) fn open_section(&mut self, section: Element) -> Result<()> {
        let mut url = String::new();
        loop {
            match self.scanner.next_tag()? {
                Tag::Open(element) if element == section => return Ok(()),
                Tag::Open(Element::Attr) => self.attribute(Entity::Report)?,
                Tag::Open(Element::Doc | Element::Mirrors) => {}
                Tag::Close(Element::Doc | Element::Mirrors) => {}
                Tag::Open(Element::Murl) => {
                    self.scanner.text(Element::Murl, &mut url)?;
                    self.anchor.definitions.add_mirror(&url);
                }
                _ if self.is_spec => return Err(Error::syntax("expected <doc> or <metrics>")),
                tag => return Err(unexpected(tag, Element::Cube)),
            }
        }
    }

    pub(super) fn title(&self) -> String {
        self.scanner.attribute("title").unwrap_or_default().into_owned()
    }

    /// Reads the `<attr>` just opened.
    pub(super) fn attribute(&mut self, entity: impl Into<Entity>) -> Result<()> {
        let (key, value) = (self.scanner.required("key")?, self.scanner.required("value")?);
        self.anchor.definitions.set_attribute(entity, &key, &value);
        self.close(Element::Attr)
    }

    pub(super) fn close(&mut self, element: Element) -> Result<()> {
        match self.scanner.next_tag()? {
            Tag::Close(closed) if closed == element => Ok(()),
            tag => Err(unexpected(tag, element)),
        }
    }

    /// Reads attributes and the `wanted` text elements, and returns the first other tag.
    pub(super) fn read_fields(&mut self, wanted: &[Element]) -> Result<Tag> {
        self.fields.present = 0;
        loop {
            match self.scanner.next_tag()? {
                Tag::Open(element) if wanted.contains(&element) => {
                    self.scanner.text(element, &mut self.fields.texts[element as usize])?;
                    self.fields.present |= 1 << element as usize;
                }
                Tag::Open(Element::Attr) => {
                    let key = self.scanner.required("key")?.into_owned();
                    self.fields
                        .attributes
                        .push((key, self.scanner.required("value")?.into_owned()));
                    self.close(Element::Attr)?;
                }
                tag => return Ok(tag),
            }
        }
    }

    /// Gives the attributes that [`read_fields`](Self::read_fields) found to their entity.
    pub(super) fn assign_attributes(&mut self, entity: impl Into<Entity>) {
        let entity = entity.into();
        for (key, value) in self.fields.attributes.drain(..) {
            self.anchor.definitions.set_attribute(entity, &key, &value);
        }
    }

    pub(super) fn warn(&mut self, message: String) {
        let warnings = &mut self.anchor.warnings;
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&message) {
            warnings.push(message);
        }
    }

    /// Once all entities are read, moves each to the id that the anchor states.
    pub(super) fn renumber(&mut self) -> Result<NewIds> {
        let new_ids = NewIds {
            metrics: self.metric_ranks()?,
            regions: self.regions.ranks()?,
            cnodes: self.cnodes.gapless_ranks()?,
            // Nothing refers to these two, and old files count machines and nodes apart.
            nodes: self.nodes.gapless_ranks().unwrap_or_default(),
            groups: self.groups.gapless_ranks().unwrap_or_default(),
            locations: self.locations.gapless_ranks()?,
        };
        self.anchor.definitions.renumber(&new_ids, std::mem::take(&mut self.metric_numbers));
        self.anchor.definitions.read_estimates_attribute();
        Ok(new_ids)
    }
}
