use std::sync::Arc;

use cube_analysis::{SystemShape, merge};
use cube_timers::{Misuse, Snapshot, Timer, Timers, region};

use crate::{on_thread, pass, report, seconds, spend, times, total, tree};

/// Every later release must read this.
const VERSION_1: &str = include_str!("version-1.json");

#[test]
fn version_1_of_the_json_is_read_and_written_and_printed() {
    let snapshot = Snapshot::from_json(VERSION_1).unwrap();
    let parsed = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(parsed(&snapshot.to_json()), parsed(VERSION_1));
    let text = "\
Rank 3 on node01, 1 thread, times in seconds
case: dam break
    time      %      self  visits  sent  flops  low  high  region
4.000000  100.0  1.000000       1   1.5    n/a    1     9  main (running)
3.000000   75.0  3.000000       6   0.5    n/a    2     8    fft [n=8] [plan=fast]
2.000000      -  2.000000       2     0    n/a    3     7  io (timer)
Unavailable flops: no such counter
Misuse not_running: 2, first in 'io'
";
    assert_eq!(snapshot.to_string(), text);
    let resaved = format!(
        "\u{feff}{}",
        VERSION_1.replace('\n', "\r\n").replace("\"rank\"", "\"new\": 1, \"rank\"")
    );
    assert_eq!(Snapshot::from_json(&resaved).unwrap(), snapshot);
}

#[test]
fn faulty_json_is_refused_with_the_file_and_the_cause() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (from, to, cause) in [
        ("\"version\": 1", "\"version\": 2", "it has version 2, and this release reads 1"),
        ("cube-timers", "other", "it is no report of cube-timers"),
        ("\"parent\": 0", "\"parent\": 1", "path 1 has no earlier region for a parent"),
        ("\"path\": 2", "\"path\": 3", "there is no path 3"),
        ("\"path\": 2", "\"path\": 1", "thread 0 has path 1 twice"),
        ("4000000000, ", "", "the values of path 0 do not fit the quantities"),
        ("nanoseconds", "count", "the first quantity is not the wall time"),
        ("  ]\n}", "", "malformed JSON: EOF while parsing a list at line 33 column 0"),
    ] {
        std::fs::write(&file, VERSION_1.replace(from, to)).unwrap();
        let message = Snapshot::open(&file).unwrap_err().to_string();
        assert_eq!(message, format!("{}: {cause}", file.path().display()));
    }
}

#[test]
fn the_total_is_the_time_that_the_program_ran_whatever_timers_overlap() {
    let timers = Timers::manual();
    let sent = timers.counter("sent", "bytes").unwrap();
    timers.start(Timer::new("total")).unwrap();
    pass(&timers, 1);
    spend(&timers, "solve", 30);
    timers.start(Timer::new("io")).unwrap();
    timers.begin(region!("io")).unwrap();
    timers.count(sent, 8.0).unwrap();
    pass(&timers, 10);
    timers.end(region!("io")).unwrap();
    pass(&timers, 2);

    let report = report(&timers.snapshot());
    assert_eq!([total(&report, "time"), total(&report, "sent")], [43.0, 8.0]);
    let lines = |values: [u8; 5]| {
        let paths = ["solve", "io", "TIMERS", "TIMERS/total (timer)", "TIMERS/io (timer)"];
        Vec::from_iter(paths.iter().zip(values).map(|(path, value)| format!("{path} [{value}]")))
    };
    assert_eq!(tree(&report, "time"), lines([30, 10, 0, 0, 0]));
    assert_eq!(tree(&report, "timer_time"), lines([0, 0, 0, 43, 12]));
    assert_eq!(tree(&report, "timer_sent"), lines([0, 0, 0, 8, 8]));
    assert_eq!(tree(&report, "visits"), lines([1, 1, 0, 1, 1]));
}

#[test]
fn the_run_time_goes_through_json_differences_and_restarts() {
    let (timers, file) = (Timers::manual(), tempfile::NamedTempFile::new().unwrap());
    let run_time = |snapshot: &Snapshot| total(&report(snapshot), "time");
    pass(&timers, 5);
    let earlier = timers.snapshot();
    pass(&timers, 2);
    assert_eq!(run_time(&timers.snapshot().since(&earlier)), 2.0);
    std::fs::write(&file, earlier.to_json()).unwrap();
    timers.restore(&file).unwrap();
    assert_eq!(run_time(&timers.snapshot()), 12.0);
    assert_eq!(run_time(&Snapshot::from_json(VERSION_1).unwrap()), 4.0);
}

