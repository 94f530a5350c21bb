//! Generates the page's types, and fails if those in the repository are others.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use cube_analysis::inspect::Population;
use cube_analysis::pop::Figure;
use cuber::{Family, ValueType};
use serde::Serialize;
use ts_rs::{Config, TS, TypeVisitor};

use super::{Answer, Fault, Part, Question};

const FILE: &str = "src/protocol/generated.ts";
const HEAD: &str = "// Generated from cube-explorer/src/protocol by `make protocol`. Do not edit.\n\
    // That folder's question.rs says what each question and each action does.\n";

/// The declaration of each type that it has met, and of those within, by name.
struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        // Lists, options and numbers have no declaration.
        if T::output_path().is_some() {
            let comment = T::docs().unwrap_or_default();
            let text = format!("\n{comment}export {}\n", T::decl(&self.config));
            self.by_name.insert(T::ident(&self.config), text);
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

impl Declarations {
    /// For an enum of another crate, which knows nothing of TypeScript.
    fn add_words(&mut self, name: &str, words: &[impl Serialize]) {
        let words: Vec<_> = words.iter().map(|word| serde_json::to_string(word).unwrap()).collect();
        self.by_name.insert(name.into(), format!("\nexport type {name} = {};\n", words.join("|")));
    }
}

fn declarations() -> String {
    let config = Config::new().with_large_int("number");
    let mut all = Declarations { config, seen: HashSet::new(), by_name: BTreeMap::new() };
    all.visit::<Question>();
    all.visit::<Answer>();
    all.visit::<Fault>();

    let compound = [ValueType::TauAtomic, ValueType::Rate, ValueType::Complex];
    all.add_words("Part", &compound.map(Part::all_of).concat());
    let compared = [Population::Threads, Population::Processes, Population::Streams];
    all.add_words("Population", &compared.map(Population::name));
    all.add_words("Family", &Family::ALL.map(Family::key));
    all.add_words("Rating", &Figure::RATINGS.map(|(_, word)| word));
    all.add_words("TraceKind", &cube_trace::Kind::ALL.map(cube_trace::Kind::name));
    std::iter::once(HEAD.to_owned()).chain(all.by_name.into_values()).collect()
}

#[test]
fn the_page_has_these_types() {
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
    let formatter = web.join("node_modules/.bin/prettier");
    if !formatter.exists() {
        return cube_testkit::lacks_tool("the check of generated.ts needs `make setup`");
    }
    let mut command = Command::new(formatter);
    command.args(["--stdin-filepath", FILE]).current_dir(&web);
    let mut formatter = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    formatter.stdin.take().unwrap().write_all(declarations().as_bytes()).unwrap();
    let output = formatter.wait_with_output().unwrap();
    assert!(output.status.success());

    if std::env::var_os("CUBE_RECORD").is_some() {
        fs::write(web.join(FILE), &output.stdout).unwrap();
    }
    let is_current = fs::read(web.join(FILE)).unwrap() == output.stdout;
    assert!(is_current, "{FILE} is out of date; run `make protocol`");
}
