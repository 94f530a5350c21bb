//! Settles each result metric's kind and type, and serves its rows.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use cube_format::index::RowSet;
use cuber::{
    CnodeId, Definitions, Metric, MetricId, MetricKind, Piece, Report, Result, RowSource,
    ValueType, Values,
};
use hashbrown::HashMap;

use super::marks::mark_result;
use super::operation::{Inputs, Operation};
use super::split::{Copied, split, subtracts_as_data};
use crate::aligned::{Aligned, Block};
use crate::freeze::make_stored;
use crate::size::Size;
use crate::union::SystemPlan;
use crate::value_types::{common_type, is_same_unit, unlike_types};
use crate::{Union, invalid};

/// A block reads from every input, and may have to open its file. With this many values for each
/// input, that cost stays a fixed share of the work however many inputs there are.
const VALUES_PER_INPUT: usize = 256;

struct Combined {
    inputs: Inputs,
    operation: Operation,
    warnings: Vec<String>,
    storage: Vec<(MetricKind, ValueType)>,
    /// The ghosts of a difference that hold one input's values.
    copies: HashMap<MetricId, Copied>,
    /// For each metric, the call paths that have a row in any input.
    rows: Vec<OnceLock<RowSet>>,
    cnode_count: usize,
}

pub(super) fn combine(
    reports: &[Arc<Report>],
    plan: &SystemPlan<'_>,
    operation: Operation,
) -> Result<Report> {
    let first = reports.first().ok_or_else(|| invalid("there is no report to work on"))?;
    let all_definitions: Vec<_> = reports.iter().map(|report| report.definitions()).collect();
    let union = Union::planned(&all_definitions, plan);
    union.definitions.check_limits()?;
    let warnings = match operation {
        Operation::Diff | Operation::Mean => warn_of_mismatch(&union, reports)?,
        _ => Vec::new(),
    };
    let Union { mut definitions, origins } = union;
    mark_result(&mut definitions, reports, &operation);
    let inputs =
        reports.iter().zip(origins).map(|(report, origins)| Aligned::new(report.clone(), origins));
    let mut combined = Combined {
        inputs: Inputs::new(inputs.collect(), definitions.metrics().len()),
        operation,
        warnings,
        copies: HashMap::new(),
        storage: Vec::new(),
        rows: vec![OnceLock::new(); definitions.metrics().len()],
        cnode_count: definitions.cnodes().len(),
    };
    let cells_overlap = !matches!(plan, SystemPlan::SideBySide(_));
    for metric in definitions.metrics() {
        combined.settle(&mut definitions, metric, cells_overlap)?;
    }
    if matches!(combined.operation, Operation::Diff) {
        combined.copies = split(&mut definitions, &combined.inputs)?;
    }
    let storage = |id| (definitions.metric(id).kind, definitions.metric(id).value_type);
    combined.storage = definitions.metrics().map(storage).collect();
    combined.rows.resize(combined.storage.len(), OnceLock::new());
    let mut result = Report::from_source(first.path(), definitions, combined);
    adopt_members(&mut result, reports)?;
    Ok(result)
}

fn warn_of_mismatch(union: &Union, reports: &[Arc<Report>]) -> Result<Vec<String>> {
    let reports: Vec<&Report> = reports.iter().map(|report| &**report).collect();
    let mut warnings = Vec::from_iter(Size::mismatch(reports.iter().copied()));
    warnings.extend(union.warnings(&reports)?);
    Ok(warnings)
}

/// Keeps the extra members on which no two reports disagree, and the last remapping spec: that of
/// a trace analysis knows all the metrics of the profile that it is merged with.
fn adopt_members(result: &mut Report, reports: &[Arc<Report>]) -> Result<()> {
    let mut holders = std::collections::BTreeMap::<&str, Vec<&Report>>::new();
    for report in reports {
        report.extra_members().for_each(|name| holders.entry(name).or_default().push(report));
    }
    for (name, holders) in holders {
        let mut agree = true;
        for pair in holders.windows(2).filter(|_| name != "remapping.spec") {
            agree &= pair[0].member(name)? == pair[1].member(name)?;
        }
        if let Some(last) = holders.last().filter(|_| agree) {
            result.adopt_member(last, name);
        }
    }
    Ok(())
}

