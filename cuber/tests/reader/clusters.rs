use cuber::{
    Calls, Clusters, Cnode, CnodeId, Entity, Flavour, MetricId, OpenOptions, Region, Report,
};
use cubew::{Rows, Writer};

/// Below `idle`, cluster 5 calls `send` and cluster 7 calls `solve`. Each row of `visits` is 12.
fn clustered(second_mapping: &str, clusters: Clusters) -> Report {
    let mut definitions = cube_testkit::sample_definitions();
    for (cluster, callee) in [("instance=1", "send"), ("instance=2", "solve")] {
        let region = definitions.add_region(Region::new(cluster));
        let cluster = definitions.add_cnode(Cnode::new(region), Some(CnodeId::new(4)));
        definitions.add_cnode(Cnode::new(definitions.find_region(callee).unwrap()), Some(cluster));
    }
    for (key, value) in [
        ("CLUSTERING", "ON"),
        ("CLUSTER ROOT CNODE ID", "4"),
        ("CLUSTER ITERATION COUNT", "3"),
        ("CLUSTER MAPPING 0", "5,5"),
        ("CLUSTER MAPPING 1", second_mapping),
        ("CLUSTER MAPPING 2", "5,0"),
    ] {
        definitions.set_attribute(Entity::Report, key, value);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = Writer::create(file.path(), definitions).unwrap();
    let mut rows = writer.metric(MetricId::new(2), Rows::All).unwrap();
    (0..9).for_each(|id| rows.write(CnodeId::new(id), &[12u64; 3]).unwrap());
    writer.finish().unwrap();
    OpenOptions::new().clusters(clusters).open(file.path()).unwrap()
}

#[test]
fn each_rank_gets_its_share_of_its_own_cluster() {
    let report = clustered("5,7", Clusters::Expanded);
    let describe = |id| {
        let row = report.row(MetricId::new(2), Calls::Path(id, Flavour::Exclusive)).unwrap();
        format!("{} {:?}", report.definitions().cnode_name(id), row.as_u64().unwrap())
    };
    assert_eq!(
        report.definitions().call_tree().subtree(CnodeId::new(4)).map(describe).collect::<Vec<_>>(),
        [
            "idle [12, 12, 12]",
            "iteration=0 [4, 4, 12]",
            "send [4, 4, 12]",
            "iteration=1 [4, 4, 12]",
            "send [4, 4, 0]",
            "solve [0, 0, 12]",
            "iteration=2 [4, 4, 0]",
            "send [4, 4, 0]",
        ]
    );
    assert_eq!(clustered("5,7", Clusters::Stored).definitions().cnodes().len(), 9);
}

#[test]
fn a_mapping_that_makes_no_sense_is_warned_of() {
    let report = clustered("5,2", Clusters::Expanded);
    assert_eq!(
        report.warnings(),
        ["clusters are shown as stored: CLUSTER MAPPING 1 names 2, which is no cluster"]
    );
    assert_eq!(report.definitions().cnodes().len(), 9);
}

/// Each rank takes the clusters in turn, so every iteration is put together from all 64.
#[test]
fn call_paths_are_counted_after_the_ranks_clusters_are_merged() {
    const ITERATIONS: usize = 2176;
    let mut run = cube_testkit::Measurement::new(64, 1);
    let mut clusters = Vec::new();
    for instance in 1..=64 {
        let cluster = format!("loop > instance={instance}");
        clusters.push(run.cnode(&cluster).to_string());
        (0..30).for_each(|callee| _ = run.cnode(&format!("{cluster} > f{callee}")));
    }
    let root = run.cnode("loop").to_string();
    let mut set =
        |key: &str, value: &str| run.definitions_mut().set_attribute(Entity::Report, key, value);
    set("CLUSTERING", "ON");
    set("CLUSTER ROOT CNODE ID", &root);
    set("CLUSTER ITERATION COUNT", &ITERATIONS.to_string());
    for iteration in 0..ITERATIONS {
        set(&format!("CLUSTER MAPPING {iteration}"), &clusters.join(","));
        clusters.rotate_left(1);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    run.write(file.path());
    assert_eq!(Report::open(file.path()).unwrap().definitions().cnodes().len(), 67_458);
}
