//! The process's timers, for `cube_rs.timers`. Regions travel as their raw numbers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use cube_timers::{Checkpointer, Counter, Misuse, Parameter, Policy, Region, Timers};
use pyo3::prelude::*;

use crate::failure::{exception, invalid};

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Measurement>()?;
    module.add_class::<Checkpoints>()
}

fn seconds(seconds: f64) -> PyResult<Duration> {
    let malformed = |_| exception(invalid(format!("{seconds} is no time span")));
    Duration::try_from_secs_f64(seconds).map_err(malformed)
}

fn region(id: u32) -> PyResult<Region> {
    Region::from_raw(id).ok_or_else(|| exception(invalid(format!("there is no region {id}"))))
}

/// Misuse raises nothing, since it must not end the program. It shows in the reports.
fn measure(id: u32, call: impl FnOnce(&Timers, Region) -> Result<(), Misuse>) -> PyResult<bool> {
    Ok(call(Timers::global(), region(id)?).is_ok())
}

fn detached(
    py: Python<'_>,
    call: impl FnOnce(&Timers) -> cuber::Result<()> + Send,
) -> PyResult<()> {
    py.detach(|| call(Timers::global())).map_err(exception)
}

#[derive(FromPyObject)]
enum Argument {
    Number(f64),
    Text(String),
}

/// Holds the calls, to keep their short names apart from the module's others.
#[pyclass(frozen, module = "cube_rs._native")]
struct Measurement;

#[pyclass(frozen, module = "cube_rs._native")]
struct CounterHandle(Counter);

#[pymethods]
impl CounterHandle {
    fn add(&self, amount: f64) -> bool {
        Timers::global().count(self.0, amount).is_ok()
    }
}

#[pymethods]
impl Measurement {
    #[new]
    fn new() -> Self {
        Timers::global();
        Self
    }

    fn region(&self, name: &str, parameters: Vec<(String, Argument)>) -> u32 {
        let vary = |region: Region, (key, argument): &(String, Argument)| match argument {
            Argument::Number(number) => region.with_parameter(key, Parameter::Number(*number)),
            Argument::Text(text) => region.with_parameter(key, Parameter::Text(text)),
        };
        parameters.iter().fold(Region::new(name), vary).to_raw()
    }

    fn iteration(&self, number: u64) -> u32 {
        Region::iteration(number).to_raw()
    }

    fn with_source(&self, id: u32, file: &str, line: u32) -> PyResult<u32> {
        Ok(region(id)?.with_source(file, line).to_raw())
    }

    fn begin(&self, id: u32) -> PyResult<bool> {
        measure(id, Timers::begin)
    }

    fn end(&self, id: u32) -> PyResult<bool> {
        measure(id, Timers::end)
    }

    fn start(&self, id: u32) -> PyResult<bool> {
        measure(id, |timers, timer| timers.start(timer.into()))
    }

    fn stop(&self, id: u32) -> PyResult<bool> {
        measure(id, |timers, timer| timers.stop(timer.into()))
    }

    fn reset(&self, id: u32) -> PyResult<bool> {
        measure(id, |timers, timer| timers.reset(timer.into()))
    }

    fn read(&self, id: u32, is_timer: bool) -> PyResult<BTreeMap<String, Option<f64>>> {
        let (timers, region) = (Timers::global(), region(id)?);
        let quantities = timers.quantities();
        let reading = if is_timer { timers.read_timer(region.into()) } else { timers.read(region) };
        let names = quantities.iter().map(|quantity| quantity.name()).chain(["visits"]);
        Ok(names.map(|name| (name.to_owned(), reading.get(name))).collect())
    }

    fn counter(&self, name: &str, unit: &str) -> PyResult<CounterHandle> {
        Timers::global().counter(name, unit).map(CounterHandle).map_err(exception)
    }

    fn set_attribute(&self, key: &str, value: &str) {
        Timers::global().set_attribute(key, value);
    }

    fn advance(&self, time: f64) -> PyResult<()> {
        Timers::global().advance(seconds(time)?).map_err(exception)
    }

    fn text(&self) -> String {
        Timers::global().snapshot().to_string()
    }

    fn configure(&self, py: Python<'_>, settings: &str) -> PyResult<()> {
        detached(py, |timers| timers.configure(settings))
    }

    fn write(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        detached(py, |timers| timers.snapshot().write(path))
    }

    fn restore(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        detached(py, |timers| timers.restore(path))
    }

    fn finish(&self, py: Python<'_>) -> PyResult<()> {
        detached(py, Timers::finish)
    }
}

#[pyclass(module = "cube_rs._native")]
struct Checkpoints(Checkpointer);

#[pymethods]
impl Checkpoints {
    #[new]
    fn new(
        fraction: f64,
        strict: bool,
        shortest_gap: f64,
        longest_gap: Option<f64>,
        deadline: Option<f64>,
    ) -> PyResult<Self> {
        let mut policy = Policy::new(fraction).map_err(exception)?;
        (policy.strict, policy.shortest_gap) = (strict, seconds(shortest_gap)?);
        policy.longest_gap = longest_gap.map(seconds).transpose()?;
        policy.deadline = deadline.map(seconds).transpose()?;
        Ok(Self(Checkpointer::new(Timers::global(), policy)))
    }

    fn is_due(&mut self) -> bool {
        self.0.decide().is_due()
    }

    fn begin(&mut self) -> bool {
        self.0.begin().is_ok()
    }

    fn end(&mut self) -> bool {
        self.0.end().is_ok()
    }
}
