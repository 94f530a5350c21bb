//! Makes a call tree of the stacks of states.

use cuber::{Cnode, CnodeId, Definitions, Paradigm, Region, Role};
use hashbrown::HashMap;

use crate::{Trace, Value};

/// Defines the call paths, and gives that of each stack.
///
/// States of different types overlap in time, so if there are several, each is a root.
pub(super) fn define(trace: &Trace, definitions: &mut Definitions) -> Vec<Option<CnodeId>> {
    let stacks = trace.stacks();
    let mut types = stacks.iter().map(|(_, _, value)| trace[value].type_id);
    let first_type = types.next();
    let has_several_types = types.any(|type_id| Some(type_id) != first_type);

    let (mut roots, mut regions, mut paths) = (HashMap::new(), HashMap::new(), HashMap::new());
    let mut cnodes = vec![None; stacks.count()];
    for (stack, _, value) in stacks.iter() {
        let type_id = trace[value].type_id;
        let mut parent = cnodes[stacks.caller(stack).index()];
        if parent.is_none() && has_several_types {
            parent = Some(*roots.entry(type_id).or_insert_with(|| {
                let root = Region::new(&trace[type_id].name)
                    .with_role(Paradigm::Unknown.name(), Role::Artificial.name());
                let root = definitions.add_region(root);
                definitions.add_cnode(Cnode::new(root), None)
            }));
        }
        let callee =
            *regions.entry(value).or_insert_with(|| definitions.add_region(region(&trace[value])));
        let define = || definitions.add_cnode(Cnode::new(callee), parent);
        cnodes[stack.index()] = Some(*paths.entry((parent, callee)).or_insert_with(define));
    }
    cnodes
}

fn region(value: &Value) -> Region<'_> {
    let plain = Region::new(&value.name);
    let Some(code) = &value.code else { return plain };
    let line = |line: Option<u32>| line.and_then(|line| line.try_into().ok()).unwrap_or(-1);
    let mut region = plain.with_role(&code.paradigm, &code.role).with_source(
        &code.module,
        line(code.begin_line),
        line(code.end_line),
    );
    region.mangled_name = &code.mangled_name;
    region.description = &code.description;
    region
}
