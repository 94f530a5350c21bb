//! What all commands share.

use std::fs::File;

use crate::common::{Folder, Run};

#[test]
fn every_command_has_help_with_examples() {
    let folder = Folder::new();
    let help = folder.run("cube --help").success();
    let list = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let list = list.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names: Vec<_> = list.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"completions"), "{help}");
    for name in names.into_iter().filter(|&name| name != "help") {
        let help = folder.run(&format!("cube {name} --help")).success();
        assert!(help.contains("\nExample"), "{help}");
    }
    folder.run("cube completion bash").fails(2, "'completions'");
}

#[test]
fn every_old_tool_has_help_and_refuses_an_unknown_option() {
    let folder = Folder::new();
    for name in folder.run("cube old-names").success().lines() {
        assert!(folder.run(&format!("{name} -h")).success().contains("Usage"), "{name}");
        folder.run(&format!("{name} -Q sample.cubex")).fails(2, "unknown option -Q");
    }
}

#[test]
fn completions_know_the_commands() {
    assert!(Folder::new().run("cube completions bash").success().contains("old-names"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(Folder::new().command("cube completions bash").stdout(writer));
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = File::create("/dev/full").unwrap();
    Run::of(Folder::new().command("cube completions bash").stdout(full))
        .fails(1, "standard output: No space left on device");
}
