//! Runs every call of the program that the manual shows, and follows its links.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cube_testkit::repository;
use regex::Regex;

use crate::common::{Folder, Run, assert_same_text};

/// Makes the files that the manual names, besides the traces.
const FILES: &str = r#"
cube sample run
cube sample tuned --tuned
for ranks in 2 4 8; do cube sample runs/n$ranks --ranks $ranks; done
for name in A B RUN BASELINE new-1 old-1; do cp -r run $name; done
for name in profile before after damaged run.0 run.1; do cp run/profile.cubex $name.cubex; done
cube diff run run -o diff
cube convert run -o old.cube.gz
cube trace profile traced -o traced/profile
cube trace analyze traced -o traced/trace
mkdir -p code tau-run .cargo/bin
printf '1 templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl\n"main" 1 0 5 5 0 GROUP="TAU_USER"\n0 aggregates\n' >tau-run/profile.0.0.0
echo 'export default { name: "Median", help: "", setup() {} };' >median.js
"#;

/// The job in this page has made two folders of runs of one size.
const GUARDING_FILES: &str = "rm -r runs; for side in runs baseline; do cube sample $side/1; done";

/// Flags of other programs: `configure`, Java and Cargo.
const FOREIGN_FLAGS: [&str; 4] =
    ["--workspace", "--with-cubew", "--with-cubelib", "--enable-native-access"];

struct Page {
    path: PathBuf,
    /// The language and the code of each fenced block.
    blocks: Vec<(String, String)>,
    /// All but those blocks.
    prose: String,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap();
        let block = Regex::new(r"(?ms)^```(\w*)[^\n]*\n(.*?)^```").unwrap();
        let blocks = block.captures_iter(&text).map(|it| (it[1].to_owned(), it[2].to_owned()));
        Self { blocks: blocks.collect(), prose: block.replace_all(&text, "").into_owned(), path }
    }

    fn is(&self, name: &str) -> bool {
        self.path.file_stem().unwrap() == name
    }

    fn code_spans(&self) -> impl Iterator<Item = &str> {
        self.prose.split('`').skip(1).step_by(2)
    }

    /// The anchors that GitHub and GitLab make of its headings.
    fn anchors(&self) -> Vec<String> {
        let headings = self.prose.lines().filter(|line| line.starts_with('#'));
        let anchor = |line: &str| {
            let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            title.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
        };
        headings.map(anchor).collect()
    }
}

fn pages() -> Vec<Page> {
    let entries = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let all =
        entries(repository().join("docs")).flat_map(entries).chain(entries(repository().into()));
    all.filter(|path| path.extension().is_some_and(|it| it == "md")).map(Page::read).collect()
}

/// A working folder in whose shell `cube` and the old tools are ours.
struct Terminal {
    folder: Folder,
    programs: tempfile::TempDir,
    names: Vec<String>,
}

impl Terminal {
    fn new() -> Self {
        let folder = Folder::new();
        let programs = tempfile::tempdir().unwrap();
        let old_names = folder.run("cube old-names").success();
        let names: Vec<_> = old_names.lines().chain(["cube"]).map(str::to_owned).collect();
        for name in &names {
            std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_cube"), programs.path().join(name))
                .unwrap();
        }
        Self { folder, programs, names }
    }

    fn for_page(page: &Page) -> Self {
        let terminal = Self::new();
        // A newcomer has nothing yet.
        if page.is("tour") || page.is("README") {
            return terminal;
        }
        cube_testkit::programs::late_sender(&terminal.folder.join("traced"));
        let paje = repository().join("cube-trace/tests/formats/sample.paje");
        fs::copy(paje, terminal.folder.join("run.paje")).unwrap();
        terminal.run(FILES);
        if page.is("guarding") {
            terminal.run(GUARDING_FILES);
        }
        terminal
    }

    fn command(&self, line: &str) -> Command {
        let path = format!("{}:{}", self.programs.path().display(), std::env::var("PATH").unwrap());
        let mut command = self.folder.shell(line);
        command.env("PATH", path).env("HOME", self.folder.path()).env_remove("XDG_CONFIG_HOME");
        command
    }

    fn run(&self, line: &str) -> String {
        let run = Run::of(&mut self.command(line));
        assert_eq!(run.status, Some(0), "`{line}`: {}", run.stderr);
        run.stdout
    }

    fn is_call(&self, code: &str) -> bool {
        let first = code.split_whitespace().next().unwrap_or_default();
        self.names.iter().any(|name| name == first)
    }

    fn run_call(&self, call: &str) {
        if call.starts_with("cube view") {
            if let Some(cause) = cube_explorer::Server::missing_page() {
                return cube_testkit::lacks_tool(cause);
            }
            if !call.contains("--export") {
                return self.serve(call);
            }
        }
        if let Some(folder) = call.strip_prefix("cube sample ") {
            self.run(&format!("rm -rf {}", folder.split(' ').next().unwrap()));
        }
        self.run(call);
    }

    /// Stops the explorer once it has told its address.
    fn serve(&self, call: &str) {
        let line = format!("exec {} --no-open", call.replace(" --no-open", ""));
        let mut server = self.command(&line).stdout(Stdio::piped()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut address).unwrap();
        server.kill().and_then(|()| server.wait()).unwrap();
        assert!(address.starts_with("http://127.0.0.1:"), "`{call}`");
    }

