//! Handles for names, which hold in the whole process.

use std::cell::RefCell;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cubew::Parameter;
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::lock::Lock;

/// Later iterations share one call path, so that a long run needs no more memory.
const ITERATIONS: u64 = 1000;

/// A part of the program that nests in others. Equal names give the same region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region(NonZeroU32);

/// A stopwatch outside the call tree, which may overlap any other. Equal names give the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timer(pub(crate) Region);

/// What tells regions apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Label {
    pub(crate) name: Arc<str>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) parameters: Vec<(String, Argument)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Argument {
    Number(serde_json::Number),
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub(crate) file: Arc<str>,
    pub(crate) line: u32,
}

#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    regions: HashMap<Label, Region>,
}

struct Entry {
    label: Label,
    source: Option<Source>,
    /// The region of this name that has no parameters.
    plain: Region,
}

static TABLE: Lock<Option<Table>> = Lock::new(None);
static COUNT: AtomicU32 = AtomicU32::new(0);

thread_local! {
    /// Spares threads that look names up in a loop the table's lock.
    static KNOWN: RefCell<HashMap<Box<str>, Region>> = RefCell::default();
}

fn table<T>(action: impl FnOnce(&mut Table) -> T) -> T {
    action(TABLE.lock().get_or_insert_default())
}

impl Table {
    fn intern(&mut self, label: Label, plain: Option<Region>) -> Region {
        *self.regions.entry(label).or_insert_with_key(|label| {
            let region = Region(NonZeroU32::MIN.saturating_add(self.entries.len() as u32));
            let plain = plain.unwrap_or(region);
            self.entries.push(Entry { label: label.clone(), source: None, plain });
            COUNT.store(region.to_raw(), Relaxed);
            region
        })
    }

    fn entry(&mut self, region: Region) -> &mut Entry {
        &mut self.entries[region.to_raw() as usize - 1]
    }
}

impl Region {
    /// The region of this name. Keep it, or use [`region!`](crate::region), to skip the look-up.
    pub fn new(name: &str) -> Self {
        if let Ok(Some(known)) = KNOWN.try_with(|known| known.borrow().get(name).copied()) {
            return known;
        }
        let label = Label { name: name.into(), parameters: Vec::new() };
        let region = table(|table| table.intern(label, None));
        // A thread that is ending has no cache any more.
        let _ = KNOWN.try_with(|known| known.borrow_mut().insert(name.into(), region));
        region
    }

    /// The region for one pass of a loop, which the explorer plots. From 1000 on they are one.
    pub fn iteration(number: u64) -> Self {
        let more = if number >= ITERATIONS { "+" } else { "" };
        Self::new(&format!("iteration={}{more}", number.min(ITERATIONS)))
    }

    /// Says where the region is in the source, unless that is known already.
    #[must_use]
    pub fn with_source(self, file: &str, line: u32) -> Self {
        table(|table| {
            let plain = table.entry(self).plain;
            table.entry(plain).source.get_or_insert_with(|| Source { file: file.into(), line });
        });
        self
    }

    /// A variant that gets call paths of its own, such as one for each size of a problem.
    #[must_use]
    pub fn with_parameter(self, key: &str, value: Parameter<'_>) -> Self {
        let argument = match value {
            Parameter::Number(number) => serde_json::Number::from_f64(number)
                .map_or_else(|| Argument::Text(number.to_string()), Argument::Number),
            Parameter::Text(text) => Argument::Text(text.to_owned()),
        };
        table(|table| {
            let entry = table.entry(self);
            let (mut label, plain) = (entry.label.clone(), entry.plain);
            label.parameters.retain(|(known, _)| known != key);
            label.parameters.push((key.to_owned(), argument));
            label.parameters.sort_by(|a, b| a.0.cmp(&b.0));
            table.intern(label, Some(plain))
        })
    }

    /// A number above 0 that stands for the region in this process.
    #[inline]
    pub fn to_raw(self) -> u32 {
        self.0.get()
    }

    /// The region that a number stands for, if any.
    #[inline]
    pub fn from_raw(number: u32) -> Option<Self> {
        NonZeroU32::new(number).filter(|_| number <= COUNT.load(Relaxed)).map(Self)
    }

    #[doc(hidden)]
    #[inline]
    pub fn cached(cache: &AtomicU32, name: &str, file: &str, line: u32) -> Self {
        Self::from_raw(cache.load(Relaxed)).unwrap_or_else(|| {
            let region = Self::new(name).with_source(file, line);
            cache.store(region.to_raw(), Relaxed);
            region
        })
    }

    pub(crate) fn plain(self) -> Self {
        table(|table| table.entry(self).plain)
    }

    pub(crate) fn label(self) -> Label {
        table(|table| table.entry(self).label.clone())
    }

    pub(crate) fn source(self) -> Option<Source> {
        let plain = self.plain();
        table(|table| table.entry(plain).source.clone())
    }
}

impl Timer {
    /// The timer of this name.
    pub fn new(name: &str) -> Self {
        Self(Region::new(name))
    }
}

impl From<Region> for Timer {
    /// The timer with the region's name, source and parameters. The two are measured apart.
    fn from(region: Region) -> Self {
        Self(region)
    }
}

impl Argument {
    pub(crate) fn as_parameter(&self) -> Parameter<'_> {
        match self {
            Self::Number(number) => Parameter::Number(number.as_f64().unwrap_or(f64::NAN)),
            Self::Text(text) => Parameter::Text(text),
        }
    }
}

impl Label {
    /// The name and the parameters on one line.
    pub(crate) fn title(&self) -> String {
        let mut title = self.name.to_string();
        for (key, argument) in &self.parameters {
            title += &match argument.as_parameter() {
                Parameter::Number(number) => format!(" [{key}={number}]"),
                Parameter::Text(text) => format!(" [{key}={text}]"),
            };
        }
        title.replace(char::is_control, " ")
    }
}

/// The [`Region`] with a literal name, at this file and line. It is looked up only once.
#[macro_export]
macro_rules! region {
    ($name:literal) => {{
        static CACHE: ::std::sync::atomic::AtomicU32 = ::std::sync::atomic::AtomicU32::new(0);
        $crate::Region::cached(&CACHE, $name, ::std::file!(), ::std::line!())
    }};
}
