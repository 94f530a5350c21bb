//! What call paths are called, and which regions a name stands for.

use std::borrow::Cow;
use std::fmt::{self, Write};

use cpp_demangle::{DemangleOptions, Symbol};
use cube_format::limits;

use crate::{CnodeId, Definitions, Parameter, Region, Result};

pub use super::search::{FoundRegions, did_you_mean, qualified_name};

/// A short symbol can stand for a name of exponential length.
const DEMANGLED_BYTES: usize = 16 << 10;
/// The paths of a tree grow with the square of its depth.
const PATH_BYTES: u64 = 1 << 30;
const LABELS_IN_BRIEF_PATH: usize = 16;

/// The value of a parameter as text.
pub fn parameter_text(value: Parameter<'_>) -> Cow<'_, str> {
    match value {
        Parameter::Number(number) => number.to_string().into(),
        Parameter::Text(text) => text.into(),
    }
}

/// A call path's parameters, such as `level=1, mode=fast`.
pub fn parameters(definitions: &Definitions, cnode: CnodeId) -> String {
    let pair = |(key, value)| format!("{key}={}", parameter_text(value));
    definitions.parameters(cnode).map(pair).collect::<Vec<_>>().join(", ")
}

/// The name of a call path's region with its parameters, such as `smooth (level=1)`.
pub fn label(definitions: &Definitions, cnode: CnodeId) -> Cow<'_, str> {
    let name = definitions.cnode_name(cnode);
    match definitions.parameters(cnode).next() {
        None => name.into(),
        Some(_) => format!("{name} ({})", parameters(definitions, cnode)).into(),
    }
}

/// The [labels](label) from the root down to a call path, joined by `/`.
pub fn path(definitions: &Definitions, cnode: CnodeId) -> String {
    let upwards = std::iter::once(cnode).chain(definitions.call_tree().ancestors(cnode));
    let mut labels: Vec<_> = upwards.map(|id| label(definitions, id)).collect();
    labels.reverse();
    labels.join("/")
}

/// Like [`path`], for a message: of a very deep path only the root and the last few labels.
pub fn brief_path(definitions: &Definitions, cnode: CnodeId) -> String {
    let mut upwards = std::iter::once(cnode).chain(definitions.call_tree().ancestors(cnode));
    let last_ones = upwards.by_ref().take(LABELS_IN_BRIEF_PATH);
    let mut labels: Vec<_> = last_ones.map(|id| label(definitions, id)).collect();
    match (upwards.next(), upwards.last()) {
        (Some(_), Some(root)) => labels.extend(["…".into(), label(definitions, root)]),
        (root, _) => labels.extend(root.map(|root| label(definitions, root))),
    }
    labels.reverse();
    labels.join("/")
}

/// The [`path`] of every call path, by id. Fails if they would take more than 1 GiB.
pub fn paths(definitions: &Definitions) -> Result<Vec<String>> {
    let tree = definitions.call_tree();
    let mut lengths = vec![0; definitions.cnodes().len()];
    let mut total = 0;
    for id in tree.preorder() {
        let above = tree.parent(id).map_or(0, |parent| lengths[parent.index()] + 1);
        lengths[id.index()] = above + label(definitions, id).len() as u64;
        total += lengths[id.index()];
        limits::check(total, PATH_BYTES, "bytes in all paths together")?;
    }
    let mut paths = vec![String::new(); lengths.len()];
    for id in tree.preorder() {
        let own = label(definitions, id);
        paths[id.index()] = match tree.parent(id) {
            Some(parent) => [&paths[parent.index()], "/", &own].concat(),
            None => own.into_owned(),
        };
    }
    Ok(paths)
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > DEMANGLED_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

fn is_mangled(name: &str) -> bool {
    name.starts_with("_Z")
}

/// A C++ name as the programmer wrote it, if `name` is one as the linker spells it.
pub fn demangle(name: &str) -> Option<String> {
    let symbol = Symbol::new(Some(name).filter(|name| is_mangled(name))?).ok()?;
    let mut plain = Bounded(String::new());
    symbol.structured_demangle(&mut plain, &DemangleOptions::default()).ok()?;
    Some(plain.0)
}

pub(super) fn has_mangled_names(definitions: &Definitions) -> bool {
    definitions.regions().any(|id| is_mangled(definitions.region_name(id)))
}

pub(super) fn demangle_all(definitions: &mut Definitions) {
    for id in definitions.regions() {
        let Region { name, mangled_name, .. } = definitions.region(id);
        let Some(plain) = demangle(name) else { continue };
        let mangled = if mangled_name.is_empty() { name } else { mangled_name }.to_owned();
        definitions.rename_region(id, &plain, &mangled);
    }
}
