//! `cube_test` and `cube_rank`

use crate::common::Folder;
use crate::profiles::write_profile;

/// Two runs on two ranks. In the second, `solve` takes 11 s in place of 10, and `log` is new.
fn with_runs() -> Folder {
    let folder = Folder::new();
    let (main, tiny) =
        ((0, "main", &[1.0, 1.0, 1.0, 1.0][..]), (1, "tiny", &[6.0, 8.0, 0.0, 0.5][..]));
    let first = [main, (1, "solve", &[2.0, 2.0, 5.0, 5.0]), tiny];
    let second =
        [main, (1, "solve", &[2.0, 2.0, 5.0, 6.0]), tiny, (1, "log", &[1.0, 0.0, 0.25, 0.0])];
    write_profile(&folder.join("a.cubex"), &[1, 1], &["visits", "time"], &first);
    write_profile(&folder.join("b.cubex"), &[1, 1], &["visits", "time"], &second);
    folder
}

#[test]
fn cube_test_counts_the_call_paths_that_agree() {
    let folder = with_runs();
    for (flags, line, status) in [
        ("-e visits:excl", "Equality basic@visits:excl:*.* ... 3 / 4", 1),
        ("-e visits:excl:1", "Equality basic@visits:excl:1.* ... 4 / 4", 0),
        ("-s time:excl,ABS,0.5", "(absolute, 0.5) ... 3 / 4", 1),
        ("-s time:excl,rel,0.1", "(relative, 0.1) ... 3 / 4", 1),
        ("-c big -a time,1,big -s time,REL,0.1,big", "(relative, 0.1) ... 2 / 2", 0),
        ("-c big -a time,1,big -s time,REL,0.1", "(relative, 0.1) ... 3 / 4", 1),
        ("-v 2 -e time:excl", "(main/solve): 10 | 11", 1),
    ] {
        let run = folder.run(&format!("cube_test {flags} a.cubex b.cubex"));
        assert!(run.stdout.contains(line), "{flags}: {}", run.stdout);
        assert_eq!(run.status, Some(status), "{flags}");
    }
    for flags in ["", "-e time,nowhere", "-s time,NEAR,1", "-s time,ABS", "-e absent"] {
        assert_eq!(
            folder.run(&format!("cube_test {flags} a.cubex b.cubex")).status,
            Some(2),
            "{flags}"
        );
    }
}

#[test]
fn cube_rank_lists_the_shares_of_call_paths() {
    let folder = with_runs();
    let by_visits = "     2      0.7000 tiny\n     1      0.2000 solve\n     0      0.1000 main\n";
    assert_eq!(folder.run("cube_rank a.cubex").success(), by_visits);
    assert!(
        folder.run("cube_rank -m time a.cubex").success().starts_with("     1      0.8000 solve\n")
    );
}
