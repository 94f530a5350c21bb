//! `libcubew_mpi`, with Open MPI on this host.

use cube_testkit::{MPIRUN, lacks_tool, original};

use crate::client::{Client, row, text};

/// A client with the C program at `source` built as `./client`.
fn client_of(source: &str, before: &str) -> Option<Client> {
    let client = Client::new()?;
    let is_open_mpi = text(&client.run("mpirun --version").stdout).contains("Open MPI");
    if !is_open_mpi || !client.prefix.join("lib/libcubew_mpi.so").exists() {
        lacks_tool("libcubew_mpi is not installed, or mpirun is not that of Open MPI");
        return None;
    }
    client.succeed(&format!(
        "{before}
         mpicc -std=c99 -Wall -Wextra -Wpedantic -Werror $(cubew-config --cflags) {source} \
         $(cubew-config --ldflags) -lcubew_mpi $(cubew-config --libs) -o client"
    ));
    Some(client)
}

fn program(name: &str) -> Option<Client> {
    client_of(&format!("\"$PROGRAMS\"/mpi/{name}"), "mkdir out")
}

/// Writes `serial.cubex` and `report.cubex`, which must be the same bytes.
fn compare(client: &Client, options: &str, cnodes: u32, locations: &str) {
    let ranks = locations.split(' ').count();
    client.succeed(&format!(
        "export SOURCE_DATE_EPOCH=1; rm -f report.cubex
         ./client serial serial {cnodes} {locations}
         {MPIRUN} {options} -n {ranks} ./client parallel report {cnodes} {locations}
         cmp serial.cubex report.cubex >&2"
    ));
}

/// Checks call path 35 of a report of 13 locations, with our reader and with CubeLib.
fn check_values(client: &Client) {
    let expected: Vec<f64> = (35001..=35013).map(f64::from).collect();
    let report = client.report();
    for metric in ["time", "derived", "visits", "on_root", "max", "u32", "i64"] {
        assert_eq!(row(&report, metric, 35), expected, "{metric}");
    }
    assert_eq!(row(&report, "gaps", 35), [0.0; 13]);
    assert_eq!(row(&report, "visits", 33), [0.0; 13]);

    let Some(dump) = original("cubelib/bin/cube_dump") else { return };
    for metric in ["time", "visits", "on_root", "u32", "i64"] {
        let options = format!("-m {metric} -c 35 -z excl -s csv2 report.cubex");
        let table = client.succeed(&format!("'{}' {options}", dump.display()));
        let last_column = table.lines().filter_map(|line| line.rsplit(',').next());
        let found: Vec<f64> = last_column.filter_map(|cell| cell.trim().parse().ok()).collect();
        assert_eq!(found, expected, "{metric} in CubeLib: {table}");
    }
}

#[test]
fn one_three_and_eight_ranks_write_the_serial_report() {
    let Some(client) = program("values.c") else { return };
    for locations in ["13", "0 9 4", "1 0 3 2 0 6 1 0"] {
        compare(&client, "", 40, locations);
        check_values(&client);
    }
}

#[test]
fn long_calls_are_split_into_rounds_with_either_mpi_io() {
    let Some(client) = program("values.c") else { return };
    compare(&client, "", 9000, "2 0 1");
    compare(&client, "", 12, "1 10000");
    // ROMIO, which MPICH also has, fills the holes in a write by reading them first.
    compare(&client, "--mca io ^ompio", 9000, "2 0 1");
}

#[test]
fn either_mpi_io_writes_in_a_folder_with_a_colon_or_a_long_name() {
    let Some(client) = program("values.c") else { return };
    client.succeed("SOURCE_DATE_EPOCH=1 ./client serial serial 40 9 4");
    let long = ["long"; 60].join("/");
    for io in ["ompio", "^ompio"] {
        for folder in ["2026-01-01T12:00:00", &long] {
            let left = client.succeed(&format!(
                "export SOURCE_DATE_EPOCH=1; top=$PWD; mkdir -p {folder}; cd {folder}
                 {MPIRUN} --mca io {io} -n 2 $top/client parallel report 40 9 4
                 cmp $top/serial.cubex report.cubex >&2; rm report.cubex; ls -A"
            ));
            assert_eq!(left, "", "{io} in {folder}");
        }
    }
}

