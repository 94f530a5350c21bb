//! The variables that every expression starts with.

/// A kind of thing that a report defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Entity {
    Metric,
    Region,
    CallPath,
    Node,
    Group,
    Location,
}

/// A property of an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Member {
    Name,
    DisplayName,
    MangledName,
    Url,
    Description,
    ValueType,
    Unit,
    Val,
    Expression,
    InitExpression,
    Paradigm,
    Role,
    Module,
    Line,
    EndLine,
    Callee,
    Class,
    Rank,
    Kind,
    IsVoid,
    Parent,
    ParentSysId,
    ChildCount,
    GroupCount,
}

/// A variable `cube::…`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fact {
    /// An array with one cell for each entity.
    Each(Entity, Member),
    /// The number of entities.
    Count(Entity),
    /// The number of those without a parent.
    Roots(Entity),
    /// The number of those that are switched off, or that are not.
    Void(Entity, bool),
    /// The number of mirrors.
    Mirrors,
    /// The report's name.
    FileName,
}

/// A variable `calculation::…`, or an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Context {
    Metric,
    CallPath,
    CallPathState,
    CallPathCount,
    Region,
    Resource,
    ResourceSysId,
    ResourceState,
    ResourceKind,
    ResourceCount,
    FirstArgument,
    SecondArgument,
}

/// Names that CubeLib reserves but never fills.
pub(crate) const UNFILLED: [&str; 9] = [
    "cube::metric::children",
    "cube::metric::enumeration",
    "cube::callpath::children",
    "cube::callpath::enumeration",
    "cube::stn::description",
    "cube::stn::children",
    "cube::stn::locationgroups",
    "cube::stn::parent::id",
    "cube::locationgroup::locations",
];

pub(crate) fn looks_predefined(name: &str) -> bool {
    name.starts_with("cube::") || name.starts_with("calculation::")
}

impl Context {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("calculation::")? {
            "metric::id" => Self::Metric,
            "callpath::id" => Self::CallPath,
            "callpath::state" => Self::CallPathState,
            "callpath::#elements" | "region::#elements" => Self::CallPathCount,
            "region::id" => Self::Region,
            "sysres::id" => Self::Resource,
            "sysres::sysid" => Self::ResourceSysId,
            "sysres::state" => Self::ResourceState,
            "sysres::kind" => Self::ResourceKind,
            "sysres::#elements" => Self::ResourceCount,
            _ => return None,
        })
    }
}

impl Fact {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        use Entity::*;
        Some(match name.strip_prefix("cube::")? {
            "filename" => Self::FileName,
            "#mirrors" => Self::Mirrors,
            "#metrics" => Self::Count(Metric),
            "#regions" => Self::Count(Region),
            "#callpaths" => Self::Count(CallPath),
            "#stns" => Self::Count(Node),
            "#locationgroups" => Self::Count(Group),
            "#locations" => Self::Count(Location),
            "#root::metrics" => Self::Roots(Metric),
            "#root::callpaths" => Self::Roots(CallPath),
            "#rootstns" => Self::Roots(Node),
            "#locationgroups::void" => Self::Void(Group, true),
            "#locationgroups::nonvoid" => Self::Void(Group, false),
            "#locations::void" => Self::Void(Location, true),
            "#locations::nonvoid" => Self::Void(Location, false),
            array => {
                let (entity, member) = array.split_once("::")?;
                let entity = match entity {
                    "metric" => Metric,
                    "region" => Region,
                    "callpath" => CallPath,
                    "stn" => Node,
                    "locationgroup" => Group,
                    "location" => Location,
                    _ => return None,
                };
                Self::Each(entity, Member::of(entity, member)?)
            }
        })
    }
}

impl Member {
    fn of(entity: Entity, name: &str) -> Option<Self> {
        use Entity::*;
        Some(match (entity, name) {
            (Metric, "uniq::name") | (Region | Node | Group | Location, "name") => Self::Name,
            (Metric, "disp::name") => Self::DisplayName,
            (Metric | Region, "url") => Self::Url,
            (Metric | Region, "description") => Self::Description,
            (Metric, "dtype") => Self::ValueType,
            (Metric, "uom") => Self::Unit,
            (Metric, "expression") => Self::Expression,
            (Metric, "initexpression") => Self::InitExpression,
            (Metric | CallPath | Node, "#children") | (Group, "#locations") => Self::ChildCount,
            (Metric | CallPath | Group | Location, "parent::id") => Self::Parent,
            (Node | Group | Location, "parent::sysid") => Self::ParentSysId,
            (CallPath | Region, "mod") => Self::Module,
            (CallPath, "line") | (Region, "begin::line") => Self::Line,
            (CallPath, "calleeid") => Self::Callee,
            (Region, "end::line") => Self::EndLine,
            (Region, "mangled::name") => Self::MangledName,
            (Region, "paradigm") => Self::Paradigm,
            (Region, "role") => Self::Role,
            (Node, "class") => Self::Class,
            (Node, "#locationgroups") => Self::GroupCount,
            (Group | Location, "rank") => Self::Rank,
            (Group | Location, "type") => Self::Kind,
            (Group | Location, "void") => Self::IsVoid,
            _ => return None,
        })
    }

    /// What `cube::metric::get::` knows.
    pub(crate) fn from_property(name: &str) -> Option<Self> {
        Some(match name {
            "unique name" => Self::Name,
            "display name" => Self::DisplayName,
            "uom" => Self::Unit,
            "dtype" => Self::ValueType,
            "url" => Self::Url,
            "description" => Self::Description,
            "value" => Self::Val,
            _ => return None,
        })
    }
}
