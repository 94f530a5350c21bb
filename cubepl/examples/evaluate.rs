//! Evaluates an expression over a row of three numbers, which every metric stands for.

use std::convert::Infallible;

use cubepl::{Evaluator, Facts, Lanes, Library, Reference, Scope};

struct Row;

impl Facts for Row {}

impl Scope for Row {
    type Error = Infallible;

    fn lanes(&self) -> usize {
        3
    }

    fn reference(&mut self, _: Reference) -> Result<Lanes, Infallible> {
        Ok(vec![1.0, 2.0, 3.0].into())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut library = Library::default();
    let mut program = library.compile("max(2 * metric::time(), 3)")?;
    program.link(|_| Some(0));
    let row = Evaluator::new(&library, &program, Row).evaluate(&mut Row);
    println!("{:?}", row.map_err(|failure| format!("{failure:?}"))?.into_vec(3));
    Ok(())
}
