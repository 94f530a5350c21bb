//! Finds the regions and the call paths that a user means by names.

use crate::{CnodeId, RegionId, RegionKind, Report, Result, invalid, names};

const SUGGESTIONS: usize = 3;
const LEAST_SIMILARITY: f64 = 0.8;
const LISTED: usize = 5;

/// The regions that a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundRegions {
    /// At least one, in the order of their ids.
    pub regions: Vec<RegionId>,
    /// Says which they are, unless the name was exactly theirs. Show this to the user.
    pub note: Option<String>,
}

impl Report {
    /// The regions with exactly this name or mangled name or, if there are none, all called ones
    /// that it fits.
    ///
    /// A name fits a function without its return type, template and arguments, and with any or
    /// none of its namespaces. A `*` in it stands for any text.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// let found = report.find_regions("s*")?;
    /// let names: Vec<_> = found.regions.iter().map(|&id| report.definitions().region(id).name).collect();
    /// assert_eq!(names, ["solve", "send"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If no region fits. The message suggests similar names.
    pub fn find_regions(&self, name: &str) -> Result<FoundRegions> {
        let definitions = &self.definitions;
        let is_named = |&id: &RegionId| {
            let region = definitions.region(id);
            region.name == name || region.mangled_name == name
        };
        let exact: Vec<_> = definitions.regions().filter(is_named).collect();
        let called = definitions.called_regions();
        let is_called = |id: &RegionId| called.binary_search(id).is_ok();
        if exact.iter().any(is_called) {
            return Ok(FoundRegions { regions: exact, note: None });
        }
        let fitting = called.iter().copied().filter(|&id| fits(name, definitions.region_name(id)));
        let regions: Vec<_> = fitting.collect();
        if !regions.is_empty() {
            let mut names: Vec<_> = regions.iter().map(|&id| definitions.region_name(id)).collect();
            names.sort_unstable();
            names.dedup();
            let listed = names[..names.len().min(LISTED)].join("', '");
            let note = match names.len().saturating_sub(LISTED) {
                0 => format!("'{name}' stands for '{listed}'"),
                more => format!("'{name}' stands for '{listed}' and {more} more"),
            };
            return Ok(FoundRegions { regions, note: Some(note) });
        }
        if exact.is_empty() {
            let hint =
                did_you_mean(name, definitions.regions().map(|id| definitions.region_name(id)));
            return Err(self.blame(invalid(format!("there is no region '{name}'{hint}"))));
        }
        Ok(FoundRegions { regions: exact, note: None })
    }

    /// Like [`find_regions`](Self::find_regions), but fails if none of them is ever called.
    pub fn find_called_regions(&self, name: &str) -> Result<FoundRegions> {
        let found = self.find_regions(name)?;
        if self.definitions.calls_of(&found.regions).is_empty() {
            return Err(self.blame(invalid(format!("the region '{name}' is never called"))));
        }
        Ok(found)
    }

