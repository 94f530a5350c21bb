//! Data that is missing is an error, and never zero.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use crate::common::{Folder, Run};

/// Unpacks the sample, runs a shell line among its members, and packs them as `name`.
fn repack(folder: &Folder, change: &str, name: &str) {
    let line =
        format!("mkdir m; cd m; tar xf ../sample.cubex; {change}; tar cf ../{name} *; rm -r ../m");
    Run::of(&mut folder.shell(&line)).success();
}

fn total_time(folder: &Folder, report: &str) -> f64 {
    let report = cuber::Report::open(folder.join(report)).unwrap();
    let time = report.find_metric("time").unwrap();
    report.value(time, cuber::Calls::All, cuber::Places::All).unwrap().to_f64()
}

#[test]
fn members_that_are_links_are_read_and_survive_a_conversion() {
    let folder = Folder::new();
    for change in [
        "ln -f 0.index 1.index; ln -f 0.index 2.index",
        "ln -sf 2.index 1.index",
        "ln 2.data 0.copy",
    ] {
        repack(&folder, change, "linked.cubex");
        folder.run("cube convert linked.cubex -o linked.cubex").success();
        folder.run("cube cmp linked.cubex sample.cubex").success();
    }
    repack(&folder, "ln -sf /elsewhere/1.data 1.data", "outside.cubex");
    folder.run("cube info outside.cubex").fails(1, "'1.data' is a link to '/elsewhere/1.data'");

    let Some(case) = cube_testkit::case("damaged/hard-links.cubex") else { return };
    fs::write(folder.join("case.cubex"), fs::read(case).unwrap()).unwrap();
    folder.run("cube convert case.cubex -o case.cubex").success();
    assert!((total_time(&folder, "case.cubex") - 1.46487).abs() < 1e-5);
    assert_eq!(cuber::Report::open(folder.join("case.cubex")).unwrap().members().count(), 16);
}

#[track_caller]
fn assert_is_damage(folder: &Folder, report: &str, member: &str) {
    let cause = format!("metric 'time' is damaged: {member} is missing");
    let sanity = folder.run(&format!("cube sanity {report}")).fails(1, &cause);
    assert!(sanity.stdout.contains(&cause), "{}", sanity.stdout);
    for line in
        ["cmp R R -t 5%", "convert R -o out", "convert R -o out.cube", "stat R", "merge R -o out"]
    {
        let line = format!("cube {}", line.replace('R', report));
        folder.run(&line).fails(1, &format!("error: {report}: {cause}"));
    }
    assert!(!folder.join("out.cubex").exists() && !folder.join("out.cube").exists());
    folder.run(&format!("cube calltree {report} -m visits")).success();
}

#[test]
fn a_metric_that_has_lost_a_member_is_an_error_where_its_values_are_needed() {
    let folder = Folder::new();
    for member in ["0.data", "0.index"] {
        repack(&folder, &format!("rm {member}"), "lost.cubex");
        assert_is_damage(&folder, "lost.cubex", member);
    }
    repack(&folder, "rm 3.data; truncate -s 18 3.index", "no-rows.cubex");
    assert_eq!(folder.run("cube sanity no-rows.cubex").fails(0, "").stderr, "");

    let Some(case) = cube_testkit::case("damaged/no-data-member.cubex") else { return };
    symlink(case, folder.join("case.cubex")).unwrap();
    assert_is_damage(&folder, "case.cubex", "1.data");
}

#[test]
fn a_run_that_cannot_be_read_fails_an_export() {
    let folder = Folder::new();
    for run in ["runs/a", "runs/b"] {
        fs::create_dir_all(folder.join(run)).unwrap();
    }
    fs::copy(folder.join("sample.cubex"), folder.join("runs/a/profile.cubex")).unwrap();
    for file in ["runs/b/profile.cubex", "runs/c.cubex"] {
        for content in [&[][..], &[0; 4096]] {
            fs::write(folder.join(file), content).unwrap();
            folder.run("cube export runs").fails(1, &format!("error: {file}: "));
        }
        fs::remove_file(folder.join(file)).unwrap();
        symlink("purged", folder.join(file)).unwrap();
        folder.run("cube export runs").fails(1, &format!("error: {file}: No such file"));
        fs::remove_file(folder.join(file)).unwrap();
    }
    fs::write(folder.join("runs/density.cube"), "Gaussian cube file").unwrap();
    fs::copy(folder.join("sample.cubex"), folder.join("runs/.cubew-7-0.tmp")).unwrap();
    let export = folder.run("cube export runs").fails(0, "density.cube: skipped");
    assert!(export.stdout.lines().skip(1).all(|line| line.starts_with("a,")), "{}", export.stdout);
}

#[test]
fn a_closed_folder_fails_an_export_unless_it_is_the_systems() {
    let folder = Folder::new();
    // Root reads every folder, unless it gives that right up.
    let is_root = folder.path().metadata().unwrap().uid() == 0;
    let as_user =
        if is_root { "setpriv --bounding-set -dac_override,-dac_read_search" } else { "" };
    for (name, status, message) in
        [("lost+found", 0, "skipped; Permission"), ("run", 1, "Permission")]
    {
        fs::create_dir(folder.join(name)).unwrap();
        fs::set_permissions(folder.join(name), Permissions::from_mode(0o0)).unwrap();
        let export = Run::of(&mut folder.shell(&format!("{as_user} $CUBE export .")));
        fs::remove_dir(folder.join(name)).unwrap();
        export.fails(status, &format!("{name}: {message}"));
    }
}

#[test]
fn a_declared_encoding_is_followed_and_an_unknown_element_skipped() {
    let Some(cases) = cube_testkit::case("damaged") else { return };
    let folder = Folder::new();
    symlink(cases, folder.join("cases")).unwrap();
    let latin1 = folder.run("cube info cases/latin1.cubex --list callpaths").fails(0, "");
    assert!(latin1.stdout.contains("Größe") && latin1.stderr.is_empty(), "{latin1:?}");
    folder.run("cube sanity cases/unknown-element.cubex").fails(0, "unknown element");
}
