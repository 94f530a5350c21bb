//! The `<program>` section: regions, then the call tree.

use super::element::Element::{self, Descr, MangledName, Name, Paradigm, Role, Url};
use super::element::Tag;
use super::parser::{Parser, unexpected};
use super::shortcuts::{PlainCall, PlainRegion, RegionEnd, closing};
use super::text::number;
use crate::{Cnode, CnodeId, Error, Parameter, Region, RegionId, Result};

impl Parser<'_> {
    pub(super) fn program(&mut self) -> Result<()> {
        self.anchor.definitions.titles_mut().calls = self.title();
        let mut tag = self.scanner.next_tag()?;
        let mut module = String::new();
        while tag == Tag::Open(Element::Region) {
            self.region(&mut module)?;
            self.plain_regions()?;
            tag = self.scanner.next_tag()?;
        }
        let region_place = self.regions.places();
        let mut open: Option<CnodeId> = None;
        loop {
            match (tag, open) {
                (Tag::Open(Element::Cnode), _) => open = Some(self.cnode(open, &region_place)?),
                (Tag::Open(Element::Parameter), Some(id)) => self.parameter(id)?,
                (Tag::Open(Element::Attr), Some(id)) => self.attribute(id)?,
                (Tag::Close(Element::Cnode), Some(id)) => {
                    open = self.anchor.definitions.call_tree().parent(id);
                }
                (Tag::Close(Element::Program), None) => return Ok(()),
                _ => return Err(unexpected(tag, Element::Program)),
            }
            open = self.plain_calls(open, &region_place)?;
            tag = self.scanner.next_tag()?;
        }
    }

    fn plain_regions(&mut self) -> Result<()> {
        let mut last_end: Option<RegionEnd> = None;
        while let Some(region) = PlainRegion::scan(self.scanner.ahead()) {
            let rest = &self.scanner.ahead()[region.length..];
            if last_end.as_ref().is_none_or(|end| !rest.starts_with(&end.text)) {
                last_end = RegionEnd::scan(rest);
            }
            let Some(end) = &last_end else { break };
            self.regions.push(region.id)?;
            self.anchor.definitions.add_region(Region {
                name: &region.name,
                mangled_name: region.mangled_name.as_deref().unwrap_or(&region.name),
                paradigm: &end.paradigm,
                role: &end.role,
                module: &region.module,
                begin_line: region.lines[0],
                end_line: region.lines[1],
                url: &end.url,
                description: &end.description,
            });
            self.scanner.advance(region.length + end.text.len());
        }
        Ok(())
    }

    /// Reads on while the tags have the usual layout, and returns the call path that is then open.
    fn plain_calls(
        &mut self,
        mut open: Option<CnodeId>,
        region_place: &impl Fn(u64) -> Option<u32>,
    ) -> Result<Option<CnodeId>> {
        let definitions = &mut self.anchor.definitions;
        loop {
            if let Some(call) = PlainCall::scan(self.scanner.ahead())
                && let Some(place) = region_place(call.callee)
            {
                self.cnodes.push(call.id)?;
                open = Some(definitions.add_cnode(Cnode::new(RegionId::new(place)), open));
                self.scanner.advance(call.length);
            } else if let Some(id) = open
                && let Some(length) = closing(self.scanner.ahead(), "</cnode>")
            {
                open = definitions.call_tree().parent(id);
                self.scanner.advance(length);
            } else {
                return Ok(open);
            }
        }
    }

    /// A line number; one that is absent or absurd is unknown.
    fn line_attribute(&self, name: &str) -> Result<i32> {
        let Some(text) = self.scanner.attribute(name) else { return Ok(-1) };
        Ok(number::<i128>(&text, name)?.try_into().unwrap_or(-1))
    }

    fn region(&mut self, module: &mut String) -> Result<()> {
        self.regions.push(self.scanner.required_number("id")?)?;
        module.replace_range(.., &self.scanner.attribute("mod").unwrap_or_default());
        let (begin_line, end_line) = (self.line_attribute("begin")?, self.line_attribute("end")?);
        let tag = self.read_fields(&[Name, MangledName, Paradigm, Role, Url, Descr])?;
        if tag != Tag::Close(Element::Region) {
            return Err(unexpected(tag, Element::Region));
        }
        let fields = &self.fields;
        let plain = Region::new(fields.text(Name)).with_source(module, begin_line, end_line);
        let id = self.anchor.definitions.add_region(Region {
            mangled_name: fields.get(MangledName).unwrap_or(plain.mangled_name),
            paradigm: fields.get(Paradigm).unwrap_or(plain.paradigm),
            role: fields.get(Role).unwrap_or(plain.role),
            url: fields.text(Url),
            description: fields.text(Descr),
            ..plain
        });
        self.assign_attributes(id);
        Ok(())
    }

    fn cnode(
        &mut self,
        parent: Option<CnodeId>,
        region_place: &impl Fn(u64) -> Option<u32>,
    ) -> Result<CnodeId> {
        let id = self.scanner.required_number("id")?;
        self.cnodes.push(id)?;
        let callee = self.scanner.required_number("calleeId")?;
        let place = region_place(callee).ok_or_else(|| {
            Error::syntax(format!("call path {id} calls region {callee}, which is not defined"))
        })?;
        let (module, line) = (self.scanner.attribute("mod"), self.line_attribute("line")?);
        let cnode = Cnode::new(RegionId::new(place));
        let cnode = cnode.with_call_site(module.as_deref().unwrap_or_default(), line);
        Ok(self.anchor.definitions.add_cnode(cnode, parent))
    }

    fn parameter(&mut self, cnode: CnodeId) -> Result<()> {
        let (key, text) = (self.scanner.required("parkey")?, self.scanner.required("parvalue")?);
        let value = if self.scanner.is_attribute("partype", "numeric") {
            Parameter::Number(number(&text.replace(',', "."), "parvalue")?)
        } else {
            Parameter::Text(&text)
        };
        self.anchor.definitions.add_parameter(cnode, &key, value);
        self.close(Element::Parameter)
    }
}
