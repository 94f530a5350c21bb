//! The constants of the header. They are plain integers, since C may pass any value for an enum.

/// How a call ended. For all but `CUBER_OK`, `cuber_last_error` has the file and the cause.
pub type Status = u32;
/// It worked.
pub const CUBER_OK: Status = 0;
/// The system refused a read, or the file has changed since it was opened.
pub const CUBER_IO: Status = 1;
/// The file is something other than a Cube report.
pub const CUBER_NOT_A_REPORT: Status = 2;
/// The report is cut off, malformed or inconsistent.
pub const CUBER_DAMAGED: Status = 3;
/// The report is past a limit of size, or needs what this library lacks.
pub const CUBER_UNSUPPORTED: Status = 4;
/// An argument is NULL, or names something that the report does not have.
pub const CUBER_INVALID: Status = 5;
/// A fault of this library.
pub const CUBER_INTERNAL: Status = 6;

/// A way to see a report.
pub type View = u32;
/// Each second and each visit counts once, names are demangled, and what has no value is NaN.
pub const CUBER_INTERPRETED: View = 0;
/// CubeLib's call tree, names and cells. OpenMP tasks count twice, and what has no value is 0.
pub const CUBER_AS_STORED: View = 1;
/// Interpreted, with the iterations of each dynamic region added up. Call paths get new ids.
pub const CUBER_ITERATIONS_FOLDED: View = 2;
/// Add this to a view to see each cluster of iterations once, in place of its iterations.
pub const CUBER_WITH_CLUSTERS: View = 0x100;
/// Add this to a view to see Score-P's TASKS as a tree of its own, which repeats time of the others.
pub const CUBER_WITH_TASK_TREE: View = 0x200;

/// A kind of entity. The ids of each count from 0, and a parent's is below its child's.
pub type Kind = u32;
/// The report as a whole, with the one id 0. In a choice: the whole program or the whole system.
pub const CUBER_REPORT: Kind = 0;
/// A measured or derived quantity.
pub const CUBER_METRIC: Kind = 1;
/// A function, loop or other piece of code.
pub const CUBER_REGION: Kind = 2;
/// A call path.
pub const CUBER_CNODE: Kind = 3;
/// An inner node of the system tree, such as a machine.
pub const CUBER_NODE: Kind = 4;
/// A location group, usually a process.
pub const CUBER_GROUP: Kind = 5;
/// A location, usually a thread.
pub const CUBER_LOCATION: Kind = 6;
/// A Cartesian topology.
pub const CUBER_TOPOLOGY: Kind = 7;

/// A property of an entity.
pub type Field = u32;
/// Text of all kinds: a metric's unique name, a call path's callee, the report's path.
pub const CUBER_NAME: Field = 0;
/// Text of a metric.
pub const CUBER_DISPLAY_NAME: Field = 1;
/// Text of a metric, region or node.
pub const CUBER_DESCRIPTION: Field = 2;
/// Text: a metric's value type, a region's role, a node's class, a group's or location's kind.
pub const CUBER_TYPE: Field = 3;
/// Text of a metric.
pub const CUBER_UNIT: Field = 4;
/// Text of a region, such as "mpi".
pub const CUBER_PARADIGM: Field = 5;
/// Text: the source file of a region or of a call path's call site.
pub const CUBER_MODULE: Field = 6;
/// Text of the report: what was odd about the file but could be read, a line each.
pub const CUBER_WARNINGS: Field = 7;
/// Text of a call path: its name with its parameters, such as "smooth (level=1)".
pub const CUBER_LABEL: Field = 8;
/// Text of a call path: the labels from its root down, joined by "/".
pub const CUBER_PATH: Field = 9;
/// Text of a region: its name as the linker spells it.
pub const CUBER_MANGLED_NAME: Field = 10;
/// Text of a metric or region: where it is documented.
pub const CUBER_URL: Field = 11;
/// Text of a metric: how it is stored or derived, such as "INCLUSIVE" or "POSTDERIVED".
pub const CUBER_STORAGE: Field = 12;
/// Text of a metric: "VOID" if it was not measured.
pub const CUBER_VAL: Field = 13;
/// Text of a metric: the CubePL that derives it, or "".
pub const CUBER_EXPRESSION: Field = 14;
/// Text of a metric: its value type as the file spells it, such as "FLOAT" for "DOUBLE".
pub const CUBER_STATED_TYPE: Field = 15;
/// Text of the report: what "@mirror@" in a URL stands for, a line each.
pub const CUBER_MIRRORS: Field = 16;
/// Number: the id above a metric, call path or node, or -1; a group's node; a location's group.
pub const CUBER_PARENT: Field = 100;
/// Number: the id of the region that a call path ends in.
pub const CUBER_CALLEE: Field = 101;
/// Number: the first line of a region or the line of a call site, or -1.
pub const CUBER_LINE: Field = 102;
/// Number of a group or location.
pub const CUBER_RANK: Field = 103;
/// Number: 1 if a metric is a ghost, which users are not meant to see, else 0.
pub const CUBER_GHOST: Field = 104;
/// Number: how many parameters a call path has.
pub const CUBER_PARAMETERS: Field = 105;
/// Number: 1 if a call path's values are shares, as of clustered iterations, else 0.
pub const CUBER_ESTIMATE: Field = 106;
/// Number: 1 if a call path is no part of the tree, else 0. These are the ids of Score-P's TASKS,
/// whose values lie below the places where the tasks ran. Leave them out.
pub const CUBER_HIDDEN: Field = 107;
/// Number of the report: how many runs a series has, or 0. They are the roots among the nodes.
pub const CUBER_RUNS: Field = 108;
/// Number: the last line of a region, or -1.
pub const CUBER_END_LINE: Field = 109;
/// Number: how many fields a metric's values have in `cuber_fields`.
pub const CUBER_FIELDS: Field = 110;

/// A way to break the parallel efficiency down.
pub type Model = u32;
/// `CUBER_MODEL_MULTIPLICATIVE` if the run has threads, and else `CUBER_MODEL_MPI`.
pub const CUBER_MODEL_DEFAULT: Model = 0;
/// Load balance and communication between processes.
pub const CUBER_MODEL_MPI: Model = 1;
/// Processes and threads; a parent is the product of its children.
pub const CUBER_MODEL_MULTIPLICATIVE: Model = 2;
/// Processes and threads; a parent loses what its children lose together.
pub const CUBER_MODEL_ADDITIVE: Model = 3;
/// The same three figures for the whole, for MPI and for OpenMP.
pub const CUBER_MODEL_BSC: Model = 4;

/// The flavour of an entity with all that is below it.
pub const CUBER_INCLUSIVE: u32 = 0;
/// The flavour of an entity alone.
pub const CUBER_EXCLUSIVE: u32 = 1;
/// As the id of a choice: every entity of the kind in turn.
pub const CUBER_EACH: u32 = 0xFFFF_FFFF;

/// What a value is asked for along one of the three trees. All zeros choose everything.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Choice {
    /// The kind of the entity.
    pub kind: Kind,
    /// Its id, or `CUBER_EACH`.
    pub id: u32,
    /// `CUBER_INCLUSIVE` or `CUBER_EXCLUSIVE`.
    pub flavour: u32,
}
