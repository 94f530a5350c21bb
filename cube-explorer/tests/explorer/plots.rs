use serde_json::json;

use crate::page::{Page, each, rounded};

#[test]
fn statistics_interpolate_quartiles_and_follow_the_subset() {
    let mut page = Page::sample().showing("loop.cubex");
    let figures = |page: &Page| {
        let answer = page.about("statistics", json!({}));
        json!(
            ["count", "min", "q1", "median", "q3", "max", "mean", "variance"]
                .map(|key| rounded(&answer[key]))
        )
    };
    assert_eq!(figures(&page), json!([5, 255, 510, 765, 1020, 1275, 765, 2.5 * 255.0 * 255.0]));
    let density = &page.about("statistics", json!({}))["density"];
    assert!(density[64].as_f64() > Some(0.99) && density[0].as_f64() < Some(0.8), "{density}");
    assert_eq!(
        each(&page.about("locations", json!({"bins": 2}))["bins"], "mean"),
        json!([510, 1147.5])
    );
    page.view["subset"] = json!([1, 2]);
    assert_eq!(figures(&page), json!([2, 255, 318.75, 382.5, 446.25, 510, 382.5, 32512.5]));
}

#[test]
fn the_sunburst_follows_the_expansion_and_joins_thin_arcs() {
    let mut page = Page::sample();
    let arcs = &page.select("system", &[2]).about("sunburst", json!({}))["arcs"];
    assert_eq!(
        (each(arcs, "width"), each(arcs, "value")),
        (json!([1, 1, 0.67, 0.33]), json!([1665, 1665, 165, 1500]))
    );
    let arcs = &page
        .showing("loop.cubex")
        .about("sunburst", json!({"allLevels": true, "minWidth": 0.5}))["arcs"];
    assert_eq!((each(arcs, "count"), each(arcs, "start")), (json!([1, 3, 2]), json!([0, 0, 0.6])));
}

#[test]
fn topologies_slice_and_fold() {
    let mut page = Page::sample().showing("loop.cubex");
    page.expand_all("call").select("system", &[3]);
    let cells =
        |axes, fixed| page.about("topology", json!({"index": 0, "axes": axes, "fixed": fixed}));
    let grid = cells(json!([[0], [1]]), json!([]));
    assert_eq!(
        (rounded(&grid["values"]), &grid["selected"]),
        (json!([1, 2, 3, 4, 5, null]), &json!([2]))
    );
    assert_eq!(rounded(&cells(json!([[1]]), json!([1]))["values"]), json!([2, 4, null]));
    assert_eq!(rounded(&cells(json!([[0, 1]]), json!([]))["values"]), json!([1, 3, 5, 2, 4, null]));
}

#[test]
fn iterations_show_the_selected_call_path_in_each() {
    let mut page = Page::sample().showing("loop.cubex");
    let means = |page: &Page| rounded(&page.about("iterations", json!({"bins": 1}))["values"]);
    assert_eq!(means(&page), json!([[84], [672]]));
    assert_eq!(means(page.select("call", &[3, 7])), json!([[72], [384]]));
    assert_eq!(means(page.step(json!({"step": "hideIterations"}))), json!([[72], [384]]));
    let answer = page.select("call", &[4]).about("iterations", json!({"bins": 9}));
    assert_eq!(rounded(&answer["statistics"]["max"]), json!([0, 320]));
}

#[test]
fn flames_put_the_heaviest_first() {
    let page = Page::sample();
    let frames = &page.about("flame", json!({"minWidth": 0.15}))["frames"];
    assert_eq!(
        (each(frames, "row"), each(frames, "start")),
        (json!([4, 0, 3, 1]), json!([0, 0.52, 0.52, 0.77]))
    );
    let zoomed = page.about("flame", json!({"root": 1, "imbalance": true}));
    assert_eq!(
        (each(&zoomed["frames"], "width"), each(&zoomed["frames"], "imbalance")),
        (json!([1, 0.67]), json!([2.7, 2.7]))
    );
    assert_eq!(zoomed["ancestors"], json!([{"row": 0, "label": "main"}]));
}

#[test]
fn callers_share_out_the_value_of_a_region() {
    let answer = Page::sample().select("call", &[2]).about("callers", json!({}));
    assert_eq!(answer["inclusive"], 1332.0);
    let fields = ["label", "depth", "value"].map(|field| each(&answer["callers"], field));
    assert_eq!(json!(fields), json!([["main", "solve", "main"], [0, 0, 1], [888, 444, 444]]));
}
