//! The `<metrics>` section.

use super::element::{Element, Tag};
use super::parser::{Parser, as_syntax, unexpected};
use crate::{Error, Metric, MetricId, MetricKind, Result, ValueType, limits};

impl Parser<'_> {
    pub(super) fn metrics(&mut self) -> Result<()> {
        self.anchor.definitions.titles_mut().metrics = self.title();
        let mut open: Option<MetricId> = None;
        loop {
            match (self.scanner.next_tag()?, open) {
                (Tag::Open(Element::Metric), _) => open = Some(self.open_metric(open)?),
                (Tag::Open(Element::Attr), Some(id)) => self.attribute(id)?,
                (Tag::Open(element), Some(id)) => self.metric_text(id, element)?,
                (Tag::Close(Element::Metric), Some(id)) => {
                    self.close_metric(id)?;
                    open = self.anchor.definitions.metric_tree().parent(id);
                }
                (Tag::Close(Element::Metrics), None) => break,
                (Tag::Close(Element::Metrics), Some(id)) if self.is_spec => {
                    self.close_open_metrics(id)?;
                    break;
                }
                (tag, _) => return Err(unexpected(tag, Element::Metrics)),
            }
        }
        let (definitions, mut names) = (&self.anchor.definitions, hashbrown::HashSet::new());
        let mut all = definitions.metrics().map(|id| &definitions.metric(id).name);
        let repeated = all.find(|&name| !names.insert(name));
        let warning = repeated
            .map(|name| format!("several metrics are named {name:?}; the name finds the first"));
        self.anchor.warnings.extend(warning);
        Ok(())
    }

    fn open_metric(&mut self, parent: Option<MetricId>) -> Result<MetricId> {
        let number = if self.is_spec { 0 } else { self.scanner.required_number::<u32>("id")? };
        self.metric_numbers.push(number.into());
        limits::check(self.metric_numbers.len() as u64, limits::METRICS as u64, "metrics")?;
        let kind_name = self.scanner.attribute("type").unwrap_or_default().trim().to_owned();
        let kind = MetricKind::from_name(&kind_name);
        if kind.is_none() && !kind_name.is_empty() {
            self.warn(format!("the unknown metric type {kind_name:?} is read as EXCLUSIVE"));
        }
        let mut metric = Metric::new("", ValueType::Double, kind.unwrap_or(MetricKind::Exclusive));
        metric.ghost = self.scanner.is_attribute("viztype", "ghost");
        metric.convertible = !self.scanner.is_attribute("convertible", "false");
        metric.cacheable = !self.scanner.is_attribute("cacheable", "false");
        Ok(self.anchor.definitions.add_metric(metric, parent))
    }

    fn metric_text(&mut self, id: MetricId, element: Element) -> Result<()> {
        let scanner = &mut self.scanner;
        let metric = self.anchor.definitions.metric_mut(id);
        let is_operator = |name| scanner.is_attribute("cubeplaggrtype", name);
        let field = match element {
            Element::DispName => &mut metric.display_name,
            Element::UniqName => &mut metric.name,
            Element::Dtype => &mut metric.type_alias,
            Element::Uom => &mut metric.unit,
            Element::Val => &mut metric.val,
            Element::Url => &mut metric.url,
            Element::Descr => &mut metric.description,
            Element::CubePl => {
                let is_off = |name| scanner.is_attribute(name, "false");
                metric.rowwise = !is_off("rowwise") && !is_off("locationwise");
                &mut metric.formulas.expression
            }
            Element::CubePlInit => &mut metric.formulas.init,
            Element::CubePlAggr if is_operator("plus") => &mut metric.formulas.plus,
            Element::CubePlAggr if is_operator("minus") => &mut metric.formulas.minus,
            Element::CubePlAggr if is_operator("aggr") => &mut metric.formulas.aggregate,
            Element::CubePlAggr => {
                return Err(Error::syntax("cubeplaggrtype must be plus, minus or aggr"));
            }
            _ => return Err(unexpected(Tag::Open(element), Element::Metric)),
        };
        let is_cubepl =
            matches!(element, Element::CubePl | Element::CubePlInit | Element::CubePlAggr);
        let line = (self.is_spec && is_cubepl).then(|| scanner.line());
        scanner.text(element, field)?;
        self.anchor.expression_lines.extend(line.map(|line| (id, field.clone(), line)));
        Ok(())
    }

    pub(super) fn close_metric(&mut self, id: MetricId) -> Result<()> {
        let metric = self.anchor.definitions.metric_mut(id);
        // A pretty-printer puts each text on a line of its own.
        if metric.name.contains('\n') {
            metric.name = metric.name.trim_ascii().to_owned();
        }
        if self.is_spec && !metric.kind.is_derived() && !metric.formulas.expression.is_empty() {
            let name = &metric.name;
            let warning =
                format!("metric {name:?} has no derived type, so its <cubepl> is ignored");
            self.warn(warning);
        }
        let metric = self.anchor.definitions.metric_mut(id);
        if self.is_spec && metric.type_alias.is_empty() {
            return Ok(());
        }
        let Some(value_type) = ValueType::from_name(&metric.type_alias) else {
            let Metric { name, type_alias, .. } = metric;
            let warning =
                format!("metric {name:?} has the unknown type {type_alias:?}; using DOUBLE");
            self.warn(warning);
            return Ok(());
        };
        metric.value_type = value_type;
        if metric.type_alias == value_type.to_string() {
            metric.type_alias.clear();
        }
        metric.validate().map_err(as_syntax)
    }

    /// Orders the metrics by number. A ghost has members of its own, so it may share a number.
    pub(super) fn metric_ranks(&self) -> Result<Option<Vec<u32>>> {
        let definitions = &self.anchor.definitions;
        let key = |id: MetricId| (self.metric_numbers[id.index()], definitions.metric(id).ghost);
        let mut sorted: Vec<MetricId> = definitions.metrics().collect();
        sorted.sort_by_key(|&id| key(id));
        if let Some(pair) = sorted.windows(2).find(|pair| key(pair[0]) == key(pair[1])) {
            return Err(Error::syntax(format!("two metrics have the id {}", key(pair[0]).0)));
        }
        let mut ranks = vec![0; sorted.len()];
        sorted.into_iter().zip(0..).for_each(|(id, rank)| ranks[id.index()] = rank);
        Ok(Some(ranks))
    }
}
