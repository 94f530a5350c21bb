//! What all commands share.

use std::fs::{self, File};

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
fn the_manual_has_every_option_and_every_page_that_it_names() {
    let folder = Folder::new();
    folder.run("cube man-pages man/man1").success();
    let read = |name: &str| {
        let page = fs::read_to_string(folder.join(&format!("man/man1/{name}.1"))).expect(name);
        ["\\fB", "\\fI", "\\fR"]
            .iter()
            .fold(page.replace("\\-", "-"), |it, font| it.replace(font, ""))
    };
    let named = |page: &str| -> Vec<String> {
        let lines = page.lines().map(|line| line.trim_end_matches(','));
        lines.filter_map(|line| line.strip_suffix("(1)")).map(String::from).collect()
    };
    let names = [named(&read("cube")), named(&read("cube-trace"))].concat();
    assert!(["cube-trace-dump", "tau2cube"].iter().all(|name| names.contains(&name.to_string())));
    for name in names {
        let page = read(&name);
        named(&page).iter().for_each(|other| drop(read(other)));
        let command = name.replace("cube-trace-", "cube trace ").replace("cube-", "cube ");
        let help = folder.run(&format!("{command} -h")).success();
        let lines = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
        for option in lines.filter_map(|line| line.split(" <").next()?.split("  ").next()) {
            assert!(page.contains(&format!(".TP\n{option}")), "{name} lacks {option}");
        }
    }
    folder.run("cube man-pages sample.cubex").fails(1, "sample.cubex: File exists");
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
