//! Numbers that `numpy.asarray` takes over without a copy.

use cube_analysis::export::plain_numbers;
use cuber::{Error, ErrorKind, Result, Values};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// A vector of 64-bit numbers. NumPy keeps this object alive, and Rust never looks at them again.
#[pyclass(module = "cube_rs._native")]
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

#[pymethods]
impl Array {
    #[getter(__array_interface__)]
    fn interface<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        fn address<T>(numbers: Option<&mut [T]>, kind: char) -> Option<(usize, char)> {
            numbers.map(|numbers| (numbers.as_mut_ptr().expose_provenance(), kind))
        }
        let values = &mut self.0;
        let (start, kind) = address(values.as_f64_mut(), 'f')
            .or_else(|| address(values.as_i64_mut(), 'i'))
            .or_else(|| address(values.as_u64_mut(), 'u'))
            .expect("numbers are doubles or integers");
        let order = if cfg!(target_endian = "little") { '<' } else { '>' };
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (values.len() * values.value_type().fields(),))?;
        interface.set_item("typestr", format!("{order}{kind}8"))?;
        interface.set_item("data", (start, false))?;
        Ok(interface)
    }
}