    /// Each line that starts with `$` must print the lines that follow it.
    fn replay(&self, session: &str) {
        for step in format!("\n{session}").split("\n$ ").skip(1) {
            let (call, shown) = step.split_once('\n').unwrap_or((step, ""));
            assert_same_text(self.run(call).trim_end(), shown.trim_end(), call);
        }
    }

    /// The help of the command or the old tool that a call starts with.
    fn help(&self, call: &str) -> String {
        let is_name = |word: &&str| word.chars().all(|c| c.is_ascii_lowercase() || c == '-');
        let words: Vec<_> = call.split_whitespace().collect();
        if words[0] != "cube" {
            return self.run(&format!("{} -h", words[0]));
        }
        let depth = if words.get(1) == Some(&"trace") { 2 } else { 1 };
        let names = words[1..].iter().copied().take(depth).take_while(is_name);
        let names: Vec<_> = names.take_while(|word| !word.starts_with('-')).collect();
        self.run(&format!("cube {} --help", names.join(" ")))
    }
}

fn flags(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split([' ', '\n', '=', '[', ']', ',', '|', '\\']);
    words.filter(|word| word.len() > 1 && word.starts_with('-'))
}

#[test]
fn every_call_in_a_block_works_and_prints_what_is_shown() {
    let mut count = 0;
    for page in pages() {
        let terminal = Terminal::for_page(&page);
        for (language, code) in &page.blocks {
            if language == "console" {
                terminal.replay(code);
            }
            for line in code.lines().filter(|_| language == "sh" || language == "yaml") {
                let call = line.split(" #").next().unwrap().trim_start_matches([' ', '-']).trim();
                if terminal.is_call(call) || call.contains("$(cube ") {
                    terminal.run_call(call.trim_end_matches(" || true"));
                    count += 1;
                }
            }
        }
    }
    assert!(count > 50, "{count}");
}

#[test]
fn every_call_in_the_text_works_or_has_flags_that_exist() {
    // That page's calls have a test of their own.
    for page in pages().iter().filter(|page| !page.is("coming-from-cube")) {
        let terminal = Terminal::for_page(page);
        for call in page.code_spans().filter(|code| terminal.is_call(code)) {
            let is_file = |word: &str| word.contains('*') || terminal.folder.join(word).exists();
            if call.split_whitespace().skip(2).any(is_file) {
                terminal.run_call(&call.replace('\n', " ").replace(" …", ""));
                continue;
            }
            let help = terminal.help(call);
            for flag in flags(call) {
                assert!(flags(&help).any(|it| it == flag), "{}: `{call}`", page.path.display());
            }
        }
    }
}

#[test]
fn a_flag_that_stands_alone_belongs_to_a_command_of_its_page() {
    let terminal = Terminal::new();
    let mut unknown = Vec::new();
    for page in pages() {
        let lines = page.blocks.iter().flat_map(|(_, code)| code.lines());
        let calls = page.code_spans().chain(lines.map(|line| line.trim_start_matches("$ ")));
        let names: BTreeSet<_> = calls
            .filter(|code| terminal.is_call(code))
            .map(|call| call.split_whitespace().take(3).collect::<Vec<_>>().join(" "))
            .collect();
        let help: String = names.iter().map(|call| terminal.help(call)).collect();
        let alone = page.code_spans().filter(|code| code.starts_with("--")).flat_map(flags);
        let own = alone.filter(|flag| !FOREIGN_FLAGS.contains(flag));
        let unknown_here = own.filter(|&flag| flags(&help).all(|it| it != flag));
        unknown.extend(unknown_here.map(|flag| format!("{}: {flag}", page.path.display())));
    }
    assert!(unknown.is_empty(), "{unknown:#?}");
}

#[test]
fn every_target_of_make_exists() {
    let mut make = Command::new("make");
    make.args(["--print-data-base", "--question", "no-such-target"]).current_dir(repository());
    let rules = Run::of(make.env_remove("MAKEFLAGS")).stdout;
    let call = Regex::new(r"^make ([a-z][a-z-]*)").unwrap();
    // The other pages also build Score-P and the reader's own program.
    for page in pages().iter().filter(|page| !page.is("site") && !page.is("guarding")) {
        let lines = page.blocks.iter().flat_map(|(_, code)| code.lines());
        for found in page.code_spans().chain(lines).filter_map(|code| call.captures(code)) {
            let rule = format!("\n{}:", &found[1]);
            assert!(rules.contains(&rule), "{}: {}", page.path.display(), &found[0]);
        }
    }
}

#[test]
fn every_link_leads_to_its_file_and_heading() {
    let link = Regex::new(r"\]\(([^)#:]*)(?:#([^)]*))?\)").unwrap();
    for page in pages() {
        for found in link.captures_iter(&page.prose) {
            let place = format!("{}: {}", page.path.display(), &found[0]);
            let target = match &found[1] {
                "" => page.path.clone(),
                file => page.path.parent().unwrap().join(file),
            };
            assert!(Path::exists(&target), "{place}");
            if let Some(anchor) = found.get(2) {
                assert!(Page::read(target).anchors().contains(&anchor.as_str().into()), "{place}");
            }
        }
    }
}
