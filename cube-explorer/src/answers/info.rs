//! All that a report says about one row.

use cuber::{Definitions, Entity, Histogram, Resource, ValueType, names};

use crate::model::Model;
use crate::protocol::{Info, Result, RowId, Tree};
use crate::state::{OpenView, PaneSelections};

#[derive(Default)]
struct Fields(Vec<(String, String)>);

impl Fields {
    fn add(&mut self, name: &str, value: impl ToString) -> &mut Self {
        let value = Some(value.to_string()).filter(|value| !value.trim().is_empty());
        self.0.extend(value.map(|value| (name.to_owned(), value)));
        self
    }

    fn line(&mut self, name: &str, line: i32) -> &mut Self {
        if line > 0 { self.add(name, line) } else { self }
    }

    fn attributes(&mut self, definitions: &Definitions, entity: impl Into<Entity>) {
        definitions.attributes(entity).for_each(|(key, value)| _ = self.add(key, value));
    }
}

fn metric<'a>(model: &'a Model, row: RowId, fields: &mut Fields) -> &'a str {
    let metric = model.metric(row);
    (fields.add("Display name", &metric.display_name).add("Unique name", &metric.name))
        .add("Data type", metric.type_name())
        .add("Unit", &metric.unit)
        .add("Kind", metric.kind.name())
        .add("Description", &metric.description)
        .add("Expression", &metric.formulas.expression)
        .add("Init expression", &metric.formulas.init)
        .add("Plus expression", &metric.formulas.plus)
        .add("Minus expression", &metric.formulas.minus)
        .add("Aggregation expression", &metric.formulas.aggregate)
        .attributes(model.definitions(), model.metric_id(row));
    &metric.url
}

/// The numbers of an array or a histogram, in the selected call paths on all locations.
fn elements(open_view: &OpenView<'_>, row: RowId) -> Result<String> {
    let model = open_view.model();
    if !matches!(model.metric(row).value_type, ValueType::Doubles(_) | ValueType::Histogram(_)) {
        return Ok(String::new());
    }
    let (reader, selection) = (&open_view.reader, open_view.chosen_calls()?.selected_rows());
    let program = reader.program(&PaneSelections::default().with(selection))?;
    let metric = reader.metric_in(program.report, (row, cuber::Flavour::Inclusive))?;
    let numbers = match program.report.value(metric, program.calls(), reader.run().places)? {
        cuber::Value::Doubles(counts) | cuber::Value::Histogram(Histogram { counts, .. }) => counts,
        _ => Vec::new(),
    };
    Ok(numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(", "))
}

fn call<'a>(model: &'a Model, tree: Tree, row: RowId, fields: &mut Fields) -> &'a str {
    let definitions = model.definitions();
    let id = model.callee(tree, row);
    let region = definitions.region(id);
    (fields.add("Region", region.name))
        .add(
            "Mangled name",
            if region.mangled_name == region.name { "" } else { region.mangled_name },
        )
        .add("Paradigm", region.paradigm)
        .add("Role", region.role)
        .add("File", region.module)
        .line("First line", region.begin_line)
        .line("Last line", region.end_line)
        .add("Description", region.description)
        .attributes(definitions, id);
    if tree != Tree::Flat {
        let id = model.origin(tree, row);
        (fields.add("Call path", names::brief_path(definitions, id)).add("Call path id", id))
            .add("Call site", definitions.cnode(id).module)
            .line("Call site line", definitions.cnode(id).line)
            .attributes(definitions, id);
        definitions
            .parameters(id)
            .for_each(|(key, value)| _ = fields.add(key, names::parameter_text(value)));
    }
    region.url
}

fn place(model: &Model, row: RowId, fields: &mut Fields) {
    let definitions = model.definitions();
    let resource = model.resource(row);
    fields.add("Name", model.label(Tree::System, row));
    let group = match resource {
        Resource::Node(id) => {
            let node = definitions.node(id);
            fields
                .add("Class", node.class)
                .add("Description", node.description)
                .attributes(definitions, id);
            None
        }
        Resource::Group(id) => {
            let group = definitions.group(id);
            fields
                .add("Kind", group.kind.name())
                .add("Rank", group.rank)
                .attributes(definitions, id);
            Some(id)
        }
        Resource::Location(id) => {
            let location = definitions.location(id);
            let group = definitions.group_of(id);
            (fields
                .add("Kind", location.kind.name())
                .add("Rank", location.rank)
                .add("Location id", id))
            .add("Process", definitions.group(group).name)
            .add("Process rank", definitions.group(group).rank)
            .attributes(definitions, id);
            Some(group)
        }
    };
    fields.add("Node", group.map_or("", |id| definitions.node(definitions.node_of(id)).name));
    fields.add("Locations", definitions.locations_in(resource).len());
}

pub(crate) fn info(open_view: &OpenView<'_>, tree: Tree, row: Option<RowId>) -> Result<Info> {
    let model = open_view.model();
    let mut fields = Fields::default();
    let row =
        row.map_or_else(|| open_view.panel(tree)?.latest(), |row| model.row_tree(tree).check(row))?;
    let url = match tree {
        Tree::Metric => {
            let url = metric(model, row, &mut fields);
            fields.add("Elements", elements(open_view, row)?);
            url
        }
        Tree::System => {
            place(model, row, &mut fields);
            ""
        }
        _ => call(model, tree, row, &mut fields),
    };
    let mut links: Vec<_> = match url.strip_prefix("@mirror@") {
        Some(page) => {
            model.definitions().mirrors().iter().map(|mirror| format!("{mirror}{page}")).collect()
        }
        None => vec![url.to_owned()],
    };
    links.retain(|link| link.starts_with("http://") || link.starts_with("https://"));
    let manuals = &open_view.reader.request.session.manuals;
    links.splice(0..0, url.strip_prefix("@mirror@").and_then(manuals));
    fields.add("URL", url);
    Ok(Info { title: model.label(tree, row).into_owned(), fields: fields.0, links })
}
