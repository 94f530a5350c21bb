//! C++ names that a measurement left as the linker spells them.

use std::fmt;

use cpp_demangle::{DemangleOptions, Symbol};
use cuber::RegionId;

use super::Model;

/// A short symbol can stand for a name of exponential length.
const MAX_NAME_BYTES: usize = 16 << 10;

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > MAX_NAME_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

fn is_mangled(name: &str) -> bool {
    name.starts_with("_Z")
}

fn demangle(name: &str) -> Option<String> {
    let mut plain = Bounded(String::new());
    Symbol::new(name).ok()?.structured_demangle(&mut plain, &DemangleOptions::default()).ok()?;
    Some(plain.0)
}

impl Model {
    pub(crate) fn region_name(&self, region: RegionId) -> &str {
        let definitions = self.definitions();
        let name = definitions.region(region).name;
        if !is_mangled(name) {
            return name;
        }
        let all = self.demangled.get_or_init(|| {
            let names = definitions.regions().map(|id| definitions.region(id).name);
            let mangled = names.filter(|name| is_mangled(name));
            mangled.filter_map(|name| Some((name.to_owned(), demangle(name)?))).collect()
        });
        all.get(name).map_or(name, String::as_str)
    }
}
