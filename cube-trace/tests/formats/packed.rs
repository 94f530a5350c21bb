//! Traces that gzip and tar have packed.

use std::path::Path;
use std::process::Command;

use cube_testkit::otf2::Archive;
use cube_trace::{Dump, Flaw, Trace};

use crate::{Memory, SAMPLE, dump_with, lines, output_of};

fn shell(folder: &Path, line: &str) {
    output_of(Command::new("sh").args(["-ec", line]).current_dir(folder)).unwrap();
}

fn dump(path: &Path) -> String {
    let trace = Trace::open(path).unwrap();
    assert_eq!(trace.warnings(), []);
    assert!(trace.files().iter().all(|file| file.is_file()), "{:?}", trace.files());
    dump_with(Dump::new().extra_fields(true), &trace)
}

#[test]
fn an_experiment_opens_however_it_is_packed() {
    let folder = tempfile::tempdir().unwrap();
    let mut archive = Archive::new(false);
    cube_testkit::otf2::scenes::messages(&mut archive);
    let name = "long".repeat(23);
    Memory(archive.files()).write_to(&folder.path().join(&name));
    let expected = dump(&folder.path().join(&name));
    for (line, file) in [
        ("tar czf a.tar.gz $NAME", "a.tar.gz"),
        ("tar czf B.TGZ --format=pax -C $NAME .", "B.TGZ"),
        ("tar cf c.tar --format=ustar $NAME", "c.tar"),
        ("touch $NAME/._run.otf2; tar cf mac.tar $NAME", "mac.tar"),
        ("cp -r $NAME d; gzip -r d", "d"),
        ("cp -r $NAME e; gzip -kr e", "e"),
    ] {
        shell(folder.path(), &line.replace("$NAME", &name));
        assert_eq!(dump(&folder.path().join(file)), expected, "{line}");
    }
    shell(
        folder.path(),
        "tar cf two.tar d e; tar cf none.tar e/run; head -c 300 a.tar.gz >cut.tgz",
    );
    for (file, cause) in
        [("two.tar", "several traces"), ("none.tar", "no *.otf2"), ("cut.tgz", "cut off")]
    {
        let error = Trace::open(folder.path().join(file)).unwrap_err().to_string();
        assert!(error.contains(file) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_paje_trace_opens_however_it_is_packed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("run.paje"), SAMPLE).unwrap();
    shell(folder.path(), "gzip -k run.paje; cp run.paje.gz unnamed; tar czf run.tar.gz run.paje");
    for file in ["run.paje.gz", "unnamed", "run.tar.gz"] {
        assert_eq!(
            dump(&folder.path().join(file)),
            dump(&folder.path().join("run.paje")),
            "{file}"
        );
    }
    shell(folder.path(), "head -c -30 run.paje.gz >cut.paje.gz");
    let cut = Trace::open(folder.path().join("cut.paje.gz")).unwrap();
    assert!(cut.warnings().iter().any(|it| it.flaw == Flaw::CutOff));
    assert!(lines(&cut, "State")[0].ends_with("main"));

    if let Some(case) = cube_testkit::case("paje/packed.paje.gz") {
        shell(folder.path(), &format!("gunzip <'{}' >case.paje", case.display()));
        let [packed, plain] =
            [case, folder.path().join("case.paje")].map(|it| Trace::open(it).unwrap());
        assert_eq!(dump_with(Dump::new(), &packed), dump_with(Dump::new(), &plain));
    }
}
