//! Values to and from their packed form on disk.

use bytemuck::{cast_slice, cast_slice_mut};
use byteorder::{BigEndian, ByteOrder as _, LittleEndian};

use super::composite::{MAX_MEASUREMENTS, MAX_TERMS};
use super::value_type::Lane;
use super::{ValueType, Values, ValuesRef};
use crate::{Error, Result};

/// The byte order of a metric's index and data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// The least significant byte comes first.
    Little,
    /// The most significant byte comes first.
    Big,
}

impl ByteOrder {
    /// This machine's order, in which reports are written.
    pub const NATIVE: Self = if cfg!(target_endian = "big") { Self::Big } else { Self::Little };

    /// Reads an unsigned integer of one to eight bytes.
    #[inline(always)]
    pub fn read(self, bytes: &[u8]) -> u64 {
        match self {
            Self::Little => LittleEndian::read_uint(bytes, bytes.len()),
            Self::Big => BigEndian::read_uint(bytes, bytes.len()),
        }
    }

    /// Reads all integers of four bytes.
    pub(crate) fn read_u32s(self, bytes: &[u8]) -> Vec<u32> {
        let mut numbers = vec![0; bytes.len() / 4];
        let whole = &bytes[..4 * numbers.len()];
        match self {
            Self::Little => LittleEndian::read_u32_into(whole, &mut numbers),
            Self::Big => BigEndian::read_u32_into(whole, &mut numbers),
        }
        numbers
    }

    /// Brings words from this order into the machine's.
    fn convert(self, words: &mut [u64]) {
        match self {
            Self::Little => LittleEndian::from_slice_u64(words),
            Self::Big => BigEndian::from_slice_u64(words),
        }
    }
}

/// A field of a composite value on disk. In memory each is a double.
#[derive(Clone, Copy)]
enum Field {
    U32,
    I32,
    F64,
}

const STATISTICS: [Field; 5] = [Field::U32, Field::F64, Field::F64, Field::F64, Field::F64];
const TERM: [Field; 4] = [Field::F64, Field::I32, Field::U32, Field::I32];
const MEASUREMENT: [Field; 3] = [Field::U32, Field::F64, Field::F64];

fn scale_function_fields(terms: usize, measurements: usize) -> Option<impl Iterator<Item = Field>> {
    let repeat = |fields: &'static [Field], count| fields.iter().cycle().take(count * fields.len());
    (terms <= MAX_TERMS && measurements <= MAX_MEASUREMENTS).then(|| {
        let counts = repeat(&[Field::U32], 2);
        counts.chain(repeat(&TERM, terms)).chain(repeat(&MEASUREMENT, measurements)).copied()
    })
}

fn unpack(fields: impl Iterator<Item = Field>, order: ByteOrder, bytes: &[u8], out: &mut [u64]) {
    let mut rest = bytes;
    for (field, word) in fields.zip(out) {
        let head;
        (head, rest) = rest.split_at(if matches!(field, Field::F64) { 8 } else { 4 });
        *word = match field {
            Field::U32 => (order.read(head) as f64).to_bits(),
            Field::I32 => f64::from(order.read(head) as i32).to_bits(),
            Field::F64 => order.read(head),
        };
    }
}

fn pack(fields: impl Iterator<Item = Field>, numbers: &[f64], out: &mut Vec<u8>) -> Result<()> {
    for (field, &number) in fields.zip(numbers) {
        match field {
            Field::U32 if !(0.0..=u32::MAX.into()).contains(&number) => {
                return Err(Error::invalid(format!("the count {number} does not fit 32 bits")));
            }
            Field::U32 => out.extend((number as u32).to_ne_bytes()),
            Field::I32 => out.extend((number as i32).to_ne_bytes()),
            Field::F64 => out.extend(number.to_ne_bytes()),
        }
    }
    Ok(())
}

/// Whether a value's bytes on disk are its words in memory, apart from their order.
fn is_whole_words(value_type: ValueType) -> bool {
    value_type.size() == 8 * value_type.fields()
}

fn widen(value_type: ValueType, word: u64) -> u64 {
    let spare_bits = 64 - 8 * value_type.size();
    match value_type.lane() {
        Lane::Signed => ((word << spare_bits) as i64 >> spare_bits) as u64,
        _ => word << spare_bits >> spare_bits,
    }
}

