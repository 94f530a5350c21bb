//! The values of a whole tree, in one pass over the rows.

use crate::{
    Calls, CnodeId, Flavour, MetricChoice, Places, RegionId, Report, Resource, Result, Step, Value,
    Values,
};

/// The values of every call path, by id.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CallTreeValues {
    /// Each call path with all that it calls.
    pub inclusive: Values,
    /// Each call path alone.
    pub exclusive: Values,
}

/// The values of every region, by id.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlatProfile {
    /// Each region with all that it calls. A recursion counts at its outermost call only.
    pub inclusive: Values,
    /// Each region alone.
    pub exclusive: Values,
    /// All that each region calls, apart from itself.
    pub subroutines: Values,
}

/// The inclusive values of every element of the system tree, by id.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SystemTreeValues {
    /// The system nodes.
    pub nodes: Values,
    /// The location groups.
    pub groups: Values,
    /// The locations.
    pub locations: Values,
}

impl FlatProfile {
    /// The value of a region with all that it calls.
    pub fn inclusive(&self, region: RegionId) -> Value {
        self.inclusive.get(region.index())
    }

    /// The value of a region alone.
    pub fn exclusive(&self, region: RegionId) -> Value {
        self.exclusive.get(region.index())
    }

    /// The value of all that a region calls.
    pub fn subroutines(&self, region: RegionId) -> Value {
        self.subroutines.get(region.index())
    }
}

impl SystemTreeValues {
    /// The value of a node, a group or a location, with all below it.
    pub fn get(&self, resource: impl Into<Resource>) -> Value {
        match resource.into() {
            Resource::Node(id) => self.nodes.get(id.index()),
            Resource::Group(id) => self.groups.get(id.index()),
            Resource::Location(id) => self.locations.get(id.index()),
        }
    }
}

impl CallTreeValues {
    /// The value of a call path with all that it calls.
    pub fn inclusive(&self, cnode: CnodeId) -> Value {
        self.inclusive.get(cnode.index())
    }

    /// The value of a call path alone.
    pub fn exclusive(&self, cnode: CnodeId) -> Value {
        self.exclusive.get(cnode.index())
    }

    /// The inclusive or the exclusive values.
    pub fn of(&self, flavour: Flavour) -> &Values {
        match flavour {
            Flavour::Inclusive => &self.inclusive,
            Flavour::Exclusive => &self.exclusive,
        }
    }
}

impl Report {
    /// The values of every call path over a part of the system.
    ///
    /// ```
    /// use cuber::Places;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// let time = report.find_metric("time")?;
    /// let values = report.call_tree_values(time, Places::All)?;
    /// let solve = report.find_call_path(["main", "solve"])?;
    /// assert_eq!(values.exclusive(solve).to_f64(), 222.0);
    /// assert_eq!(values.inclusive(solve).to_f64(), 666.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value).
    pub fn call_tree_values(
        &self,
        metric: impl Into<MetricChoice>,
        places: Places<'_>,
    ) -> Result<CallTreeValues> {
        let columns = self.columns(places)?;
        let query = |metric| {
            if self.is_derived(metric) {
                self.derived_call_tree(metric, places)
            } else {
                self.tree_totals(metric, &columns)
            }
        };
        let metric = metric.into();
        let [mut inclusive, exclusive] = self.along_metric_tree(metric, query)?;
        for root in self.roots_shown_with_tasks() {
            let total = self.value(metric, Calls::Path(root, Flavour::Inclusive), places)?;
            inclusive.set(root.index(), &total)?;
        }
        Ok(CallTreeValues { inclusive, exclusive })
    }

    /// The values of every region over a part of the system.
    ///
    /// ```
    /// use cuber::Places;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// let time = report.find_metric("time")?;
    /// let flat = report.flat_profile(time, Places::All)?;
    ///
    /// // `send` is called from two places, which have 444 and 888 seconds.
    /// let send = report.definitions().cnode(report.find_call_path(["main", "send"])?).callee;
    /// assert_eq!(flat.exclusive(send).to_f64(), 1332.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value).
    pub fn flat_profile(
        &self,
        metric: impl Into<MetricChoice>,
        places: Places<'_>,
    ) -> Result<FlatProfile> {
        if let Some(view) = self.view_for_sums(Calls::All) {
            return view.flat_profile(metric.into(), places);
        }
        let query = |metric| {
            if self.is_derived(metric) {
                self.derived_flat_profile(metric, places)
            } else {
                self.flatten(&self.call_tree_values(metric, places)?)
            }
        };
        let [inclusive, exclusive, subroutines] = self.along_metric_tree(metric.into(), query)?;
        Ok(FlatProfile { inclusive, exclusive, subroutines })
    }

