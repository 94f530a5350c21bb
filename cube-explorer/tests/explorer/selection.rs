//! Every tab answers for what is selected, in whichever tab that was chosen.

use serde_json::json;

use crate::page::{Page, each, rounded};

#[test]
fn regions_that_call_each_other_count_once() {
    let mut page = Page::sample();
    page.view["callTab"] = json!("flat");
    let [main, send] = ["main", "send"].map(|label| page.row("flat", label, &[])["id"].clone());
    page.act("flat", json!({"do": "select", "rows": [main, send]}));
    // `main` has 1,665 with both calls of `send`.
    assert_eq!(rounded(&page.rows("flat")["footer"]["selected"]), 1665);
    assert_eq!(page.values("system"), json!([1665]));
}

#[test]
fn the_plots_of_iterations_follow_the_flat_view_and_name_it() {
    let mut page = Page::sample().showing("loop.cubex");
    let longest = |page: &Page| {
        let answer = page.about("iterations", json!({"bins": 1}));
        json!([answer["scale"]["subject"], rounded(&answer["statistics"]["min"])])
    };
    assert_eq!(longest(&page), json!(["time · whole iterations", [28, 224]]));
    page.choose("call", "send").view["callTab"] = json!("flat");
    page.choose("flat", "solve");
    assert_eq!(longest(&page), json!(["time · solve", [24, 128]]));
}

#[test]
fn the_advisor_rates_a_region_as_it_rates_its_only_call() {
    let mut page = Page::measured();
    let advice = |page: &Page| {
        let answer = page.about("advisor", json!({}));
        (answer["subject"].clone(), each(&answer["quantities"], "value"))
    };
    let whole = advice(&page);
    let as_call = advice(page.choose("call", "refine"));
    page.select("call", &[0]).view["callTab"] = json!("flat");
    assert_eq!(advice(page.choose("flat", "refine")), as_call);
    assert_eq!(as_call.0, "refine");
    assert_ne!(as_call.1, whole.1);
}

#[test]
fn the_root_of_the_tasks_has_their_callers() {
    let mut page = Page::measured();
    page.view["callTab"] = json!("task");
    let of_root = page.about("callers", json!({}));
    assert_eq!(of_root["inclusive"], page.rows("task")["rows"][0]["value"]);
}

#[test]
fn selecting_a_whole_row_collapses_it() {
    let mut page = Page::sample();
    page.expand_all("call").act("call", json!({"do": "select", "rows": [1], "collapse": true}));
    assert_eq!(page.values("system"), json!([666]));
}

#[test]
fn going_back_shrinks_a_range() {
    let mut page = Page::sample();
    page.expand_all("call");
    for by in [1, 1, -1] {
        page.act("call", json!({"do": "move", "by": by, "extend": true}));
    }
    assert_eq!(page.view["call"]["selected"], json!([0, 1]));
}

#[test]
fn a_name_is_found_as_it_is_pasted() {
    let mut page = Page::measured();
    page.view["call"] = json!({"find": "!$omp parallel"});
    page.act("call", json!({"do": "findNext"}));
    let subject = page.rows("system")["scale"]["subject"].take();
    assert!(subject.as_str().unwrap().contains("!$omp parallel"), "{subject}");
}

#[test]
fn undoing_a_remapping_undoes_that_of_the_second_run() {
    let mut page = Page::measured();
    page.step(json!({"step": "remap"}));
    page.view["other"] = page.view["report"].clone();
    page.act("call", json!({"do": "undo"}));
    assert_eq!(page.view["other"], page.view["report"]);
}

#[test]
fn a_call_of_mpi_gets_no_rule_of_a_filter() {
    let page = Page::measured();
    let rows = [page.row("flat", "MPI_Allreduce", &[])["id"].clone()];
    let reply = page
        .reply(&json!({"ask": "filterPatterns", "view": page.view, "tree": "flat", "rows": rows}));
    assert_eq!(reply["error"]["message"], "Score-P cannot filter this kind of region.");
}
