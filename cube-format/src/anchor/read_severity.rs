//! The `<severity>` section, in which a CUBE3 file holds its values as text.

use hashbrown::HashMap;

use super::element::{Element, Tag};
use super::parser::{Parser, unexpected};
use super::text::number;
use crate::{CnodeId, Error, MetricId, Result, Value, ValueType, Values};

impl Parser<'_> {
    pub(super) fn severity(&mut self) -> Result<()> {
        let definitions = &self.anchor.definitions;
        let metrics: HashMap<u64, MetricId> =
            definitions.metrics().map(|id| (definitions.metric_number(id), id)).collect();
        let mut open: Option<MetricId> = None;
        let mut text = String::new();
        loop {
            match (self.scanner.next_tag()?, open) {
                (Tag::Open(Element::Matrix), None) => {
                    let number = self.scanner.required_number("metricId")?;
                    let unknown = || Error::syntax(format!("metric {number} is not defined"));
                    open = Some(*metrics.get::<u64>(&number).ok_or_else(unknown)?);
                }
                (Tag::Open(Element::Row), Some(metric)) => self.row(metric, &mut text)?,
                (Tag::Close(Element::Matrix), Some(_)) => open = None,
                (Tag::Close(Element::Severity), None) => return Ok(()),
                (tag, _) => return Err(unexpected(tag, Element::Severity)),
            }
        }
    }

    fn row(&mut self, metric: MetricId, text: &mut String) -> Result<()> {
        let definitions = &mut self.anchor.definitions;
        let cnode = CnodeId::new(self.scanner.required_number("cnodeId")?);
        if cnode.index() >= definitions.cnodes().len() {
            return Err(Error::syntax(format!("call path {cnode} is not defined")));
        }
        self.scanner.text(Element::Row, text)?;
        let (count, locations) = (text.split_ascii_whitespace().count(), definitions.locations());
        if count > locations.len() {
            let message = format!("a row has {count} values for {} locations", locations.len());
            return Err(Error::syntax(message));
        }
        let value_type = &mut definitions.metric_mut(metric).value_type;
        if !value_type.is_scalar() {
            *value_type = ValueType::Double;
        }
        let mut row = Values::neutral(*value_type, count);
        for (index, word) in text.split_ascii_whitespace().enumerate() {
            // CubeLib prints the minimum or maximum of nothing as a dash.
            if word != "-" || value_type.is_additive() {
                row.set(index, &parse_like(&row.get(index), word)?)?;
            }
        }
        self.anchor.rows.push((metric, cnode, row));
        Ok(())
    }
}

/// Reads a value of the same variant as `like`. Integers may be written as floats.
fn parse_like(like: &Value, word: &str) -> Result<Value> {
    let float = || number::<f64>(word, "a value");
    Ok(match like {
        Value::Int(_) => Value::Int(word.parse().or_else(|_| float().map(|x| x as i64))?),
        Value::UInt(_) => Value::UInt(word.parse().or_else(|_| float().map(|x| x as u64))?),
        Value::Min(_) => Value::Min(float()?),
        Value::Max(_) => Value::Max(float()?),
        _ => Value::Double(float()?),
    })
}
