//! Defines a call tree, and adds each call path's seconds to its callers'.

use cube_format::{Cnode, Definitions, Region, Step};

fn main() {
    let mut definitions = Definitions::new();
    let mut caller = None;
    for name in ["main", "solve", "exchange"] {
        let region = definitions.add_region(Region::new(name));
        caller = Some(definitions.add_cnode(Cnode::new(region), caller));
    }

    let mut seconds = [0.25, 7.5, 1.0];
    let tree = definitions.call_tree();
    for step in tree.walk() {
        if let Step::Leave(callee) = step
            && let Some(caller) = tree.parent(callee)
        {
            seconds[caller.index()] += seconds[callee.index()];
        }
    }
    for cnode in tree.preorder() {
        println!("{} {}", definitions.cnode_name(cnode), seconds[cnode.index()]);
    }
}
