//! What happens to the file that an output names: syncing, signals, streams and inputs.

use std::fs;
use std::os::unix::process::ExitStatusExt;

use crate::common::{Folder, Run};

fn with_watcher() -> Folder {
    let folder = Folder::new();
    fs::write(folder.join("watch.c"), include_str!("watch.c")).unwrap();
    Run::of(&mut folder.shell("cc -shared -fPIC watch.c -ldl -o watch.so")).success();
    folder
}

#[test]
fn data_reaches_the_disk_before_it_replaces_a_file_and_a_first_one_does_not_wait() {
    let folder = with_watcher();
    for line in [
        "convert sample.cubex -o a",
        "convert sample.cubex -o a.cube",
        "export sample.cubex -o a.csv",
    ] {
        let calls =
            || Run::of(&mut folder.shell(&format!("LD_PRELOAD=./watch.so $CUBE {line}"))).stderr;
        assert_eq!([calls(), calls()], ["rename\n", "fsync\nrename\n"], "{line}");
    }
}

#[test]
fn a_signal_leaves_the_earlier_file_and_no_temporary_one() {
    let folder = with_watcher();
    fs::create_dir(folder.join("out")).unwrap();
    for (signal, line, output) in [
        (libc::SIGINT, "convert", "out/a.cubex"),
        (libc::SIGTERM, "export", "out/a.parquet"),
        (libc::SIGHUP, "export", "out/a.csv"),
    ] {
        fs::write(folder.join(output), "earlier").unwrap();
        let line = format!(
            "env --default-signal RAISE={signal} LD_PRELOAD=./watch.so $CUBE {line} sample.cubex -o {output}"
        );
        let ended = folder.shell(&format!("exec {line}")).output().unwrap();
        assert_eq!(ended.status.signal(), Some(signal));
        assert_eq!(fs::read(folder.join(output)).unwrap(), b"earlier");
    }
    assert_eq!(folder.join("out").read_dir().unwrap().count(), 3);

    let under_nohup =
        "trap '' HUP; RAISE=1 LD_PRELOAD=./watch.so $CUBE convert sample.cubex -o out/a";
    Run::of(&mut folder.shell(under_nohup)).success();
    folder.run("cube cmp out/a.cubex sample.cubex").success();
}

#[test]
fn standard_output_is_written_to_and_a_log_behind_it_stays_whole() {
    let folder = Folder::new();
    let job = "{ echo before; $CUBE export sample.cubex -o /dev/stdout; echo after; } > log";
    Run::of(&mut folder.shell(job)).success();
    let table = folder.run("cube export sample.cubex").success();
    assert_eq!(fs::read_to_string(folder.join("log")).unwrap(), format!("before\n{table}after\n"));

    let piped = "$CUBE convert sample.cubex -o /dev/stdout | $CUBE cmp /dev/stdin sample.cubex";
    assert_eq!(Run::of(&mut folder.shell(piped)).success(), "The reports are equal.\n");
    Run::of(&mut folder.shell("$CUBE merge sample.cubex -o /dev/fd/3 3> merged")).success();
    folder.run("cube cmp merged sample.cubex").success();
}

#[test]
fn no_command_replaces_its_input_with_a_lossy_form() {
    let folder = Folder::new();
    let sample = fs::read(folder.join("sample.cubex")).unwrap();
    fs::create_dir(folder.join("run")).unwrap();
    let copies = ["run/profile.cubex", "other.cubex", "misnamed.cube"];
    copies.iter().for_each(|copy| fs::write(folder.join(copy), &sample).unwrap());
    for line in [
        "cube4to3 -o other.cubex other.cubex",
        "cube4to3 -o other.cubex sample.cubex other",
        "cube4to3 -o run/profile.cubex run",
        "cube3to4 other.cubex",
        "cube convert misnamed.cube -o misnamed.cube",
        "cube_dump -w -o run/profile.cubex run",
        "cube_sanity -o run/profile.cubex run",
    ] {
        folder.run(line).fails(1, "would replace a report");
    }
    assert!(copies.iter().all(|copy| fs::read(folder.join(copy)).unwrap() == sample));
}
