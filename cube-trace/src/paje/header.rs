//! The `%` lines, which say what each id of a record means and which fields it has.

use super::syntax;
use super::text_map::TextMap;
use crate::{FieldNames, Kind, Result, Trace};

/// What a record does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    DefineType(Kind),
    DefineValue,
    Create,
    Destroy,
    Set,
    Push,
    Pop,
    Reset,
    Event,
    SetVariable,
    AddVariable,
    SubVariable,
    StartLink,
    EndLink,
    Include,
    Ignore,
    Unknown,
}

/// The fields that the format gives a meaning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Field {
    Time,
    Name,
    Type,
    Container,
    Value,
    Key,
    StartContainer,
    EndContainer,
    StartContainerType,
    EndContainerType,
    Alias,
    Color,
    Filename,
    /// An extra field by the format's rules, and by custom the bytes of a link.
    Size,
}

impl Field {
    /// The present name, then the older ones.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Time => &["Time"],
            Self::Name => &["Name", "NewName"],
            Self::Type => &["Type", "EntityType", "NewContainerType", "ContainerType"],
            Self::Container => &["Container"],
            Self::Value => &["Value"],
            Self::Key => &["Key"],
            Self::StartContainer => &["StartContainer", "SourceContainer"],
            Self::EndContainer => &["EndContainer", "DestContainer"],
            Self::StartContainerType => &["StartContainerType", "SourceContainerType"],
            Self::EndContainerType => &["EndContainerType", "DestContainerType"],
            Self::Alias => &["Alias", "NewType", "NewValue", "NewContainer"],
            Self::Color => &["Color"],
            Self::Filename => &["Filename"],
            Self::Size => &["Size"],
        }
    }
}

/// The action of an event name, its required fields and its optional ones.
fn meaning(event: &str) -> (Action, &'static [Field], &'static [Field]) {
    use Field::*;
    let define = |kind| (Action::DefineType(kind), &[Name, Type][..], &[Alias, Color][..]);
    let valued = |action| (action, &[Time, Type, Container, Value][..], &[][..]);
    match event {
        "PajeDefineContainerType" => define(Kind::Container),
        "PajeDefineStateType" => define(Kind::State),
        "PajeDefineEventType" => define(Kind::Event),
        "PajeDefineVariableType" => define(Kind::Variable),
        "PajeDefineLinkType" => (
            Action::DefineType(Kind::Link),
            &[Name, Type, StartContainerType, EndContainerType],
            &[Alias, Color],
        ),
        "PajeDefineEntityValue" => (Action::DefineValue, &[Name, Type], &[Alias, Color]),
        "PajeCreateContainer" => {
            (Action::Create, &[Time, Name, Type, Container], &[Alias, Filename])
        }
        "PajeDestroyContainer" => (Action::Destroy, &[Time, Name, Type], &[]),
        "PajeSetState" => valued(Action::Set),
        "PajePushState" => valued(Action::Push),
        "PajePopState" => (Action::Pop, &[Time, Type, Container], &[]),
        "PajeResetState" => (Action::Reset, &[Time, Type, Container], &[]),
        "PajeNewEvent" => valued(Action::Event),
        "PajeSetVariable" => valued(Action::SetVariable),
        "PajeAddVariable" => valued(Action::AddVariable),
        "PajeSubVariable" => valued(Action::SubVariable),
        "PajeStartLink" => {
            (Action::StartLink, &[Time, Type, Container, StartContainer, Value, Key], &[Size])
        }
        "PajeEndLink" => {
            (Action::EndLink, &[Time, Type, Container, EndContainer, Value, Key], &[Size])
        }
        "PajeTraceFile" => (Action::Include, &[Container, Type, Filename], &[]),
        "SetLimits" => (Action::Ignore, &[], &[]),
        _ => (Action::Unknown, &[], &[]),
    }
}

/// What the records of one id do, and where their fields are. Position 0 holds the id.
pub(super) struct Layout {
    pub(super) event: String,
    pub(super) action: Action,
    /// The number of values after the id, up to the last that is required.
    ///
    /// SimGrid, for one, defines a `Size` that only some of its links have.
    pub(super) required_length: usize,
    /// By field; 0 for one that is absent.
    pub(super) positions: [usize; Field::Size as usize + 1],
    pub(super) extra_positions: Vec<usize>,
    pub(super) extra_names: FieldNames,
}

/// A definition that has not ended yet.
struct Draft {
    event: String,
    id: String,
    fields: Vec<String>,
}

impl Draft {
    fn layout(self, outline: &mut Trace) -> Result<Layout> {
        let Self { event, fields, .. } = self;
        let (action, required, optional) = meaning(&event);
        let mut positions = [0; _];
        for &field in required.iter().chain(optional) {
            let position = |name| fields.iter().position(|field| field == name);
            match field.names().iter().find_map(position) {
                Some(index) => positions[field as usize] = index + 1,
                None if optional.contains(&field) => {}
                None => return Err(syntax(format!("{event} lacks the field {field:?}"))),
            }
        }
        let is_extra = |position: &usize| !positions[..Field::Size as usize].contains(position);
        let extra_positions: Vec<usize> = (1..=fields.len()).filter(is_extra).collect();
        let extra_names = outline.add_field_names(extra_positions.iter().map(|at| &fields[at - 1]));
        let last_required = required.iter().map(|&field| positions[field as usize]).max();
        let required_length = last_required.unwrap_or(0);
        Ok(Layout { event, action, required_length, positions, extra_positions, extra_names })
    }
}

#[derive(Default)]
pub(super) struct Header {
    layouts: TextMap<Layout>,
    draft: Option<Draft>,
}

impl Header {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.layouts.is_empty() && self.draft.is_none()
    }

    pub(super) fn is_inside_definition(&self) -> bool {
        self.draft.is_some()
    }

    /// Takes in the fields of a `%` line.
    pub(super) fn line(&mut self, fields: &[&str], outline: &mut Trace) -> Result<()> {
        match (fields, &mut self.draft) {
            (["EventDef", _, id, ..], None) if self.layouts.get(id).is_some() => {
                return Err(syntax(format!("the event id {id} is defined twice")));
            }
            (&["EventDef", event, id, ..], None) => {
                self.draft = Some(Draft { event: event.into(), id: id.into(), fields: Vec::new() });
            }
            (_, None) => return Err(syntax("expected `%EventDef NAME ID`")),
            (["EventDef", ..], Some(_)) => return Err(syntax("expected %EndEventDef")),
            (["EndEventDef", ..], draft) => {
                if let Some(draft) = draft.take() {
                    self.layouts.insert(&draft.id.clone(), draft.layout(outline)?);
                }
            }
            (&[name, _kind, ..], Some(draft)) => draft.fields.push(name.into()),
            (_, Some(_)) => return Err(syntax("expected `% FIELD TYPE`")),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn layout(&self, id: &str) -> Result<&Layout> {
        if self.draft.is_some() {
            return Err(syntax("expected %EndEventDef"));
        }
        self.layouts.get(id).ok_or_else(|| syntax(format!("the event id `{id}` is not defined")))
    }
}
