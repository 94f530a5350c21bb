//! A few call paths with their callers, as much as the matcher needs to find them in another run.

use cuber::{Cnode, CnodeId, Definitions, Parameter, Region};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::protocol::is_default;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged)]
enum Argument {
    Number(f64),
    Text(String),
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
struct Call {
    /// The place of an earlier call.
    #[serde(skip_serializing_if = "is_default")]
    parent: Option<usize>,
    name: String,
    #[serde(skip_serializing_if = "is_default")]
    mangled: String,
    /// The paradigm and the role.
    kind: [String; 2],
    #[serde(skip_serializing_if = "is_default")]
    file: String,
    lines: [i32; 2],
    #[serde(skip_serializing_if = "is_default")]
    site: Option<(String, i32)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parameters: Vec<(String, Argument)>,
}

impl Call {
    fn of(definitions: &Definitions, id: CnodeId, parent: Option<usize>) -> Self {
        let cnode = definitions.cnode(id);
        let region = definitions.region(cnode.callee);
        let parameter = |(key, value): (&str, Parameter<'_>)| match value {
            Parameter::Number(number) if number.is_finite() => {
                (key.into(), Argument::Number(number))
            }
            _ => (key.into(), Argument::Text(cuber::names::parameter_text(value).into())),
        };
        let has_site = !cnode.module.is_empty() || cnode.line >= 0;
        Self {
            parent,
            name: region.name.into(),
            mangled: if region.mangled_name == region.name { "" } else { region.mangled_name }
                .into(),
            kind: [region.paradigm, region.role].map(String::from),
            file: region.module.into(),
            lines: [region.begin_line, region.end_line],
            site: has_site.then(|| (cnode.module.into(), cnode.line)),
            parameters: definitions.parameters(id).map(parameter).collect(),
        }
    }

    fn region(&self) -> Region<'_> {
        let mut region = Region::new(&self.name)
            .with_source(&self.file, self.lines[0], self.lines[1])
            .with_role(&self.kind[0], &self.kind[1]);
        if !self.mangled.is_empty() {
            region.mangled_name = &self.mangled;
        }
        region
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(transparent)]
pub(super) struct Skeleton {
    calls: Vec<Call>,
    /// While it is built: the place of each call path that it has.
    #[serde(skip)]
    places: HashMap<CnodeId, usize>,
}

impl Skeleton {
    pub(super) fn len(&self) -> usize {
        self.calls.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.calls.is_empty()
    }

    /// Takes up a call path with its callers, and gives its place.
    pub(super) fn add(&mut self, definitions: &Definitions, id: CnodeId) -> usize {
        let tree = definitions.call_tree();
        let upwards = std::iter::once(id).chain(tree.ancestors(id));
        let new: Vec<_> = upwards.take_while(|id| !self.places.contains_key(id)).collect();
        for id in new.into_iter().rev() {
            let parent = tree.parent(id).map(|parent| self.places[&parent]);
            self.places.insert(id, self.calls.len());
            self.calls.push(Call::of(definitions, id, parent));
        }
        self.places[&id]
    }

    pub(super) fn name(&self, place: usize) -> &str {
        self.calls.get(place).map_or("?", |call| &call.name)
    }

    /// The place of a call path's caller. A link may be forged, so only an earlier one counts.
    fn parent(&self, place: usize) -> Option<usize> {
        self.calls.get(place)?.parent.filter(|&parent| parent < place)
    }

    /// By place, each call path's match in a report.
    pub(super) fn matches_in(&self, report: &Definitions) -> Vec<Option<CnodeId>> {
        if self.is_empty() {
            return Vec::new();
        }
        let mut own = Definitions::new();
        let mut regions = HashMap::new();
        for (place, call) in self.calls.iter().enumerate() {
            let key = (&call.name, &call.mangled, &call.file, call.lines);
            let callee = *regions.entry(key).or_insert_with(|| own.add_region(call.region()));
            let (file, line) = call.site.as_ref().map_or(("", -1), |(file, line)| (file, *line));
            let parent = self.parent(place).map(|parent| CnodeId::new(parent as u32));
            let id = own.add_cnode(Cnode::new(callee).with_call_site(file, line), parent);
            for (key, argument) in &call.parameters {
                let value = match argument {
                    Argument::Number(number) => Parameter::Number(*number),
                    Argument::Text(text) => Parameter::Text(text),
                };
                own.add_parameter(id, key, value);
            }
        }
        cube_analysis::Matches::between(&own, report).cnodes
    }
}
