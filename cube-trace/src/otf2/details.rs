//! Extra fields: attributes, parameters, and the sizes of collective operations.

use super::DetailValue::{Double, Float, Signed, Text, Unsigned};
use super::events::Turn;
use super::fields::Fields;
use super::local::Table;
use super::{Collective, Consumer, Detail, Event, codes};
use crate::Result;

impl<'a, C: Consumer<'a>> Turn<'_, 'a, C> {
    fn string(&self, fields: &mut Fields<'_>) -> Result<&'a str> {
        self.global().string(self.id(Table::String, fields)?)
    }

    /// Notes the attributes of the next event that are numbers or texts.
    pub(super) fn attributes(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        if !self.shared.consumer.wants_details() {
            return Ok(());
        }
        self.own.attributes.clear();
        let global = self.global();
        for _ in 0..fields.u32()? {
            let name =
                *global.attributes.defined("attribute", self.id(Table::Attribute, fields)?)?;
            let value = match fields.byte()? {
                1 => Unsigned(fields.byte()?.into()),
                2 => Unsigned(fields.fixed(2)?),
                3 => Unsigned(fields.u32()?.into()),
                4 => Unsigned(fields.u64()?),
                5 => Signed((fields.byte()? as i8).into()),
                6 => Signed((fields.fixed(2)? as i16).into()),
                7 => Signed((fields.u32()? as i32).into()),
                8 => Signed(fields.i64()?),
                9 => Float(f32::from_bits(fields.fixed(4)? as u32)),
                10 => Double(f64::from_bits(fields.fixed(8)?)),
                11 => Text(self.string(fields)?),
                // All other types refer to a definition.
                _ => {
                    fields.u64()?;
                    continue;
                }
            };
            self.own.attributes.push(Detail { name: global.string(name)?, value });
        }
        Ok(())
    }

    pub(super) fn parameter(&mut self, code: u8, fields: &mut Fields<'_>) -> Result<()> {
        if !self.shared.consumer.wants_details() {
            return Ok(());
        }
        let global = self.global();
        let name = *global.parameters.defined("parameter", self.id(Table::Parameter, fields)?)?;
        let value = match code {
            codes::PARAMETER_STRING => Text(self.string(fields)?),
            codes::PARAMETER_INT => Signed(fields.i64()?),
            _ => Unsigned(fields.u64()?),
        };
        self.own.calls.add_details([Detail { name: global.string(name)?, value }]);
        Ok(())
    }

    #[inline]
    pub(super) fn describe_collective(&mut self, collective: Collective) {
        if !self.shared.consumer.wants_details() {
            return;
        }
        let known = [
            ("Operation", Some(Text(collective.name()))),
            ("Communicator", self.global().communicators.name(collective.communicator).map(Text)),
            ("Root", collective.root.map(|root| Unsigned(root.into()))),
            ("Sent", collective.sent.map(Unsigned)),
            ("Received", collective.received.map(Unsigned)),
        ];
        let detail = |(name, value): (_, Option<_>)| Some(Detail { name, value: value? });
        self.own.calls.add_details(known.into_iter().filter_map(detail));
    }

    /// An event that [`codes::instant`] knows. Fields whose value is undefined are left out.
    pub(super) fn instant(
        &mut self,
        name: &'static str,
        field_names: &[&'static str],
        fields: &mut Fields<'_>,
    ) -> Result<()> {
        for &name in field_names.iter().filter(|_| self.shared.consumer.wants_details()) {
            let number =
                if name == "#" { Some(fields.byte()?.into()) } else { fields.defined_u64()? };
            let shown = number.filter(|_| name.len() > 1);
            self.own
                .attributes
                .extend(shown.map(|number| Detail { name, value: Unsigned(number) }));
        }
        self.emit_with_attributes(Event::Instant(name));
        Ok(())
    }
}
