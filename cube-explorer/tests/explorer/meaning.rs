//! The rules of docs/reference/meaning.md on screen. The numbers are those of `cube_testkit::programs`.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cube_explorer::{AddedFiles, Explorer};
use cube_testkit::{Measurement, programs};
use cuber::{Calls, Clusters, OpenOptions, Places, Report};
use serde_json::{Value, json};

use crate::page::{Page, each, rounded};

const TASK: &str = "!$omp task @a.c:5";

fn hybrid() -> Page {
    let mut page = Page::measured();
    page.choose("metric", "time");
    page
}

fn fields(object: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|key| rounded(&object[key])).collect()
}

/// What statistics ran over, how many those were, and who had the least and the most.
fn compared(answer: &Value) -> Value {
    let it = &answer["compared"];
    json!([it["over"], it["count"], it["lowest"]["label"], it["highest"]["label"]])
}

fn saved_time(page: &Page) -> f64 {
    page.ask(json!({"ask": "saveCopy", "report": page.view["report"], "name": "copy"}));
    let copy = Report::open(page.folder.join("copy.cubex")).unwrap();
    copy.value(copy.find_metric("time").unwrap(), Calls::All, Places::All).unwrap().to_f64()
}

#[test]
fn a_task_counts_once_and_its_shares_are_marked() {
    let mut page = hybrid();
    for tree in ["call", "flat"] {
        let rows = page.expand_all(tree).all_rows(tree, &["exclusive"]);
        let own = rows.iter().filter(|row| row["label"] != "Subroutines");
        let seconds: Vec<_> = own.map(|row| row["columns"][0].as_f64().unwrap()).collect();
        assert!(
            seconds.iter().all(|&it| it >= 0.0) && seconds.iter().sum::<f64>() == 56.0,
            "{tree}"
        );
    }
    assert_eq!(page.row("flat", "tree", &["inclusive"])["columns"], json!([12.0]));
    let marks = ["tree", "iteration=0", "read_input()"]
        .map(|it| page.row("call", it, &[])["isEstimate"].take());
    assert_eq!(marks, [true, true, false]);
    assert_eq!(page.values("task"), json!([12]));

    page.view["callTab"] = json!("task");
    assert_eq!(page.choose("task", "tree").values("system"), json!([12]));
    let callers = &page.about("callers", json!({}))["callers"];
    assert_eq!(
        fields(&callers[1], &["label", "value"]),
        json!(["!$omp implicit barrier @a.c:31", 8])
    );

    let refine = page.row("call", "refine", &[])["id"].take();
    page.step(json!({"step": "setRoot", "rows": [refine]}));
    assert_eq!(page.row("flat", "tree", &["exclusive"])["columns"], json!([8.0]));
}

#[test]
fn a_saved_remap_keeps_the_total() {
    assert_eq!(saved_time(hybrid().step(json!({"step": "remap"}))), 56.0);

    let Some(corpus) = cube_testkit::corpus() else { return };
    let mut page = Page::measured().showing("heat.cubex");
    std::fs::copy(corpus.join("reports/heat-4x2.cubex"), page.folder.join("heat.cubex")).unwrap();
    let total = saved_time(page.step(json!({"step": "remap"})));
    assert!((total - 1.464866).abs() < 5e-7, "{total}");
}

#[test]
fn metrics_see_the_tree_as_it_was_before_the_cuts() {
    let mut page = hybrid();
    let init = page.row("call", "MPI_Init_thread", &[])["id"].take();
    page.step(json!({"step": "prune", "rows": [init]})).step(json!({"step": "remap"}));
    assert_eq!(page.choose("metric", "comp").values("call")[0], 44);
    assert_eq!(page.values("task"), json!([12]));
    let quantities = &page.about("advisor", json!({}))["quantities"];
    assert_eq!(fields(&quantities[3], &["key", "value"]), json!(["startup", 5]));
}

