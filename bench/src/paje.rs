//! Writes the Pajé trace of a simulated MPI solver: nested states, messages, a variable and marks.

use std::fmt::Arguments;
use std::fs::File;
use std::io::{self, BufWriter, Write};

const RANKS: usize = 64;
const RANKS_PER_HOST: usize = 16;
const NEIGHBOURS: [usize; 2] = [1, RANKS - 1];

/// The name and the fields of each kind of record. Its position is its id.
const RECORDS: [(&str, &str); 13] = [
    ("DefineContainerType", "Alias Type Name"),
    ("DefineStateType", "Alias Type Name"),
    ("DefineEventType", "Alias Type Name"),
    ("DefineVariableType", "Alias Type Name Color"),
    ("DefineLinkType", "Alias Type StartContainerType EndContainerType Name"),
    ("DefineEntityValue", "Alias Type Name Color"),
    ("CreateContainer", "Time Alias Type Container Name"),
    ("PushState", "Time Container Type Value"),
    ("PopState", "Time Container Type"),
    ("NewEvent", "Time Container Type Value"),
    ("SetVariable", "Time Container Type Value"),
    ("StartLink", "Time Container Type StartContainer Value Key Size"),
    ("EndLink", "Time Container Type EndContainer Value Key"),
];

const TYPES: &str = "\
0 HOST 0 Host
0 RANK HOST Process
1 STATE RANK Function
2 MARK RANK Mark
3 RESIDUAL RANK Residual \"0.2 0.4 0.8\"
4 MESSAGE 0 RANK RANK Message
5 PTP MESSAGE \"point to point\" \"0 0 0\"
5 checkpoint MARK Checkpoint \"1 0 0\"
";

const FUNCTIONS: &str = "main iteration exchange MPI_Irecv MPI_Isend MPI_Waitall solve smooth \
                         restrict prolong MPI_Allreduce";

/// The records of one iteration, each with its time in nanoseconds.
struct Simulation {
    records: Vec<(u64, String)>,
    clocks: [u64; RANKS],
    seed: u64,
}

impl Simulation {
    /// Lets about `nanoseconds` pass on a rank.
    fn work(&mut self, rank: usize, nanoseconds: u64) {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        self.clocks[rank] += nanoseconds / 2 + (self.seed >> 33) % nanoseconds;
    }

    fn record(&mut self, rank: usize, id: u8, fields: Arguments<'_>) {
        let time = self.clocks[rank];
        let (seconds, nanoseconds) = (time / 1_000_000_000, time % 1_000_000_000);
        self.records.push((time, format!("{id} {seconds}.{nanoseconds:09} {fields}\n")));
        self.work(rank, 200);
    }

    fn enter(&mut self, rank: usize, function: &str) {
        self.record(rank, 7, format_args!("rank{rank} STATE {function}"));
    }

    fn leave(&mut self, rank: usize) {
        self.record(rank, 8, format_args!("rank{rank} STATE"));
    }

    fn call(&mut self, rank: usize, function: &str, nanoseconds: u64) {
        self.enter(rank, function);
        self.work(rank, nanoseconds);
        self.leave(rank);
    }

    fn send_halos(&mut self, rank: usize, step: u64) {
        self.enter(rank, "exchange");
        for offset in NEIGHBOURS {
            let (peer, bytes) = ((rank + offset) % RANKS, 4096 << (step % 4));
            self.call(rank, "MPI_Irecv", 1500);
            self.enter(rank, "MPI_Isend");
            let key = format_args!("{rank}_{peer}_{step}");
            self.record(rank, 11, format_args!("0 MESSAGE rank{rank} PTP {key} {bytes}"));
            self.leave(rank);
        }
        self.enter(rank, "MPI_Waitall");
    }

