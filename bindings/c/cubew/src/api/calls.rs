//! Regions and call paths.

use std::cell::Cell;
use std::ffi::{c_int, c_long};

use cube_c_support::{Chars, Text};
use cubew::{Cnode, Definitions, Parameter, Region, RegionId};

use super::{child, equal, field};
use crate::invalid;
use crate::report::handles::{CCnode, CCube, CRegion, CnodeHandle, RegionHandle};
use crate::report::{Report, edit, read, read_text, with};

/// Defines a function, loop or other piece of code, with its first and last line.
#[unsafe(no_mangle)]
pub extern "C" fn cube_def_region(
    cube: CCube,
    name: Text,
    mangled_name: Text,
    paradigm: Text,
    role: Text,
    begin: c_long,
    end: c_long,
    url: Text,
    descr: Text,
    file: Text,
) -> CRegion {
    with(cube, |report, cube| {
        let [name, mangled_name, paradigm, role, url, description, module] =
            [&name, &mangled_name, &paradigm, &role, &url, &descr, &file].map(Text::read);
        let mut region = Region::new(&name).with_role(&paradigm, &role);
        (region.mangled_name, region.url, region.description) = (&mangled_name, &url, &description);
        let region = region.with_source(&module, known_line(begin as _), known_line(end as _));
        let id = report.output.edit().add_region(region);
        Ok(Some(report.handles.regions.add(RegionHandle {
            cube,
            id,
            distinct_calls: Cell::new(0),
        })))
    })
}

fn define_cnode(cube: CCube, callee: CRegion, module: &str, line: c_int, parent: CCnode) -> CCnode {
    with(cube, |Report { output, handles, strings, rows }, cube| {
        let region = cube.need(callee, "a call path needs a region, not NULL")?;
        let parent_id = cube.own(parent)?.map(CnodeHandle::id);
        if rows.locations.is_some() {
            return Err(invalid("a call path cannot be defined after the first row"));
        }
        let cnode = Cnode::new(region.id).with_call_site(module, known_line(line));
        let handle = handles.cnodes.add(CnodeHandle {
            callee,
            parent,
            child: Cell::default(),
            r#mod: strings.get(module),
            line,
            id: output.edit().add_cnode(cnode, parent_id).get() as c_int,
            private_cube: Some(cube),
            private_children: Default::default(),
        });
        handle.child.set((&raw const handle.private_children).cast_mut());
        parent.map_or(&*handles.root_cnodes, |parent| &parent.private_children).push(handle);
        let level = parent_id.map_or(0, |parent| handles.cnode_levels[parent.index()] + 1);
        handles.cnode_levels.push(level);
        Ok(Some(handle))
    })
}

/// Defines a call of `callee` from `parent`, or a root. Returns NULL after the first row.
#[unsafe(no_mangle)]
pub extern "C" fn cube_def_cnode(cube: CCube, callee: CRegion, parent: CCnode) -> CCnode {
    define_cnode(cube, callee, "", -1, parent)
}

/// `cube_def_cnode` with the call site.
#[unsafe(no_mangle)]
pub extern "C" fn cube_def_cnode_cs(
    cube: CCube,
    callee: CRegion,
    file: Text,
    line: c_int,
    parent: CCnode,
) -> CCnode {
    define_cnode(cube, callee, &file.read(), line, parent)
}

/// Adds a number that tells calls of one region apart.
#[unsafe(no_mangle)]
pub extern "C" fn cube_cnode_add_numeric_parameter(cnode: CCnode, key: Text, value: f64) {
    edit(cnode, |all, cnode| all.add_parameter(cnode.id(), &key.read(), Parameter::Number(value)));
}

/// Adds a text that tells calls of one region apart.
#[unsafe(no_mangle)]
pub extern "C" fn cube_cnode_add_string_parameter(cnode: CCnode, key: Text, value: Text) {
    let value = value.read();
    edit(cnode, |all, cnode| all.add_parameter(cnode.id(), &key.read(), Parameter::Text(&value)));
}

fn known_line(line: c_int) -> c_int {
    if line > 0 { line } else { -1 }
}