#[test]
fn what_was_not_measured_has_no_value() {
    let mut page = hybrid();
    page.choose("metric", "min_time").choose("call", "read_input()").expand_all("system");
    let threads = page.all_rows("system", &[]).into_iter().filter(|row| row["state"] == "leaf");
    assert_eq!(each(&threads.collect(), "value"), json!([1, null, 1, null]));
    assert_eq!(
        fields(&page.about("statistics", json!({})), &["count", "min", "max"]),
        json!([2, 1, 1])
    );

    page.step(json!({"step": "remap"}));
    assert_eq!(page.choose("metric", "omp_idle_threads").values("call")[0], Value::Null);
    assert_eq!(page.choose("metric", "imbalance").rows("metric")["footer"]["selected"], 8.0);
}

#[test]
fn statistics_run_over_those_who_could_have_been_there() {
    let mut page = hybrid();
    let by_process = json!(["processes", 2, "MPI Rank 1", "MPI Rank 0"]);
    let main = page.row("call", "main", &["min", "mean", "max"]);
    assert_eq!(
        (rounded(&main["columns"]), compared(&main)),
        (json!([18, 19, 20]), by_process.clone())
    );
    let answer = page.choose("call", "main").about("statistics", json!({}));
    assert_eq!(fields(&answer, &["q1", "median", "variance"]), json!([18.5, 19, 2]));
    assert_eq!(compared(&answer), by_process);
    assert_eq!(compared(&page.expand_all("system").rows("system")["footer"]), by_process);

    let by_thread = json!(["threads", 4, "MPI Rank 0 / Thread 0", "MPI Rank 1 / Thread 0"]);
    let answer = page.choose("call", "!$omp for @a.c:21").about("statistics", json!({}));
    assert_eq!((&answer["median"], compared(&answer)), (&json!(1.5), by_thread.clone()));
    let answer = page.about("iterations", json!({"bins": 1}));
    assert_eq!(fields(&answer, &["over", "isEstimate"]), json!(["threads", true]));
    assert_eq!(rounded(&answer["statistics"]["median"]), json!([1.5, 1.5, 1.5, 1.5]));
    let answer = page.choose("call", "smooth (level=2)").about("iterations", json!({"bins": 1}));
    assert_eq!(
        (&answer["over"], &answer["statistics"]["min"][0]),
        (&json!("processes"), &json!(0.5))
    );

    // It ties with the wait that it causes.
    let answer = page.about("imbalance", json!({}));
    let mut first_two = answer["regions"].as_array().unwrap().iter().take(2);
    let worst = first_two.find(|it| it["label"] != "MPI_Allreduce").unwrap();
    let keys = ["label", "lost", "imbalance", "over"];
    assert_eq!(fields(worst, &keys), json!(["!$omp for @a.c:21", 2, 1.33, "threads"]));
    assert_eq!(worst["highest"]["label"], by_thread[3]);
}

#[test]
fn streams_are_apart_and_offloading_is_a_factor() {
    let mut page = Page::measured().showing("offload.cubex");
    let roots = each(&page.choose("metric", "time").rows("call")["rows"], "id");
    page.act("call", json!({"do": "select", "rows": roots}));
    let largest = |streams| {
        let answer = page.about("statistics", json!({"streams": streams}));
        json!([answer["compared"]["over"], answer["max"]])
    };
    assert_eq!(
        [largest(false), largest(true)],
        [json!(["processes", 10.0]), json!(["streams", 8.0])]
    );
    let advice = page.about("advisor", json!({}));
    assert_eq!(advice["model"], "mpi");
    assert_eq!(each(&advice["efficiencies"], "value"), json!([0.1, null, null, null, null, 0.1]));
    assert_eq!(advice["efficiencies"][2]["need"], "no MPI measured");
    assert_eq!(hybrid().about("advisor", json!({}))["model"], "multiplicative");
}

