//! Runs the program, and the original tools, as a user would.

use std::cell::RefCell;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use cubew::{
    Cnode, Definitions, Group, Location, Metric, MetricKind, Node, Options, Region, Rows, ValueType,
};
use tempfile::TempDir;

/// What a finished program has left.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the program starts");
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub(crate) fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub(crate) fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.success()).expect("the output is JSON")
    }

    /// Asserts the exit status, and a part of the standard error.
    #[track_caller]
    pub(crate) fn fails(self, status: i32, message: &str) -> Self {
        assert!(self.status == Some(status) && self.stderr.contains(message), "{self:?}");
        self
    }
}

/// A temporary working folder that starts with `sample.cubex` of [`cube_testkit::sample`].
pub(crate) struct Folder {
    folder: TempDir,
    /// What the originals were asked here. The same line may later find other files.
    questions: RefCell<Vec<String>>,
}

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().expect("there is room for temporary files");
        cube_testkit::sample(folder.path());
        Self { folder, questions: RefCell::default() }
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    /// Links a report of the corpus into the folder as `link`. False if there is no corpus.
    pub(crate) fn link_corpus(&self, file: &str, link: &str) -> bool {
        let Some(corpus) = cube_testkit::corpus() else { return false };
        let report = corpus.join("reports").join(file).canonicalize().expect("the corpus has it");
        std::os::unix::fs::symlink(report, self.join(link)).expect("the name is free");
        true
    }

    /// Writes a report of one location whose call paths are roots with these names and `time`.
    pub(crate) fn write_flat(&self, name: &str, times: &[(&str, f64)]) {
        let mut definitions = Definitions::new();
        let time = definitions
            .add_metric(Metric::new("time", ValueType::Double, MetricKind::Exclusive), None);
        for (name, _) in times {
            let region = definitions.add_region(Region::new(name));
            definitions.add_cnode(Cnode::new(region), None);
        }
        let node = definitions.add_node(Node::new("host", "node"), None);
        let group = definitions.add_group(Group::process("Process", 0), node);
        definitions.add_location(Location::thread("Thread", 0), group);
        let cnodes: Vec<_> = definitions.cnodes().collect();
        let mut writer = Options::new().create(self.join(name), definitions).unwrap();
        let mut rows = writer.metric(time, Rows::Only(&cnodes)).unwrap();
        cnodes.iter().zip(times).for_each(|(&cnode, time)| rows.write(cnode, &[time.1]).unwrap());
        writer.finish().unwrap();
    }

    /// Compares a tool with CubeLib's, with each set of options, on the sample and these reports.
    #[track_caller]
    pub(crate) fn assert_like_original_on(corpus: &[&str], tool: &str, options: &[&str]) {
        let folder = Self::new();
        for options in options {
            folder.assert_like_original(&format!("{tool} {options} sample.cubex"));
        }
        let files = corpus.iter().map(|name| format!("{name}.cubex"));
        for file in files.filter(|file| folder.link_corpus(file, file)) {
            for options in options {
                let line = format!("{tool} {options} {file}");
                let Some(original) = folder.run_original(&line) else { return };
                assert_same_text(&folder.run(&line).success(), &original.stdout, &line);
            }
        }
    }

    /// Our program, called by the line's first word: `cube` or an old tool's name.
    pub(crate) fn command(&self, line: &str) -> Command {
        let words = split(line);
        let mut command = Command::new(env!("CARGO_BIN_EXE_cube"));
        command.arg0(words[0]).args(&words[1..]).current_dir(self.path());
        command
    }

    /// A shell line, in which `$CUBE` is our program.
    pub(crate) fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        command
            .args(["-ec", line])
            .env("CUBE", env!("CARGO_BIN_EXE_cube"))
            .current_dir(self.path());
        command
    }

    /// Runs a line such as `cube_dump -m time sample.cubex`. Single quotes keep words together.
    pub(crate) fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// Runs the same line with CubeLib's tool, if that is present.
    pub(crate) fn run_original(&self, line: &str) -> Option<Run> {
        let words = split(line);
        let tool = cube_testkit::original(&format!("cubelib/bin/{}", words[0]))?;
        Some(Run::of(Command::new(tool).args(&words[1..]).current_dir(self.path())))
    }

    /// An original's answer on a fixture of ours, from the record of the calling test's file.
    #[track_caller]
    pub(crate) fn recorded_answer(&self, question: &str, fresh: Option<String>) -> String {
        let file = Path::new(std::panic::Location::caller().file());
        let topic = format!("cli-{}", file.file_stem().expect("a source file").display());
        let mut questions = self.questions.borrow_mut();
        questions.push(question.to_owned());
        let question = match questions.iter().filter(|asked| *asked == question).count() {
            1 => question.to_owned(),
            count => format!("{question} ({count})"),
        };
        cube_testkit::recorded_answer(&topic, &question, fresh)
    }

    /// Asserts that our tool prints the same as CubeLib's. The files must be fixtures of ours.
    #[track_caller]
    pub(crate) fn assert_like_original(&self, line: &str) {
        let theirs = self.recorded_answer(line, self.run_original(line).map(|run| run.stdout));
        assert_same_text(&self.run(line).success(), &theirs, line);
    }

    /// Asserts that our tool writes what CubeLib's writes, as far as the line `dump` shows it.
    #[track_caller]
    pub(crate) fn assert_writes_like_original(&self, line: &str, dump: &str) {
        self.run(line).success();
        let ours = self.run(dump).success();
        let written = self.run_original(line).map(Run::success);
        let fresh = written.and_then(|_| self.run_original(dump)).map(Run::success);
        assert_same_text(&ours, &self.recorded_answer(&format!("{line}; {dump}"), fresh), line);
    }
}

#[track_caller]
pub(crate) fn assert_same_text(ours: &str, theirs: &str, what: &str) {
    let pairs = ours.split('\n').zip(theirs.split('\n'));
    for (at, (ours, theirs)) in pairs.enumerate() {
        assert_eq!(ours, theirs, "line {} of `{what}`", at + 1);
    }
    assert_eq!(ours.len(), theirs.len(), "the length of `{what}`");
}

fn split(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    let words =
        |(at, part)| if at % 2 == 1 { vec![part] } else { str::split_whitespace(part).collect() };
    parts.flat_map(words).collect()
}
