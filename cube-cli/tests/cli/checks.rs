//! `is-empty` and `sanity`, under both names.

use crate::common::{Folder, Run};

#[test]
fn an_empty_report_has_only_zeros() {
    let folder = Folder::new();
    folder.write_flat("zero.cubex", &[("a", 0.0), ("b", -0.0)]);
    folder.write_flat("some.cubex", &[("a", 0.0), ("b", -1e-300), ("c", 1.0)]);
    assert_eq!(folder.run("cube is-empty zero.cubex").success(), "The report is empty.\n");
    let run = folder.run("cube is-empty some.cubex --format csv").fails(1, "");
    assert_eq!(run.stdout, "metric,callpath,location,value,path\ntime,1,0,-1e-300,b\n");
    folder.assert_like_original("cube_is_empty zero.cubex");
    assert!(folder.run("cube_is_empty some").fails(1, "").stdout.contains("(time x b x Thread)"));
    folder.run("cube_is_empty gone").fails(255, "gone: No such file");
}

#[test]
fn missing_sources_are_no_failure() {
    let folder = Folder::new();
    let csv = folder.run("cube sanity sample.cubex --format csv").success();
    assert!(csv.contains("note,4,4,File name not empty,region 0 (main)\n"), "{csv}");
    assert!(csv.contains("ok,0,60,No negative exclusive metrics,\n"), "{csv}");
    Folder::assert_like_original_on(
        &["scorep71-hatchet-cpi"],
        "cube_sanity",
        &["", "-v 1 -x -n -l"],
    );
}

#[test]
fn each_kind_of_fault_fails() {
    let folder = Folder::new();
    std::fs::write(folder.join("list"), "hidden*\n").unwrap();
    for (name, time, title) in [
        ("UNKNOWN", 1.0, "Name not empty or UNKNOWN"),
        ("hidden()", 1.0, "Regions properly filtered."),
        ("ANONYMOUS@1", 1.0, "No ANONYMOUS functions"),
        ("a TRUNCATED", 1.0, "No TRUNCATED functions"),
        ("TRACING", 1.0, "No TRACING outside Init and Finalize"),
        ("main", -0.01, "No negative inclusive metrics"),
        ("main", -0.01, "No negative exclusive metrics"),
        ("main", f64::NAN, "No infinite or undefined values"),
    ] {
        folder.write_flat("bad.cubex", &[(name, time)]);
        let csv =
            folder.run("cube sanity bad.cubex --forbid list --format csv").fails(1, "").stdout;
        assert!(csv.contains(&format!("FAILED,1,1,{title},")), "{csv}");
        let text = folder.run("cube_sanity -f list bad").fails(1, "").stdout;
        assert!(text.contains(&format!("{title} ... 0 / 1\x1b[31m FAILED")), "{text}");
    }
}

#[test]
fn negative_values_can_be_allowed_and_a_closed_pipe_hides_no_failure() {
    let folder = Folder::new();
    folder.write_flat("diff.cubex", &[("main", -1.0)]);
    folder.run("cube sanity diff.cubex --allow-negative").success();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Run::of(folder.command("cube sanity diff.cubex").stdout(writer)).fails(1, "");
}

#[test]
fn a_counter_that_ran_backwards_is_named() {
    let folder = Folder::new();
    let mut writer = cubew::Options::new()
        .create(folder.join("back.cubex"), cube_testkit::sample_definitions())
        .unwrap();
    let (visits, cnode) =
        (writer.definitions().find_metric("visits").unwrap(), cubew::CnodeId::new(1));
    writer
        .metric(visits, cubew::Rows::Only(&[cnode]))
        .unwrap()
        .write(cnode, &[1, u64::MAX - 2, 1])
        .unwrap();
    writer.finish().unwrap();
    let text = folder.run("cube sanity back.cubex").fails(1, "").stdout;
    assert!(
        text.ends_with("backwards:\n  visits is -3 in call path 1 (solve) on location 1\n"),
        "{text}"
    );
}

#[test]
fn damage_inside_a_compressed_row_is_found() {
    let folder = Folder::new();
    let path = cube_testkit::sample_with(folder.path(), cubew::Options::new().compress(true));
    let mut bytes = std::fs::read(&path).unwrap();
    let header = bytes.chunks(512).position(|block| block.starts_with(b"2.data")).unwrap() * 512;
    let size = usize::from_str_radix(std::str::from_utf8(&bytes[header + 124..][..11]).unwrap(), 8)
        .unwrap();
    bytes[header + 512 + size - 1] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    let text = folder.run("cube sanity sample.cubex").fails(1, "").stdout;
    assert!(
        text.contains("All data can be read:\n  sample.cubex: ") && text.contains("2.data"),
        "{text}"
    );
}

#[test]
fn a_real_profile_with_tasks_is_sound() {
    let folder = Folder::new();
    if folder.link_corpus("heat-clustered.cubex", "heat.cubex") {
        folder.run("cube sanity heat.cubex").success();
    }
}

#[test]
fn the_old_name_lets_the_noise_of_sampling_through() {
    let folder = Folder::new();
    for (time, status) in [(-1e-9, 0), (-0.0004, 0), (-0.4, 1)] {
        let calls = [(0, "main", &[1.0, 2.0][..]), (1, "sampled", &[1.0, time])];
        crate::profiles::write_profile(&folder.join("p.cubex"), &[1], &["visits", "time"], &calls);
        assert_eq!(folder.run("cube_sanity p.cubex").status, Some(status));
        assert_eq!(folder.run("cube sanity p.cubex").status, Some(1));
    }
    if folder.link_corpus("scorep50-sampling.cubex", "sampled.cubex") {
        folder.run("cube_sanity sampled.cubex").success();
    }
}
