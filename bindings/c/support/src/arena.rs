const CHUNK: usize = 1024;

/// Values that keep their address, without a heap block for each.
#[derive(Debug)]
pub struct Arena<T> {
    chunks: Vec<Vec<T>>,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { chunks: Vec::new() }
    }
}

impl<T> Arena<T> {
    /// Stores a value, which stays in its place until the arena is dropped.
    #[inline]
    pub fn add(&mut self, value: T) -> &T {
        if self.chunks.last().is_none_or(|chunk| chunk.len() == CHUNK) {
            self.chunks.push(Vec::with_capacity(CHUNK));
        }
        let chunk = self.chunks.last_mut().expect("there is a chunk with room");
        chunk.push(value);
        &chunk[chunk.len() - 1]
    }

    /// The value that was added after `index` others.
    pub fn get(&self, index: usize) -> Option<&T> {
        self.chunks.get(index / CHUNK)?.get(index % CHUNK)
    }
}
