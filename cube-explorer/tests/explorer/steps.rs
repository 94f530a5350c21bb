use serde_json::{Value, json};

use crate::page::{Page, each};

fn define(name: &str, main: &str) -> Value {
    json!({"step": "defineMetric", "metric": {"kind": "postderived", "name": name, "main": main}})
}

#[test]
fn cuts_keep_totals_and_the_flat_view_follows() {
    let mut page = Page::sample();
    page.expand_all("call").select("call", &[3]).step(json!({"step": "prune", "rows": [1]}));
    assert_eq!(
        (page.values("call"), page.values("flat")),
        (json!([777, 888, 1776]), json!([1665, 888, 1776]))
    );
    assert_eq!(
        (page.values("metric")[0].take(), page.values("system")),
        (json!(3441), json!([888]))
    );
    assert_eq!(page.select("metric", &[3]).values("call"), json!([4, 8, null]));
    assert_eq!(page.act("call", json!({"do": "undo"})).rows("call")["selected"], json!([3]));

    page.select("metric", &[0]).step(json!({"step": "setLeaf", "rows": [1]}));
    assert_eq!(
        (page.values("call"), page.values("flat")),
        (json!([111, 666, 888, 1776]), json!([1665, 666, 888, 1776]))
    );
    page.step(json!({"step": "setRoot", "rows": [1, 2]}));
    assert_eq!(
        (page.values("call"), page.values("metric")),
        (json!([666, 888]), json!([1554, 27, 4]))
    );
    assert!(
        page.refusal("call", json!({"do": "addStep", "step": {"step": "prune", "rows": [0, 1]}}))
            .contains("No call path")
    );
}

#[test]
fn hiding_iterations_merges_like_call_paths() {
    let mut page = Page::sample().showing("loop.cubex");
    page.step(json!({"step": "hideIterations"})).expand_all("call");
    assert_eq!(page.labels("call"), json!(["main", "step", "solve", "solve", "send"]));
    assert_eq!(page.values("call"), json!([1, 38, 136, 16, 64].map(|value| 15 * value)));
    assert_eq!(page.select("call", &[2]).values("system"), json!([15 * 136]));
    let summary = page.ask(json!({"ask": "summary", "report": page.view["report"]}));
    assert_eq!(summary["loop"], json!({"row": 1, "iterations": 2, "hidden": true}));
}

#[test]
fn derived_metrics_are_added_edited_removed_and_saved() {
    let mut page = Page::sample();
    page.select("metric", &[2]).step(define("each", "metric::time() / metric::visits()"));
    assert_eq!(page.select("metric", &[4]).values("call"), json!([55.5, 118.4]));
    assert_eq!(page.select("call", &[0, 4]).rows("call")["footer"]["selected"], 3441.0 / 45.0);
    assert!(page.refusal("metric", json!({"do": "select", "rows": [0, 4]})).contains("alone"));

    page.step(define("twice", "2 * metric::each()")).step(define("each", "metric::mpi()"));
    assert_eq!(page.values("metric"), json!([3441, 45, 4, 860.25, 1720.5]));
    let add = |step| json!({"do": "addStep", "step": step});
    assert_eq!(
        page.refusal("call", add(json!({"step": "removeMetric", "name": "each"}))),
        "'twice' uses 'each'."
    );
    assert!(page.refusal("call", add(define("each", "metric::twice()"))).contains("each"));

    page.step(json!({"step": "removeMetric", "name": "twice"}));
    let save = json!({"ask": "saveCopy", "report": page.view["report"], "name": "copy"});
    assert_eq!(page.ask(save.clone())["path"], "copy.cubex");
    assert!(page.reply(&save)["error"]["message"].as_str().unwrap().contains("exists already"));
    assert_eq!(page.showing("copy.cubex").values("metric"), json!([3441, 45, 4, 860.25]));
}

#[test]
fn a_faulty_definition_is_located() {
    let page = Page::sample();
    let metric = json!({"kind": "postderived", "name": "time", "main": "1 +\n 2 * )", "init": "metric::nothing()"});
    let problems = &page
        .ask(json!({"ask": "checkMetric", "report": page.view["report"], "metric": metric}))["problems"];
    assert_eq!(each(problems, "field"), json!(["name", "init", "main"]));
    assert_eq!((&problems[2]["line"], &problems[2]["column"]), (&json!(2), &json!(6)));
}

#[test]
fn the_algebra_opens_its_result() {
    let mut page = Page::sample();
    for (operation, time) in [("diff", -384), ("mean", 3633), ("scaling", 3441)] {
        page.view =
            json!({"report": {"paths": ["sample.cubex", "loop.cubex"], "operation": operation}});
        assert_eq!(page.values("metric")[0], time, "{operation}");
        assert_eq!(page.rows("call")["scale"]["hasNegative"], operation == "diff");
    }
}

#[test]
fn derived_shares_of_a_metric_can_be_selected_together() {
    let mut page = Page::sample();
    for (name, kind) in [("eighth", "postderived"), ("also", "prederivedExclusive")] {
        let metric = json!({"kind": kind, "name": name, "parent": "time", "unit": "sec", "main": "metric::mpi() / 2"});
        page.step(json!({"step": "defineMetric", "metric": metric}));
    }
    assert_eq!(page.select("metric", &[1, 2, 3]).values("call"), json!([832.5, 888]));
}

#[test]
fn a_copy_has_the_cut_call_tree() {
    let cuts = [
        ("sample.cubex", json!({"step": "prune", "rows": [1]})),
        ("sample.cubex", json!({"step": "setRoot", "rows": [2, 4]})),
        ("loop.cubex", json!({"step": "hideIterations"})),
    ];
    for (report, cut) in cuts {
        Page::sample().showing(report).step(cut).assert_copy_is_alike(&["metric", "call", "flat"]);
    }
}
