//! The names of files. Tests with several processes are those of the C library.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use cube_timers::{Snapshot, Timers, region};

use crate::{seconds, spend};

fn names(folder: &tempfile::TempDir) -> Vec<String> {
    let name =
        |file: std::io::Result<fs::DirEntry>| file.unwrap().file_name().into_string().unwrap();
    let mut names: Vec<_> = folder.path().read_dir().unwrap().map(name).collect();
    names.sort();
    names
}

fn write_at(path: &std::path::Path, text: &str, time: SystemTime) {
    fs::write(path, text).unwrap();
    fs::File::open(path).unwrap().set_modified(time).unwrap();
}

#[test]
fn a_file_of_an_earlier_run_is_replaced_and_one_written_meanwhile_is_not() {
    let (timers, folder) = (Timers::manual(), tempfile::tempdir().unwrap());
    let (earlier, foreign) = (folder.path().join("earlier.txt"), folder.path().join("other.txt"));
    write_at(&earlier, "old", SystemTime::now() - Duration::from_secs(60));
    write_at(&foreign, "from another host", SystemTime::now());
    for _ in 0..2 {
        timers.snapshot().write(&earlier).unwrap();
        timers.snapshot().write(&foreign).unwrap();
    }
    let own = format!("other.{}.txt", std::process::id());
    assert_eq!(names(&folder), ["earlier.txt", &own, "other.txt"]);
    assert!(fs::read_to_string(&earlier).unwrap().starts_with("Rank 0"));
    assert_eq!(fs::read_to_string(&foreign).unwrap(), "from another host");
}

#[test]
fn a_rank_restores_what_it_wrote_under_the_same_path() {
    let (timers, folder) = (Timers::manual(), tempfile::tempdir().unwrap());
    let path = folder.path().join("totals.json");
    timers.configure("rank=2").unwrap();
    spend(&timers, "main", 3);
    timers.snapshot().write(&path).unwrap();
    assert_eq!(names(&folder), ["totals.2.json"]);
    timers.restore(&path).unwrap();
    assert_eq!(timers.read(region!("main")).time(), seconds(6));
}

#[test]
fn a_file_that_was_staged_and_restored_is_written_again() {
    let (timers, folder) = (Timers::manual(), tempfile::tempdir().unwrap());
    let path = folder.path().join("totals.json");
    spend(&timers, "main", 3);
    write_at(&path, &timers.snapshot().to_json(), SystemTime::now());
    timers.restore(&path).unwrap();
    timers.snapshot().write(&path).unwrap();
    assert_eq!(Snapshot::open(&path).unwrap().region("main").time(), seconds(6));
}

#[test]
fn every_kind_of_file_keeps_the_mode_of_the_one_that_it_replaces() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a.cubex", "a.json", "a.txt", "a.paje"].map(|name| folder.path().join(name));
    for path in &paths {
        write_at(path, "old", SystemTime::UNIX_EPOCH);
        fs::set_permissions(path, fs::Permissions::from_mode(0o640)).unwrap();
    }
    let timers = Timers::manual();
    let settings = "report=@/a.cubex,report=@/a.json,report=@/a.txt,trace=@/a.paje";
    timers.configure(&settings.replace('@', folder.path().to_str().unwrap())).unwrap();
    timers.finish().unwrap();
    for metadata in paths.map(|path| path.metadata().unwrap()) {
        assert!(metadata.len() > 3);
        assert_eq!(metadata.permissions().mode() & 0o777, 0o640);
    }
}
