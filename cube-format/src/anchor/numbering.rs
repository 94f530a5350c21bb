//! The ids that an anchor states for one kind of entity, in document order.

use hashbrown::HashMap;

use crate::{Error, Result, limits};

#[derive(Debug)]
pub(super) struct Numbering {
    what: &'static str,
    limit: usize,
    count: usize,
    /// Stays empty while every id equals its place, as in most reports.
    stated: Vec<u64>,
}

impl Numbering {
    pub(super) fn new(what: &'static str, limit: usize) -> Self {
        Self { what, limit, count: 0, stated: Vec::new() }
    }

    #[inline]
    pub(super) fn push(&mut self, id: u64) -> Result<()> {
        if !self.stated.is_empty() || id != self.count as u64 {
            self.stated.extend(self.stated.len() as u64..self.count as u64);
            self.stated.push(id);
        }
        self.count += 1;
        limits::check(self.count as u64, self.limit as u64, self.what)
    }

    /// Finds the place in the document that has a stated id.
    pub(super) fn places(&self) -> impl Fn(u64) -> Option<u32> + use<> {
        let places: HashMap<u64, u32> = self.stated.iter().copied().zip(0..).collect();
        let count = self.count as u64;
        move |id| {
            if places.is_empty() {
                (id < count).then_some(id as u32)
            } else {
                places.get(&id).copied()
            }
        }
    }

    /// For each place its rank among the stated ids, or nothing if the two agree.
    pub(super) fn ranks(&self) -> Result<Option<Vec<u32>>> {
        if self.stated.is_empty() {
            return Ok(None);
        }
        let mut sorted: Vec<(u64, u32)> = self.stated.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::syntax(format!("two {} have the id {}", self.what, pair[0].0)));
        }
        let mut ranks = vec![0; self.count];
        for ((_, place), rank) in sorted.into_iter().zip(0..) {
            ranks[place as usize] = rank;
        }
        Ok(Some(ranks))
    }

    /// Like [`ranks`](Self::ranks), for ids that address values and so may have no gaps.
    pub(super) fn gapless_ranks(&self) -> Result<Option<Vec<u32>>> {
        if let Some(id) = self.stated.iter().find(|&&id| id >= self.count as u64) {
            let Self { what, count, .. } = self;
            return Err(Error::syntax(format!("one of the {count} {what} has the id {id}")));
        }
        self.ranks()
    }
}