impl Values {
    /// Becomes `len` values, decoded from the bytes that `read` puts into the buffer it is given.
    ///
    /// The allocation is reused, and 64-bit types are read straight into it.
    #[doc(hidden)]
    pub fn decode(
        &mut self,
        value_type: ValueType,
        len: usize,
        order: ByteOrder,
        read: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        self.value_type = value_type;
        self.words.resize(len * value_type.fields(), 0);
        if is_whole_words(value_type) {
            read(cast_slice_mut(&mut self.words))?;
            order.convert(&mut self.words);
            return Ok(());
        }
        let mut packed = vec![0; len * value_type.size()];
        read(&mut packed)?;
        let values = self.words.chunks_exact_mut(value_type.fields());
        for (words, bytes) in values.zip(packed.chunks_exact(value_type.size())) {
            match value_type {
                ValueType::TauAtomic => unpack(STATISTICS.into_iter(), order, bytes, words),
                ValueType::ScaleFunction => {
                    let count = |at: usize| order.read(&bytes[at..at + 4]) as usize;
                    let fields = scale_function_fields(count(0), count(4))
                        .ok_or_else(|| Error::damaged("a SCALE_FUNC value has too many terms"))?;
                    words.fill(0);
                    unpack(fields, order, bytes, words);
                }
                _ => words[0] = widen(value_type, order.read(bytes)),
            }
        }
        Ok(())
    }
}

impl<'a> ValuesRef<'a> {
    /// The values as a metric of `value_type` stores them, in this machine's byte order.
    ///
    /// Doubles suit any of the three double types, and integers any scalar type that holds them.
    /// Anything else fails. `scratch` is used only if the bytes in memory do not serve.
    #[doc(hidden)]
    pub fn encode<'b>(self, value_type: ValueType, scratch: &'b mut Vec<u8>) -> Result<&'b [u8]>
    where
        'a: 'b,
    {
        let own_type = self.value_type;
        let scalars = own_type.is_scalar() && value_type.is_scalar();
        let same_lane = own_type == value_type || (scalars && own_type.lane() == value_type.lane());
        if same_lane && is_whole_words(value_type) {
            return Ok(cast_slice(self.words));
        }
        scratch.clear();
        if own_type.is_integer() && value_type.is_integer() {
            self.encode_integers(value_type, scratch)?;
        } else if own_type.is_integer() && scalars {
            scratch.extend_from_slice(cast_slice(&self.to_f64()));
        } else if same_lane {
            self.encode_composites(scratch)?;
        } else {
            return Err(Error::invalid(format!(
                "{own_type} values cannot be stored as {value_type}"
            )));
        }
        Ok(scratch)
    }

    fn encode_integers(self, value_type: ValueType, out: &mut Vec<u8>) -> Result<()> {
        let size = value_type.size();
        let low_bytes = if ByteOrder::NATIVE == ByteOrder::Big { 8 - size..8 } else { 0..size };
        let sign_differs = self.value_type.lane() != value_type.lane();
        for (index, &word) in self.words.iter().enumerate() {
            if widen(value_type, word) != word || (sign_differs && word >> 63 != 0) {
                let number = self.get(index).to_f64();
                return Err(Error::invalid(format!("{number} does not fit {value_type}")));
            }
            out.extend_from_slice(&word.to_ne_bytes()[low_bytes.clone()]);
        }
        Ok(())
    }

    fn encode_composites(self, out: &mut Vec<u8>) -> Result<()> {
        let numbers: &[f64] = cast_slice(self.words);
        for (index, value) in numbers.chunks_exact(self.value_type.fields()).enumerate() {
            if self.value_type == ValueType::TauAtomic {
                pack(STATISTICS.into_iter(), value, out)?;
            } else {
                let fields = scale_function_fields(value[0] as usize, value[1] as usize)
                    .ok_or_else(|| Error::invalid("a SCALE_FUNC value has too many terms"))?;
                pack(fields, value, out)?;
                out.resize((index + 1) * self.value_type.size(), 0);
            }
        }
        Ok(())
    }
}
