//! The dump and the Chrome trace JSON of the sample.

use cube_trace::Dump;
use serde_json::{Value, json};

use crate::{SAMPLE, dump_with, read_paje};

#[test]
fn the_dump_has_each_container_before_its_entities() {
    let expected = "\
Container, 0, 0, 0, 10, 10, 0
Container, 0, Host, 0, 10, 10, node01
Container, node01, Process, 0, 10, 10, Rank 0
Variable, Rank 0, Memory, 0.0, 4.0, 4.0, 16.0
Variable, Rank 0, Memory, 4.0, 10.0, 6.0, 48.0
Link, Rank 0, Message, 2.0, 3.0, 1.0, halo, Main, Worker, k1
Container, Rank 0, Thread, 0, 10, 10, Main
State, Main, Function, 0.0, 10.0, 10.0, 0.0, main
State, Main, Function, 1.0, 4.0, 3.0, 1.0, solve
State, Main, Function, 6.0, 8.0, 2.0, 1.0, solve
State, Main, Function, 10.0, 10.0, 0.0, 1.0, write \\ größe
Event, Main, Mark, 5.0, checkpoint
Container, Rank 0, Thread, 0, 10, 10, Worker
State, Worker, Function, 2.0, 7.0, 5.0, 0.0, solve
";
    assert_eq!(dump_with(Dump::new().decimals(1), &read_paje(SAMPLE).unwrap()), expected);
}

fn chrome_events(text: &str, phase: &str) -> Vec<Value> {
    let mut bytes = Vec::new();
    cube_trace::write_chrome_json(&read_paje(text).unwrap(), &mut bytes).unwrap();
    let whole: Value = serde_json::from_slice(&bytes).unwrap();
    let events = whole["traceEvents"].as_array().unwrap().iter();
    events.filter(|event| event["ph"] == phase).cloned().collect()
}

fn columns(text: &str, phase: &str, keys: &[&str]) -> Value {
    let row = |event: &Value| keys.iter().map(|key| event[key].clone()).collect::<Value>();
    chrome_events(text, phase).iter().map(row).collect()
}

#[test]
fn chrome_json_has_every_entity_in_microseconds_on_named_threads() {
    let names = json!([[3, null, {"name": "Rank 0"}], [3, 4, {"name": "Main"}], [3, 5, {"name": "Worker"}]]);
    assert_eq!(columns(SAMPLE, "M", &["pid", "tid", "args"]), names);
    let slices = json!([
        ["solve", 4, 1e6, 3e6],
        ["solve", 4, 6e6, 2e6],
        ["write \\ größe", 4, 1e7, 0.0],
        ["main", 4, 0.0, 1e7],
        ["solve", 5, 2e6, 5e6]
    ]);
    assert_eq!(columns(SAMPLE, "X", &["name", "tid", "ts", "dur"]), slices);
    assert_eq!(columns(SAMPLE, "i", &["name", "tid", "ts"]), json!([["checkpoint", 4, 5e6]]));
    let counters = json!([["Memory", 0.0, {"value": 16.0}], ["Memory", 4e6, {"value": 48.0}]]);
    assert_eq!(columns(SAMPLE, "C", &["name", "ts", "args"]), counters);
    assert_eq!(columns(SAMPLE, "s", &["id", "tid", "ts"]), json!([[1, 4, 2e6]]));
    assert_eq!(columns(SAMPLE, "f", &["id", "tid", "ts", "bp"]), json!([[1, 5, 3e6, "e"]]));
    assert_eq!(chrome_events(SAMPLE, "s")[0]["args"]["bytes"], "4096");
}

#[test]
fn chrome_json_has_no_negative_time_and_no_number_that_json_lacks() {
    let text = SAMPLE.replace("6 0 a F main", "6 -1 a F main").replace("V 48", "V inf");
    assert_eq!(columns(&text, "X", &["name", "ts"])[3], json!(["main", 0.0]));
    assert_eq!(columns(&text, "C", &["ts"]), json!([[1e6]]));
}

#[test]
fn of_slices_that_begin_together_the_outer_one_comes_first() {
    let text = SAMPLE.replace("6 0 a F main", "6 1 a F main");
    let slices = columns(&text, "X", &["name", "ts"]);
    assert_eq!([&slices[2], &slices[3]], [&json!(["main", 1e6]), &json!(["solve", 1e6])]);
}
