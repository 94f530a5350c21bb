//! Remapping specs: the mirrors and metrics of an anchor, without ids and without a root element.

use hashbrown::HashSet;

use super::element::{Element, Tag};
use super::parser::Parser;
use crate::{Error, Metric, MetricId, Result};

impl Parser<'_> {
    /// CubeLib takes a spec whose `</metrics>` comes early, and so such specs are in use.
    pub(super) fn close_open_metrics(&mut self, innermost: MetricId) -> Result<()> {
        let mut open = Some(innermost);
        while let Some(id) = open {
            self.close_metric(id)?;
            let name = self.anchor.definitions.metric(id).name.trim();
            let line = self.scanner.line();
            self.warn(format!(
                "line {line}: metric {name:?} has no </metric>; it ends with </metrics>"
            ));
            open = self.anchor.definitions.metric_tree().parent(id);
        }
        Ok(())
    }

    /// Specs are typed by hand, and a metric whose `<cubepl>` is misspelt would be all zeros.
    fn check_nothing_needed_was_skipped(&self) -> Result<()> {
        let Some((unknown, line)) = self.scanner.skipped.first() else { return Ok(()) };
        let definitions = &self.anchor.definitions;
        let lacks_expression =
            |metric: &&Metric| metric.kind.is_derived() && metric.formulas.expression.is_empty();
        match definitions.metrics().map(|id| definitions.metric(id)).find(lacks_expression) {
            Some(metric) => Err(Error::syntax(format!(
                "metric {:?} has no <cubepl>, and line {line} has the unknown element <{unknown}>",
                metric.name.trim()
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn spec(&mut self) -> Result<()> {
        self.is_spec = true;
        self.scanner.skips_unknown = true;
        self.open_section(Element::Metrics)?;
        self.metrics()?;
        if self.scanner.next_tag()? != Tag::EndOfText {
            return Err(Error::syntax("nothing may follow </metrics>"));
        }
        self.check_nothing_needed_was_skipped()?;
        let (definitions, mut names) = (&mut self.anchor.definitions, HashSet::new());
        for id in definitions.metrics() {
            let metric = definitions.metric_mut(id);
            // Specs are typed by hand, with texts that are indented and wrapped.
            for text in [
                &mut metric.name,
                &mut metric.display_name,
                &mut metric.unit,
                &mut metric.val,
                &mut metric.url,
                &mut metric.description,
            ] {
                *text = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
            }
            if metric.name.is_empty() {
                return Err(Error::syntax(format!("metric {id}, from 0, has no <uniq_name>")));
            }
            if !names.insert(metric.name.clone()) {
                return Err(Error::syntax(format!("two metrics are named '{}'", metric.name)));
            }
        }
        Ok(())
    }
}
