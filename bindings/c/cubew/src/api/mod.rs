//! The entry points. Their comments go into the header, in this order.

#![allow(unreachable_pub, reason = "C reaches them, and cbindgen takes only what is `pub`")]

/// Exports getters for which NULL gives NULL, 0 or an empty string.
///
/// `field` reads the handle alone, `read` and `read_text` also read the definitions, and `with`
/// has the whole report.
macro_rules! getters {
    ($(
        $(#[$doc:meta])*
        $name:ident($handle:ident: $type:ty $(, $argument:ident: $argument_type:ty)*) -> $result:ty
            = $access:ident($get:expr);
    )*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        pub extern "C" fn $name($handle: $type $(, $argument: $argument_type)*) -> $result {
            $access($handle, $get)
        }
    )*};
}

mod attributes;
mod calls;
mod metrics;
mod parallel;
mod report;
mod rows;
mod stream;
mod system;
mod topologies;

use cube_c_support::{Chars, List};
use cubew::Result;

use crate::invalid;
use crate::report::handles::Handle;
use crate::report::{Report, with};

fn field<H: Handle, T: Default>(
    handle: Option<&'static H>,
    get: impl FnOnce(&'static H) -> T,
) -> T {
    with(handle, |_, handle| Ok(get(handle)))
}

/// For a text that is NULL while it is not set.
fn optional_text<H: Handle>(
    handle: Option<&'static H>,
    get: impl for<'a> FnOnce(&'a cubew::Definitions, &H) -> &'a str,
) -> Chars {
    let text = with(handle, |Report { output, strings, .. }, handle| {
        let text = get(output.definitions(), handle);
        Ok((!text.is_empty()).then(|| strings.get(text)))
    });
    text.unwrap_or(Chars::NULL)
}

fn child<T: Copy>(children: &List<T>, index: u32) -> Result<Option<T>> {
    let missing = || invalid(format!("there is no child {index} among {}", children.size()));
    children.get(index).map(Some).ok_or_else(missing)
}

/// Gives 1 if two handles agree in `key`, and 0 if they do not or one is NULL.
fn equal<H: Handle, K: PartialEq>(
    handles: [Option<&'static H>; 2],
    key: impl Fn(&cubew::Definitions, &H) -> K,
) -> std::ffi::c_int {
    let keyed = |handle| crate::report::read(handle, |all, handle| Some(key(all, handle)));
    let [a, b] = handles.map(keyed);
    (a.is_some() && a == b).into()
}
