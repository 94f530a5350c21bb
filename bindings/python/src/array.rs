//! Numbers that become a NumPy array without a copy.

use std::convert::Infallible;

use cube_analysis::export::plain_numbers;
use cuber::{Error, ErrorKind, Result, Values};
use numpy::IntoPyArray;
use pyo3::prelude::*;

/// A vector of 64-bit numbers.
pub(crate) struct Array(Values);

impl Array {
    /// One number for each value.
    pub(crate) fn plain(values: Values) -> Self {
        Self(plain_numbers(values))
    }

    /// All fields of each value.
    pub(crate) fn raw(values: Values) -> Self {
        Self(values)
    }
}

/// Fails if the system refuses this many numbers; running into that would end the interpreter.
pub(crate) fn check_room(factors: [usize; 3]) -> Result<()> {
    let count = factors.into_iter().fold(1, usize::saturating_mul);
    Vec::<u64>::new().try_reserve_exact(count).map_err(|_| {
        let cause = format!("there is no memory for {count} numbers; ask for fewer at a time");
        Error::new(ErrorKind::Io(std::io::ErrorKind::OutOfMemory), cause)
    })
}

impl<'py> IntoPyObject<'py> for Array {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Infallible> {
        let is_signed = self.0.as_i64().is_some();
        let is_unsigned = self.0.as_u64().is_some();
        let words = self.0.into_words();
        Ok(if is_unsigned {
            words.into_pyarray(py).into_any()
        } else if is_signed {
            bytemuck::cast_vec::<_, i64>(words).into_pyarray(py).into_any()
        } else {
            bytemuck::cast_vec::<_, f64>(words).into_pyarray(py).into_any()
        })
    }
}
