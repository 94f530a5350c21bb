//! Has TypeScript check real questions and answers against `protocol.ts`.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::page::Page;

fn actions() -> Vec<Value> {
    let metric = json!({
        "kind": "prederivedInclusive", "name": "new", "displayName": "New", "parent": "time", "unit": "sec",
        "url": "u", "description": "d", "main": "1", "init": "1", "plus": "arg1", "minus": "arg1", "aggregate": "arg1",
    });
    let mut steps =
        ["setRoot", "prune", "setLeaf"].map(|step| json!({"step": step, "rows": [1]})).to_vec();
    steps.extend([
        json!({"step": "setLoop", "row": 0}),
        json!({"step": "hideIterations"}),
        json!({"step": "defineMetric", "metric": metric}),
    ]);
    let mut actions = vec![
        json!({"do": "select", "rows": [1], "toggle": true}),
        json!({"do": "selectRange", "from": 0, "to": 1}),
        json!({"do": "move", "by": 1, "extend": true}),
        json!({"do": "hideBelow", "percent": 5}),
        json!({"do": "follow", "leader": {"report": {"paths": ["sample.cubex"]}}}),
    ];
    let on_row = "expand collapse toggle expandAll collapseAll expandLargest hotPath expandLevel showChildren";
    actions.extend(on_row.split(' ').map(|action| json!({"do": action, "row": 1})));
    let plain = "selectParent expandMarked expandFound selectFound findNext findPrevious undo";
    actions.extend(plain.split(' ').map(|action| json!({"do": action})));
    actions.extend(steps.into_iter().map(|step| json!({"do": "addStep", "step": step})));
    actions
}

fn questions() -> Vec<Value> {
    let metric = json!({"kind": "postderived", "name": "one", "main": "1"});
    let report =
        json!({"paths": ["loop.cubex"], "steps": [{"step": "defineMetric", "metric": metric}]});
    let call = json!({
        "selected": [3], "expansion": {"depth": 9, "flips": [3]}, "mode": "ownRoot", "hideBelow": 1,
        "sort": {"by": "difference", "reverse": true}, "hidden": [6], "marked": [4], "find": "solve",
    });
    let view = json!({
        "report": report, "other": {"paths": ["loop.cubex", "sample.cubex"], "operation": "mean"},
        "order": ["metric", "call", "system"], "callTab": "call", "call": call, "subset": "all",
        "metric": {}, "flat": {}, "task": {}, "system": {}, "expert": true, "ranks": true, "zeroBelow": 1e-9,
        "part": "sum",
    });
    let columns: Vec<_> =
        "value inclusive exclusive min mean max imbalance other difference ratio count"
            .split(' ')
            .collect();
    let mut questions = vec![
        json!({"ask": "files", "folder": ""}),
        json!({"ask": "runs", "paths": ["loop.cubex"]}),
        json!({"ask": "summary", "report": report}),
        json!({"ask": "info", "view": view, "tree": "call", "row": 1}),
        json!({"ask": "selection", "view": view}),
        json!({"ask": "rowsOf", "report": report, "entities": [{"metric": "one"}, {"callpath": 1}, {"region": 99}, {"location": 0}]}),
        json!({"ask": "source", "view": view, "path": "scorep.cfg"}),
        json!({"ask": "checkMetric", "report": report, "metric": {"kind": "postderived", "name": "", "main": "("}}),
        json!({"ask": "parseMetric", "text": "uom: sec"}),
        json!({"ask": "saveCopy", "report": report, "name": "copy"}),
        json!({"ask": "saveDifference", "view": view, "name": "difference"}),
        json!({"ask": "saveState", "path": "loop.cubex", "state": [1]}),
        json!({"ask": "loadState", "path": "loop.cubex"}),
        json!({"ask": "upgrade", "view": view}),
        json!({"ask": "pin", "view": view}),
        json!({"ask": "fit", "view": view, "pins": {"stamp": "another"}}),
        json!({"ask": "preferences"}),
        json!({"ask": "setPreference", "name": "theme", "value": "dark"}),
        json!({"ask": "statistics", "view": view, "streams": true}),
        json!({"ask": "imbalance", "view": {"report": report}}),
        json!({"ask": "locations", "view": view, "bins": 2}),
        json!({"ask": "sunburst", "view": view, "root": 0, "minWidth": 0.1, "allLevels": true}),
        json!({"ask": "topology", "view": view, "index": 0, "axes": [[1]], "fixed": [1]}),
        json!({"ask": "iterations", "view": view, "bins": 2}),
        json!({"ask": "flame", "view": view, "root": 1, "minWidth": 0.1, "imbalance": true}),
        json!({"ask": "callers", "view": view, "row": 6}),
        json!({"ask": "audit", "report": report, "withTrace": true}),
        json!({"ask": "scaling", "paths": ["sample.cubex", "single.cubex"], "weak": true}),
        json!({"ask": "patterns", "view": view}),
        json!({"ask": "configuration", "report": report}),
        json!({"ask": "advisor", "view": view, "model": "bsc"}),
        json!({"ask": "filterPatterns", "view": view, "tree": "flat", "rows": [0]}),
        json!({"ask": "score", "report": {"paths": ["sample.cubex"]}, "filter": ""}),
    ];
    let (trace, range, highlight) = ("run.paje", [0.0, 1e10], json!({"selection": view}));
    let lanes = json!({
        "find": "o", "hiddenTypes": [], "hiddenValues": [9], "hidden": [9], "groupBy": 1,
        "flipped": [1], "unfolded": [2], "pinned": [3], "reduction": "max",
    });
    let frame = |lanes: &Value| json!({"ask": "timeline", "trace": trace, "lanes": lanes, "highlight": highlight, "range": range, "columns": 9, "first": 0, "count": 9});
    let entity = |at| json!({"ask": "traceEntity", "trace": trace, "view": view, "at": at});
    questions.extend([
        json!({"ask": "trace", "trace": trace}),
        json!({"ask": "trace", "trace": "run.paje/?from=2&to=6&ranks=1"}),
        json!({"ask": "traceExtent", "trace": trace}),
        json!({"ask": "summary", "report": {"paths": [trace], "range": range}}),
        frame(&lanes),
        frame(&json!({"groupBy": 1})),
        entity(json!({"cell": {"row": 1, "range": range, "value": 1}})),
        entity(json!({"event": {"row": 1, "range": range}})),
        entity(json!({"link": {"track": 5, "index": 0}})),
        json!({"ask": "traceInstance", "trace": trace, "highlight": {"value": 1}, "which": "next", "from": [0, -1]}),
        json!({"ask": "traceStatistics", "trace": trace, "lanes": lanes, "range": range}),
    ]);
    let rows = |tree| json!({"ask": "rows", "view": view, "tree": tree, "first": 0, "count": 9, "columns": columns});
    questions.extend(["metric", "call", "flat", "task", "system"].map(rows));
    questions.extend(
        actions()
            .into_iter()
            .map(|action| json!({"ask": "act", "view": view, "tree": "call", "action": action})),
    );
    questions
}

