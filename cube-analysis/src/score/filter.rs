//! Score-P's filter files.

use std::path::Path;

use cuber::{Error, ErrorKind, Region, Result};

use crate::wildcard_set::WildcardSet;

const FILES_BEGIN: &str = "SCOREP_FILE_NAMES_BEGIN";
const FILES_END: &str = "SCOREP_FILE_NAMES_END";
const REGIONS_BEGIN: &str = "SCOREP_REGION_NAMES_BEGIN";
const REGIONS_END: &str = "SCOREP_REGION_NAMES_END";
const KEYWORDS: [&str; 8] = [
    FILES_BEGIN,
    FILES_END,
    REGIONS_BEGIN,
    REGIONS_END,
    "EXCLUDE",
    "INCLUDE",
    "MANGLED",
    "DEMANGLED",
];

/// The rules of a filter file. The default excludes nothing.
///
/// ```
/// use cube_analysis::score::Filter;
/// use cuber::Region;
///
/// let filter = Filter::parse("SCOREP_REGION_NAMES_BEGIN EXCLUDE get_* INCLUDE get_input")?;
/// assert!(filter.excludes(&Region::new("get_size")));
/// assert!(!filter.excludes(&Region::new("get_input")));
/// # Ok::<(), cuber::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Filter {
    files: WildcardSet<Verdict>,
    names: WildcardSet<Verdict>,
    mangled_names: WildcardSet<Verdict>,
    warnings: Vec<String>,
}

/// Orders by the place in the file, so the greatest that matches decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Verdict {
    place: usize,
    excludes: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Outside,
    Files,
    Names,
    MangledNames,
}

impl Filter {
    /// Reads a filter file. Errors name the file and the line.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&cuber::files::read_text(path.as_ref())?).map_err(|error| error.in_file(path))
    }

    /// Reads the text of a filter file. Errors name the line.
    pub fn parse(text: &str) -> Result<Self> {
        use Section::{Files, MangledNames, Names, Outside};
        let mut filter = Self::default();
        if text.starts_with('\u{feff}') || text.contains('\r') {
            let cause = "Score-P needs this file with Unix line ends and no byte order mark";
            filter.warnings.push(cause.to_owned());
        }
        let (mut section, mut excludes) = (Outside, None);
        let mut rules = Vec::new();
        for (line, number) in cuber::text::lines(text).zip(1..) {
            let error = |cause| Error::new(ErrorKind::Syntax, format!("line {number}: {cause}"));
            let line = split_unescaped(line, &['#']).next().unwrap_or(line);
            if line.ends_with('\\') {
                return Err(error("a backslash cannot continue a line".to_owned()));
            }
            for word in split_unescaped(line, &[' ', '\t']).filter(|word| !word.is_empty()) {
                (section, excludes) = match (word, section, excludes) {
                    (FILES_BEGIN, Outside, _) => (Files, None),
                    (REGIONS_BEGIN, Outside, _) => (Names, None),
                    (FILES_END, Files, _) | (REGIONS_END, Names | MangledNames, _) => {
                        (Outside, None)
                    }
                    ("EXCLUDE" | "INCLUDE", Files | Names | MangledNames, _) => {
                        (if section == Files { Files } else { Names }, Some(word == "EXCLUDE"))
                    }
                    ("MANGLED", Names | MangledNames, Some(_)) => (MangledNames, excludes),
                    ("DEMANGLED", Names | MangledNames, Some(_)) => (Names, excludes),
                    (_, _, Some(excludes)) if !KEYWORDS.contains(&word) => {
                        filter.warn_of_keyword(word, number);
                        rules.push((section, word, Verdict { place: rules.len(), excludes }));
                        continue;
                    }
                    _ => return Err(error(unexpected(word, section, excludes.is_some()))),
                };
            }
        }
        if rules.is_empty() {
            filter.warnings.push("there is no rule, so nothing is filtered".to_owned());
        }
        let set_of = |wanted: Section| {
            let own = rules.iter().filter(|&&(section, ..)| section == wanted);
            WildcardSet::new(own.map(|&(_, pattern, verdict)| (pattern, verdict)))
        };
        filter.files = set_of(Files)?;
        filter.names = set_of(Names)?;
        filter.mangled_names = set_of(MangledNames)?;
        Ok(filter)
    }

    fn warn_of_keyword(&mut self, pattern: &str, line: usize) {
        if KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(pattern)) {
            let cause = "counts as a name, since keywords are in capitals";
            self.warnings.push(format!("line {line}: '{pattern}' {cause}"));
        }
    }

    /// What is likely to be a mistake. Show these to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether the rules exclude the region's file or its name, whatever its type.
    pub fn excludes(&self, region: &Region<'_>) -> bool {
        let by_name =
            self.names.find(region.name).max(self.mangled_names.find(region.mangled_name));
        self.excludes_file(region.module) || by_name.is_some_and(|rule| rule.excludes)
    }

    /// Whether the rules exclude a source file. No rule for a name brings its regions back.
    pub fn excludes_file(&self, file: &str) -> bool {
        self.files.find(file).is_some_and(|rule| rule.excludes)
    }

    /// A name as one word of a filter file, with all that is special there escaped.
    ///
    /// A backslash or a control character, which Score-P cannot always take escaped, becomes `?`.
    pub fn pattern(name: &str) -> String {
        let mut pattern = String::from(if KEYWORDS.contains(&name) { "\\" } else { "" });
        for c in name.chars() {
            match c {
                ' ' | '[' | ']' | '*' | '!' | '?' | '#' => pattern.extend(['\\', c]),
                _ if c == '\\' || c.is_control() => pattern += &"?".repeat(c.len_utf8()),
                _ => pattern.push(c),
            }
        }
        pattern
    }
}

fn split_unescaped<'a>(text: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> {
    let mut previous = ' ';
    text.split(move |c| std::mem::replace(&mut previous, c) != '\\' && separators.contains(&c))
}

fn unexpected(word: &str, section: Section, is_in_rule: bool) -> String {
    let expected = match (section, is_in_rule) {
        (Section::Outside, _) => format!("{REGIONS_BEGIN} or {FILES_BEGIN}"),
        (_, false) => "EXCLUDE or INCLUDE".to_owned(),
        (Section::Files, true) => format!("a file name or {FILES_END}"),
        (_, true) => format!("a region name or {REGIONS_END}"),
    };
    format!("expected {expected}, but found '{word:.60}'")
}
