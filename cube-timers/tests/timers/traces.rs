use std::path::Path;
use std::process::Command;

use cube_testkit::lacks_tool;
use cube_timers::{Timer, Timers, region};

use crate::{on_thread, pass, spend};

fn start_trace(timers: &Timers) -> tempfile::TempPath {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    timers.configure(&format!("trace={}", path.display())).unwrap();
    path
}

/// The sorted lines of PajeNG's `pj_dump`, if that is installed.
fn dump(path: &Path) -> Option<Vec<String>> {
    let output = Command::new("pj_dump").args(["-l", "0"]).arg(path).output();
    let output = output.inspect_err(|_| lacks_tool("no pj_dump; install pajeng")).ok()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut lines: Vec<_> =
        String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect();
    lines.sort();
    Some(lines)
}

#[test]
fn pj_dump_finds_every_interval() {
    let (timers, [a, b]) = (Timers::manual(), ["a", "b"].map(Timer::new));
    let _main = timers.scope(region!("main"));
    pass(&timers, 1);
    let path = start_trace(&timers);
    timers.start(a).unwrap();
    spend(&timers, "say \"hi\"\n# now", 2);
    timers.start(b).unwrap();
    on_thread(|| spend(&timers, "help", 3));
    timers.stop(a).unwrap();
    pass(&timers, 1);
    timers.finish().unwrap();
    spend(&timers, "too late", 1);
    let Some(lines) = dump(&path) else { return };
    let expected = [
        "Container, 0, 0, 0, 7, 7, 0",
        "Container, 0, Process, 0, 7, 7, Rank 0",
        "Container, Rank 0, Thread, 1, 7, 6, Thread 0",
        "Container, Rank 0, Thread, 3, 6, 3, Thread 1",
        "State, Thread 0, Region, 1, 3, 2, 1, say 'hi' # now",
        "State, Thread 0, Region, 1, 7, 6, 0, main",
        "State, Thread 0, Timer a, 1, 6, 5, 0, a",
        "State, Thread 0, Timer b, 3, 7, 4, 0, b",
        "State, Thread 1, Region, 3, 6, 3, 0, help",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn no_event_is_lost_while_another_thread_empties_the_rings() {
    let timers = Timers::new();
    let path = start_trace(&timers);
    timers.configure("every=0.0005").unwrap();
    let work = || (0..10_000).for_each(|_| drop(timers.scope(region!("work"))));
    std::thread::scope(|scope| [scope.spawn(work), scope.spawn(work)].map(|it| it.join().unwrap()));
    timers.finish().unwrap();
    let Some(lines) = dump(&path) else { return };
    assert_eq!(lines.iter().filter(|line| line.ends_with(", 0, work")).count(), 20_000);
}

#[test]
fn an_unfinished_trace_lasts_until_the_latest_report() {
    let timers = Timers::manual();
    let path = start_trace(&timers);
    let _hanging = timers.scope(region!("hang"));
    pass(&timers, 5);
    timers.configure("every=0.001").unwrap();
    let has_report = || std::fs::read_to_string(&path).unwrap().contains("p E Report");
    assert!((0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        has_report()
    }));
    timers.configure("every=0").unwrap();
    let Some(lines) = dump(&path) else { return };
    assert!(lines.contains(&"State, Thread 0, Region, 0, 5, 5, 0, hang".to_owned()), "{lines:?}");
}
