use std::fs;
use std::path::Path;

use cuber::{Calls, Clusters, CnodeId, Entity, Flavour, Metric, MetricKind, OpenOptions, Report};
use proptest::collection::vec;
use proptest::num::f64::{NORMAL, SUBNORMAL, ZERO};
use proptest::prelude::*;

use crate::common::Folder;

fn open_stored(path: &Path) -> Report {
    OpenOptions::new().as_stored().clusters(Clusters::Stored).open(path).unwrap()
}

/// Asserts the same stored rows, attributes and extra members.
#[track_caller]
fn assert_same_content(before: &Report, after: &Report) {
    let (definitions, name) = (before.definitions(), before.path().display());
    let cnodes: Vec<_> = definitions.cnodes().collect();
    for id in definitions.metrics() {
        assert_eq!(definitions.metric(id).formulas, after.definitions().metric(id).formulas);
        if !definitions.metric(id).kind.is_derived() {
            let [old, new] = [before, after].map(|report| report.stored_rows(id, &cnodes).unwrap());
            assert!(old == new, "{name}: {}", definitions.metric(id).name);
        }
    }
    let entities = [Entity::Report].into_iter().chain(definitions.regions().map(Entity::from));
    let entities = entities.chain(definitions.groups().map(Entity::from));
    for entity in entities.chain(definitions.nodes().map(Entity::from)) {
        // The writer names itself and its syntax.
        for (key, value) in
            definitions.attributes(entity).filter(|(key, _)| !key.starts_with("Cube "))
        {
            assert_eq!(after.definitions().attribute(entity, key), Some(value), "{name}: {key}");
        }
    }
    for member in before.extra_members() {
        assert_eq!(
            before.member(member).unwrap(),
            after.member(member).unwrap(),
            "{name}: {member}"
        );
    }
}

/// Asserts the same values in each metric that holds plain numbers.
#[track_caller]
fn assert_same_values(before: &Report, after: &Report) {
    let definitions = before.definitions();
    let cnodes: Vec<_> = definitions.cnodes().collect();
    for id in definitions.metrics().filter(|&id| definitions.metric(id).value_type.is_scalar()) {
        let Metric { name, kind, value_type, .. } = definitions.metric(id);
        // Only the sums of integers come back to the last bit.
        let is_summed = *kind == MetricKind::Inclusive && value_type.is_integer();
        let flavour = if is_summed { Flavour::Inclusive } else { Flavour::Exclusive };
        let [old, new] = [before, after].map(|report| report.rows(id, &cnodes, flavour).unwrap());
        assert!(old == new.into_type(*value_type).unwrap(), "{}: {name}", before.path().display());
    }
}

#[test]
fn real_reports_keep_all_and_cubelib_reads_them() {
    for file in [
        "be-bgq-blast-64.cubex",
        "cube3-unescaped-ampersand.cube",
        "cubelib482-all-value-types.cubex",
        "heat-clustered.cubex",
        "heat-zlib.cubex",
        "scorep80dev-cuda-params.cubex",
        "scorep94-bad-tar-checksum.cubex",
        "v40-cubelib-misc-members.cubex",
    ] {
        let folder = Folder::new();
        if !folder.link_corpus(file, "in") {
            return;
        }
        for line in ["in --compress -o a", "a.cubex -o b", "in -o c.cube"] {
            folder.run(&format!("cube convert {line}")).success();
        }
        let (original, plain) =
            (open_stored(&folder.join("in")), open_stored(&folder.join("b.cubex")));
        assert_same_content(&original, &plain);
        assert_eq!(plain.warnings(), [""; 0], "{file}");
        let [original, cube3] = ["in", "c.cube"]
            .map(|name| OpenOptions::new().as_stored().open(folder.join(name)).unwrap());
        assert_same_values(&original, &cube3);
        let Some(metric) = original.definitions().find_metric("visits") else { continue };
        let root = original.definitions().call_tree().roots().next().unwrap();
        let visits = original
            .value(metric, Calls::Path(root, Flavour::Inclusive), cuber::Places::All)
            .unwrap();
        for output in ["a.cubex", "b.cubex", "c.cube"] {
            let Some(run) = folder.run_original(&format!("cube_calltree -m visits -i {output}"))
            else {
                continue;
            };
            let shown: f64 = run.success().split_whitespace().next().unwrap().parse().unwrap();
            assert!((shown / visits.to_f64() - 1.0).abs() < 1e-5, "{file} {output}: {shown}");
        }
    }
}

