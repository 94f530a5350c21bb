//! The call-path axis: regions and the call tree.

use hashbrown::{HashMap, HashSet};

use super::strings::Symbol;
use super::{CnodeId, Definitions, Entity, Id, Ids, RegionId, Tree};

/// A function, loop or other piece of code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Region<'a> {
    /// The name to show.
    pub name: &'a str,
    /// The name as the linker knows it.
    pub mangled_name: &'a str,
    /// The programming model, such as `mpi`, `openmp` or `compiler`.
    pub paradigm: &'a str,
    /// The part it plays, such as `function`, `loop` or `barrier`.
    pub role: &'a str,
    /// The source file or library.
    pub module: &'a str,
    /// The first line, or -1.
    pub begin_line: i32,
    /// The last line, or -1.
    pub end_line: i32,
    /// Where the region is documented.
    pub url: &'a str,
    /// Free text.
    pub description: &'a str,
}

impl<'a> Region<'a> {
    /// A region of which only the name is known.
    pub fn new(name: &'a str) -> Self {
        Self {
            name,
            mangled_name: name,
            paradigm: "unknown",
            role: "unknown",
            module: "",
            begin_line: -1,
            end_line: -1,
            url: "",
            description: "",
        }
    }

    /// Sets the source file and the first and last line.
    #[must_use]
    pub fn with_source(self, module: &'a str, begin_line: i32, end_line: i32) -> Self {
        Self { module, begin_line, end_line, ..self }
    }

    /// Sets the programming model and the part that the region plays in it.
    #[must_use]
    pub fn with_role(self, paradigm: &'a str, role: &'a str) -> Self {
        Self { paradigm, role, ..self }
    }
}

impl<'a> From<&'a str> for Region<'a> {
    fn from(name: &'a str) -> Self {
        Self::new(name)
    }
}

/// The last call of a call path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cnode<'a> {
    /// The region that is called.
    pub callee: RegionId,
    /// The source file of the call site.
    pub module: &'a str,
    /// The line of the call site, or -1.
    pub line: i32,
    /// Whether the values are shares or means of measured ones, as those of clustered iterations.
    pub is_estimate: bool,
}

impl<'a> Cnode<'a> {
    /// A call from an unknown site.
    pub fn new(callee: RegionId) -> Self {
        Self { callee, module: "", line: -1, is_estimate: false }
    }

    /// Sets the call site.
    #[must_use]
    pub fn with_call_site(self, module: &'a str, line: i32) -> Self {
        Self { module, line, ..self }
    }
}

