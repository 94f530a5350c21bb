//! Ordered membership as linked lists in flat arrays: constant time to append, 8 bytes an item.

pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
struct List {
    first: u32,
    last: u32,
    len: u32,
}

const EMPTY: List = List { first: NONE, last: NONE, len: 0 };

#[derive(Clone, Copy, Debug, PartialEq)]
struct Item {
    owner: u32,
    next: u32,
}

/// Items that each belong to one owner or, with the owner [`NONE`], to the list of roots.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lists {
    roots: List,
    owners: Vec<List>,
    items: Vec<Item>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { roots: EMPTY, owners: Vec::new(), items: Vec::new() }
    }
}

impl Lists {
    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    pub(super) fn add_owner(&mut self) {
        self.owners.push(EMPTY);
    }

    #[inline]
    pub(super) fn add_item(&mut self, owner: u32) -> usize {
        assert!(owner == NONE || (owner as usize) < self.owners.len(), "undefined parent {owner}");
        let item = self.items.len();
        self.items.push(Item { owner, next: NONE });
        self.append(owner, item as u32);
        item
    }

    /// Like `count` calls of [`add_item`](Self::add_item).
    pub(super) fn add_items(&mut self, owner: u32, count: usize) {
        if count == 0 {
            return;
        }
        let first = self.add_item(owner) as u32;
        let last = first + count as u32 - 1;
        self.items.pop();
        self.items.extend((first..last).map(|item| Item { owner, next: item + 1 }));
        self.items.push(Item { owner, next: NONE });
        let list = self.list_mut(owner);
        list.last = last;
        list.len += last - first;
    }

    fn list_mut(&mut self, owner: u32) -> &mut List {
        if owner == NONE { &mut self.roots } else { &mut self.owners[owner as usize] }
    }

    #[inline]
    fn append(&mut self, owner: u32, item: u32) {
        let list = if owner == NONE { &mut self.roots } else { &mut self.owners[owner as usize] };
        match list.last {
            NONE => list.first = item,
            last => self.items[last as usize].next = item,
        }
        list.last = item;
        list.len += 1;
        self.items[item as usize] = Item { owner, next: NONE };
    }

    #[inline]
    pub(super) fn owner(&self, item: usize) -> u32 {
        self.items[item].owner
    }

    #[inline]
    pub(super) fn next(&self, item: usize) -> u32 {
        self.items[item].next
    }

    pub(super) fn last(&self, owner: usize) -> u32 {
        self.owners[owner].last
    }

    #[inline]
    pub(super) fn members(&self, owner: u32) -> Members<'_> {
        let list = if owner == NONE { self.roots } else { self.owners[owner as usize] };
        Members { items: &self.items, next: list.first, left: list.len as usize }
    }

    /// Moves those items of `owner` that `leaves` picks to the end of the roots.
    pub(super) fn release(&mut self, owner: u32, mut leaves: impl FnMut(usize) -> bool) {
        let members: Vec<usize> = self.members(owner).collect();
        self.owners[owner as usize] = EMPTY;
        for item in members {
            self.append(if leaves(item) { NONE } else { owner }, item as u32);
        }
    }

    /// Takes an item out of its owner's list. It still knows its owner.
    pub(super) fn unlink(&mut self, item: usize) {
        let owner = self.owner(item);
        let others: Vec<usize> = self.members(owner).filter(|&member| member != item).collect();
        *self.list_mut(owner) = EMPTY;
        others.into_iter().for_each(|member| self.append(owner, member as u32));
        self.items[item].next = NONE;
    }

    /// Appends an unlinked item to its owner's list.
    pub(super) fn relink(&mut self, item: usize) {
        self.append(self.owner(item), item as u32);
    }

    pub(super) fn renumber_items(&mut self, new_ids: &[u32]) {
        for list in self.owners.iter_mut().chain([&mut self.roots]) {
            list.first = renumbered(list.first, new_ids);
            list.last = renumbered(list.last, new_ids);
        }
        for item in &mut self.items {
            item.next = renumbered(item.next, new_ids);
        }
        permute(&mut self.items, new_ids);
    }

    pub(super) fn renumber_owners(&mut self, new_ids: &[u32]) {
        for item in &mut self.items {
            item.owner = renumbered(item.owner, new_ids);
        }
        permute(&mut self.owners, new_ids);
    }
}

fn renumbered(link: u32, new_ids: &[u32]) -> u32 {
    if link == NONE { NONE } else { new_ids[link as usize] }
}

/// Moves element `i` to place `new_ids[i]`.
pub(super) fn permute<T: Clone>(elements: &mut [T], new_ids: &[u32]) {
    let before = elements.to_vec();
    for (element, &id) in before.into_iter().zip(new_ids) {
        elements[id as usize] = element;
    }
}

#[derive(Clone)]
pub(super) struct Members<'a> {
    items: &'a [Item],
    next: u32,
    left: usize,
}

impl Iterator for Members<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        self.left = self.left.checked_sub(1)?;
        let item = self.next as usize;
        self.next = self.items[item].next;
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Members<'_> {}
