//! The explorer as its page uses it. The numbers are those of `cube_testkit::sample`.

mod actions;
mod comparing;
mod corpus;
mod guards;
mod meaning;
mod modes;
mod page;
mod plots;
mod protocol;
mod safety;
mod side;
mod steps;
mod values;