    fn receive_halos(&mut self, rank: usize, step: u64, sent: &[u64; RANKS]) {
        for peer in NEIGHBOURS.map(|offset| (rank + offset) % RANKS) {
            self.clocks[rank] = self.clocks[rank].max(sent[peer] + 8000);
            self.record(rank, 12, format_args!("0 MESSAGE rank{rank} PTP {peer}_{rank}_{step}"));
        }
        self.leave(rank);
        self.leave(rank);
    }

    fn solve(&mut self, rank: usize) {
        self.enter(rank, "solve");
        for function in ["smooth", "restrict", "smooth", "prolong", "smooth"] {
            self.call(rank, function, 100_000 + 1000 * rank as u64);
        }
        self.leave(rank);
    }

    fn iterate(&mut self, step: u64) {
        for rank in 0..RANKS {
            self.enter(rank, "iteration");
            self.send_halos(rank, step);
        }
        let sent = self.clocks;
        for rank in 0..RANKS {
            self.receive_halos(rank, step, &sent);
            self.solve(rank);
            self.enter(rank, "MPI_Allreduce");
        }
        self.synchronise();
        for rank in 0..RANKS {
            self.work(rank, 5000);
            self.leave(rank);
            let residual = (rank + 1) as f64 / (step + 1) as f64;
            self.record(rank, 10, format_args!("rank{rank} RESIDUAL {residual:.6}"));
            if step % 50 == 49 {
                self.record(rank, 9, format_args!("rank{rank} MARK checkpoint"));
            }
            self.leave(rank);
        }
        self.synchronise();
    }

    fn synchronise(&mut self) {
        self.clocks = [self.clocks.into_iter().max().unwrap_or(0); RANKS];
    }

    /// Writes the records so far in the order of time, and tells their number.
    fn flush(&mut self, out: &mut impl Write) -> io::Result<u64> {
        self.records.sort_by_key(|record| record.0);
        let count = self.records.len() as u64;
        self.records.drain(..).try_for_each(|(_, line)| out.write_all(line.as_bytes()))?;
        Ok(count)
    }
}

fn write_definitions(out: &mut impl Write) -> io::Result<()> {
    for (id, (name, fields)) in RECORDS.into_iter().enumerate() {
        writeln!(out, "%EventDef Paje{name} {id}")?;
        for field in fields.split(' ') {
            let kind = match field {
                "Time" => "date",
                "Color" => "color",
                "Size" => "int",
                "Value" if name == "SetVariable" => "double",
                _ => "string",
            };
            writeln!(out, "% {field} {kind}")?;
        }
        writeln!(out, "%EndEventDef")?;
    }
    out.write_all(TYPES.as_bytes())?;
    for (at, function) in FUNCTIONS.split(' ').enumerate() {
        let red = if function.starts_with("MPI") { 0.9 } else { 0.2 };
        writeln!(out, "5 {function} STATE {function} \"{red} 0.{} 0.{}\"", at % 7 + 2, at % 3 * 3)?;
    }
    for rank in 0..RANKS {
        let host = rank / RANKS_PER_HOST;
        if rank % RANKS_PER_HOST == 0 {
            writeln!(out, "6 0 host{host} HOST 0 node{host:02}")?;
        }
        writeln!(out, "6 0 rank{rank} RANK host{host} \"Rank {rank}\"")?;
    }
    Ok(())
}

/// Writes whole iterations until there are at least `events` events, and tells how many there are.
pub(crate) fn write(path: &str, events: u64) -> io::Result<u64> {
    let mut out = BufWriter::new(File::create(path)?);
    write_definitions(&mut out)?;
    let mut simulation = Simulation { records: Vec::new(), clocks: [0; RANKS], seed: 1 };
    (0..RANKS).for_each(|rank| simulation.enter(rank, "main"));
    let (mut written, mut step) = (0, 0);
    while written < events {
        simulation.iterate(step);
        written += simulation.flush(&mut out)?;
        step += 1;
    }
    (0..RANKS).for_each(|rank| simulation.leave(rank));
    written += simulation.flush(&mut out)?;
    out.flush()?;
    Ok(written)
}