#[test]
fn questions_and_answers_have_the_documented_types() {
    let (page, web) = (Page::sample(), Path::new(env!("CARGO_MANIFEST_DIR")).join("web"));
    fs::write(page.folder.join("loop.stat"), crate::side::STATISTICS).unwrap();
    fs::write(page.folder.join("scorep.cfg"), "SCOREP_TIMER='tsc'\n").unwrap();
    let mut single = cube_testkit::Measurement::new(1, 1);
    single.visit("main", 0, 1, 0.0);
    single.visit("MPI_Barrier", 0, 1, 1.0);
    single.write(&page.folder.join("single.cubex"));
    fs::write(page.folder.join("run.paje"), include_str!("run.paje")).unwrap();
    let protocol = json!(web.join("src/protocol"));
    let mut text = format!("import type {{ Answer, Ask, Question, Reply }} from {protocol};\n");
    let mut asked = String::new();
    for question in questions() {
        let (ask, answer) = (&question["ask"], page.ask(question.clone()));
        writeln!(
            text,
            "({question}) satisfies Question<{ask}>;\n({answer}) satisfies Answer<{ask}>;"
        )
        .unwrap();
        write!(asked, "| {ask}").unwrap();
    }
    writeln!(text, "({}) satisfies Reply<'rows'>;", page.reply(&json!({}))).unwrap();
    writeln!(text, "export const eachIsAsked = (ask: Ask): {asked} => ask;").unwrap();
    fs::write(page.folder.join("check.ts"), text).unwrap();

    let compiler = web.join("node_modules/.bin/tsc");
    if !compiler.exists() {
        return cube_testkit::lacks_tool("the check against protocol.ts needs `make setup`");
    }
    let mut check = Command::new(compiler);
    let output = check
        .args(["--strict", "--noEmit", "check.ts"])
        .current_dir(&page.folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