#[test]
fn a_region_has_its_file_and_line_and_still_goes_by_its_name() {
    let rank = |(rank, line): (u32, u32)| {
        let timers = Timers::manual();
        let _solve = timers.scope(region!("solve"));
        pass(&timers, 1);
        let mut json: serde_json::Value =
            serde_json::from_str(&timers.snapshot().to_json()).unwrap();
        json["rank"] = rank.into();
        json["paths"][0]["source"] = serde_json::json!({"file": "solve.c", "line": line});
        Arc::new(report(&Snapshot::from_json(&json.to_string()).unwrap()))
    };
    let merged = merge(&[(0, 12), (1, 34)].map(rank), SystemShape::Keep).unwrap();
    assert_eq!(tree(&merged, "time"), ["solve [1, 1]"]);
    let solve = merged.definitions().region(merged.definitions().find_region("solve").unwrap());
    assert_eq!((solve.module, solve.begin_line), ("solve.c", 12));
}

#[test]
fn many_threads_with_a_call_path_each_give_a_small_report() {
    let (timers, folder) = (Timers::manual(), tempfile::tempdir().unwrap());
    for thread in 0..2200 {
        on_thread(|| spend(&timers, &format!("request {thread}"), 1));
    }
    let path = folder.path().join("sparse.cubex");
    timers.snapshot().write(&path).unwrap();
    assert!(path.metadata().unwrap().len() < 4_000_000, "plain rows would take 77 MB");
    assert_eq!(total(&cuber::Report::open(&path).unwrap(), "visits"), 2201.0);
}

#[test]
fn snapshots_subtract() {
    let timers = Timers::manual();
    let _main = timers.scope(region!("main"));
    spend(&timers, "a", 1);
    let earlier = timers.snapshot();
    let sent = timers.counter("sent", "bytes").unwrap();
    timers.count(sent, 8.0).unwrap();
    spend(&timers, "b", 2);
    spend(&timers, "a", 4);
    let since = timers.snapshot().since(&earlier);
    assert_eq!(tree(&report(&since), "time"), ["main [0]", "main/a [4]", "main/b [2]"]);
    assert_eq!((since.region("a").visits(), since.region("main").get("sent")), (1, Some(8.0)));
}