impl Combined {
    /// A metric stays derived only if no report stores it, and its expression suits the result.
    fn settle(
        &mut self,
        definitions: &mut Definitions,
        id: MetricId,
        cells_overlap: bool,
    ) -> Result<()> {
        let holders: Vec<_> = self
            .inputs
            .with_metric(id)
            .filter_map(|input| Some((input, input.metric(id)?)))
            .collect();
        let metric = definitions.metric(id);
        let is_difference = matches!(self.operation, Operation::Diff);
        let is_data = |&&(_, own): &&(_, &Metric)| {
            !own.kind.is_derived() || is_difference && subtracts_as_data(&self.inputs, id)
        };
        let Some(&(first, stored)) = holders.iter().find(is_data) else {
            let differs =
                |own: &Metric| (own.kind, &own.formulas) != (metric.kind, &metric.formulas);
            let other = holders.iter().find(|(_, own)| differs(own));
            if let Some((input, _)) = other.filter(|_| !is_difference) {
                let (name, path) = (&metric.name, input.report.path().display());
                self.warnings.push(format!(
                    "metric '{name}' has another expression in {path}; the first one is used"
                ));
            }
            if is_difference && metric.value_type.is_integer() {
                definitions.metric_mut(id).value_type = ValueType::Int64;
            }
            return Ok(());
        };
        let mut common = stored.value_type;
        for (input, own) in &holders {
            if !is_same_unit(&own.unit, &stored.unit) {
                let (name, other) = (&own.name, first.report.path().display());
                let units = format!("'{}' here, but '{}' in {other}", own.unit, stored.unit);
                return Err(invalid(format!("metric '{name}' has the unit {units}"))
                    .in_file(input.report.path()));
            }
            common = common_type(common, own.value_type).ok_or_else(|| {
                unlike_types(&own.name, (own.value_type, &input.report), (common, &first.report))
            })?;
        }
        // Inclusive rows from different trees would count a call path that only one of them has.
        let mixes_trees = matches!(self.operation, Operation::Merge)
            && cells_overlap
            && holders.iter().skip(1).any(|(input, _)| !input.has_all_cnodes());
        let kinds_differ = holders.iter().any(|(_, own)| own.kind != stored.kind);
        let needs_exclusive = kinds_differ
            || stored.kind.is_derived()
            || (mixes_trees && stored.kind == MetricKind::Inclusive);
        let kind = if needs_exclusive { MetricKind::Exclusive } else { stored.kind };
        for (input, _) in holders.iter().filter(|_| kind == MetricKind::Exclusive) {
            if common.is_integer() && input.is_negative_count(id)? {
                common = ValueType::Int64;
            }
        }
        let mut value_type = self.operation.result_type(&metric.name, common);
        if self.has_fractions(id, kind, value_type)? {
            value_type = ValueType::Double;
        }
        make_stored(definitions, id, kind);
        definitions.metric_mut(id).value_type = value_type;
        Ok(())
    }

    fn has_fractions(
        &self,
        metric: MetricId,
        kind: MetricKind,
        value_type: ValueType,
    ) -> Result<bool> {
        if !matches!(self.operation, Operation::Mean) || !value_type.is_integer() {
            return Ok(false);
        }
        let cnodes: Vec<_> = self.rows(metric, kind)?.positions().map(CnodeId::new).collect();
        for cnodes in cnodes.chunks(self.block_len(value_type)) {
            let block = Block::new(metric, (kind, value_type), cnodes);
            let (_, is_whole) = self.inputs.average(&block, |operands| operands.whole_mean())?;
            if !is_whole {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn rows(&self, metric: MetricId, kind: MetricKind) -> Result<&RowSet> {
        let known = &self.rows[metric.index()];
        if let Some(rows) = known.get() {
            return Ok(rows);
        }
        let mut has_row = vec![false; self.cnode_count];
        let (sources, original) = match self.copies.get(&metric) {
            Some(copy) => (vec![&self.inputs.all[copy.input]], copy.original),
            None => (self.inputs.with_metric(metric).collect(), metric),
        };
        for input in sources {
            input.cnodes_with_row(original, kind)?.iter().for_each(|id| has_row[id.index()] = true);
        }
        let ids = (0..self.cnode_count as u32).filter(|&id| has_row[id as usize]);
        Ok(known.get_or_init(|| RowSet::new(self.cnode_count, ids)))
    }

    fn combined(&self, metric: MetricId, cnodes: &[CnodeId]) -> Result<Values> {
        let storage = self.storage[metric.index()];
        match self.copies.get(&metric) {
            Some(copy) => self.inputs.all[copy.input].rows(copy.original, storage, cnodes),
            None => self.operation.apply(&self.inputs, &Block::new(metric, storage, cnodes)),
        }
    }

    fn block_len(&self, value_type: ValueType) -> usize {
        let row_values = (self.inputs.width() * value_type.fields()).max(1);
        cuber::RowBlock::capacity(row_values).max(self.least_block_values() / row_values)
    }
}

impl RowSource for Combined {
    fn warnings(&self) -> Vec<String> {
        self.inputs
            .all
            .iter()
            .flat_map(|input| input.report.warnings())
            .chain(&self.warnings)
            .cloned()
            .collect()
    }

    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        let (kind, _) = self.storage[metric.index()];
        Ok(self.rows(metric, kind)?.slot(cnode.get()).is_some())
    }

    fn with_rows(&self, metric: MetricId, mut cnodes: Vec<CnodeId>) -> Result<Vec<CnodeId>> {
        let rows = self.rows(metric, self.storage[metric.index()].0)?;
        cnodes.retain(|cnode| rows.slot(cnode.get()).is_some());
        Ok(cnodes)
    }

    fn least_block_values(&self) -> usize {
        self.inputs.all.len() * VALUES_PER_INPUT
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let block_len = self.block_len(self.storage[metric.index()].1);
        cuber::visit_blocks_of(block_len, cnodes, sink, |cnodes| self.combined(metric, cnodes))
    }

    fn block(&self, metric: MetricId, cnodes: &[CnodeId]) -> Option<Result<Values>> {
        let is_one_block =
            (1..=self.block_len(self.storage[metric.index()].1)).contains(&cnodes.len());
        is_one_block.then(|| self.combined(metric, cnodes))
    }
}
