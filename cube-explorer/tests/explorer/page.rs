//! Stands in for the page: holds a view and asks about it.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use cube_explorer::{Explorer, Folders};
use cubew::{
    Cnode, CnodeId, Definitions, Dimension, Group, Location, Metric, MetricKind, Node, Region,
    Rows, Topology, ValueType,
};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) struct Page {
    explorer: Explorer,
    pub(crate) view: Value,
    _folder: Option<TempDir>,
    pub(crate) folder: PathBuf,
}

/// Writes a report of one exclusive metric, `time`, on a 2 x 3 topology of five processes.
///
/// Each call path is its depth, its name, and its value on process 0. Process p has p + 1 times that.
pub(crate) fn write_report(path: &Path, calls: &[(usize, &str, f64)]) {
    let mut definitions = Definitions::new();
    let time = Metric::new("time", ValueType::Double, MetricKind::Exclusive).with_unit("sec");
    let time = definitions.add_metric(time, None);
    let mut stack: Vec<CnodeId> = Vec::new();
    for &(depth, name, _) in calls {
        let known = definitions.find_region(name);
        let region = known.unwrap_or_else(|| {
            definitions.add_region(Region::new(name).with_source("/build/src/a.c", 2, 3))
        });
        stack.truncate(depth);
        stack.push(definitions.add_cnode(Cnode::new(region), stack.last().copied()));
    }
    let node = definitions.add_node(Node::new("host", "machine"), None);
    let mut grid = Topology::new("grid", vec![Dimension::new("x", 2), Dimension::new("y", 3)]);
    for rank in 0..5 {
        let group =
            definitions.add_group(Group::process(&format!("Rank {}", rank + 7), rank), node);
        let location = definitions.add_location(Location::thread("Master", 0), group);
        grid.place(location, &[rank as u64 % 2, rank as u64 / 2]).unwrap();
    }
    definitions.add_topology(grid);
    let mut writer = cubew::Options::new().create(path, definitions).unwrap();
    let mut rows = writer.metric(time, Rows::AsWritten).unwrap();
    for (id, &(_, _, value)) in (0..).zip(calls) {
        rows.write(CnodeId::new(id), &[1.0, 2.0, 3.0, 4.0, 5.0].map(|factor| factor * value))
            .unwrap();
    }
    writer.finish().unwrap();
}

/// One field of each element of a list, with whole numbers as integers and the rest rounded.
pub(crate) fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| rounded(&item[field])).collect()
}

pub(crate) fn rounded(value: &Value) -> Value {
    match (value, value.as_f64().map(|number| (number * 100.0).round() / 100.0)) {
        (Value::Array(items), _) => items.iter().map(rounded).collect(),
        (_, Some(number)) if number.fract() == 0.0 => json!(number as i64),
        (_, Some(number)) => json!(number),
        _ => value.clone(),
    }
}

impl Page {
    pub(crate) fn serving(folder: &Path, report: &str) -> Self {
        let mut folders = Folders::new(&[folder.to_owned()]).unwrap();
        folders.keep_preferences_in(folder.join(".config/explorer.json"));
        let explorer = Explorer::new(folders);
        Self {
            explorer,
            view: json!({"report": {"paths": [report]}}),
            _folder: None,
            folder: folder.to_owned(),
        }
    }

    /// Shows `sample.cubex`. Beside it lies `loop.cubex`, in which `step` has two iterations.
    pub(crate) fn sample() -> Self {
        let folder = tempfile::tempdir().unwrap();
        cube_testkit::sample(folder.path());
        let calls = [
            (0, "main", 1.0),
            (1, "step", 2.0),
            (2, "instance=1", 4.0),
            (3, "solve", 8.0),
            (4, "solve", 16.0),
            (2, "instance=2", 32.0),
            (3, "send", 64.0),
            (3, "solve", 128.0),
        ];
        write_report(&folder.path().join("loop.cubex"), &calls);
        let page = Self::serving(folder.path(), "sample.cubex");
        Self { _folder: Some(folder), ..page }
    }

    /// Shows `hybrid.cubex` of `cube_testkit::programs`, with `offload.cubex` beside it.
    pub(crate) fn measured() -> Self {
        let folder = tempfile::tempdir().unwrap();
        cube_testkit::programs::hybrid(folder.path());
        cube_testkit::programs::offload(folder.path());
        let page = Self::serving(folder.path(), "hybrid.cubex");
        Self { _folder: Some(folder), ..page }
    }

    pub(crate) fn showing(self, report: &str) -> Self {
        Self { view: json!({"report": {"paths": [report]}}), ..self }
    }

    pub(crate) fn reply(&self, question: &Value) -> Value {
        serde_json::from_str(&self.explorer.answer(&question.to_string(), &AtomicBool::new(false)))
            .unwrap()
    }

