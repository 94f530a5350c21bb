//! Extra fields: attributes, parameters, and the sizes of collective operations.

use hashbrown::HashMap;

use super::codes;
use super::fields::{Fields, UNDEFINED};
use super::global::Global;
use super::local::{Local, Table};
use super::lookup::defined;
use crate::{Builder, FieldNames, Result};

/// A name and a value.
pub(super) type Detail = (String, String);

/// The lists of names that the builder knows.
#[derive(Default)]
pub(super) struct Names(HashMap<Vec<String>, FieldNames>);

impl Names {
    /// Gives the details to the builder's latest record.
    pub(super) fn annotate(
        &mut self,
        builder: &mut Builder,
        details: impl Iterator<Item = Detail>,
    ) {
        let (names, values): (Vec<_>, Vec<_>) = details.unzip();
        if !names.is_empty() {
            let names = *self.0.entry(names).or_insert_with_key(|names| builder.field_names(names));
            builder.annotate(names, values);
        }
    }
}

/// The attributes of the next event that are numbers or texts.
pub(super) fn attributes(
    global: &Global,
    local: &Local,
    fields: &mut Fields<'_>,
) -> Result<Vec<Detail>> {
    let mut details = Vec::new();
    for _ in 0..fields.u32()? {
        let name = *defined(&global.attributes, "attribute", local.id(Table::Attribute, fields)?)?;
        let value = match fields.byte()? {
            1 => fields.byte()?.to_string(),
            2 => fields.fixed(2)?.to_string(),
            3 => fields.u32()?.to_string(),
            4 => fields.u64()?.to_string(),
            5 => (fields.byte()? as i8).to_string(),
            6 => (fields.fixed(2)? as i16).to_string(),
            7 => (fields.u32()? as i32).to_string(),
            8 => fields.i64()?.to_string(),
            9 => f32::from_bits(fields.fixed(4)? as u32).to_string(),
            10 => f64::from_bits(fields.fixed(8)?).to_string(),
            11 => global.strings.copy(local.id(Table::String, fields)?)?,
            // All other types refer to a definition.
            _ => {
                fields.u64()?;
                continue;
            }
        };
        details.push((global.strings.copy(name)?, value));
    }
    Ok(details)
}

pub(super) fn parameter(
    global: &Global,
    local: &Local,
    code: u8,
    fields: &mut Fields<'_>,
) -> Result<Detail> {
    let name = *defined(&global.parameters, "parameter", local.id(Table::Parameter, fields)?)?;
    let value = match code {
        codes::PARAMETER_STRING => global.strings.copy(local.id(Table::String, fields)?)?,
        codes::PARAMETER_INT => fields.i64()?.to_string(),
        _ => fields.u64()?.to_string(),
    };
    Ok((global.strings.copy(name)?, value))
}

pub(super) fn collective(
    global: &Global,
    local: &Local,
    fields: &mut Fields<'_>,
) -> Result<Vec<Detail>> {
    /// In an intercommunicator, the highest numbers say that the root is on the caller's side.
    const RANKS_END: u32 = UNDEFINED - 2;
    let mut details = vec![("Operation".into(), codes::COLLECTIVES.get(fields.byte()?).into())];
    let (communicator, root) = (local.id(Table::Communicator, fields)?, fields.u32()?);
    if communicator != UNDEFINED {
        let name = global.strings.counted(global.communicators.name(communicator)?)?;
        details.push(("Communicator".into(), name));
    }
    details.extend((root < RANKS_END).then(|| ("Root".into(), root.to_string())));
    for name in ["Sent", "Received"] {
        details.push((name.into(), fields.u64()?.to_string()));
    }
    Ok(details)
}

/// The fields that [`codes::instant`] names.
pub(super) fn of_instant(names: &[&str], fields: &mut Fields<'_>) -> Result<Vec<Detail>> {
    let mut details = Vec::new();
    for &name in names {
        let number = if name == "#" { fields.byte()?.into() } else { fields.u64()? };
        details.extend((name.len() > 1).then(|| (name.into(), number.to_string())));
    }
    Ok(details)
}
