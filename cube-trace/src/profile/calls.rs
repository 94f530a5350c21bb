//! Makes a call tree of the stacks of states.

use cuber::{CnodeId, Paradigm, Region, Role};
use cubew::ReportBuilder;
use hashbrown::HashMap;

use crate::{Trace, Value};

/// Defines the call paths, and gives that of each stack.
///
/// States of different types overlap in time, so if there are several, each is a root.
pub(super) fn define(trace: &Trace, builder: &mut ReportBuilder) -> Vec<Option<CnodeId>> {
    let stacks = trace.stacks();
    let mut types = stacks.iter().map(|(_, _, value)| trace[value].type_id);
    let first_type = types.next();
    let has_several_types = types.any(|type_id| Some(type_id) != first_type);

    // Values of different types stay apart, even if they are spelled alike.
    let mut regions = HashMap::new();
    let mut cnodes = vec![None; stacks.count()];
    for (stack, _, value) in stacks.iter() {
        let mut caller = cnodes[stacks.caller(stack).index()];
        if caller.is_none() && has_several_types {
            let root = Region::new(&trace[trace[value].type_id].name)
                .with_role(Paradigm::Unknown.name(), Role::Artificial.name());
            let root = builder.region(root);
            caller = Some(builder.call(None, root));
        }
        let define = || builder.definitions_mut().add_region(region(&trace[value]));
        let callee = *regions.entry(value).or_insert_with(define);
        cnodes[stack.index()] = Some(builder.call(caller, callee));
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
