use std::cell::Cell;
use std::mem::ManuallyDrop;

/// A growing array that C can read as `{ uint32_t size, capacity; T* data; }`.
#[derive(Debug)]
#[repr(C)]
pub struct List<T: Copy> {
    size: Cell<u32>,
    capacity: Cell<u32>,
    data: Cell<*mut T>,
}

impl<T: Copy> Default for List<T> {
    fn default() -> Self {
        let (size, capacity) = Default::default();
        Self { size, capacity, data: Cell::new(std::ptr::dangling_mut()) }
    }
}

impl<T: Copy> List<T> {
    /// The number of items.
    #[inline]
    pub fn size(&self) -> u32 {
        self.size.get()
    }

    /// One item.
    #[inline]
    pub fn get(&self, index: u32) -> Option<T> {
        // SAFETY: the first `size` items are initialised.
        (index < self.size()).then(|| unsafe { *self.data.get().add(index as usize) })
    }

    /// The items from `start` on.
    pub fn iter_from(&self, start: u32) -> impl Iterator<Item = T> {
        (start..).map_while(|index| self.get(index))
    }

    /// Appends an item. `data` may move.
    #[inline]
    pub fn push(&self, item: T) {
        let mut items = ManuallyDrop::new(self.take());
        items.push(item);
        self.capacity.set(u32::try_from(items.capacity()).expect("under 2^32 items"));
        self.size.set(items.len() as u32);
        self.data.set(items.as_mut_ptr());
    }

    /// Empties the list and returns its items.
    #[inline]
    pub fn take(&self) -> Vec<T> {
        let data = self.data.replace(std::ptr::dangling_mut());
        let (size, capacity) = (self.size.take(), self.capacity.take());
        // SAFETY: the parts are those of an empty vector, or of the one that `push` took apart.
        unsafe { Vec::from_raw_parts(data, size as usize, capacity as usize) }
    }
}

impl<T: Copy> Drop for List<T> {
    fn drop(&mut self) {
        self.take();
    }
}
