//! Where an expression is evaluated: the variables `calculation::…`.

use cubepl::Context;

use super::Term;
use crate::{Flavour, MetricId, Places, Report, Resource};

pub(super) struct Point<'a> {
    pub(super) metric: MetricId,
    pub(super) terms: &'a [Term],
    pub(super) places: Places<'a>,
}

/// Whether a variable tells of the call paths, as opposed to the system or the metric.
pub(super) fn is_about_calls(context: Context) -> bool {
    use Context::*;
    matches!(context, CallPath | CallPathState | CallPathCount | Region | FirstArgument)
}

pub(super) fn is_about_places(context: Context) -> bool {
    context != Context::Metric && !is_about_calls(context)
}

fn state(flavour: Flavour) -> f64 {
    f64::from(flavour == Flavour::Exclusive)
}

impl Point<'_> {
    pub(super) fn context(&self, report: &Report, context: Context, index: usize) -> Option<f64> {
        let scalar = |number: usize| (index == 0).then_some(number as f64);
        match context {
            Context::Metric => scalar(self.metric.index()),
            Context::CallPathCount => scalar(self.terms.len()),
            Context::ResourceCount => scalar(match self.places {
                Places::All => 0,
                Places::Locations(ids) => ids.len(),
                _ => 1,
            }),
            _ if is_about_calls(context) => {
                let &(cnode, flavour) = self.terms.get(index)?;
                Some(match context {
                    Context::CallPathState => state(flavour),
                    Context::Region => report.definitions.cnode(cnode).callee.get().into(),
                    _ => cnode.get().into(),
                })
            }
            _ => {
                let (resource, flavour) = self.resource(index)?;
                let (id, kind) = match resource {
                    Resource::Node(id) => (id.get(), 5.0),
                    Resource::Group(id) => (id.get(), 6.0),
                    Resource::Location(id) => (id.get(), 7.0),
                };
                Some(match context {
                    Context::ResourceSysId => report.sys_id(resource),
                    Context::ResourceState => state(flavour),
                    Context::ResourceKind => kind,
                    _ => id.into(),
                })
            }
        }
    }

    fn resource(&self, index: usize) -> Option<(Resource, Flavour)> {
        match (self.places, index) {
            (Places::Locations(ids), _) => Some(((*ids.get(index)?).into(), Flavour::Exclusive)),
            (Places::Location(id), 0) => Some((id.into(), Flavour::Exclusive)),
            (Places::Group(id, flavour), 0) => Some((Resource::Group(id), flavour)),
            (Places::Node(id, flavour), 0) => Some((Resource::Node(id), flavour)),
            _ => None,
        }
    }
}
