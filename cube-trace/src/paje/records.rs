//! What each record does to the trace.

use super::header::{Action, Field, Header, Layout};
use super::repeats::Effect;
use super::{Reader, syntax};
use crate::builder::LinkHalf;
use crate::{Builder, Container, ContainerId, Flaw, Kind, Result, Type, TypeId};
use crate::{Value, ValueId};

/// The fields of a line, by their meaning.
#[derive(Clone, Copy)]
struct Record<'a> {
    layout: &'a Layout,
    fields: &'a [&'a str],
}

impl<'a> Record<'a> {
    /// A required field.
    #[inline]
    fn get(self, field: Field) -> &'a str {
        self.fields[self.layout.positions[field as usize]]
    }

    fn optional(self, field: Field) -> Option<&'a str> {
        let position = self.layout.positions[field as usize];
        self.fields.get(position).copied().filter(|text| position > 0 && !text.is_empty())
    }

    /// The text by which later records refer to what this one defines.
    fn reference(self) -> &'a str {
        self.optional(Field::Alias).unwrap_or(self.get(Field::Name))
    }

    fn extras(self) -> impl Iterator<Item = &'a str> {
        self.layout.extra_positions.iter().map_while(|&position| self.fields.get(position).copied())
    }

    /// Has `add` give the record to the builder, along with its extra fields.
    #[inline]
    fn add_to(self, builder: &mut Builder<'_>, add: impl FnOnce(&mut Builder<'_>)) {
        if self.extras().next().is_none() {
            return add(builder);
        }
        builder.with_fields(self.layout.extra_names, self.extras(), add);
    }

    /// A colour that cannot be read is left to the viewer's choice.
    fn color(self) -> Option<[u8; 3]> {
        let parts = self.optional(Field::Color)?.split([' ', '\t', ',']);
        let mut numbers = parts.filter(|part| !part.is_empty()).map(str::parse::<f64>);
        let mut channel = || Some((numbers.next()?.ok()? * 255.0).round() as u8);
        Some([channel()?, channel()?, channel()?])
    }
}