    #[track_caller]
    pub(crate) fn ask(&self, question: Value) -> Value {
        let mut reply = self.reply(&question);
        assert_eq!(reply["error"], Value::Null, "{question}");
        reply["ok"].take()
    }

    #[track_caller]
    pub(crate) fn about(&self, ask: &str, mut fields: Value) -> Value {
        (fields["ask"], fields["view"]) = (json!(ask), self.view.clone());
        self.ask(fields)
    }

    #[track_caller]
    pub(crate) fn rows(&self, tree: &str) -> Value {
        self.about("rows", json!({"tree": tree, "first": 0, "count": 100}))
    }

    #[track_caller]
    pub(crate) fn values(&self, tree: &str) -> Value {
        each(&self.rows(tree)["rows"], "value")
    }

    #[track_caller]
    pub(crate) fn labels(&self, tree: &str) -> Value {
        each(&self.rows(tree)["rows"], "label")
    }

    #[track_caller]
    pub(crate) fn act(&mut self, tree: &str, action: Value) -> &mut Self {
        self.view = self.about("act", json!({"tree": tree, "action": action}))["view"].take();
        self
    }

    /// The rows of a tree as if all were expanded.
    pub(crate) fn all_rows(&self, tree: &str, columns: &[&str]) -> Vec<Value> {
        let mut view = self.view.clone();
        view[tree]["expansion"] = json!({"depth": 99});
        let question = json!({"ask": "rows", "view": view, "tree": tree, "first": 0, "count": 999, "columns": columns});
        self.ask(question)["rows"].as_array().unwrap().clone()
    }

    /// The first of those with a label.
    #[track_caller]
    pub(crate) fn row(&self, tree: &str, label: &str, columns: &[&str]) -> Value {
        self.all_rows(tree, columns).into_iter().find(|row| row["label"] == label).expect(label)
    }

    /// Selects a row, collapsed, by its label or its metric's unique name.
    #[track_caller]
    pub(crate) fn choose(&mut self, tree: &str, name: &str) -> &mut Self {
        let row = if tree == "metric" {
            let question = json!({"ask": "rowsOf", "report": self.view["report"], "entities": [{"metric": name}]});
            self.ask(question)["rows"][0]["row"].take()
        } else {
            self.row(tree, name, &[])["id"].take()
        };
        self.act(tree, json!({"do": "select", "rows": [row]}))
            .act(tree, json!({"do": "collapse", "row": row}))
    }

    pub(crate) fn expand_all(&mut self, tree: &str) -> &mut Self {
        self.act(tree, json!({"do": "expandAll"}))
    }

    pub(crate) fn select(&mut self, tree: &str, rows: &[usize]) -> &mut Self {
        self.act(tree, json!({"do": "select", "rows": rows}))
    }

    #[track_caller]
    pub(crate) fn step(&mut self, step: Value) -> &mut Self {
        self.act("call", json!({"do": "addStep", "step": step}))
    }

    /// Saves a copy, and compares every row of some trees in it, for the first few metrics.
    pub(crate) fn assert_copy_is_alike(&self, trees: &[&str]) {
        self.ask(json!({"ask": "saveCopy", "report": self.view["report"], "name": "copy"}));
        let summary = self.ask(json!({"ask": "summary", "report": self.view["report"]}));
        for name in each(&summary["metrics"], "name").as_array().unwrap().iter().take(6) {
            let [shown, saved] = [self.view["report"].clone(), json!({"paths": ["copy.cubex"]})].map(|report| {
                let metrics = self.ask(json!({"ask": "summary", "report": report}))["metrics"].take();
                let metric = metrics.as_array().unwrap().iter().position(|it| it["name"] == *name);
                let all = json!({"expansion": {"depth": 99}, "sort": {"by": "name"}});
                let mut view = json!({"report": report, "metric": all, "call": all, "task": all, "flat": all});
                view["metric"]["selected"] = json!([metric]);
                let rows = |tree: &&str| {
                    let answer = self.ask(json!({"ask": "rows", "view": view, "tree": tree, "first": 0, "count": 999}));
                    ["label", "depth", "value"].map(|field| each(&answer["rows"], field))
                };
                trees.iter().map(rows).collect::<Vec<_>>()
            });
            assert_eq!(shown, saved, "{name}");
        }
    }

    /// Why an action is refused.
    #[track_caller]
    pub(crate) fn refusal(&self, tree: &str, action: Value) -> String {
        let reply =
            self.reply(&json!({"ask": "act", "view": self.view, "tree": tree, "action": action}));
        assert_eq!(reply["error"]["kind"], "refused", "{reply}");
        reply["error"]["message"].as_str().unwrap().to_owned()
    }
}
