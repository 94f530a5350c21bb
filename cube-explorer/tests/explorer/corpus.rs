use serde_json::{Value, json};

use crate::page::Page;

fn corpus_page(report: &str) -> Option<Page> {
    Some(Page::serving(&cube_testkit::corpus()?.join("reports"), report))
}

fn sum(rows: &Value, value: impl Fn(&Value) -> &Value) -> f64 {
    rows["rows"].as_array().unwrap().iter().filter_map(|row| value(row).as_f64()).sum()
}

fn assert_close(a: f64, b: f64, what: &str) {
    assert!((a - b).abs() <= 1e-9 * a.abs(), "{what}: {a} and {b}");
}

#[test]
fn every_report_opens_and_its_panes_agree() {
    let Some(mut page) = corpus_page("") else { return };
    for entry in page.ask(json!({"ask": "files"}))["entries"].as_array().unwrap() {
        let name = entry["path"].as_str().unwrap();
        page = page.showing(name);
        let reply = page.reply(&json!({"ask": "summary", "report": page.view["report"]}));
        if name == "broken-appledouble.cubex" {
            assert!(reply["error"]["message"].as_str().unwrap().contains("AppleDouble"));
            continue;
        }
        let metrics = reply["ok"]["metrics"].as_array().expect(name);
        let time = metrics.iter().find(|metric| metric["name"] == "time").unwrap_or(&metrics[0]);
        page.select("metric", &[time["id"].as_u64().unwrap() as usize]);
        let roots = page.about("rows", json!({"tree": "call", "first": 0, "count": 2000}));
        let selected = |tree| page.rows(tree)["footer"]["selected"].as_f64().expect(name);
        assert_close(selected("metric"), sum(&roots, |row| &row["value"]), name);
        assert_close(selected("call"), sum(&page.rows("system"), |row| &row["value"]), name);
        assert!(page.rows("flat")["total"].as_u64() > Some(0), "{name}");
    }
}

#[test]
fn tasks_have_their_own_tree_and_count_once_in_the_flat_view() {
    let Some(mut page) = corpus_page("heat-traced.cubex") else { return };
    assert_eq!((page.values("call"), page.values("task")), (json!([764]), json!([16])));
    page.select("metric", &[1]);
    let flat = page
        .about("rows", json!({"tree": "flat", "first": 0, "count": 999, "columns": ["exclusive"]}));
    assert_close(
        page.rows("call")["footer"]["selected"].as_f64().unwrap(),
        sum(&flat, |row| &row["columns"][0]),
        "time",
    );
}

#[test]
fn a_copy_has_its_tasks_where_they_ran() {
    let Some(corpus) = cube_testkit::corpus() else { return };
    let mut page = Page::sample().showing("run.cubex");
    std::fs::copy(corpus.join("reports/heat-traced.cubex"), page.folder.join("run.cubex")).unwrap();
    let copy = page.folder.join("copy.cubex");
    for step in [json!({"step": "remap"}), json!({"step": "prune", "rows": [2]})] {
        page.step(step).assert_copy_is_alike(&["metric", "call", "flat"]);
        assert_eq!(cuber::Report::open(&copy).unwrap().definitions().call_tree().roots().len(), 1);
        std::fs::remove_file(&copy).unwrap();
    }
}

#[test]
fn remapping_keeps_the_selected_metric_and_the_loop() {
    let Some(mut page) = corpus_page("heat-clustered.cubex") else { return };
    let summary = |page: &Page| page.ask(json!({"ask": "summary", "report": page.view["report"]}));
    let (before, visits) = (summary(&page), page.select("metric", &[0]).values("call"));
    let after = summary(page.step(json!({"step": "remap"})));
    assert_eq!((&before["canRemap"], &after["canRemap"]), (&json!(true), &json!(false)));
    assert_eq!((page.values("call"), &after["loop"]), (visits, &before["loop"]));
    assert!(before["loop"]["iterations"].as_u64() > Some(1));
    assert!(page.expand_all("metric").labels("metric").as_array().unwrap().contains(&json!("MPI")));
}
