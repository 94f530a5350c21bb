use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use cuber::{Calls, CnodeId, Flavour, Report};

/// A user's folder, in which shell commands see the installation and `$PROGRAMS`.
pub(crate) struct Client {
    pub(crate) prefix: PathBuf,
    folder: tempfile::TempDir,
}

pub(crate) const VALGRIND: &str =
    "valgrind --quiet --leak-check=full --errors-for-leak-kinds=all --error-exitcode=99";

pub(crate) fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

impl Client {
    pub(crate) fn new() -> Option<Self> {
        Some(Self { prefix: cube_testkit::installation()?, folder: tempfile::tempdir().unwrap() })
    }

    /// A client with one of the test programs built as `./client`.
    pub(crate) fn of(program: &str) -> Option<Self> {
        Self::new().inspect(|client| client.build(&format!("\"$PROGRAMS\"/{program}")))
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn build(&self, source: &str) {
        let compiler = if source.ends_with(".cpp") { "c++ -std=c++17" } else { "cc -std=c99" };
        self.succeed(&format!(
            "{compiler} -Wall -Wextra -Wpedantic -Werror -I. $(cubew-config --cflags) {source} \
             $(cubew-config --ldflags) $(cubew-config --libs) -o client"
        ));
    }

    pub(crate) fn run(&self, script: &str) -> Output {
        Command::new("sh")
            .args(["-ec", &format!("PATH=$PREFIX/bin:$PATH; {script}")])
            .env("PREFIX", &self.prefix)
            .env("REPOSITORY", cube_testkit::repository())
            .env("PROGRAMS", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/c_api/programs"))
            .env_remove("LD_LIBRARY_PATH")
            .env_remove("CUBEW_ZLIB_COMPRESSION")
            .current_dir(self.path())
            .output()
            .unwrap()
    }

    /// What a script prints, which must succeed.
    pub(crate) fn succeed(&self, script: &str) -> String {
        let output = self.run(script);
        assert!(output.status.success(), "{script}: {}\n{}", output.status, text(&output.stderr));
        text(&output.stdout).to_owned()
    }

    /// Runs the client under Valgrind. Neither may have anything to say.
    pub(crate) fn write_report(&self, arguments: &str) -> Report {
        let output = self.run(&format!("{VALGRIND} ./client {arguments}"));
        assert_eq!((text(&output.stderr), output.status.code()), ("", Some(0)));
        self.report()
    }

    pub(crate) fn report(&self) -> Report {
        Report::open(self.path().join("report.cubex")).unwrap()
    }
}

/// Every field of every value in a call path's exclusive row.
pub(crate) fn row(report: &Report, metric: &str, cnode: u32) -> Vec<f64> {
    let calls = Calls::Path(CnodeId::new(cnode), Flavour::Exclusive);
    let row = report.row(report.find_metric(metric).unwrap(), calls).unwrap();
    row.as_f64().map_or_else(|| row.to_f64(), <[f64]>::to_vec)
}
