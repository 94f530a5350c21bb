use serde_json::{Value, json};

use crate::page::{Page, each, rounded};

/// `mpi`, `solve` alone and `Rank 0` are selected, each below its root.
fn narrowed(order: [&str; 3]) -> Page {
    let mut page = Page::sample();
    page.view["order"] = json!(order);
    page.select("metric", &[1]).select("call", &[1]).select("system", &[2]).expand_all("call");
    page
}

fn in_mode(page: &mut Page, tree: &str, mode: &str) -> Value {
    page.view[tree]["mode"] = json!(mode);
    assert_eq!(page.rows(tree)["mode"], mode);
    page.values(tree)
}

#[test]
fn collapsed_rows_are_inclusive_and_expanded_ones_exclusive() {
    let mut page = Page::sample();
    assert_eq!(page.values("metric"), json!([3441, 45, 4]));
    assert_eq!(each(&page.rows("metric")["rows"], "unit"), json!(["sec", "occ", "sec"]));
    assert_eq!(page.values("call"), json!([1665, 1776]));
    page.expand_all("call").expand_all("system");
    assert_eq!(page.values("call"), json!([111, 222, 444, 888, 1776]));
    assert_eq!(page.values("system"), json!([null, null, null, 1, 10, null, 100]));
    let footer = &page.rows("system")["footer"];
    assert_eq!(
        rounded(&json!([footer["selected"], footer["mean"], footer["deviation"]])),
        json!([null, 37, 54.74])
    );
    assert_eq!(page.expand_all("metric").values("metric"), json!([2580.75, 860.25, 45, 4]));
}

#[test]
fn each_pane_order_restricts_by_the_panes_to_the_left() {
    let metric = [
        json!([2580.75, 860.25]),
        json!([166.5, 55.5]),
        json!([255.75, 85.25]),
        json!([16.5, 5.5]),
    ];
    let call = [json!([null, null]), json!([27.75, 55.5]), json!([2.75, 5.5])];
    let system = [json!([null, null]), json!([85.25, 775]), json!([5.5, 50])];
    for (order, expected) in [
        (["metric", "call", "system"], [&metric[0], &call[1], &system[2]]),
        (["metric", "system", "call"], [&metric[0], &call[2], &system[1]]),
        (["call", "metric", "system"], [&metric[1], &call[0], &system[2]]),
        (["call", "system", "metric"], [&metric[3], &call[0], &system[0]]),
        (["system", "metric", "call"], [&metric[2], &call[2], &system[0]]),
        (["system", "call", "metric"], [&metric[3], &call[0], &system[0]]),
    ] {
        let page = narrowed(order);
        let pair =
            |tree, first: usize| json!(page.values(tree).as_array().unwrap()[first..first + 2]);
        assert_eq!(
            [&pair("metric", 0), &pair("call", 0), &pair("system", 2)],
            expected,
            "{order:?}"
        );
    }
}

#[test]
fn percent_modes_divide_by_the_number_in_the_pane_they_name() {
    let mut page = narrowed(["metric", "call", "system"]);
    assert_eq!(in_mode(&mut page, "metric", "ownRoot"), json!([75, 25, 100, 100]));
    assert_eq!(in_mode(&mut page, "call", "ownRoot"), json!([6.67, 13.33, 26.67, 53.33, 100]));
    for (mode, rank_1) in [
        ("absolute", 50.0),
        ("ownRoot", 5000.0 / 55.5),
        ("metricRoot", 5000.0 / 3441.0),
        ("metricSelection", 5000.0 / 860.25),
        ("callRoot", 5000.0 / 416.25),
        ("callSelection", 5000.0 / 55.5),
    ] {
        assert_eq!(in_mode(&mut page, "system", mode)[3], rounded(&json!(rank_1)), "{mode}");
    }
    let mut page = narrowed(["metric", "system", "call"]);
    assert_eq!(in_mode(&mut page, "call", "systemRoot")[4], rounded(&json!(4400.0 / 860.25)));
    assert_eq!(in_mode(&mut page, "call", "systemSelection")[4], rounded(&json!(4400.0 / 85.25)));
}

#[test]
fn peers_are_all_rows_of_a_depth() {
    let mut page = Page::sample();
    page.expand_all("system");
    assert_eq!(in_mode(&mut page, "system", "peer"), json!([null, null, null, 1, 10, null, 100]));
    assert_eq!(
        in_mode(&mut page, "system", "peerDistribution"),
        json!([null, null, null, 0, 9.09, null, 100])
    );
    assert_eq!(page.act("system", json!({"do": "collapseAll"})).values("system"), json!([0]));
}

#[test]
fn modes_that_refer_to_a_pane_without_values_are_not_offered() {
    let mut page = narrowed(["call", "metric", "system"]);
    page.view["system"]["mode"] = json!("callRoot");
    let rows = page.rows("system");
    assert_eq!(rows["mode"], "absolute");
    assert_eq!(
        rows["modes"],
        json!(["absolute", "ownRoot", "metricRoot", "metricSelection", "peer", "peerDistribution"])
    );
}

#[test]
fn a_second_run_gives_external_percent_and_columns() {
    let mut page = Page::sample();
    page.view["other"] = json!({"paths": ["loop.cubex"]});
    assert_eq!(in_mode(&mut page, "metric", "external"), json!([89.96, null, null]));
    assert_eq!(in_mode(&mut page, "call", "external"), json!([43.53, 46.43]));
    let columns = |page: &Page, tree| {
        let question = json!({"tree": tree, "first": 0, "count": 9, "columns": ["other", "difference", "ratio"]});
        each(&page.about("rows", question)["rows"], "columns")
    };
    assert_eq!(columns(&page, "call"), json!([[3825, -2160, 0.44], [null, null, null]]));
    assert_eq!(columns(page.select("system", &[5]), "system")[3], json!([510, 990, 2.94]));
}

#[test]
fn columns_show_the_spread_over_locations() {
    let page = Page::sample();
    let columns = ["inclusive", "exclusive", "min", "mean", "max", "imbalance"];
    let first = |tree| {
        rounded(
            &page.about("rows", json!({"tree": tree, "first": 0, "count": 1, "columns": columns}))
                ["rows"][0]["columns"],
        )
    };
    assert_eq!(first("call"), json!([1665, 111, 15, 555, 1500, 2.7]));
    assert_eq!(first("flat"), first("call"));
    assert_eq!(first("system"), json!([1665, null, 15, 555, 1500, 2.7]));
    assert_eq!(first("metric"), json!([3441, 2580.75, 31, 1147, 3100, 2.7]));
}

#[test]
fn the_flat_view_sums_regions_and_counts_a_recursion_once() {
    let mut page = Page::sample();
    page.view["callTab"] = json!("flat");
    assert_eq!(page.values("flat"), json!([1665, 666, 1332, 1776]));
    assert_eq!(page.expand_all("flat").values("flat"), json!([111, 1554, 222, 444, 1332, 1776]));
    // The subroutines of `solve` are one of the calls of `send`.
    assert_eq!(page.select("flat", &[3, 4]).values("system"), json!([1332]));
    assert_eq!(page.select("metric", &[3]).values("flat"), json!([null, 4, null, 4, 4, null]));
    let page = page.showing("loop.cubex");
    assert_eq!(
        (&page.labels("flat")[3], &page.values("flat")[3]),
        (&json!("solve"), &json!(152 * 15))
    );
}
