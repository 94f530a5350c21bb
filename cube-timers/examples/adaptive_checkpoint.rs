//! Spreads heat over a plate for five seconds, and saves it as often as a tenth of the time allows.
//!
//! Usage: `adaptive_checkpoint OUT.cubex`

use std::error::Error;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::time::Duration;

use cube_timers::{Checkpointer, Policy, Timers, region};

const SIDE: usize = 256;
const RUN_TIME: Duration = Duration::from_secs(5);

/// Each inner cell becomes the mean of its neighbours.
fn relax(plate: &[f64], next: &mut [f64]) {
    for row in 1..SIDE - 1 {
        for at in row * SIDE + 1..(row + 1) * SIDE - 1 {
            next[at] = (plate[at - 1] + plate[at + 1] + plate[at - SIDE] + plate[at + SIDE]) / 4.0;
        }
    }
}

fn save(plate: &[f64], mut file: &File) -> io::Result<()> {
    file.rewind()?;
    let mut text = BufWriter::new(file);
    plate.iter().try_for_each(|heat| writeln!(text, "{heat:24e}"))?;
    text.flush()
}

fn main() -> Result<(), Box<dyn Error>> {
    let report = std::env::args_os().nth(1).ok_or("usage: adaptive_checkpoint OUT.cubex")?;
    let (timers, file) = (Timers::global(), tempfile::tempfile()?);
    let mut plate = vec![20.0; SIDE * SIDE];
    plate[..SIDE].fill(100.0);
    let mut next = plate.clone();

    let whole = timers.scope(region!("main"));
    let mut checkpoints = Checkpointer::new(timers, Policy::new(0.1)?);
    while timers.elapsed() < RUN_TIME {
        let step = timers.scope(region!("step"));
        relax(&plate, &mut next);
        std::mem::swap(&mut plate, &mut next);
        drop(step);
        if checkpoints.decide().is_due() {
            checkpoints.run(|| save(&plate, &file))?;
        }
    }
    drop(whole);

    let snapshot = timers.snapshot();
    snapshot.write(report)?;
    print!("{snapshot}");
    Ok(())
}
