use std::fs;

use serde_json::json;

use crate::page::{Page, each, rounded};

pub(crate) const STATISTICS: &str =
    "PatternName MetricID Count Mean Median Minimum Maximum Sum Variance Quartil25 Quartil75
late 1 4 2.5 2 1 5 10 0.5 1.5 3
- cnode: 2 enter: 0.5 exit: 6 duration: 5

rare 9 0
";

#[test]
fn pattern_statistics_are_read_as_users_save_them() {
    let page = Page::sample();
    for text in [STATISTICS.to_owned(), format!("\u{feff}\n{}", STATISTICS.replace('\n', "\r\n"))] {
        fs::write(page.folder.join("sample.stat"), text).unwrap();
        let patterns = &page.about("patterns", json!({}))["patterns"];
        let fields = ["metric", "count", "mean", "q3"].map(|field| each(patterns, field));
        assert_eq!(json!(fields), json!([[1, null], [4, 0], [2.5, null], [3, null]]));
        assert_eq!(each(&patterns[0]["worst"], "label"), json!(["send"]));
    }
    fs::write(page.folder.join("sample.stat"), STATISTICS.replace("exit: 6", "exit: soon"))
        .unwrap();
    let reply = page.reply(&json!({"ask": "patterns", "view": page.view}));
    assert!(
        reply["error"]["message"].as_str().unwrap().contains("sample.cubex, line 3"),
        "{reply}"
    );
}

#[test]
fn pattern_statistics_of_scalasca_2_have_no_metric_ids() {
    let page = Page::sample();
    let text = "PatternName Count Mean Median Minimum Maximum Sum Variance\nmpi 2 3 3 2 4 6 1\n";
    fs::write(page.folder.join("sample.stat"), text).unwrap();
    let pattern = &page.about("patterns", json!({}))["patterns"][0];
    let fields = ["metric", "count", "mean", "variance"].map(|field| rounded(&pattern[field]));
    assert_eq!(fields, [1, 2, 3, 1]);
}

#[test]
fn a_source_that_has_moved_is_found_by_the_end_of_its_path() {
    let page = Page::sample().showing("loop.cubex");
    assert_eq!(page.about("source", json!({}))["text"], json!(null));
    fs::create_dir(page.folder.join("src")).unwrap();
    fs::write(page.folder.join("src/a.c"), "int a;").unwrap();
    let source = page.about("source", json!({}));
    let fields = ["file", "firstLine", "lastLine", "text"].map(|field| &source[field]);
    assert_eq!(json!(fields), json!(["/build/src/a.c", 2, 3, "int a;"]));
    assert_eq!(
        source["regions"][0],
        json!({"row": 0, "label": "main", "line": 2, "value": 3825.0})
    );
}

#[test]
fn a_metric_is_read_from_text() {
    let text = "# Time per visit\r\nMetric Type: PREDERIVED_EXCLUSIVE\r\nunique name: each\r\n\r\ncubepl expression: metric::time()\r\n / 2\r\n";
    let expected =
        json!({"kind": "prederivedExclusive", "name": "each", "main": "metric::time()\n / 2"});
    assert_eq!(Page::sample().ask(json!({"ask": "parseMetric", "text": text})), expected);
}

#[test]
fn saved_state_comes_back() {
    let page = Page::sample();
    let load = |path| page.ask(json!({"ask": "loadState", "path": path}))["state"].take();
    page.ask(json!({"ask": "saveState", "path": "sample.cubex", "state": {"bookmarks": [1]}}));
    assert_eq!(
        [load("sample.cubex"), load("loop.cubex")],
        [json!({"bookmarks": [1]}), json!(null)]
    );
}

#[test]
fn advice_follows_the_selection_and_the_filter() {
    let page = Page::sample();
    let figures = &page.about("advisor", json!({"model": "mpi"}))["efficiencies"];
    assert_eq!(
        (&figures[1]["value"], &figures[3]["need"]),
        (&json!(0.555), &json!("needs trace analysis"))
    );
    let filter = "SCOREP_REGION_NAMES_BEGIN EXCLUDE send SCOREP_REGION_NAMES_END";
    let score = page.ask(json!({"ask": "score", "report": page.view["report"], "filter": filter}));
    assert_eq!(
        rounded(&json!([score["before"]["traceBytes"], score["after"]["traceBytes"]])),
        json!([45 * 24, 24 * 24])
    );
}
