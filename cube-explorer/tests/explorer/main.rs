//! The explorer as its page uses it. The numbers are those of `cube_testkit::sample`.

mod actions;
mod comparing;
mod corpus;
mod guards;
mod meaning;
mod modes;
mod names;
mod page;
mod plots;
mod protocol;
mod safety;
mod selection;
mod side;
mod steps;
mod values;