    /// The call path that these names lead to, from the root down.
    ///
    /// Each is a [label](names::label), or fits a region as in [`find_regions`](Self::find_regions).
    /// The root that stands for the program may be left out.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// let solve = report.find_call_path("main/solve".split('/'))?;
    /// assert_eq!(report.definitions().cnode_name(solve), "solve");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a name fits none of the calls at its place, or several.
    pub fn find_call_path(
        &self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<CnodeId> {
        let mut path = None;
        for name in names {
            path = Some(self.find_call(path, name.as_ref()).map_err(|error| self.blame(error))?);
        }
        path.ok_or_else(|| self.blame(invalid("a call path needs at least one name")))
    }

    fn find_call(&self, caller: Option<CnodeId>, name: &str) -> Result<CnodeId> {
        let definitions = self.definitions();
        let tree = definitions.call_tree();
        let region = |id: CnodeId| definitions.region(definitions.cnode(id).callee);
        let label = |&id: &CnodeId| names::label(definitions, id);
        let programs = tree.roots().filter(|&root| RegionKind::is_program(&region(root)));
        let calls: Vec<_> = match caller {
            Some(caller) => tree.children(caller).collect(),
            None => tree.roots().chain(programs.flat_map(|root| tree.children(root))).collect(),
        };
        let mut found: Vec<_> = calls.iter().copied().filter(|id| label(id) == name).collect();
        if found.is_empty() {
            let spellings = |id| [region(id).name, region(id).mangled_name];
            let is_meant =
                |&id: &CnodeId| spellings(id).contains(&name) || fits(name, region(id).name);
            found.extend(calls.iter().copied().filter(is_meant));
        }
        let place = caller.map(|caller| format!("in '{}'", names::brief_path(definitions, caller)));
        let place = place.unwrap_or_else(|| "at the top".to_owned());
        match found[..] {
            [only] => Ok(only),
            [] => {
                let hint = did_you_mean(name, calls.iter().map(|&id| region(id).name));
                Err(invalid(format!("there is no call of '{name}' {place}{hint}")))
            }
            _ => {
                let listed = found.iter().take(LISTED).map(label).collect::<Vec<_>>().join("', '");
                Err(invalid(format!("'{name}' fits {} calls {place}: '{listed}'", found.len())))
            }
        }
    }
}

fn fits(wanted: &str, name: &str) -> bool {
    if wanted.contains('*') && matches_pattern(wanted, name) {
        return true;
    }
    let qualified = qualified_name(name);
    // Fortran compilers append `_`, and join a module and its procedure with `.`.
    let spellings = [qualified.as_str(), qualified.trim_end_matches('_')];
    let mut endings = spellings.into_iter().flat_map(|whole| {
        let starts = whole.match_indices("::").chain(whole.match_indices('.'));
        starts.map(|(at, separator)| &whole[at + separator.len()..]).chain([whole])
    });
    let is_function = !qualified.is_empty() && !qualified.contains('@');
    is_function && endings.any(|ending| matches_pattern(wanted, ending))
}

fn matches_pattern(pattern: &str, text: &str) -> bool {
    let Some((start, more)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = more.rsplit_once('*').unwrap_or(("", more));
    let mut rest = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    for part in middle.split('*') {
        rest = rest.and_then(|rest| Some(rest.split_once(part)?.1));
    }
    rest.is_some()
}

/// `Grid::at` for `T Grid<T>::at(int) const [with T = double]`.
#[doc(hidden)]
pub fn qualified_name(name: &str) -> String {
    let mut outside_brackets = String::new();
    let mut arguments_start = None;
    let mut depth = 0_usize;
    for character in name.chars() {
        let is_symbol = |c: char| c.is_ascii_punctuation() && !matches!(c, '_' | '(' | ':');
        let is_operator = depth == 0
            && is_symbol(character)
            && outside_brackets.trim_end_matches(is_symbol).ends_with("operator")
            && arguments_start != Some(outside_brackets.len());
        match character {
            _ if is_operator => outside_brackets.push(character),
            '(' | '<' | '[' | '{' => {
                if depth == 0 && character == '(' {
                    arguments_start = Some(outside_brackets.len());
                }
                depth += 1;
            }
            ')' | '>' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside_brackets.push(character),
            _ => {}
        }
    }
    let Some(end) = arguments_start else { return outside_brackets };
    let last_word = outside_brackets[..end].split_whitespace().next_back().unwrap_or_default();
    last_word.trim_start_matches(['*', '&']).to_owned()
}

/// `; did you mean 'a' or 'b'?`, or nothing if no name is close.
#[doc(hidden)]
pub fn did_you_mean<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> String {
    let wrong = wrong.to_lowercase();
    let similarity = |name: &str| {
        let name = name.to_lowercase();
        // C++ names carry a return type and arguments that nobody types.
        let floor = if wrong.len() > 2 && name.contains(&wrong) { LEAST_SIMILARITY } else { 0.0 };
        strsim::jaro(&wrong, &name).max(floor)
    };
    let mut close: Vec<_> = names.map(|name| (similarity(name), name)).collect();
    close.retain(|&(similarity, _)| similarity >= LEAST_SIMILARITY);
    close.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    close.dedup();
    let close: Vec<_> = close.iter().take(SUGGESTIONS).map(|&(_, name)| name).collect();
    if close.is_empty() {
        String::new()
    } else {
        format!("; did you mean '{}'?", close.join("' or '"))
    }
}

#[test]
fn a_name_fits_a_function_without_its_decorations() {
    let relax = "T relax(const Grid<T>&) [with T = double; int N = 3]";
    let at = "const T* fem::Grid<std::pair<int, int> >::at(int) const";
    for (wanted, name, expected) in [
        ("relax", relax, true),
        ("Grid", relax, false),
        ("at", at, true),
        ("Grid::at", at, true),
        ("fem::Grid::at", at, true),
        ("fem", at, false),
        ("operator<<", "std::ostream& operator<<(std::ostream&, int)", true),
        ("work", "void (anonymous namespace)::work(int)", true),
        ("solve", "void solve(int)::{lambda(int)#1}::operator()(int) const", false),
        ("step", "physics.step_", true),
        ("c:3", "!$omp for @a.c:3", false),
        ("!$omp*a.c*", "!$omp for @a.c:3", true),
        ("MPI_*", "MPI_Send", true),
        ("rel*", relax, true),
        ("a*a", "a", false),
    ] {
        assert_eq!(fits(wanted, name), expected, "{wanted} in {name}");
    }
}