    pub(crate) fn flatten(&self, values: &CallTreeValues) -> Result<[Values; 3]> {
        let (definitions, value_type) = (&self.definitions, values.inclusive.value_type());
        let (tree, recursion) = (definitions.call_tree(), self.recursion());
        let pair =
            |owner: CnodeId, cnode: CnodeId| (definitions.callee(owner).index(), cnode.index());
        let mut inclusive = Values::neutral(value_type, definitions.regions().len());
        let (mut exclusive, mut subroutines) = (inclusive.clone(), inclusive.clone());
        exclusive.add_pairs(values.exclusive.view(), tree.preorder().map(|id| pair(id, id)));
        let outermost = tree.preorder().filter(|id| !recursion.by_cnode[id.index()]);
        inclusive.add_pairs(values.inclusive.view(), outermost.map(|id| pair(id, id)));
        let calls = tree.preorder().filter_map(|id| Some(pair(tree.parent(id)?, id)));
        let calls = calls.filter(|&(caller, _)| !recursion.by_region[caller]);
        subroutines.add_pairs(values.inclusive.view(), calls);
        for region in definitions.regions().filter(|id| recursion.by_region[id.index()]) {
            let at = region.index();
            // The difference saves a walk over the subtree.
            if value_type.is_additive() {
                subroutines.copy_at(at, inclusive.slice(at..at + 1));
                subroutines.subtract_at(at, exclusive.slice(at..at + 1));
            } else {
                let terms = self.terms(Calls::Subroutines(region))?.into_iter();
                subroutines
                    .add_pairs(values.exclusive.view(), terms.map(|(id, _)| (at, id.index())));
            }
        }
        Ok([inclusive, exclusive, subroutines])
    }

    /// The values of every node, group and location over a part of the program.
    ///
    /// ```
    /// use cuber::Calls;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// let time = report.find_metric("time")?;
    /// let values = report.system_tree_values(time, Calls::All)?;
    /// assert_eq!(values.groups.to_f64(), [341.0, 3100.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value).
    pub fn system_tree_values(
        &self,
        metric: impl Into<MetricChoice>,
        calls: Calls<'_>,
    ) -> Result<SystemTreeValues> {
        if let Some(view) = self.view_for_sums(calls) {
            return view.system_tree_values(metric.into(), calls);
        }
        let query = |metric| {
            if self.is_derived(metric) {
                self.derived_system_tree(metric, &self.terms(calls)?)
            } else {
                Ok(self.system_totals(self.row(metric, calls)?))
            }
        };
        let [nodes, groups, locations] = self.along_metric_tree(metric.into(), query)?;
        Ok(SystemTreeValues { nodes, groups, locations })
    }

    /// Hands `emit` the [`system_tree_values`](Self::system_tree_values) of each of `cnodes` in
    /// turn. One call costs less than one for each.
    #[doc(hidden)]
    pub fn for_system_trees(
        &self,
        metric: MetricChoice,
        cnodes: &[CnodeId],
        flavour: Flavour,
        mut emit: impl FnMut(SystemTreeValues) -> Result<()>,
    ) -> Result<()> {
        self.check_metric(metric.0)?;
        // What a derived metric is on a process does not follow from what it is on the threads.
        if self.definitions.metric_tree().subtree(metric.0).any(|id| self.is_derived(id)) {
            let of_path = |&cnode| self.system_tree_values(metric, Calls::Path(cnode, flavour));
            return cnodes.iter().map(of_path).try_for_each(|values| emit(values?));
        }
        for cnodes in cnodes.chunks(self.block_len(metric.0)) {
            for row in self.row_block(metric, cnodes, flavour)?.rows() {
                let [nodes, groups, locations] = self.system_totals(row.to_values());
                emit(SystemTreeValues { nodes, groups, locations })?;
            }
        }
        Ok(())
    }

    pub(crate) fn system_totals(&self, locations: Values) -> [Values; 3] {
        let definitions = &self.definitions;
        let mut groups = Values::neutral(locations.value_type(), definitions.groups().len());
        for id in definitions.locations() {
            groups.add_at(
                definitions.group_of(id).index(),
                locations.slice(id.index()..id.index() + 1),
            );
        }
        let mut nodes = Values::neutral(locations.value_type(), definitions.nodes().len());
        for id in definitions.groups() {
            nodes.add_at(definitions.node_of(id).index(), groups.slice(id.index()..id.index() + 1));
        }
        let tree = definitions.node_tree();
        for step in tree.walk() {
            if let Step::Leave(child) = step
                && let Some(parent) = tree.parent(child)
            {
                nodes.add_within(parent.index(), child.index());
            }
        }
        [nodes, groups, locations]
    }
}
