//! The three trees as `-w` draws them.

use std::collections::BTreeMap;
use std::io::Write;

use cuber::{
    CnodeId, Definitions, Entity, GroupId, Id, MetricId, MetricKind, Parameter, Region, Step, Tree,
};

use crate::output::number::Style;
use crate::{Output, Result};

/// The lines to the left of a node: for each ancestor a bar if it has a later sibling, and a gap.
#[derive(Default)]
struct Indent(String);

impl Indent {
    fn enter(&mut self, has_later_sibling: bool) {
        self.0 += if has_later_sibling { "|  " } else { "  " };
    }

    fn leave(&mut self) {
        self.0.truncate(self.0.len() - 2);
        self.0.truncate(self.0.strip_suffix('|').unwrap_or(&self.0).len());
    }

    /// The indent and then `joint`, of which a root has neither.
    fn with(&self, joint: &str) -> String {
        if self.0.is_empty() { String::new() } else { format!("{}{joint}", self.0) }
    }

    fn walk<I: Id>(
        &mut self,
        tree: &Tree<I>,
        top: I,
        mut visit: impl FnMut(I, &mut Self) -> Result<()>,
    ) -> Result<()> {
        for step in tree.walk_from(top) {
            match step {
                Step::Enter(id) => {
                    visit(id, self)?;
                    self.enter(id != top && tree.next_sibling(id).is_some());
                }
                Step::Leave(_) => self.leave(),
            }
        }
        Ok(())
    }
}

fn attributes(
    definitions: &Definitions,
    entity: impl Into<Entity>,
    prefix: &str,
    out: &mut Output,
) -> Result<()> {
    for (key, value) in definitions.attributes(entity).collect::<BTreeMap<_, _>>() {
        writeln!(
            out,
            "{prefix}Attribute: \"{}\"->\"{}\"",
            cuber::escape_xml(key),
            cuber::escape_xml(value)
        )?;
    }
    Ok(())
}

pub(super) fn metrics(definitions: &Definitions, out: &mut Output) -> Result<()> {
    let roots = definitions.metric_tree().roots();
    metric_trees(definitions, roots.filter(|&id| !definitions.metric(id).ghost), out)
}

pub(super) fn ghosts(definitions: &Definitions, out: &mut Output) -> Result<()> {
    metric_trees(definitions, definitions.metrics().filter(|&id| definitions.metric(id).ghost), out)
}

fn metric_trees(
    definitions: &Definitions,
    mut tops: impl Iterator<Item = MetricId>,
    out: &mut Output,
) -> Result<()> {
    tops.try_for_each(|top| {
        Indent::default().walk(definitions.metric_tree(), top, |id, indent| {
            metric(definitions, id, &indent.with("|-"), out)
        })
    })
}

fn metric(definitions: &Definitions, id: MetricId, indent: &str, out: &mut Output) -> Result<()> {
    let metric = definitions.metric(id);
    write!(out, "{indent}{}  ( id={}", metric.display_name, definitions.metric_number(id))?;
    let (value_type, kind) = (metric.type_name(), metric.kind.name());
    let value_type = value_type.split_once('(').map_or(&*value_type, |(name, _)| name);
    for text in [&metric.name, &metric.unit, value_type, &metric.url, &metric.description, kind] {
        write!(out, ", {text}")?;
    }
    if metric.kind.is_derived() {
        let formulas = &metric.formulas;
        let plus = (metric.kind != MetricKind::Postderived).then_some(&formulas.plus);
        let minus = (metric.kind == MetricKind::PrederivedInclusive).then_some(&formulas.minus);
        let texts = [
            Some(&formulas.expression),
            Some(&formulas.init),
            plus,
            minus,
            Some(&formulas.aggregate),
        ];
        texts.into_iter().flatten().try_for_each(|text| write!(out, ", \"{text}\""))?;
        write!(out, ", ")?;
    }
    let non = |is_so| if is_so { "" } else { "non " };
    writeln!(out, " {}convertible, {}cacheable)", non(metric.convertible), non(metric.cacheable))?;
    attributes(definitions, id, &format!("{indent}  "), out)
}