/// Brings every region's number of distinct calls up to date.
fn count_calls(Report { output, handles, strings, .. }: &mut Report) {
    for cnode in handles.cnodes.list.iter_from(handles.calls_counted) {
        let Some(caller) = cnode.parent.map(CnodeHandle::region) else { continue };
        let callee = output.definitions().region(cnode.region().id);
        let texts = [strings.get(callee.name), strings.get(callee.module), cnode.r#mod];
        if handles.calls.insert((caller.id, texts, known_line(cnode.line))) {
            caller.distinct_calls.update(|count| count + 1);
        }
    }
    handles.calls_counted = handles.cnodes.list.size();
}

getters! {
    /// What a region was defined with. An unknown line is -1.
    cube_region_get_name(region: CRegion) -> Chars = read_text(|all, r| all.region(r.id).name);
    cube_region_get_mangled_name(region: CRegion) -> Chars = read_text(|all, r| all.region(r.id).mangled_name);
    cube_region_get_paradigm(region: CRegion) -> Chars = read_text(|all, r| all.region(r.id).paradigm);
    cube_region_get_role(region: CRegion) -> Chars = read_text(|all, r| all.region(r.id).role);
    cube_region_get_url(region: CRegion) -> Chars = read_text(|all, r| all.region(r.id).url);
    cube_region_get_descr(region: CRegion) -> Chars = read_text(|all, r| all.region(r.id).description);
    cube_region_get_mod(region: CRegion) -> Chars = read_text(|all, r| all.region(r.id).module);
    cube_region_get_begn_ln(region: CRegion) -> c_int = read(|all, r| all.region(r.id).begin_line);
    cube_region_get_end_ln(region: CRegion) -> c_int = read(|all, r| all.region(r.id).end_line);
    cube_region_get_id(region: CRegion) -> c_int = field(|r| r.id.get() as c_int);
    /// The number of calls from a region that differ by `cube_cnode_equal`.
    cube_region_num_children(region: CRegion) -> u32 = with(|report, region| {
        count_calls(report);
        Ok(region.distinct_calls.get())
    });
    /// What a call path was defined with. An unknown line is -1.
    cube_cnode_get_callee(cnode: CCnode) -> CRegion = field(|c| c.callee);
    cube_cnode_get_mod(cnode: CCnode) -> Chars = field(|c| c.r#mod);
    cube_cnode_get_line(cnode: CCnode) -> c_int = field(|c| known_line(c.line));
    /// The parent's region, or NULL for a root.
    cube_cnode_get_caller(cnode: CCnode) -> CRegion = field(|c| c.parent?.callee);
    /// A call path's place in the tree. Roots have level 0.
    cube_cnode_get_id(cnode: CCnode) -> c_int = field(|c| c.id);
    cube_cnode_get_level(cnode: CCnode) -> c_int = with(|report, c| Ok(report.handles.cnode_levels[c.id().index()]));
    cube_cnode_get_parent(cnode: CCnode) -> CCnode = field(|c| c.parent);
    cube_cnode_num_children(cnode: CCnode) -> u32 = field(|c| c.private_children.size());
    cube_cnode_get_child(cnode: CCnode, index: u32) -> CCnode = with(|_, c| child(&c.private_children, index));
}

fn region_key(definitions: &Definitions, id: RegionId) -> [String; 2] {
    let region = definitions.region(id);
    [region.name, region.module].map(String::from)
}

/// 1 if the names and files agree.
#[unsafe(no_mangle)]
pub extern "C" fn cube_region_equal(a: CRegion, b: CRegion) -> c_int {
    equal([a, b], |all, region| region_key(all, region.id))
}

/// 1 if the regions and call sites agree.
#[unsafe(no_mangle)]
pub extern "C" fn cube_cnode_equal(a: CCnode, b: CCnode) -> c_int {
    equal([a, b], |all, cnode| {
        let cnode = all.cnode(cnode.id());
        (region_key(all, cnode.callee), cnode.module.to_owned(), known_line(cnode.line))
    })
}
