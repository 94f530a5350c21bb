//! Deflate's bit stream: least significant bit first.

/// Appends to a vector, in which [`reserve`](Self::reserve) must have made room.
pub(super) struct BitWriter<'a> {
    out: &'a mut Vec<u8>,
    state: State,
}

#[derive(Clone, Copy)]
struct State {
    position: usize,
    pending: u64,
    count: u32,
}

/// Writes into a slice, with its state in registers.
pub(super) struct Bits<'a> {
    out: &'a mut [u8],
    state: State,
}

impl<'a> BitWriter<'a> {
    pub(super) fn new(out: &'a mut Vec<u8>) -> Self {
        Self { state: State { position: out.len(), pending: 0, count: 0 }, out }
    }

    /// Lets `write` add at most `bit_count` bits.
    #[inline(always)]
    pub(super) fn reserve(&mut self, bit_count: usize, write: impl FnOnce(&mut Bits<'_>)) {
        self.out.resize(self.state.position + bit_count / 8 + 16, 0);
        let mut bits = Bits { out: self.out, state: self.state };
        write(&mut bits);
        bits.flush();
        self.state = bits.state;
    }

    /// Fills the current byte with zeros, and adds whole bytes.
    pub(super) fn append_aligned(&mut self, bytes: &[u8]) {
        self.out.truncate(self.state.position + usize::from(self.state.count > 0));
        self.out.extend_from_slice(bytes);
        self.state = State { position: self.out.len(), pending: 0, count: 0 };
    }

    pub(super) fn finish(mut self) {
        self.append_aligned(&[]);
    }
}

impl Bits<'_> {
    /// At most 56 bits may be put between two flushes.
    #[inline(always)]
    pub(super) fn put(&mut self, bits: u32, count: u32) {
        self.state.pending |= u64::from(bits) << self.state.count;
        self.state.count += count;
    }

    #[inline(always)]
    pub(super) fn flush(&mut self) {
        let State { position, pending, count } = &mut self.state;
        self.out[*position..*position + 8].copy_from_slice(&pending.to_le_bytes());
        *position += *count as usize / 8;
        *pending >>= *count & !7;
        *count &= 7;
    }
}