#[test]
fn totals_outlast_a_restart() {
    let (timers, folder) = (Timers::manual(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("3.json"), VERSION_1).unwrap();
    timers.configure("rank=3").unwrap();
    timers.restore(folder.path().join("%r.json")).unwrap();
    assert!(timers.restore(folder.path().join("3.json")).is_err());
    timers.count(timers.counter("sent", "bytes").unwrap(), 1.0).unwrap();
    spend(&timers, "main", 10);
    let main = timers.read(region!("main"));
    assert_eq!((main.time(), main.visits(), main.get("sent")), (seconds(14), 2, Some(1.5)));
    assert_eq!(
        times(&timers),
        ["main [11]", "main/fft [3]", "TIMERS [0]", "TIMERS/io (timer) [2]"]
    );
    assert_eq!(timers.snapshot().misuse(Misuse::NotRunning), 2);

    timers.reset(Timer::new("io")).unwrap();
    let io = [timers.read_timer(Timer::new("io")), timers.snapshot().timer("io")];
    assert_eq!(io.map(|reading| reading.time()), [seconds(0); 2]);
}

#[test]
fn ranks_merge_whatever_their_hosts_trees_threads_and_clocks() {
    let rank = |(rank, host): (u64, &str)| {
        let timers = Timers::manual();
        timers.configure(&format!("rank={rank}")).unwrap();
        let _main = timers.scope(region!("main"));
        spend(&timers, if rank % 2 == 0 { "even" } else { "odd" }, 10 + rank);
        pass(&timers, rank);
        if rank == 1 {
            timers.count(timers.counter("sent", "bytes").unwrap(), 5.0).unwrap();
            on_thread(|| spend(&timers, "help", 20));
        }
        let mut json: serde_json::Value =
            serde_json::from_str(&timers.snapshot().to_json()).unwrap();
        json["host"] = host.into();
        Arc::new(report(&Snapshot::from_json(&json.to_string()).unwrap()))
    };
    for hosts in [["a"; 4], ["a", "b", "c", "d"], ["a", "b", "a", "b"]] {
        let merged =
            merge(&(0..).zip(hosts).map(rank).collect::<Vec<_>>(), SystemShape::Keep).unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        cube_analysis::save(&merged, &file, cubew::Options::new()).unwrap();
        let merged = cuber::Report::open(&file).unwrap();
        let expected = [
            "main [0, 21, 0, 2, 3]",
            "main/even [10, 0, 0, 12, 0]",
            "main/odd [0, 11, 0, 0, 13]",
            "help [0, 0, 20, 0, 0]",
        ];
        assert_eq!(tree(&merged, "time"), expected);
        assert_eq!(tree(&merged, "sent")[0], "main [0, 5, 0, 0, 0]");
        let definitions = merged.definitions();
        let place =
            |id| (definitions.group(id).rank, definitions.node(definitions.node_of(id)).name);
        let mut places: Vec<_> =
            definitions.locations().map(|id| place(definitions.group_of(id))).collect();
        places.dedup();
        assert!(places.into_iter().eq((0..).zip(hosts)));
    }
}

#[test]
fn reports_are_written_periodically_and_at_the_end_under_the_ranks_names() {
    let (timers, folder) = (Timers::manual(), tempfile::tempdir().unwrap());
    let settings =
        " Report = @/a.b.CUBEX,\r\nreport=@/%r%%.txt,report=@/c.json,every=0.005,,rank=7";
    timers.configure(&settings.replace('@', folder.path().to_str().unwrap())).unwrap();
    let saved =
        || Snapshot::open(folder.path().join("c.7.json")).map(|saved| saved.region("main").time());
    let _main = timers.scope(region!("main"));
    pass(&timers, 1);
    let has_come = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        saved().is_ok_and(|time| time == seconds(1))
    };
    assert!((0..6000).any(has_come));
    let partial_reason = || {
        let report = cuber::Report::open(folder.path().join("a.b.7.CUBEX")).unwrap();
        report.definitions().partial_reason().map(str::to_owned)
    };
    let text = || std::fs::read_to_string(folder.path().join("7%.txt")).unwrap();
    assert_eq!(partial_reason().unwrap(), "the program was still running");
    assert!(text().contains("\nPartial: the program was still running\n"));
    pass(&timers, 1);
    timers.finish().unwrap();
    pass(&timers, 1);
    timers.finish().unwrap();
    assert_eq!(saved().unwrap(), seconds(2));
    assert_eq!(partial_reason(), None);
    assert!(!text().contains("Partial"));
    let mut files: Vec<_> =
        folder.path().read_dir().unwrap().map(|file| file.unwrap().file_name()).collect();
    files.sort();
    assert_eq!(files, ["7%.txt", "a.b.7.CUBEX", "c.7.json"]);
}

#[test]
fn a_faulty_setting_is_named_and_the_others_apply() {
    for (setting, cause) in [
        ("evry=5", "there is no setting 'evry'"),
        ("every=-1", "'every' needs a number of seconds, not '-1'"),
        ("rank=one", "'rank' needs a number, not 'one'"),
        ("off=0", "'off' needs no value, not '0'"),
        ("report", "'report' needs a path"),
        (
            "report=run.cube",
            "run.cube: a report is stdout, stderr, or a file .cubex, .json or .txt",
        ),
        ("trace=absent/a.paje", "absent/a.paje: No such file"),
        ("clocks=sundial", "there is no clock 'sundial'"),
        ("clocks=perf:joy", "there is no event 'joy'"),
        ("clocks=manual", "the manual clock must be chosen before anything is measured"),
    ] {
        let timers = Timers::new();
        drop(timers.scope(region!("main")));
        let message = timers.configure(&format!("{setting},clocks=cpu")).unwrap_err().to_string();
        assert!(message.starts_with(cause), "{message}");
        assert_eq!(timers.quantities().len(), 2);
    }
}

#[test]
fn a_process_that_measured_nothing_still_has_a_report() {
    let report = report(&Timers::new().snapshot());
    assert_eq!(
        (report.definitions().cnodes().len(), report.definitions().locations().len()),
        (1, 1)
    );
}