impl Reader<'_> {
    #[inline]
    pub(super) fn record(&mut self, header: &Header, fields: &[&str]) -> Result<()> {
        let layout = header.layout(fields[0])?;
        if fields.len() <= layout.required_length {
            let Layout { event, required_length: wanted, .. } = layout;
            let found = fields.len() - 1;
            return Err(syntax(format!("{event} needs {wanted} values, and has {found}")));
        }
        let record = Record { layout, fields };
        if matches!(layout.action, Action::DefineType(_) | Action::DefineValue | Action::Create) {
            self.repeats.forget();
        }
        match layout.action {
            Action::Set | Action::Push | Action::Pop | Action::Reset => {
                self.entity(record, Kind::State)?;
            }
            Action::Event => self.entity(record, Kind::Event)?,
            Action::SetVariable | Action::AddVariable | Action::SubVariable => {
                self.entity(record, Kind::Variable)?;
            }
            Action::StartLink | Action::EndLink => self.entity(record, Kind::Link)?,
            Action::DefineType(kind) => self.define_type(record, kind)?,
            Action::DefineValue => self.define_value(record)?,
            Action::Create => self.create(record)?,
            Action::Destroy => {
                let container = self.container(record, Field::Name)?;
                self.type_of(record, Field::Type, Kind::Container)?;
                self.builder
                    .destroy_container(container, self.clock.ticks(record.get(Field::Time))?);
            }
            Action::Include => self.parts.push_back(record.get(Field::Filename).to_owned()),
            Action::Ignore => {}
            Action::Unknown => self.builder.warn(Flaw::UnknownRecord, &layout.event),
        }
        Ok(())
    }

    /// A record of a state, an event, a variable or a link.
    #[inline]
    fn entity(&mut self, record: Record<'_>, kind: Kind) -> Result<()> {
        let time = self.clock.ticks(record.get(Field::Time))?;
        let (container, type_id) = self.place(record, kind)?;
        let track = self.builder.track(container, type_id);
        let text = record.get(Field::Value);
        match record.layout.action {
            Action::SetVariable => {
                let value = number(text)?;
                record.add_to(&mut self.builder, |it| it.set_variable(track, time, value));
            }
            action @ (Action::AddVariable | Action::SubVariable) => {
                let sign = if action == Action::AddVariable { 1.0 } else { -1.0 };
                let amount = sign * number(text)?;
                record.add_to(&mut self.builder, |it| it.add_to_variable(track, time, amount));
            }
            action @ (Action::StartLink | Action::EndLink) => {
                let is_start = action == Action::StartLink;
                let end = if is_start { Field::StartContainer } else { Field::EndContainer };
                let size = record.optional(Field::Size).and_then(|size| size.parse().ok());
                let half = LinkHalf {
                    is_start,
                    container: self.container(record, end)?,
                    time,
                    value: self.value(type_id, text),
                    bytes: size.unwrap_or(0.0_f64) as u64,
                };
                let key = record.get(Field::Key);
                record.add_to(&mut self.builder, |it| it.link_half(track, half, key));
            }
            action => {
                let has_value = !matches!(action, Action::Pop | Action::Reset);
                let effect =
                    Effect { action, track, value: has_value.then(|| self.value(type_id, text)) };
                record.add_to(&mut self.builder, |it| effect.apply(it, time));
                let Layout { positions, extra_positions, .. } = record.layout;
                let is_simple = positions[Field::Time as usize] == 1 && extra_positions.is_empty();
                self.repeatable = is_simple.then_some(effect);
            }
        }
        Ok(())
    }

    #[inline]
    fn container(&self, record: Record<'_>, field: Field) -> Result<ContainerId> {
        self.containers.find("container", record.get(field))
    }

    #[inline]
    fn type_of(&self, record: Record<'_>, field: Field, kind: Kind) -> Result<TypeId> {
        let id = self.types.find("type", record.get(field))?;
        let found = &self.builder.outline[id];
        if found.kind != kind {
            return Err(syntax(format!("`{}` is no {} type", found.name, kind.name())));
        }
        Ok(id)
    }

    /// The record's container, and its type, which that container must be able to hold.
    #[inline]
    fn place(&self, record: Record<'_>, kind: Kind) -> Result<(ContainerId, TypeId)> {
        let type_id = self.type_of(record, Field::Type, kind)?;
        let container = self.container(record, Field::Container)?;
        let trace = &self.builder.outline;
        if trace[type_id].parent != trace[container].type_id {
            let (name, holder) = (&trace[type_id].name, &trace[container]);
            let (holder, its_type) = (&holder.name, &trace[holder.type_id].name);
            return Err(syntax(format!(
                "the type `{name}` is not a child of `{its_type}`, the type of `{holder}`"
            )));
        }
        Ok((container, type_id))
    }

    #[inline]
    fn value(&mut self, type_id: TypeId, text: &str) -> ValueId {
        let names = &mut self.values[type_id.index()];
        names.get(text).unwrap_or_else(|| {
            let id = self.builder.add_value(Value::new(text, type_id));
            names.assume(text, id);
            id
        })
    }

    fn define_type(&mut self, record: Record<'_>, kind: Kind) -> Result<()> {
        let parent = self.type_of(record, Field::Type, Kind::Container)?;
        if kind == Kind::Link {
            self.type_of(record, Field::StartContainerType, Kind::Container)?;
            self.type_of(record, Field::EndContainerType, Kind::Container)?;
        }
        let (name, color) = (record.get(Field::Name), record.color());
        self.types.check_free("type", record.reference())?;
        let id = self.builder.add_type(Type { color, ..Type::new(name, kind, parent) });
        self.types.define(record.reference(), name, id);
        self.values.push(Default::default());
        Ok(())
    }

    fn define_value(&mut self, record: Record<'_>) -> Result<()> {
        let type_id = self.types.find("type", record.get(Field::Type))?;
        let (name, color) = (record.get(Field::Name), record.color());
        let names = &mut self.values[type_id.index()];
        names.check_free("value", record.reference())?;
        let id = self.builder.add_value(Value { color, ..Value::new(name, type_id) });
        names.define(record.reference(), name, id);
        Ok(())
    }

    fn create(&mut self, record: Record<'_>) -> Result<()> {
        let time = self.clock.ticks(record.get(Field::Time))?;
        let (parent, type_id) = self.place(record, Kind::Container)?;
        let name = record.get(Field::Name);
        self.containers.check_free("container", record.reference())?;
        let names = &self.builder.outline.field_names[record.layout.extra_names.index()];
        let fields = names.iter().cloned().zip(record.extras().map(str::to_owned)).collect();
        let container = Container { fields, ..Container::new(name, type_id, parent, time) };
        let id = self.builder.add_container(container);
        self.containers.define(record.reference(), name, id);
        self.parts.extend(record.optional(Field::Filename).map(str::to_owned));
        Ok(())
    }
}

fn number(text: &str) -> Result<f64> {
    text.parse().map_err(|_| syntax(format!("the value `{text}` is not a number")))
}
