//! What each family of functions puts into the report.

use cuber::{CnodeId, Entity, LocationId, MetricId, NodeId, Parameter, RegionId, TopologyId};

use crate::client::{Client, row};

#[test]
fn definitions_arrive() {
    let Some(client) = Client::of("definitions.c") else { return };
    let report = client.write_report("");
    let all = report.definitions();
    assert_eq!(report.version(), "4.7");
    assert_eq!(report.member("notes.txt").unwrap().unwrap(), b"hello");
    assert_eq!(all.attribute(Entity::Report, "Creator"), Some("caf\u{fffd} <&>"));
    assert_eq!((&*all.titles().calls, &*all.mirrors()[0]), ("Calls", "file:///doc/"));

    let [time, twice] = [0, 1].map(|id| all.metric(MetricId::new(id)));
    let texts =
        [&time.name, &time.display_name, &time.unit, &time.val, &time.url, &time.description];
    assert_eq!(texts, ["time", "Time", "sec", "v", "u", "d"]);
    assert_eq!(all.attribute(MetricId::new(0), "origin"), Some("clock"));
    assert_eq!([twice.ghost, twice.cacheable, twice.rowwise], [true, false, false]);
    let formulas = [&twice.formulas.expression, &twice.formulas.init, &twice.formulas.aggregate];
    assert_eq!(formulas, ["2 * metric::time()", "{ ${a} = 1; }", "max(arg1, arg2)"]);

    let r = all.region(RegionId::new(2));
    let texts = [r.name, r.mangled_name, r.paradigm, r.role, r.url, r.description, r.module];
    assert_eq!(texts, ["output", "_Z", "user", "loop", "url", "text", "a.c"]);
    assert_eq!((r.begin_line, r.end_line), (2, 9));
    let site = CnodeId::new(4);
    assert_eq!((all.cnode(site).module, all.cnode(site).line), ("b.c", 12));
    let parameters =
        [("size", Parameter::Number(123456789012.0)), ("mode", Parameter::Text("fast"))];
    assert_eq!(all.parameters(site).collect::<Vec<_>>(), parameters);

    let (stream, grid) = (LocationId::new(2), all.topology(TopologyId::new(0)));
    assert_eq!(all.attribute(stream, "queue"), Some("3"));
    let axes = grid.dimensions().iter().map(|axis| (&*axis.name, axis.size, axis.periodic));
    assert_eq!(axes.collect::<Vec<_>>(), [("x", 2, false), ("y", 3, true)]);
    assert_eq!(grid.placements().collect::<Vec<_>>(), [(stream.into(), &[1, 2][..])]);
}

#[test]
fn rows_of_every_type_arrive() {
    let Some(client) = Client::of("rows.c") else { return };
    let report = client.write_report("");
    let expected: [(&str, &[f64]); 22] = [
        ("doubles MINDOUBLE", &[1.5, 2.0]),
        ("doubles INTEGER", &[-1.0, 2.0]),
        ("doubles UINT64", &[1e19, 0.0]),
        ("doubles UINT8", &[255.0, 1.0]),
        ("uint64 INT64", &[-1.0, 2.0]),
        ("uint64 MAXDOUBLE", &[3.0, 4.0]),
        ("int64 DOUBLE", &[-3.0, 4.0]),
        ("cube_type_uint8 UINT8", &[255.0, 1.0]),
        ("cube_type_int8 INT8", &[-128.0, 1.0]),
        ("cube_type_uint16 UINT16", &[65535.0, 1.0]),
        ("cube_type_int16 DOUBLE", &[-300.0, 1.0]),
        ("cube_type_uint32 UINT32", &[4e9, 1.0]),
        ("cube_type_int32 INT32", &[-70000.0, 1.0]),
        ("cube_type_uint64 UINT64", &[5.0, 6.0]),
        ("cube_type_int64 INT64", &[-5.0, 6.0]),
        ("cube_type_double MAXDOUBLE", &[0.5, 6.0]),
        ("cube_type_tau_atomic TAU_ATOMIC", &[2., 1., 3., 4., 10., 1., 5., 5., 5., 25.]),
        ("cube_type_complex COMPLEX", &[1.0, 2.0, 3.0, 4.0]),
        ("cube_type_rate RATE", &[1.0, 2.0, 3.0, 4.0]),
        ("cube_type_scale_func SCALE_FUNC", &[&[1.0][..], &[0.0; 52], &[2.0]].concat()),
        ("cube_type_histogram HISTOGRAM(1)", &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0]),
        ("raw", &[1.0, 2.0, 3.0, 4.0]),
    ];
    for (metric, values) in expected {
        assert_eq!(row(&report, metric, 3), values, "{metric}");
    }
    assert_eq!(row(&report, "doubles MINDOUBLE", 2), [0.0; 2], "an unwritten row is zero bytes");
}

#[test]
fn scalascas_way_works() {
    let Some(client) = Client::of("scalasca.cpp") else { return };
    let report = client.write_report("");
    let column = |metric| [0, 1, 2, 3].map(|cnode| row(&report, metric, cnode)[1]);
    assert_eq!(column("own"), [100.0, 50.0, 0.0, 25.0]);
    assert_eq!(column("whole"), [50.0, 25.0, 0.0, 25.0]);
}

#[test]
fn callbacks_deliver_the_system_tree() {
    let Some(client) = Client::of("stream.c") else { return };
    for callback in ["step", "driver"] {
        let report = client.write_report(&format!("{callback} nngluungl"));
        let all = report.definitions();
        assert_eq!(row(&report, "time", 3), [1.0, 2.0]);
        assert_eq!(all.node_tree().children(NodeId::new(0)).len(), 2);
        assert_eq!(all.node_of(all.group_of(LocationId::new(1))), NodeId::new(2));
        assert_eq!(all.attribute(LocationId::new(0), "rest"), Some("uungl"));
        for (script, cause) in [("nl", "a location is in no group"), ("ngl", "and 2 locations")] {
            let said = client.succeed(&format!("! ./client {callback} {script} 2>&1"));
            assert!(said.contains(cause) && said.lines().count() == 1, "{said}");
        }
    }
}

#[test]
fn the_manuals_example_works() {
    let Some(client) = Client::new() else { return };
    client.succeed(
        "sed -n '/^```c$/,/^```$/{/```/!p}' \"$REPOSITORY\"/docs/reference/c-writer.md >example.c",
    );
    client.succeed("cp example.c example.cpp");
    for source in ["example.c", "example.cpp"] {
        client.build(source);
        assert_eq!(row(&client.write_report(""), "time", 1), [4.0, 3.5]);
    }
}

#[test]
fn the_demo_counts_its_work() {
    let Some(client) = Client::new() else { return };
    client.build("\"$REPOSITORY\"/examples/demo/*.c");
    client.succeed("./client report");
    let report = client.report();
    assert_eq!(report.definitions().cnode_name(CnodeId::new(1)), "round");
    assert_eq!(row(&report, "visits", 1), [5.0; 4]);
}
