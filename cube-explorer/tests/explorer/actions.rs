use serde_json::json;

use crate::page::{Page, each, rounded, write_report};

#[test]
fn selections_add_up_and_are_never_empty() {
    let mut page = Page::sample();
    assert_eq!(page.select("call", &[2, 3]).values("system"), json!([1332]));
    let toggle = |row| json!({"do": "select", "rows": [row], "toggle": true});
    assert_eq!(
        page.act("call", toggle(2)).act("call", toggle(3)).rows("call")["selected"],
        json!([3])
    );
    assert_eq!(
        page.act("call", json!({"do": "move", "by": -9, "extend": true})).rows("call")["selected"],
        json!([3, 2, 1, 0])
    );
    assert_eq!(
        page.act("call", json!({"do": "selectRange", "from": 99, "to": 3})).rows("call")["selected"],
        json!([4, 3])
    );
    assert_eq!(
        page.act("call", json!({"do": "collapse", "row": 0})).rows("call")["selected"],
        json!([4, 0])
    );
    assert!(page.refusal("metric", toggle(2)).contains("'sec' and in 'occ'"));
}

#[test]
fn several_rows_combine_by_the_operation_of_their_metric() {
    let mut page = Page::sample();
    page.select("metric", &[3]).select("call", &[2, 3]);
    assert_eq!(page.rows("call")["footer"]["selected"], 4.0);
}

#[test]
fn hidden_rows_join_their_parent_and_pass_their_selection_to_it() {
    let mut page = Page::sample();
    page.select("call", &[2]).view["call"]["hideBelow"] = json!(40);
    let rows = page.rows("call");
    assert_eq!(
        (each(&rows["rows"], "value"), &rows["selected"]),
        (json!([777, 888, 1776]), &json!([0]))
    );
    assert_eq!(each(&rows["rows"], "hiddenShare"), json!([85.71, null, null]));
    assert_eq!(page.values("system"), json!([777]));

    page.view["call"]["hideBelow"] = json!(0);
    assert_eq!(
        page.act("call", json!({"do": "hideBelow", "percent": 40})).view["call"]["hidden"],
        json!([1])
    );
    assert_eq!(page.act("call", json!({"do": "showChildren", "row": 0})).rows("call")["total"], 5);
}

#[test]
fn siblings_sort_by_value_or_by_name() {
    let mut page = Page::sample();
    page.expand_all("call").view["call"]["sort"] = json!({"by": "inclusive"});
    assert_eq!(each(&page.rows("call")["rows"], "id"), json!([4, 0, 3, 1, 2]));
    let mut page = page.showing("loop.cubex");
    page.expand_all("system").view["system"]["sort"] = json!({"by": "name"});
    assert_eq!(
        page.labels("system"),
        json!(["host", "Rank 10", "Rank 11", "Rank 7", "Rank 8", "Rank 9"])
    );
    page.view["system"]["sort"] = json!({"by": "number", "reverse": true});
    assert_eq!(
        page.labels("system"),
        json!(["host", "Rank 11", "Rank 10", "Rank 9", "Rank 8", "Rank 7"])
    );
}

#[test]
fn a_search_marks_steps_and_selects() {
    let mut page = Page::sample();
    page.view["call"] = json!({"find": "^SEND"});
    assert_eq!(each(&page.rows("call")["rows"], "found"), json!(["below", null]));
    let stops = ["findNext", "findNext", "findNext", "findPrevious", "selectFound"]
        .map(|action| page.act("call", json!({"do": action})).view["call"]["selected"].clone());
    assert_eq!(json!(stops), json!([[2], [3], [2], [3], [2, 3]]));
    page.view["call"]["find"] = json!("(");
    assert_eq!(page.rows("call")["findError"], "unclosed group");
}

#[test]
fn the_hot_path_stops_below_half_and_the_largest_path_goes_on() {
    let mut page = Page::sample().showing("even.cubex");
    let calls = [
        (0, "main", 1.0),
        (1, "a", 5.0),
        (2, "b", 1.0),
        (2, "c", 2.0),
        (3, "d", 1.0),
        (1, "e", 1.0),
    ];
    write_report(&page.folder.join("even.cubex"), &calls);
    assert_eq!(
        page.act("call", json!({"do": "hotPath"})).labels("call"),
        json!(["main", "a", "e"])
    );
    assert_eq!(page.view["call"]["selected"], json!([1]));
    assert_eq!(page.act("call", json!({"do": "expandLargest"})).rows("call")["total"], 6);
}

#[test]
fn a_very_deep_tree_keeps_the_view_and_the_answers_small() {
    let mut page = Page::sample().showing("chain.cubex");
    let calls: Vec<_> = (0..100_000).map(|depth| (depth, "again", 1.0)).collect();
    write_report(&page.folder.join("chain.cubex"), &calls);
    page.act("call", json!({"do": "expandLargest"})).select("call", &[99_999]);
    assert!(page.view.to_string().len() < 200, "{}", page.view);
    let window = page.about("rows", json!({"tree": "call", "first": 50_000, "count": 1_000_000}));
    assert_eq!(
        (window["rows"].as_array().unwrap().len(), &window["cursor"]),
        (2000, &json!(99_999))
    );
    assert_eq!(rounded(&page.values("flat")), json!([1_500_000]));
    assert_eq!(page.about("flame", json!({}))["frames"].as_array().unwrap().len(), 5000);
    assert_eq!(page.about("callers", json!({}))["callees"].as_array().unwrap().len(), 32);
}
