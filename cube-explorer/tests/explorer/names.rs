//! Views and preferences that outlive a window.

use serde_json::{Value, json};

use crate::page::{Page, write_report};

/// The answer to `fit` for the page's view, after `loop.cubex` has become these call paths.
fn after_new_run(page: &mut Page, calls: &[(usize, &str, f64)]) -> Value {
    let pins = page.about("pin", json!({}))["pins"].take();
    write_report(&page.folder.join("loop.cubex"), calls);
    let mut fitted = page.about("fit", json!({"pins": pins}));
    page.view = fitted["view"].take();
    fitted
}

#[test]
fn cuts_and_selections_find_their_rows_in_a_new_run() {
    let mut page = Page::sample().showing("loop.cubex");
    page.step(json!({"step": "setRoot", "rows": [5]}))
        .choose("call", "send")
        .choose("flat", "solve");
    page.choose("system", "Rank 9");
    let calls = [
        (0, "main", 0.0),
        (1, "new", 0.0),
        (1, "step", 0.0),
        (2, "instance=2", 1.0),
        (3, "solve", 2.0),
        (3, "send", 4.0),
    ];
    let fitted = after_new_run(&mut page, &calls);
    assert_eq!(fitted, json!({"view": null, "leftOut": [], "isRenumbered": true}));
    assert_eq!(page.labels("call"), json!(["instance=2", "solve", "send"]));
    assert_eq!(page.about("selection", json!({}))["value"], 12.0);
    page.view["callTab"] = json!("flat");
    assert_eq!(page.about("selection", json!({}))["value"], 6.0);
}

#[test]
fn a_view_opens_as_far_as_it_fits() {
    let mut page = Page::sample().showing("loop.cubex");
    page.step(json!({"step": "setRoot", "rows": [5]})).choose("call", "send");
    page.view["other"] = json!({"paths": ["gone.cubex"]});
    let fitted = after_new_run(&mut page, &[(0, "main", 1.0)]);
    let left_out = ["instance=2", "the new root", "send", "the comparison with gone.cubex"];
    assert_eq!(fitted["leftOut"], json!(left_out));
    assert_eq!(page.values("call"), json!([15]));
}

#[test]
fn a_view_of_the_same_trees_stays_as_it_is() {
    let mut page = Page::sample();
    page.expand_all("call").step(json!({"step": "prune", "rows": [4]})).select("call", &[2]);
    let pins = page.about("pin", json!({}))["pins"].take();
    let same = json!({"view": page.view, "leftOut": [], "isRenumbered": false});
    assert_eq!(page.about("fit", json!({"pins": pins})), same);
}

#[test]
fn a_view_without_names_loses_the_steps_that_fail() {
    let mut page = Page::sample();
    page.view["report"]["steps"] = json!([{"step": "setRoot", "rows": [13]}]);
    for question in ["fit", "upgrade"] {
        let fitted = page.about(question, json!({}));
        assert_eq!(fitted["view"]["report"], json!({"paths": ["sample.cubex"]}));
        assert_eq!(fitted["leftOut"], json!(["the new root"]));
    }
}

#[test]
fn two_servers_share_preferences_and_spare_a_damaged_file() {
    let first = Page::sample();
    let second = Page::serving(&first.folder, "sample.cubex");
    first.ask(json!({"ask": "setPreference", "name": "theme", "value": "dark"}));
    second.ask(json!({"ask": "setPreference", "name": "width", "value": 3}));
    let values = first.ask(json!({"ask": "preferences"}))["values"].take();
    assert_eq!(values, json!({"theme": "dark", "width": 3}));

    let file = first.folder.join(".config/explorer.json");
    std::fs::write(&file, "{\"theme\": dark}").unwrap();
    let reply = first.reply(&json!({"ask": "setPreference", "name": "width", "value": 4}));
    assert!(reply["error"]["message"].as_str().unwrap().contains("explorer.json"), "{reply}");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "{\"theme\": dark}");
}

#[test]
fn runs_are_listed_by_their_numbers() {
    let page = Page::sample();
    for name in ["run16", "Run4", "run4b"] {
        std::fs::create_dir(page.folder.join(name)).unwrap();
    }
    let names = crate::page::each(&page.ask(json!({"ask": "files"}))["entries"], "name");
    assert_eq!(names, json!(["Run4", "run4b", "run16", "loop.cubex", "sample.cubex"]));
}