/// The value of a parameter that tells calls of one region apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter<'a> {
    /// A numeric parameter.
    Number(f64),
    /// A string parameter.
    Text(&'a str),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RegionRecord {
    texts: [Symbol; 7],
    begin_line: i32,
    end_line: i32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct CnodeRecord {
    pub(super) callee: RegionId,
    module: Symbol,
    line: i32,
    pub(super) is_estimate: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ParameterRecord {
    Number(f64),
    Text(Symbol),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Calls {
    pub(super) cnodes: Vec<CnodeRecord>,
    pub(super) tree: Tree<CnodeId>,
    pub(super) parameters: HashMap<CnodeId, Vec<(Symbol, ParameterRecord)>>,
}

impl Definitions {
    /// Adds a region. Equal regions are not merged.
    pub fn add_region(&mut self, region: Region<'_>) -> RegionId {
        let record = self.region_record(region);
        self.regions.push(record);
        RegionId::from_index(self.regions.len() - 1)
    }

    /// Replaces a region, keeping its id and attributes.
    pub fn set_region(&mut self, id: RegionId, region: Region<'_>) {
        self.regions[id.index()] = self.region_record(region);
    }

    fn region_record(&mut self, region: Region<'_>) -> RegionRecord {
        let Region { name, mangled_name, paradigm, role, module, url, description, .. } = region;
        // Most of a region's texts are those of the one before, and need no search.
        let mut texts = self.regions.last().map(|last| last.texts).unwrap_or_default();
        texts[0] = self.strings.intern(name);
        texts[1] = texts[0];
        let others = [mangled_name, paradigm, role, module, url, description];
        for (symbol, text) in texts[1..].iter_mut().zip(others) {
            if !self.strings.is(*symbol, text) {
                *symbol = self.strings.intern(text);
            }
        }
        RegionRecord { texts, begin_line: region.begin_line, end_line: region.end_line }
    }

    /// All regions, called or not.
    pub fn regions(&self) -> Ids<RegionId> {
        Ids::below(self.regions.len())
    }

    /// One region.
    #[inline]
    pub fn region(&self, id: RegionId) -> Region<'_> {
        let RegionRecord { texts, begin_line, end_line } = self.regions[id.index()];
        let [name, mangled_name, paradigm, role, module, url, description] = texts;
        let text = |symbol| self.strings.get(symbol);
        Region {
            name: text(name),
            mangled_name: text(mangled_name),
            paradigm: text(paradigm),
            role: text(role),
            module: text(module),
            begin_line,
            end_line,
            url: text(url),
            description: text(description),
        }
    }

    /// The name of a region.
    #[inline]
    pub fn region_name(&self, id: RegionId) -> &str {
        self.strings.get(self.regions[id.index()].texts[0])
    }

    /// Replaces the name and the mangled name of a region.
    pub fn rename_region(&mut self, id: RegionId, name: &str, mangled_name: &str) {
        let names = [name, mangled_name].map(|text| self.strings.intern(text));
        self.regions[id.index()].texts[..2].copy_from_slice(&names);
    }

    /// The first region with this name.
    pub fn find_region(&self, name: &str) -> Option<RegionId> {
        let name = self.strings.find(name)?;
        self.regions.iter().position(|region| region.texts[0] == name).map(RegionId::from_index)
    }

    /// Adds a call path as the last child of `parent`, or as the last root.
    pub fn add_cnode(&mut self, cnode: Cnode<'_>, parent: Option<CnodeId>) -> CnodeId {
        let Cnode { callee, module, line, is_estimate } = cnode;
        assert!(callee.index() < self.regions.len(), "undefined region {callee}");
        let id = self.calls.tree.add(parent);
        let module = self.strings.intern(module);
        self.calls.cnodes.push(CnodeRecord { callee, module, line, is_estimate });
        id
    }

    /// The ids of all call paths.
    ///
    /// In a report with OpenMP tasks a few of them hold nothing, and no walk of the
    /// [call tree](Self::call_tree) meets them. They are there so that all other ids stay.
    pub fn cnodes(&self) -> Ids<CnodeId> {
        Ids::below(self.calls.cnodes.len())
    }

    /// One call path.
    #[inline]
    pub fn cnode(&self, id: CnodeId) -> Cnode<'_> {
        let CnodeRecord { callee, module, line, is_estimate } = self.calls.cnodes[id.index()];
        Cnode { callee, module: self.strings.get(module), line, is_estimate }
    }

    /// The region that a call path ends in.
    #[inline]
    pub fn callee(&self, id: CnodeId) -> RegionId {
        self.calls.cnodes[id.index()].callee
    }

    /// The name of the region that a call path ends in.
    pub fn cnode_name(&self, id: CnodeId) -> &str {
        self.region_name(self.calls.cnodes[id.index()].callee)
    }

    /// The callers and callees among the call paths.
    pub fn call_tree(&self) -> &Tree<CnodeId> {
        &self.calls.tree
    }

    /// Adds a parameter to a call path.
    pub fn add_parameter(&mut self, id: CnodeId, key: &str, value: Parameter<'_>) {
        let value = match value {
            Parameter::Number(number) => ParameterRecord::Number(number),
            Parameter::Text(text) => ParameterRecord::Text(self.strings.intern(text)),
        };
        self.calls.parameters.entry(id).or_default().push((self.strings.intern(key), value));
    }

    /// The keys and values of a call path's parameters.
    pub fn parameters(&self, id: CnodeId) -> impl Iterator<Item = (&str, Parameter<'_>)> + Clone {
        let records = self.calls.parameters.get(&id).map_or(&[][..], Vec::as_slice);
        records.iter().map(|&(key, value)| {
            let value = match value {
                ParameterRecord::Number(number) => Parameter::Number(number),
                ParameterRecord::Text(text) => Parameter::Text(self.strings.get(text)),
            };
            (self.strings.get(key), value)
        })
    }

    /// Adds a copy of a call path of other definitions, with its parameters and attributes.
    #[doc(hidden)]
    pub fn copy_cnode(
        &mut self,
        from: &Self,
        original: CnodeId,
        callee: RegionId,
        parent: Option<CnodeId>,
    ) -> CnodeId {
        let id = self.add_cnode(Cnode { callee, ..from.cnode(original) }, parent);
        for (key, value) in from.parameters(original) {
            self.add_parameter(id, key, value);
        }
        self.copy_attributes(id, from, original);
        id
    }

    /// Makes roots of those children of `parent` that `detach` picks. All ids stay.
    #[doc(hidden)]
    pub fn detach_cnodes(&mut self, parent: CnodeId, detach: impl FnMut(CnodeId) -> bool) {
        self.calls.tree.detach_children(parent, detach);
    }

    /// Takes a subtree out of the call tree. All ids stay, and so do the parents.
    #[doc(hidden)]
    pub fn hide_cnodes(&mut self, top: CnodeId) {
        self.calls.tree.hide(top);
    }

    /// Puts each hidden subtree back, as the last child of its parent.
    #[doc(hidden)]
    pub fn unhide_cnodes(&mut self) {
        self.calls.tree.unhide_all();
    }

    /// The call paths that end in one of the regions, in pre-order.
    pub fn calls_of(&self, regions: &[RegionId]) -> Vec<CnodeId> {
        let regions: HashSet<_> = regions.iter().collect();
        let is_call = |id: &CnodeId| regions.contains(&self.calls.cnodes[id.index()].callee);
        self.calls.tree.preorder().filter(is_call).collect()
    }

    /// The regions in which a call path ends, in the order of their ids.
    pub fn called_regions(&self) -> Vec<RegionId> {
        let mut is_called = vec![false; self.regions.len()];
        for id in self.calls.tree.preorder() {
            is_called[self.calls.cnodes[id.index()].callee.index()] = true;
        }
        self.regions().filter(|id| is_called[id.index()]).collect()
    }

    /// Removes the report's attributes that describe clusters, since they hold call path ids.
    #[doc(hidden)]
    pub fn clear_clusters(&mut self) {
        let is_about_clusters = |key: &str| key == "CLUSTERING" || key.starts_with("CLUSTER ");
        self.retain_attributes(Entity::Report, |key| !is_about_clusters(key));
    }

    /// Removes all call paths, with their parameters, attributes and clusters.
    #[doc(hidden)]
    pub fn clear_cnodes(&mut self) {
        self.clear_clusters();
        for id in self.cnodes() {
            self.retain_attributes(Entity::Cnode(id), |_| false);
        }
        self.calls = Calls::default();
    }
}
