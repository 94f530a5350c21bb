//! Misuse and failing disks: one line, a status, and a program that lives on.

use crate::client::{Client, VALGRIND, row, text};

#[test]
fn a_refused_call_is_told_once_and_the_report_is_written() {
    let Some(client) = Client::of("trouble.c") else { return };
    for (case, lines, cause) in [
        ("late", 1, "a call path cannot be defined after the first row"),
        ("type", 1, "metric 'odd': 'QUAD' is not a value type"),
        ("ghost", 1, "metric 'time' has rows and keeps its visibility"),
        ("member", 1, "the member name 'anchor.xml' is reserved"),
        ("finished", 1, "definitions after cube_write_finish are not in the report"),
        ("index", 10, "there is no child 2 among 2"),
    ] {
        let output = client.run(&format!("rm -f report.cubex; ./client {case} report"));
        let said = text(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{case}: {said}");
        assert!(said.starts_with(&format!("cubew: report.cubex: {cause}\n")), "{said}");
        assert_eq!(said.lines().count(), lines, "{said}");
        assert_eq!(row(&client.report(), "time", 3), [1.0, 2.0]);
    }
}

#[test]
fn a_repeated_unique_name_is_a_warning() {
    let Some(client) = Client::of("trouble.c") else { return };
    for case in ["twin", "renamed"] {
        assert_eq!(
            client.succeed(&format!("./client {case} report 2>&1 >last")),
            "cubew: report.cubex: more than one metric has the unique name 'time'\n"
        );
    }
}

#[test]
fn the_compression_switch_is_a_yes_or_a_no() {
    let Some(client) = Client::of("trouble.c") else { return };
    let run = |value: &str| {
        client.succeed(&format!(
            "CUBEW_ZLIB_COMPRESSION='{value}' ./client none report 2>&1 >last
             tar xf report.cubex 0.data; head -c 5 0.data"
        ))
    };
    for yes in ["true", "TRUE", "Yes", "on", "1", "true\r"] {
        assert_eq!(run(yes), "ZCUBE", "{yes}");
    }
    for no in ["false", "No", "OFF", "0", ""] {
        assert_eq!(run(no), "CUBEX", "{no}");
    }
    assert_eq!(
        run("ture"),
        "cubew: report.cubex: CUBEW_ZLIB_COMPRESSION=\"ture\" is neither true nor false; \
         nothing is compressed\nCUBEX"
    );
}

#[test]
fn a_failure_is_one_line_and_keeps_the_earlier_report() {
    let Some(client) = Client::of("trouble.c") else { return };
    client.succeed("chmod 755 .; mkdir out; mkdir -m 555 locked; echo earlier >out/r.cubex");
    for (case, name, cause) in [
        ("full", "out/r", "No space left on device"),
        ("limit", "out/r", "the file size limit (ulimit -f) is 1024 bytes"),
        ("unprivileged", "locked/r", "Permission denied"),
        ("none", "missing/r", "No such file or directory"),
        ("return", "out/r", "metric 'time' was begun before"),
        ("range", "out/r", "metric 'count', call path 0: 256 does not fit UINT8"),
        ("nan", "out/r", "NaN does not fit UINT8"),
        ("rate", "out/r", "RATE values cannot become UINT8"),
        ("column", "out/r", "a location after a refused one"),
    ] {
        let checker = if matches!(case, "full" | "range") { VALGRIND } else { "" };
        let output = client.run(&format!("{checker} ./client {case} {name}"));
        let (last, said) = (text(&output.stdout), text(&output.stderr));
        assert_eq!(output.status.code(), Some(255), "{case}: {said}");
        assert!(last.starts_with(&format!("{name}.cubex: ")) && last.contains(cause), "{last}");
        assert!(said.ends_with(&format!("cubew: {last}")), "{said}");
        assert_eq!(said.lines().count(), 1 + usize::from(case == "column"), "{said}");
        assert_eq!(client.succeed("ls -A out; cat out/*"), "r.cubex\nearlier\n");
    }
}

#[test]
fn a_slave_touches_no_file() {
    let Some(client) = Client::of("trouble.c") else { return };
    assert_eq!(client.succeed("./client slave report 2>&1; ls -A"), "\nclient\n");
}

#[test]
fn every_function_takes_null() {
    let Some(client) = Client::new() else { return };
    let calls = client.succeed(
        "nm -D --defined-only \"$PREFIX\"/lib/libcube4w.so | awk '{ print \"call(\" $3 \");\" }' |
         grep -v -e cube_create -e cube_free -e cubew_close | tee calls.inc",
    );
    assert!(calls.contains("call(cube_def_met);"));
    client.build("\"$PROGRAMS\"/nulls.cpp");
    let said = client.succeed(&format!("{VALGRIND} ./client 2>&1"));
    assert!(said.lines().all(|line| line.starts_with("cubew: ")), "{said}");
    assert!(!said.contains("internal error"), "{said}");
}
