use serde_json::{Value, json};

use crate::page::{Page, each, write_report};

/// Shows `a.cubex` beside `b.cubex`, which has `io` and `wait` in place of `old`.
fn two_runs() -> Page {
    let page = Page::sample();
    let a = [(0, "main", 1.0), (1, "old", 2.0), (1, "solve", 4.0), (2, "send", 8.0)];
    let b = [
        (0, "main", 1.0),
        (1, "io", 2.0),
        (2, "write", 4.0),
        (1, "solve", 8.0),
        (2, "send", 16.0),
        (3, "wait", 32.0),
    ];
    write_report(&page.folder.join("a.cubex"), &a);
    write_report(&page.folder.join("b.cubex"), &b);
    let mut page = page.showing("a.cubex");
    page.view["other"] = json!({"paths": ["b.cubex"]});
    page.expand_all("call");
    page
}

/// Each row's label, depth, sole run, and value in B on process 0.
fn lines(page: &Page, tree: &str) -> Value {
    let answer =
        page.about("rows", json!({"tree": tree, "first": 0, "count": 99, "columns": ["other"]}));
    let line = |row: &Value| {
        let other = row["columns"][0].as_f64().map(|value| (value / 15.0) as i64);
        json!([row["label"], row["depth"], row["onlyIn"], other])
    };
    answer["rows"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn rows_that_only_b_has_are_listed_sorted_and_passed_over() {
    let mut page = two_runs();
    let expected = json!([
        ["main", 0, null, 63],
        ["old", 1, "A", null],
        ["solve", 1, null, 56],
        ["send", 2, null, 48],
        ["wait", 3, "B", 32],
        ["io", 1, "B", 6]
    ]);
    assert_eq!(lines(&page, "call"), expected);
    assert_eq!(page.labels("flat"), json!(["main", "old", "solve", "send", "io", "write", "wait"]));
    page.view["call"]["sort"] = json!({"by": "difference"});
    assert_eq!(page.labels("call"), json!(["main", "old", "io", "solve", "send", "wait"]));
    page.select("call", &[1]).act("call", json!({"do": "move", "by": 1}));
    assert_eq!(page.rows("call")["cursor"], 3);
    page.act("call", json!({"do": "selectRange", "from": 1, "to": 5}));
    assert_eq!(page.rows("call")["selected"], json!([1, 2, 3]));

    page.view["other"] = json!({"paths": ["sample.cubex"]});
    assert_eq!(each(&page.rows("metric")["rows"], "onlyIn"), json!([null, "B", "B", "B"]));
}

#[test]
fn the_second_run_is_cut_like_the_first() {
    let mut page = two_runs();
    page.step(json!({"step": "setRoot", "rows": [2]})).step(json!({"step": "prune", "rows": [1]}));
    assert_eq!(lines(&page, "call"), json!([["solve", 0, null, 56]]));
    assert_eq!(lines(&page, "metric"), json!([["time", 0, null, 56]]));
}

#[test]
fn a_view_follows_another_by_name() {
    let mut page = two_runs();
    let mut leader = page.select("call", &[3]).view.clone();
    leader["call"]["mode"] = json!("metricRoot");
    let mut page = page.showing("b.cubex");
    let rows = page.act("call", json!({"do": "follow", "leader": leader})).rows("call");
    assert_eq!((&rows["selected"], &rows["mode"]), (&json!([4]), &json!("metricRoot")));
    assert_eq!(page.labels("call"), json!(["main", "io", "solve", "send"]));
}

#[test]
fn rows_match_across_an_edit_and_their_difference_is_saved() {
    let page = Page::sample();
    let before = [(0, "main", 1.0), (1, "!$omp parallel @a.c:20", 2.0), (2, "work", 4.0)];
    let after = [(0, "main", 1.0), (1, "!$omp parallel @a.c:21", 2.0), (2, "work", 8.0)];
    write_report(&page.folder.join("a.cubex"), &before);
    write_report(&page.folder.join("b.cubex"), &after);
    let mut page = page.showing("a.cubex");
    page.view["other"] = json!({"paths": ["b.cubex"]});
    page.expand_all("call");
    let parallel = "!$omp parallel @a.c:20";
    let expected = json!([["main", 0, null, 11], [parallel, 1, null, 10], ["work", 2, null, 8]]);
    assert_eq!(lines(&page, "call"), expected);
    assert_eq!(page.labels("flat"), json!(["main", parallel, "work"]));

    page.step(json!({"step": "setRoot", "rows": [1]}));
    page.about("saveDifference", json!({"name": "change"}));
    let saved = cuber::Report::open(page.folder.join("change.cubex")).unwrap();
    assert_eq!(saved.definitions().cnodes().len(), 2);
    let total = |report: &cuber::Report| {
        let time = report.find_metric("time").unwrap();
        report.value(time, cuber::Calls::All, cuber::Places::All).unwrap().to_f64()
    };
    let whole = total(&cuber::Report::open(page.folder.join("a.cubex")).unwrap());
    assert_eq!(total(&saved), -4.0 / 7.0 * whole);
}