#[test]
fn the_report_is_the_file_that_mpi_has_created_with_the_hints() {
    let Some(client) = program("striping.c") else { return };
    for io in ["ompio", "^ompio"] {
        let said = client.succeed(&format!(
            "echo earlier >out/report.cubex; chmod 600 out/report.cubex
             {MPIRUN} --mca io {io} -n 2 ./client; stat -c %a out/report.cubex; ls -A out
             tar xOf out/report.cubex early | wc -c"
        ));
        assert_eq!(said, "striping_factor=8\n600\nreport.cubex\n1000000\n", "{io}");
    }
}

#[test]
fn a_file_that_mpi_cannot_create_fails_all() {
    let Some(client) = program("striping.c") else { return };
    let said = client.succeed(&format!("{MPIRUN} -n 2 ./client refuse; ls -A out"));
    let failures = said.lines().filter(|line| line.contains("cannot create the report"));
    assert_eq!((failures.count(), said.lines().count()), (2, 2), "{said}");
}

#[test]
fn one_call_takes_rows_that_lie_far_apart() {
    let Some(client) = program("far.c") else { return };
    client.succeed(&format!("{MPIRUN} -n 2 ./client 20000"));
    let report = client.report();
    assert_eq!(row(&report, "time", 0), [[11.0; 500], [12.0; 500]].concat());
    assert_eq!(row(&report, "time", 9000), [0.0; 1000]);
    assert_eq!(row(&report, "time", 19999), [[1.0; 500], [2.0; 500]].concat());
}

#[test]
fn compression_leaves_the_parallel_rows_plain_and_says_so() {
    let Some(client) = program("values.c") else { return };
    let said = client.succeed(&format!(
        "CUBEW_ZLIB_COMPRESSION=true {MPIRUN} -n 2 ./client parallel report 40 9 4 2>&1"
    ));
    assert_eq!(said, "cubew: report.cubex: rows that are written in parallel are not compressed\n");
    let markers = client.succeed("tar xf report.cubex; head -qc 5 0.data 3.data");
    assert_eq!(markers, "CUBEXZCUBE");
    check_values(&client);
}

#[test]
fn locations_in_other_hands_and_a_process_without_any_are_warned_of() {
    let Some(client) = program("owners.c") else { return };
    let said = |counts| client.succeed(&format!("{MPIRUN} -n 3 ./client {counts} 2>&1"));
    assert_eq!(said("231 231"), "");
    assert!(
        said("231 213").starts_with("cubew: some ranks write the locations of other processes")
    );
    assert!(said("201 201").ends_with("process 1 has no location, which CubeLib cannot read\n"));
}

/// Each case has the arguments of `trouble.c`, the result of the last write, and the cause.
fn check_failures(cases: &[(&str, i32, &str)]) {
    let Some(client) = program("trouble.c") else { return };
    client.succeed("echo earlier >out/report.cubex");
    for (arguments, written, cause) in cases {
        let output = client.run(&format!("{MPIRUN} -n 3 ./client {arguments}"));
        let (results, errors) = (text(&output.stdout), text(&output.stderr));
        assert!(output.status.success(), "{arguments}: {}\n{errors}", output.status);
        let first = results.lines().next().unwrap();
        assert_eq!(results, format!("{first}\n").repeat(3), "{arguments}");
        let message = first.strip_prefix(&format!("{written} -1 ")).expect(first);
        assert!(message.contains(cause), "{arguments}: {message}");
        assert_eq!(errors.matches(&format!("cubew: {message}\n")).count(), 1, "{errors}");
        assert_eq!(client.succeed("ls -A out; cat out/*"), "report.cubex\nearlier\n");
    }
    let results = client.succeed(&format!("{MPIRUN} -n 3 ./client none 0; ls -A out"));
    assert_eq!(results, "0 0 \n0 0 \n0 0 \nreport.cubex\n");
}

#[test]
fn a_bad_argument_on_one_rank_fails_all() {
    check_failures(&[
        ("call-path 2", -1, "out/report.cubex: rank 2: call path 1000 is not defined"),
        ("twice 1", -1, "rank 1: call path 8 is written twice"),
        ("null 1", -1, "rank 1: the call paths or the values are NULL"),
        ("no-metric -1", -1, "metric 9 is not defined"),
        ("type -1", -1, "metric 'wait': it takes DOUBLE values, not UINT64"),
        ("new-type 1", -1, "rank 1: metric 0 began with another type than 'UINT64'"),
        ("return -1", -1, "metric 'time' was begun before"),
        ("wrong-owner 0", -1, "rank 0: the report is NULL"),
        ("abandon 2", -1, "rank 2: the counters overflowed"),
    ]);
}

