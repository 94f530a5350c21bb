//! Runs every call on a report that the page "Coming from Cube" names.

use std::fs;

use crate::common::Folder;

const PAGE: &str = include_str!("../../../docs/guides/coming-from-cube.md");

#[test]
fn the_calls_work_and_both_of_a_pair_write_the_same() {
    let folder = Folder::new();
    folder.run("cube sample run").success();
    for name in ["a.cubex", "b.cubex"] {
        fs::copy(folder.join("run/profile.cubex"), folder.join(name)).unwrap();
    }
    let tools = PAGE.split("\n## ").find(|part| part.starts_with("CubeLib's tools")).unwrap();
    let mut pairs = 0;
    for row in tools.lines().filter(|line| line.starts_with('|')) {
        let mut written = 0;
        for call in row.split('`').skip(1).step_by(2).filter(|code| code.contains(".cube")) {
            folder.run(call).success();
            let kept = folder.join(&format!("{written}.cubex"));
            written += usize::from(fs::rename(folder.join("out.cubex"), kept).is_ok());
        }
        if written > 0 {
            assert_eq!(written, 2, "{row}");
            folder.run("cube cmp 0.cubex 1.cubex").success();
            pairs += 1;
        }
    }
    assert!(pairs > 0);
}

#[test]
fn every_old_tool_is_named() {
    for name in Folder::new().run("cube old-names").success().lines() {
        assert!(PAGE.contains(&format!("| `{name}")), "{name}");
    }
}
