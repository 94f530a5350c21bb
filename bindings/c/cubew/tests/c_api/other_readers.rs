//! A client of the original, unchanged, and readers that are not ours.

use cube_testkit::{lacks_tool, original, recorded_answer};
use cuber::{Calls, Places};

use crate::client::Client;

fn last_number(line: &str) -> f64 {
    line.split_whitespace().last().and_then(|word| word.parse().ok()).expect(line)
}

#[test]
fn every_reader_finds_the_totals_of_write_load() {
    let Some(client) = Client::new() else { return };
    client.build("\"$REPOSITORY\"/tests/clients/write_load.c");
    for (switch, marker) in [("no", "CUBEX"), ("true", "ZCUBE")] {
        let totals =
            client.succeed(&format!("CUBEW_ZLIB_COMPRESSION={switch} ./client report 300 5 3"));
        assert_eq!(totals.lines().count(), 6);
        let check = |reader: &str, tolerance: f64, total_of: &dyn Fn(&str) -> f64| {
            for line in totals.lines() {
                let found = total_of(line.split(' ').next().unwrap());
                let error = (found / last_number(line) - 1.0).abs();
                assert!(error < tolerance, "{reader}, compression {switch}: {found} for {line}");
            }
        };

        assert_eq!(client.succeed("tar xvf report.cubex 2>&1").lines().count(), 13);
        assert_eq!(client.succeed("head -c 5 1.data"), marker);
        let report = client.report();
        check("cuber", 1e-12, &|name| {
            let metric = report.find_metric(name).unwrap();
            report.value(metric, Calls::All, Places::All).unwrap().to_f64()
        });
        if std::env::var_os("CUBE_PYTHON").is_some() {
            let read = client.succeed("\"$CUBE_PYTHON\" \"$PROGRAMS\"/totals.py report.cubex");
            check("pycubexr", 1e-12, &|name| {
                last_number(read.lines().find(|line| line.starts_with(name)).unwrap())
            });
        } else {
            lacks_tool("no pycubexr; set CUBE_PYTHON");
        }
        if let Some(dump) = original("cubelib/bin/cube_dump") {
            // It prints six digits.
            check("CubeLib", 1e-5, &|name| {
                let options = format!("-m {name} -c 0 -z incl -t aggr report.cubex");
                last_number(
                    &client.succeed(&format!("'{}' {options} | grep '(id=0)'", dump.display())),
                )
            });
        }
    }
}

#[test]
fn write_load_gives_the_members_that_cubew_gives() {
    let Some(client) = Client::new() else { return };
    let source = "\"$REPOSITORY\"/tests/clients/write_load.c";
    let checksums = |program: &str| {
        client.succeed(&format!(
            "./{program} report 300 5 3 >/dev/null; mkdir {program}.d; cd {program}.d
             tar xif ../report.cubex; sed -i '/key=\"Cube Version\"/d' anchor.xml
             export LC_ALL=C; cksum $(ls)"
        ))
    };
    let fresh = original("cubew/bin/cubew-config").map(|config| {
        let flags =
            ["cflags", "ldflags", "libs"].map(|flag| format!("$('{}' --{flag})", config.display()));
        client.succeed(&format!("cc {source} -o theirs {}", flags.join(" ")));
        checksums("theirs")
    });
    client.build(source);
    let theirs = recorded_answer("cubew", "the checksums of write_load report 300 5 3", fresh);
    assert_eq!(checksums("client"), theirs);
}
