//! Results that are kept while there is room. Threads that want the same one compute it once.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;

use crate::protocol::Result;

type Slot = Arc<Mutex<Option<Arc<dyn Any + Send + Sync>>>>;

/// Bounds the search for the oldest entry.
const MAX_ENTRIES: usize = 4096;

pub(crate) struct Cache {
    budget: usize,
    entries: Mutex<Entries>,
}

#[derive(Default)]
struct Entries {
    by_key: HashMap<String, Entry>,
    uses: u64,
    weight: usize,
}

#[derive(Default)]
struct Entry {
    slot: Slot,
    last_use: u64,
    weight: usize,
}

/// A panic in another question leaves nothing half done, since results are stored whole.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Cache {
    pub(crate) fn new(budget: usize) -> Self {
        Self { budget, entries: Mutex::default() }
    }

    pub(crate) fn contains(&self, key: &str) -> bool {
        lock(&self.entries).by_key.contains_key(key)
    }

    /// `make` gives the result and its share of the budget.
    pub(crate) fn get<T: Any + Send + Sync>(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<(T, usize)>,
    ) -> Result<Arc<T>> {
        let slot = lock(&self.entries).touch(key).slot.clone();
        let mut content = lock(&slot);
        if let Some(result) = content.clone().and_then(|any| any.downcast().ok()) {
            return Ok(result);
        }
        let made = make();
        let mut entries = lock(&self.entries);
        let (result, weight) = made.inspect_err(|_| entries.remove(key))?;
        let result = Arc::new(result);
        *content = Some(result.clone());
        entries.remove(key);
        let entry = entries.touch(key);
        (entry.slot, entry.weight) = (slot.clone(), weight);
        entries.weight += weight;
        entries.shrink_to(self.budget);
        Ok(result)
    }
}

impl Entries {
    fn touch(&mut self, key: &str) -> &mut Entry {
        self.uses += 1;
        let entry = self.by_key.entry_ref(key).or_default();
        entry.last_use = self.uses;
        entry
    }

    fn remove(&mut self, key: &str) {
        self.weight -= self.by_key.remove(key).map_or(0, |entry| entry.weight);
    }

    fn shrink_to(&mut self, budget: usize) {
        while self.by_key.len() > if self.weight > budget { 1 } else { MAX_ENTRIES } {
            let oldest = self.by_key.iter().min_by_key(|(_, entry)| entry.last_use);
            let key = oldest.map(|(key, _)| key.clone()).unwrap_or_default();
            self.remove(&key);
        }
    }
}

#[test]
fn the_result_unused_for_longest_goes_first() {
    let cache = Cache::new(2);
    let get = |key, value: u8| *cache.get(key, || Ok((value, 1))).unwrap();
    assert_eq!([get("a", 1), get("b", 2), get("a", 3), get("c", 4)], [1, 2, 1, 4]);
    assert_eq!([get("a", 5), get("b", 6)], [1, 6]);
}