#[test]
fn the_old_names_choose_the_old_output_names() {
    let folder = Folder::new();
    fs::copy(folder.join("sample.cubex"), folder.join("a.cubex")).unwrap();
    folder.run("cube4to3 a").success();
    folder.run("cube4to3 -o x.cube a.cubex a.cubex").success();
    fs::write(folder.join("a.cubex"), "stale").unwrap();
    folder.run("cube3to4 a").success();
    folder.run("cube3to4 -o y x.cube x.cube.1").success();
    for output in ["a.cubex", "y.cubex", "y.1.cubex"] {
        folder.run(&format!("cube cmp sample.cubex {output}")).success();
    }
}

#[test]
fn the_output_may_be_the_input_and_is_whole_or_absent() {
    let folder = Folder::new();
    folder.run("cube convert sample.cubex --compress -o old.cube").success();
    folder.run("cube convert old.cube.gz -o old.cube.gz").success();
    assert_eq!(fs::read(folder.join("old.cube.gz")).unwrap()[..2], [0x1f, 0x8b]);
    folder.run("cube convert sample.cubex --compress -o sample.cubex").success();
    folder.run("cube cmp sample.cubex old.cube.gz").success();

    let mut bytes = fs::read(folder.join("sample.cubex")).unwrap();
    let marker = bytes.windows(10).position(|window| window == b"CUBEX.DATA").unwrap();
    bytes[marker..marker + 200].fill(0xff);
    fs::write(folder.join("sample.cubex"), bytes).unwrap();
    for output in ["new.cubex", "new.cube"] {
        folder.run(&format!("cube convert sample.cubex -o {output}")).fails(1, "sample.cubex: ");
    }
    folder.run("cube convert old.cube.gz -o absent/new.cube").fails(1, "absent/new.cube: ");
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

/// Fills the sample's `time`, its `mpi` and `min_time`, and its `visits`, made inclusive.
fn convert_to_and_fro(seconds: &[f64], floats: &[f64], counts: &[u64], name: &str) {
    let folder = Folder::new();
    let mut definitions = cube_testkit::sample_definitions();
    let [time, mpi, visits, min_time] = [0, 1, 2, 3].map(cuber::MetricId::new);
    definitions.metric_mut(visits).kind = MetricKind::Inclusive;
    definitions.set_region(cuber::RegionId::new(1), cuber::Region::new(name));
    let mut writer = cubew::Writer::create(folder.join("in.cubex"), definitions).unwrap();
    for (metric, values) in [(time, seconds), (mpi, floats), (min_time, &floats[3..])] {
        let mut rows = writer.metric(metric, cubew::Rows::AsWritten).unwrap();
        values.chunks(3).zip(0..).for_each(|(row, id)| rows.write(CnodeId::new(id), row).unwrap());
    }
    let mut rows = writer.metric(visits, cubew::Rows::AsWritten).unwrap();
    counts.chunks(3).zip(0..).for_each(|(row, id)| rows.write(CnodeId::new(id), row).unwrap());
    writer.finish().unwrap();

    for line in ["in.cubex --compress -o a", "a.cubex -o b.cube.gz", "b.cube.gz -o c"] {
        folder.run(&format!("cube convert {line}")).success();
    }
    let [before, packed, after] =
        ["in.cubex", "a.cubex", "c.cubex"].map(|file| open_stored(&folder.join(file)));
    assert_same_content(&before, &packed);
    assert_same_values(&before, &after);
    assert_eq!(after.definitions().cnode_name(CnodeId::new(1)), name);
}

proptest! {
    #![proptest_config(cube_testkit::seeded(16))]

    #[test]
    fn a_conversion_keeps_every_value(
        floats in vec(NORMAL | SUBNORMAL | ZERO, 15),
        counts in vec(0..u64::MAX / 8, 15),
        seconds in vec(0.0..1e6, 15),
        name in "[!-~é]([ -~é]{0,8}[!-~])?",
    ) {
        convert_to_and_fro(&seconds, &floats, &counts, &name);
    }
}

#[test]
fn cube3_gets_the_sums_of_statistics() {
    let folder = Folder::new();
    if !folder.link_corpus("heat-tuple.cubex", "tuple.cubex") {
        return;
    }
    folder.run("cube convert tuple.cubex -o k.cube").fails(0, "only the sums of the statistics in");
    let rows = folder.run("cube calltree k.cube -m bytes_sent --format json").json();
    assert_eq!(rows[0]["bytes_sent"].as_f64(), Some(64000.0));
}
