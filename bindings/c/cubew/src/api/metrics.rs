//! Metrics.

use std::ffi::c_int;

use cube_c_support::{Chars, Text};
use cubew::{Metric, MetricKind, Result, ValueType};

use super::{child, equal, field, optional_text};
use crate::enums::{AGGREGATE, CBool, CMetricKind, COperator, CVisibility, MINUS, Numbered, PLUS};
use crate::pairs::GivenText;
use crate::report::handles::{CCube, CMetric, MetricHandle, TypeParameters};
use crate::report::{edit, read, read_text, with};
use crate::{invalid, rows};

type ConstChars = Chars;

fn typed_metric(name: &str, type_name: &str, kind: MetricKind) -> Result<Metric> {
    let type_name = if kind.is_derived() { "DOUBLE" } else { type_name };
    let value_type = match ValueType::from_name(type_name) {
        Some(ValueType::ScaleFunction) => rows::SCALE_FUNC,
        Some(value_type) => value_type,
        None => return Err(invalid(format!("metric '{name}': '{type_name}' is not a value type"))),
    };
    let mut metric = Metric::new(name, value_type, kind);
    metric.type_alias = type_name.into();
    metric.validate().map(|()| metric)
}

/// Defines a metric below `parent`, or a root. Derived metrics are of type `DOUBLE`.
///
/// Returns NULL for an unknown `dtype`, for an inclusive metric of minima or maxima, and for a
/// derived metric whose parent is not `DOUBLE`.
#[unsafe(no_mangle)]
pub extern "C" fn cube_def_met(
    cube: CCube,
    disp_name: Text,
    uniq_name: Text,
    dtype: Text,
    uom: Text,
    val: Text,
    url: Text,
    descr: Text,
    parent: CMetric,
    kind: CMetricKind,
) -> CMetric {
    with(cube, |report, cube| {
        let (name, kind) = (uniq_name.read(), MetricKind::from_c(kind)?);
        let mut metric = typed_metric(&name, &dtype.read(), kind)?;
        [metric.display_name, metric.unit, metric.val, metric.url, metric.description] =
            [disp_name, uom, val, url, descr].map(|text| text.read().into_owned());
        let parent_id = cube.own(parent)?.map(|parent| parent.id);
        let definitions = report.output.edit();
        if kind.is_derived()
            && parent_id.is_some_and(|id| definitions.metric(id).value_type != ValueType::Double)
        {
            return Err(invalid(format!("derived metric '{name}' needs a parent of type DOUBLE")));
        }
        let dtype_params = Box::new(TypeParameters::new(&metric, &mut report.strings));
        let id = definitions.add_metric(metric, parent_id);
        let level = parent.map_or(0, |parent| parent.level + 1);
        let (private_head, children, known, has_rows) = Default::default();
        let handle = MetricHandle {
            private_head,
            dtype_params,
            cube,
            id,
            level,
            parent,
            children,
            known,
            has_rows,
        };
        let handle = report.handles.metrics.add(handle);
        parent.map_or(&*report.handles.root_metrics, |parent| &parent.children).push(handle);
        Ok(Some(handle))
    })
}

fn edit_derived(metric: CMetric, change: impl FnOnce(&mut Metric)) {
    edit(metric, |all, metric| {
        let metric = all.metric_mut(metric.id);
        if metric.kind.is_derived() {
            change(metric);
        }
    });
}

/// Sets the CubePL expression of a derived metric.
#[unsafe(no_mangle)]
pub extern "C" fn cube_metric_set_expression(metric: CMetric, expression: Text) {
    edit_derived(metric, |metric| metric.formulas.expression = expression.read().into());
}

/// Sets what runs once before a derived metric is computed.
#[unsafe(no_mangle)]
pub extern "C" fn cube_metric_set_init_expression(metric: CMetric, expression: Text) {
    edit_derived(metric, |metric| metric.formulas.init = expression.read().into());
}

/// Replaces an operation of a prederived metric. Only an inclusive one has `MINUS`.
#[unsafe(no_mangle)]
pub extern "C" fn cube_metric_set_aggr_expression(
    metric: CMetric,
    operation: COperator,
    expression: Text,
) {
    use MetricKind::{PrederivedExclusive, PrederivedInclusive};
    with(metric, |report, metric| {
        let Metric { name, kind, formulas, .. } = report.output.edit().metric_mut(metric.id);
        *match (*kind, operation) {
            (PrederivedExclusive | PrederivedInclusive, PLUS) => &mut formulas.plus,
            (PrederivedExclusive | PrederivedInclusive, AGGREGATE) => &mut formulas.aggregate,
            (PrederivedInclusive, MINUS) => &mut formulas.minus,
            _ => {
                let kind = kind.name();
                return Err(invalid(format!(
                    "{kind} metric '{name}' has no operation {operation}"
                )));
            }
        } = expression.read().into();
        Ok(())
    });
}

