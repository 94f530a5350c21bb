//! The questions that the page asks, and the answers that it gets.
//!
//! `web/src/protocol/generated.ts` is made from these types, comments included. After a change,
//! run `make protocol`. Where a comment names a field, it uses the page's spelling.

/// Declares the structs of answers.
macro_rules! answers {
    ($(
        $(#[$about:meta])*
        struct $name:ident { $($(#[$about_field:meta])* $field:ident: $type:ty,)* }
    )*) => {$(
        #[derive(Clone, Debug, serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        $(#[$about])*
        #[serde(rename_all = "camelCase")]
        pub(crate) struct $name { $($(#[$about_field])* pub(crate) $field: $type,)* }
    )*};
}

/// Declares structs that travel both ways. Optional fields are left out where they have their
/// default, which keeps links short.
macro_rules! records {
    ($(
        $(#[$about:meta])*
        struct $name:ident { $($(#[$about_field:meta])* $field:ident: $type:ty,)* }
        optional { $($(#[$about_optional:meta])* $optional:ident: $optional_type:ty,)* }
    )*) => {$(
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(deny_unknown_fields, rename_all = "camelCase")]
        pub(crate) struct $name {
            $($(#[$about_field])* pub(crate) $field: $type,)*
            $(
                $(#[$about_optional])*
                #[serde(default, skip_serializing_if = "super::is_default")]
                #[cfg_attr(test, ts(as = "Option<<_ as ts_rs::TS>::OptionInnerType>", optional))]
                pub(crate) $optional: $optional_type,
            )*
        }
    )*};
}

/// Declares enums that are plain words in JSON.
macro_rules! words {
    ($($(#[$about:meta])* enum $name:ident { $($(#[$about_word:meta])* $word:ident),* })*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        pub(crate) enum $name { $($(#[$about_word])* $word),* }
    )*};
}

mod advice;
mod fault;
mod plots;
mod question;
mod report;
mod traces;
mod trees;
#[cfg(test)]
mod typescript;
mod view;

pub(crate) use {advice::*, fault::*, plots::*, question::*, report::*};
pub(crate) use {traces::*, trees::*, view::*};

/// The position of a row in its tree, in pre-order.
pub(crate) type RowId = usize;

/// A number, or null where there is none (shown as `-`).
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Value", type = "number | null"))]
pub(crate) struct Number(pub(crate) f64);

impl Number {
    /// JSON writes NaN as null.
    pub(crate) const NONE: Self = Self(f64::NAN);

    pub(crate) fn or_none(number: Option<f64>) -> Self {
        number.map_or(Self::NONE, Self)
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