#[test]
fn a_series_shows_the_run_that_is_selected() {
    let mut page = Page::measured();
    for (name, seconds) in [("a.cubex", 1.0), ("b.cubex", 3.0)] {
        let mut run = Measurement::new(1, 1);
        run.visit("main", 0, 1, seconds);
        run.write(&page.folder.join(name));
    }
    page.view = json!({"report": {"paths": ["a.cubex", "b.cubex"], "operation": "scaling"}});
    let runs = page.ask(json!({"ask": "summary", "report": page.view["report"]}))["runs"].take();
    assert_eq!(each(&runs, "label"), json!(["a.cubex", "b.cubex"]));
    page.choose("metric", "time");
    assert_eq!((page.values("call"), page.values("system")), (json!([1]), json!([1, 3])));
    page.choose("system", "b.cubex");
    assert_eq!(page.values("call"), json!([3]));
    assert_eq!(fields(&page.about("statistics", json!({})), &["count", "min"]), json!([1, 3]));
    assert_eq!(page.about("advisor", json!({}))["quantities"][2]["value"], 3.0);
    let both = json!({"do": "select", "rows": each(&runs, "row")});
    assert!(page.refusal("system", both).contains("not added up"));
}

#[test]
fn filters_have_the_names_that_were_stored() {
    let mut page = hybrid();
    let row = page.step(json!({"step": "remap"})).row("flat", "read_input()", &[])["id"].take();
    let patterns = page.about("filterPatterns", json!({"tree": "flat", "rows": [row]}));
    assert_eq!(patterns["regions"], json!(["_Z10read_inputv"]));
    let score = page.ask(json!({"ask": "score", "report": page.view["report"], "filter": ""}));
    assert!(
        each(&score["regions"], "name").as_array().unwrap().contains(&json!("_Z10read_inputv"))
    );
}

#[test]
fn a_notebook_gets_the_ids_of_its_own_report() {
    let folder = tempfile::tempdir().unwrap();
    let options = OpenOptions::new().clusters(Clusters::Stored);
    let report = Arc::new(options.open(programs::hybrid(folder.path())).unwrap());
    let files = AddedFiles::default();
    files.add_report("run", report.clone());
    let explorer = Explorer::new(files);
    let ask = |question: Value| {
        let reply = explorer.answer(&question.to_string(), &AtomicBool::new(false));
        serde_json::from_str::<Value>(&reply).unwrap()["ok"].take()
    };
    let region = report.definitions().find_region("tree").unwrap();
    let cnode = *report.definitions().calls_of(&[region]).last().unwrap();
    let steps = json!([{"step": "remap"}, {"step": "prune", "rows": [2]}]);
    let handle = json!({"paths": ["run"], "steps": steps});
    for entity in [json!({"callpath": cnode.get()}), json!({"region": region.get()})] {
        let found =
            &ask(json!({"ask": "rowsOf", "report": handle, "entities": [entity]}))["rows"][0];
        let tree = found["tree"].as_str().unwrap();
        let mut view = json!({"report": handle, "callTab": tree});
        view[tree] = json!({"selected": [found["row"]], "expansion": {"depth": 99}});
        assert_eq!(ask(json!({"ask": "info", "view": view, "tree": tree}))["title"], "tree");
        assert_eq!(ask(json!({"ask": "selection", "view": view}))["call"][0]["entity"], entity);
    }
}

/// The row numbers are those that release 0.1 gives to these labels.
#[test]
fn views_of_version_1_show_the_same_call_paths() {
    let prune = |row| json!({"step": "prune", "rows": [row]});
    let hide = json!({"step": "hideIterations"});
    let cases = [
        (json!([]), [37, 40], 25),
        (json!([{"step": "remap"}, prune(35), hide]), [13, 16], 20),
        (json!([{"step": "setRoot", "rows": [33, 37]}, prune(1)]), [1, 4], 2),
    ];
    for (steps, selected, flat_row) in cases {
        let mut page = Page::measured();
        page.view["report"]["steps"] = steps.clone();
        page.view["call"] = json!({"selected": selected, "expansion": {"depth": 99}});
        page.view["flat"] = json!({"selected": [flat_row]});
        page.view = page.about("upgrade", json!({}))["view"].take();
        let chosen = |tree| {
            let rows = page.rows(tree)["rows"].take();
            let rows = rows.as_array().unwrap().iter().filter(|row| row["selected"] == true);
            rows.map(|row| fields(row, &["label", "state"])).collect::<Value>()
        };
        assert_eq!(chosen("call"), json!([["finish", "expanded"], [TASK, "collapsed"]]), "{steps}");
        assert_eq!(chosen("flat"), json!([["finish", "collapsed"]]), "{steps}");
    }
}
