//! What is compared of a call path, as fingerprints of 64 bits.

use std::hash::{DefaultHasher, Hash, Hasher};

use cuber::{CnodeId, Definitions, Parameter, Region, RegionId, RegionKind};
use hashbrown::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Keys {
    pub(super) exact: u64,
    pub(super) name: u64,
    /// The same for the constructs of one kind and file, and for programs. Others have none.
    pub(super) family: Option<u64>,
    /// How many lines a construct lies below the start of its caller.
    pub(super) offset: i64,
    /// Whether it is a construct whose file has changed, so that its line says little.
    pub(super) has_moved: bool,
    pub(super) is_program: bool,
}

/// The sources as the first report that has them shows them.
#[derive(Debug, Default)]
pub(super) struct Sources {
    /// For each file, a fingerprint of its constructs.
    files: HashMap<String, u64>,
    /// For each parallel region, the fingerprints of the names of its callers.
    callers: HashMap<u64, HashSet<u64>>,
}

/// An OpenMP construct, named `!$omp for @solver.c:22` or, without debug information, `… @0x4012`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Construct<'a> {
    kind: &'a str,
    file: &'a str,
    line: i64,
}

impl<'a> Construct<'a> {
    fn named(name: &'a str) -> Option<Self> {
        let (kind, place) = RegionKind::construct(name)?;
        if let Some(address) = place.strip_prefix("0x").filter(|_| !place.contains(':')) {
            return Some(Self { kind, file: "", line: i64::from_str_radix(address, 16).ok()? });
        }
        let (file, line) = place.rsplit_once(':')?;
        Some(Self { kind, file: file_name(file), line: line.parse::<u32>().ok()?.into() })
    }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn fingerprint(of: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    hasher.finish()
}

/// Writers give an unknown line as 0 or as -1.
fn known(line: i32) -> i32 {
    line.max(0)
}

/// A region without what does not tell it from others.
pub(crate) fn identity(input: &Definitions, id: RegionId) -> Region<'_> {
    let region = input.region(id);
    if !input.is_named_region(id) {
        return region;
    }
    Region::new(region.name).with_role(region.paradigm, region.role)
}

impl Sources {
    /// The files whose constructs are not those that were seen first.
    fn changed<'a>(&mut self, constructs: &[Option<Construct<'a>>]) -> HashSet<&'a str> {
        let mut files = HashMap::<&str, u64>::new();
        for construct in constructs.iter().flatten().collect::<HashSet<_>>() {
            *files.entry(construct.file).or_default() ^= fingerprint(construct);
        }
        files.retain(|&file, now| *self.files.entry(file.to_owned()).or_insert(*now) != *now);
        files.into_keys().collect()
    }

    /// The files in which a parallel region is in another function, as after two have swapped places.
    fn rearranged<'a>(
        &mut self,
        input: &Definitions,
        constructs: &[Option<Construct<'a>>],
    ) -> Vec<&'a str> {
        let tree = input.call_tree();
        let mut callers = HashMap::<Construct<'a>, HashSet<u64>>::new();
        for id in tree.preorder() {
            let construct =
                constructs[input.callee(id).index()].filter(|it| it.kind.starts_with("parallel"));
            if let Some((construct, caller)) = construct.zip(tree.parent(id)) {
                callers.entry(construct).or_default().insert(fingerprint(input.cnode_name(caller)));
            }
        }
        callers.retain(|construct, now| {
            self.callers
                .entry(fingerprint(construct))
                .or_insert_with(|| now.clone())
                .is_disjoint(now)
        });
        callers.into_keys().map(|construct| construct.file).collect()
    }
}

impl Keys {
    /// The keys of each call path, by id. Without `sources`, no construct has moved.
    pub(super) fn of(input: &Definitions, sources: Option<&mut Sources>) -> Vec<Self> {
        let constructs: Vec<_> =
            input.regions().map(|id| Construct::named(input.region_name(id))).collect();
        let mut changed = HashSet::new();
        if let Some(sources) = sources.filter(|_| constructs.iter().any(Option::is_some)) {
            changed = sources.changed(&constructs);
            changed.extend(sources.rearranged(input, &constructs));
        }
        let of_region = |id: RegionId| Self::of_region(input, id, constructs[id.index()], &changed);
        let regions: Vec<_> = input.regions().map(of_region).collect();

        let tree = input.call_tree();
        let mut all = vec![Self::default(); input.cnodes().len()];
        // The line of each call path's region, or else of the nearest caller that has one.
        let mut lines = vec![0; all.len()];
        for id in tree.preorder() {
            let callee = input.cnode(id).callee.index();
            let parent = tree.parent(id);
            let (mut keys, line) = regions[callee];
            let above = parent.map_or(0, |parent| lines[parent.index()]);
            lines[id.index()] = if line > 0 { line } else { above };
            keys.offset = if keys.is_program { 0 } else { line - above };
            keys.add_details(input, id);
            all[id.index()] = keys;
        }
        all
    }

    fn of_region(
        input: &Definitions,
        id: RegionId,
        construct: Option<Construct<'_>>,
        changed: &HashSet<&str>,
    ) -> (Self, i64) {
        let Region { name, module, begin_line, end_line, .. } = identity(input, id);
        let is_program = RegionKind::is_program(&input.region(id));
        let keys = Self {
            exact: fingerprint((name, module, known(begin_line), known(end_line))),
            name: construct.map_or_else(|| fingerprint(name), fingerprint),
            family: construct.map(|it| fingerprint((it.kind, it.file))).or(is_program.then_some(0)),
            offset: 0,
            has_moved: construct.is_some_and(|it| changed.contains(it.file)),
            is_program,
        };
        (keys, construct.map_or(known(begin_line).into(), |it| it.line))
    }

    /// Mixes in what the call has of its own. Parameters and attributes may come in any order.
    fn add_details(&mut self, input: &Definitions, id: CnodeId) {
        let of_parameter = |(key, value)| match value {
            Parameter::Number(number) => fingerprint((key, number.to_bits())),
            Parameter::Text(text) => fingerprint((key, text)),
        };
        let parameters = input.parameters(id).map(of_parameter).fold(0, u64::wrapping_add);
        let of_attribute = |pair| fingerprint(("attribute", pair));
        let attributes = input.attributes(id).map(of_attribute).fold(0, u64::wrapping_add);
        let cnode = input.cnode(id);
        let site = match (cnode.module, known(cnode.line)) {
            ("", 0) => 0,
            site => fingerprint(site),
        };
        self.exact = [parameters, attributes, site].into_iter().fold(self.exact, u64::wrapping_add);
        self.name = self.name.wrapping_add(parameters);
        self.family = self.family.map(|family| family.wrapping_add(parameters));
    }
}