/// Says whether the expression may be evaluated for a whole row at once. By default it may.
#[unsafe(no_mangle)]
pub extern "C" fn cube_metric_set_as_locationwise(metric: CMetric, locationwise: CBool) {
    edit(metric, |all, metric| all.metric_mut(metric.id).rowwise = locationwise != 0);
}

/// Says whether computed values may be kept. By default they may.
#[unsafe(no_mangle)]
pub extern "C" fn cube_metric_set_cacheable(metric: CMetric, cacheable: CBool) {
    edit(metric, |all, metric| all.metric_mut(metric.id).cacheable = cacheable != 0);
}

/// Hides or shows a metric. This comes before its rows.
#[unsafe(no_mangle)]
pub extern "C" fn cube_metric_set_viz_type(metric: CMetric, visibility: CVisibility) {
    with(metric, |report, handle| {
        let Metric { name, ghost, .. } = report.output.edit().metric_mut(handle.id);
        if handle.has_rows.get() && *ghost != (visibility != 0) {
            return Err(invalid(format!("metric '{name}' has rows and keeps its visibility")));
        }
        *ghost = visibility != 0;
        Ok(())
    });
}

/// Renames a metric, and takes over the string, which is from `malloc`.
#[unsafe(no_mangle)]
pub extern "C" fn cube_metric_set_uniq_name(metric: CMetric, name: GivenText) {
    with(metric, |report, metric| {
        report.output.edit().metric_mut(metric.id).name = name.read();
        report.handles.given_texts.push(name);
        Ok(())
    });
}

getters! {
    /// What a metric was defined with.
    cube_metric_get_disp_name(metric: CMetric) -> Chars = read_text(|all, m| &all.metric(m.id).display_name);
    cube_metric_get_uniq_name(metric: CMetric) -> Chars = read_text(|all, m| &all.metric(m.id).name);
    cube_metric_get_dtype(metric: CMetric) -> Chars = read_text(|all, m| &all.metric(m.id).type_alias);
    cube_metric_get_uom(metric: CMetric) -> Chars = read_text(|all, m| &all.metric(m.id).unit);
    cube_metric_get_val(metric: CMetric) -> Chars = read_text(|all, m| &all.metric(m.id).val);
    cube_metric_get_url(metric: CMetric) -> Chars = read_text(|all, m| &all.metric(m.id).url);
    cube_metric_get_descr(metric: CMetric) -> Chars = read_text(|all, m| &all.metric(m.id).description);
    cube_metric_get_viz_type(metric: CMetric) -> CVisibility = read(|all, m| all.metric(m.id).ghost.into());
    cube_metric_is_cacheable(metric: CMetric) -> CBool = read(|all, m| all.metric(m.id).cacheable.into());
    /// An expression, or NULL.
    cube_metric_get_expression(metric: CMetric) -> Chars =
        optional_text(|all, m| &all.metric(m.id).formulas.expression);
    cube_metric_get_init_expression(metric: CMetric) -> Chars =
        optional_text(|all, m| &all.metric(m.id).formulas.init);
    cube_metric_get_aggr_expression(metric: CMetric, operation: COperator) -> Chars =
        optional_text(|all, m| match operation {
            PLUS => &all.metric(m.id).formulas.plus,
            MINUS => &all.metric(m.id).formulas.minus,
            AGGREGATE => &all.metric(m.id).formulas.aggregate,
            _ => "",
        });
    /// The kind and the visibility, in the words of the anchor.
    cube_metric_get_own_type(metric: CMetric) -> ConstChars = read_text(|all, m| all.metric(m.id).kind.name());
    cube_metric_get_own_viz_type(metric: CMetric) -> ConstChars =
        read_text(|all, m| if all.metric(m.id).ghost { "GHOST" } else { "NORMAL" });
    /// True for every metric but NULL.
    cube_metric_valid(metric: CMetric) -> CBool = field(|_| 1);
    /// A metric's place in the tree. Roots have level 0.
    cube_metric_get_id(metric: CMetric) -> c_int = field(|m| m.id.get() as c_int);
    cube_metric_get_level(metric: CMetric) -> c_int = field(|m| m.level);
    cube_metric_get_parent(metric: CMetric) -> CMetric = field(|m| m.parent);
    cube_metric_num_children(metric: CMetric) -> u32 = field(|m| m.children.size());
    cube_metric_get_child(metric: CMetric, index: u32) -> CMetric = with(|_, m| child(&m.children, index));
}

/// 1 if the unique names agree.
#[unsafe(no_mangle)]
pub extern "C" fn cube_metric_equal(a: CMetric, b: CMetric) -> c_int {
    equal([a, b], |all, metric| all.metric(metric.id).name.clone())
}
