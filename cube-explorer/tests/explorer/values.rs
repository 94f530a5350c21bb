//! Reports whose values or names are out of the ordinary.

use std::sync::Arc;

use cubew::{Cnode, CnodeId, Definitions, Group, Location, Metric, MetricKind, Node, Region, Rows};
use cubew::{Statistics, ValueType, Values};
use serde_json::json;

use crate::page::{Page, each, rounded, write_report};

/// Shows a report of one location and one exclusive metric. A call path is its parent, name and role.
fn showing(calls: &[(Option<u32>, &str, &str)], values: &Values) -> Page {
    let (page, mut definitions) = (Page::sample(), Definitions::new());
    let metric = Metric::new("metric", values.value_type(), MetricKind::Exclusive);
    let metric = definitions.add_metric(metric, None);
    for &(parent, name, role) in calls {
        let known = definitions.find_region(name);
        let region =
            known.unwrap_or_else(|| definitions.add_region(Region::new(name).with_role("", role)));
        definitions.add_cnode(Cnode::new(region), parent.map(CnodeId::new));
    }
    let node = definitions.add_node(Node::new("host", "machine"), None);
    let group = definitions.add_group(Group::process("Rank 0", 0), node);
    definitions.add_location(Location::thread("Master", 0), group);
    let mut writer = cubew::Writer::create(page.folder.join("odd.cubex"), definitions).unwrap();
    let mut rows = writer.metric(metric, Rows::All).unwrap();
    for at in 0..calls.len() {
        rows.write(CnodeId::new(at as u32), values.slice(at..at + 1)).unwrap();
    }
    writer.finish().unwrap();
    page.showing("odd.cubex")
}

#[test]
fn a_part_of_a_compound_value_is_the_number_or_a_column() {
    let samples = [(2, 1.0, 3.0, 4.0, 10.0), (2, 5.0, 7.0, 12.0, 74.0)].map(
        |(count, min, max, sum, sum_of_squares)| {
            cubew::Value::TauAtomic(Statistics { count, min, max, sum, sum_of_squares })
        },
    );
    let values = Values::collect(ValueType::TauAtomic, samples).unwrap();
    let mut page = showing(&[(None, "main", ""), (Some(0), "solve", "")], &values);
    assert_eq!(page.expand_all("call").values("call"), json!([2, 6]));
    let columns = ["count", "sum", "least", "greatest", "deviation", "average", "real"];
    page.view["part"] = json!("sum");
    for tree in ["metric", "call"] {
        let rows =
            page.about("rows", json!({"tree": tree, "first": 0, "count": 1, "columns": columns}));
        assert_eq!(each(&rows["rows"], "columns"), json!([[4, 16, 1, 7, 2.24, 4, null]]));
    }
    assert_eq!((page.values("call"), page.values("system")), (json!([4, 12]), json!([4])));
    page.view["part"] = json!("count");
    assert_eq!(page.rows("call")["scale"]["unit"], "occ");
}

#[test]
fn info_lists_the_elements_of_an_array() {
    let values = Values::collect(ValueType::Doubles(2), [cubew::Value::Doubles(vec![1.5, 2.0])]);
    let info =
        showing(&[(None, "main", "")], &values.unwrap()).about("info", json!({"tree": "metric"}));
    assert!(info["fields"].as_array().unwrap().contains(&json!(["Elements", "1.5, 2"])), "{info}");
}

#[test]
fn a_region_that_runs_tasks_and_is_called_in_them_counts_once() {
    let calls = [
        (None, "main", ""),
        (Some(0), "fib", ""),
        (Some(1), "job", "task"),
        (Some(0), "TASKS", "artificial"),
        (Some(3), "job", "task"),
        (Some(4), "fib", ""),
    ];
    let mut page = showing(&calls, &vec![1.0, 2.0, 12.0, 0.0, 4.0, 8.0].into());
    page.view["callTab"] = json!("flat");
    assert_eq!(page.values("flat"), json!([15, 14, 12]));
    assert_eq!(page.select("flat", &[2]).values("system"), json!([14]));
    assert_eq!(page.expand_all("flat").values("flat"), json!([1, 14, 10, 4, 4, 8]));
    assert_eq!(page.values("system"), json!([10]));
}

#[test]
fn void_ranks_count_in_no_statistic() {
    let page = Page::sample();
    let whole = Arc::new(cuber::Report::open(page.folder.join("loop.cubex")).unwrap());
    let voided = cube_analysis::edit(&whole, |definitions| {
        definitions.set_group(cuber::GroupId::new(0), Group::process("Rank 7 <VOID>", 0));
        Ok(())
    });
    cube_analysis::save(&voided.unwrap(), page.folder.join("part.cubex"), cubew::Options::new())
        .unwrap();
    let mut page = page.showing("part.cubex");
    let statistics = page.about("statistics", json!({}));
    assert_eq!(rounded(&json!([statistics["count"], statistics["min"]])), json!([4, 510]));
    for tree in ["metric", "call", "flat", "system"] {
        let rows = page.about(
            "rows",
            json!({"tree": tree, "first": 0, "count": 1, "columns": ["min", "mean"]}),
        );
        assert_eq!(each(&rows["rows"], "columns"), json!([[510, 892.5]]), "{tree}");
    }
    assert_eq!(page.expand_all("system").rows("system")["footer"]["mean"], 892.5);
}

#[test]
fn mangled_names_are_shown_as_in_the_source() {
    let page = Page::sample().showing("mangled.cubex");
    write_report(
        &page.folder.join("mangled.cubex"),
        &[(0, "_ZN4Grid5relaxEdi", 1.0), (0, "_Z9", 1.0)],
    );
    for tree in ["call", "flat"] {
        assert_eq!(page.labels(tree), json!(["Grid::relax(double, int)", "_Z9"]));
    }
}

#[test]
fn rounding_noise_is_neither_coloured_nor_plotted() {
    let mut page = Page::sample().showing("noise.cubex");
    write_report(&page.folder.join("noise.cubex"), &[(0, "main", -1e-17), (1, "solve", 0.0)]);
    page.view["zeroBelow"] = json!(1e-12);
    let scale = &page.expand_all("call").rows("system")["scale"];
    assert_eq!(
        json!([scale["max"], scale["hasNegative"], scale["subject"]]),
        json!([0.0, false, "time · main (exclusive)"])
    );
    assert_eq!(page.about("statistics", json!({}))["min"], 0.0);
    assert_eq!(page.about("sunburst", json!({}))["arcs"][0]["colour"], 0.0);
    assert_eq!(page.about("flame", json!({}))["frames"], json!([]));
}