#[test]
fn a_report_that_rank_0_ends_by_itself_is_abandoned() {
    let cause = "only cubew_mpi_close can end a report that ranks share";
    check_failures(&[("free-at-once 0", -1, cause), ("free 0", 0, cause), ("finish 0", 0, cause)]);
}

#[test]
fn all_ranks_learn_of_a_refused_call() {
    let Some(client) = program("trouble.c") else { return };
    let said = client.succeed(&format!("{MPIRUN} -n 3 ./client refused 0 | cut -c -3; ls -A out"));
    assert_eq!(said, "0 1\n0 1\n0 1\nreport.cubex\n");
}

#[test]
fn ranks_that_disagree_fail_together() {
    check_failures(&[
        ("metric 1", -1, "the ranks name different metrics"),
        ("type 2", -1, "the ranks name different value types"),
        ("early-close 1", -1, "some ranks close the report while others write"),
        ("locations 2", -1, "1536 locations are defined, but the ranks hold 1535"),
        ("wrong-owner 1", -1, "rank 1: only rank 0 may pass a report"),
    ]);
}

#[test]
fn a_failure_of_the_file_on_one_rank_fails_all() {
    check_failures(&[
        ("no-folder 0", -1, "none/report.cubex: cannot create the report"),
        ("file-gone 0", -1, "cannot open /"),
        ("disk-full 0", -1, "No space left on device"),
        ("disk-broken 0", 0, "cannot write the rows: some did not reach the file"),
        ("cut-off 0", 0, "cannot read the rows back: the file is cut off"),
        ("size-limit 2", -1, "rank 2: the file size limit (ulimit -f) is 1048576 bytes"),
        ("no-rename 0", 0, "cannot write the report"),
    ]);
}

/// Twelve ranks' rows are more than either MPI-IO takes in one pass by default.
#[test]
fn a_broken_disk_does_not_hang_a_large_write() {
    let Some(client) = program("trouble.c") else { return };
    for io in ["ompio", "^ompio"] {
        let script = format!("{MPIRUN} --mca io {io} -n 12 ./client disk-broken 0; ls -A out");
        let said = client.succeed(&script);
        let failures = said.matches(" -1 out/report.cubex: rank 0: cannot write the rows").count();
        assert_eq!((failures, said.lines().count()), (12, 12), "{io}: {said}");
    }
}

#[test]
fn without_a_communicator_nothing_is_written() {
    let Some(client) = program("trouble.c") else { return };
    let said = client.succeed(&format!("{MPIRUN} -n 1 ./client no-communicator 0; ls -A out"));
    assert!(said.starts_with("-1 -1 out/report.cubex: MPI is not running, or the"), "{said}");
    assert_eq!(said.lines().count(), 1);
}

#[test]
fn the_example_of_the_manual_works() {
    let extract =
        "sed -n '/^```c$/,/^```$/{/```/!p}' \"$REPOSITORY\"/docs/reference/mpi.md >example.c";
    let Some(client) = client_of("example.c", extract) else { return };
    client.succeed(&format!("{MPIRUN} -n 3 ./client"));
    assert_eq!(row(&client.report(), "time", 1), [4.0, 3.5, 5.0, 3.5, 6.0, 3.5]);
    assert_eq!(row(&client.report(), "time", 0), [0.25, 0.0].repeat(3));
    client.succeed(&format!(
        "export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig; rm report.cubex; cp example.c example.cpp
         mpicxx example.cpp $(pkg-config --cflags --libs cubew-mpi)
         {MPIRUN} -n 1 ./a.out"
    ));
    assert_eq!(row(&client.report(), "time", 1), [4.0, 3.5]);
}

#[test]
fn mpi_stays_optional() {
    let Some(client) = Client::new() else { return };
    let needed = client.succeed("readelf -d \"$PREFIX\"/lib/libcube4w.so | grep NEEDED");
    assert!(!needed.contains("mpi"), "{needed}");
    let plan = client.succeed("make -n -C \"$REPOSITORY\" install MPICC=absent-mpicc");
    assert!(plan.contains("LEFT OUT: libcubew_mpi") && !plan.contains("libcubew_mpi.so"));
}