fn region_details(region: Region<'_>) -> String {
    let Region { begin_line, end_line, paradigm, role, url, description, .. } = region;
    format!(
        "{begin_line}, {end_line}, paradigm={paradigm}, role={role}, url={url}, descr={description}"
    )
}

/// A root of `definitions` that has a parent in `attached` is a tree of tasks.
pub(super) fn calls(
    definitions: &Definitions,
    attached: &Definitions,
    out: &mut Output,
) -> Result<()> {
    writeln!(out, " -------------------------- LIST OF REGIONS --------------------------")?;
    for id in definitions.regions() {
        let region = definitions.region(id);
        let (Region { name, mangled_name, module, .. }, details) = (region, region_details(region));
        writeln!(out, "\t{name}:{mangled_name}\t   ( id={id}, {details}, mod={module})")?;
        attributes(definitions, id, "\t\t   ", out)?;
    }
    writeln!(out, " -------------------------- CALL TREE --------------------------------")?;
    let (tree, mut has_tasks) = (definitions.call_tree(), false);
    for root in tree.roots() {
        let mut indent = Indent::default();
        if let Some(parent) = attached.call_tree().parent(root) {
            if !std::mem::replace(&mut has_tasks, true) {
                writeln!(
                    out,
                    " -------------------------- TASKS TREE --------------------------------"
                )?;
            }
            cnode(definitions, parent, &indent, out)?;
            indent.enter(false);
        }
        indent.walk(tree, root, |id, indent| cnode(definitions, id, indent, out))?;
    }
    Ok(())
}

fn cnode(definitions: &Definitions, id: CnodeId, indent: &Indent, out: &mut Output) -> Result<()> {
    let cnode = definitions.cnode(id);
    let region = definitions.region(cnode.callee);
    write!(out, "{}{}  [ ( id={id},   mod={}), ", indent.with("|-"), region.name, cnode.module)?;
    writeln!(out, "{}, mode={}]", region_details(region), region.module)?;
    let prefix = indent.with("|") + "     ";
    attributes(definitions, id, &prefix, out)?;
    let mut parameters: Vec<_> = definitions.parameters(id).collect();
    parameters.sort_by_key(|(_, value)| matches!(value, Parameter::Text(_)));
    for (key, value) in parameters {
        let (kind, value) = match value {
            Parameter::Number(number) => ("num", Style::G(6).show(number).to_string()),
            Parameter::Text(text) => ("str", text.to_owned()),
        };
        writeln!(out, "{prefix}Parameter ({kind}): \"{}\"->\"{value}\"", cuber::escape_xml(key))?;
    }
    Ok(())
}

pub(super) fn system(definitions: &Definitions, out: &mut Output) -> Result<()> {
    let tree = definitions.node_tree();
    tree.roots().try_for_each(|root| {
        Indent::default().walk(tree, root, |id, indent| {
            let (node, prefix) = (definitions.node(id), indent.with("|-"));
            write!(out, "{prefix}{} (id={id}, class={}, ", node.name, node.class)?;
            writeln!(out, "description={} )", node.description)?;
            attributes(definitions, id, &format!("{prefix}|       "), out)?;
            indent.enter(id != root && tree.next_sibling(id).is_some());
            let groups = definitions.groups_of(id);
            for (left, id) in (0..groups.len()).rev().zip(groups) {
                group(definitions, id, left > 0, indent, out)?;
            }
            indent.leave();
            Ok(())
        })
    })
}

fn group(
    definitions: &Definitions,
    id: GroupId,
    has_later_sibling: bool,
    indent: &mut Indent,
    out: &mut Output,
) -> Result<()> {
    let group = definitions.group(id);
    let name = group.name;
    let kind = group.kind.name();
    let rank = group.rank;
    writeln!(out, "{}|-{name} (id={id}, type={kind}, rank={rank} )", indent.0)?;
    attributes(definitions, id, &indent.with("|       "), out)?;
    indent.enter(has_later_sibling);
    let prefix = indent.with("|      ");
    for id in definitions.locations_of(id) {
        let location = definitions.location(id);
        let name = location.name;
        let kind = location.kind.name();
        let rank = location.rank;
        writeln!(out, "{}|-{name} (id={id}, type={kind}, rank={rank})", indent.0)?;
        attributes(definitions, id, &prefix, out)?;
    }
    indent.leave();
    Ok(())
}
