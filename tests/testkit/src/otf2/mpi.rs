//! Simulates an MPI program, and so knows beforehand how long each rank waits.

use std::collections::BTreeMap;

use super::Field::{Byte, N};
use super::*;

const MAIN: u64 = 0;
const FIRST_CALL: u64 = 4;
const CALLS: [&str; 10] = [
    "MPI_Send",
    "MPI_Recv",
    "MPI_Irecv",
    "MPI_Wait",
    "MPI_Ssend",
    "MPI_Barrier",
    "MPI_Allreduce",
    "MPI_Bcast",
    "MPI_Reduce",
    "MPI_Scan",
];

/// Each call of MPI takes one tick once it can go on.
#[derive(Debug)]
pub struct Simulation {
    pub archive: Archive,
    pub clocks: Vec<u64>,
    /// By the name of a metric, the ticks of each rank.
    pub waiting: BTreeMap<&'static str, Vec<f64>>,
}

impl Simulation {
    pub fn new(ranks: usize) -> Self {
        let mut archive = Archive::with_ranks(ranks as u64);
        (FIRST_CALL..).zip(CALLS).for_each(|(id, name)| archive.region(id, name, 1, 4));
        (0..ranks as u64).for_each(|rank| archive.events(rank, &[(0, ENTER, &[MAIN])]));
        Self { archive, clocks: vec![0; ranks], waiting: BTreeMap::new() }
    }

    /// Works in the region `a`, `b` or `c`, which have the numbers 1 to 3.
    pub fn work(&mut self, rank: usize, region: u64, ticks: u64) {
        let start = self.clocks[rank];
        self.clocks[rank] += ticks;
        self.archive
            .events(rank as u64, &[(start, ENTER, &[region]), (start + ticks, LEAVE, &[region])]);
    }

    /// A call that cannot go on before `ready`. `write` adds its events, given its start and end.
    fn call(
        &mut self,
        rank: usize,
        name: &str,
        (metric, ready): (&'static str, u64),
        write: impl FnOnce(&mut Archive, u64, u64),
    ) {
        let region =
            FIRST_CALL + CALLS.iter().position(|&it| it == name).expect("it is known") as u64;
        let start = self.clocks[rank];
        let end = start.max(ready) + 1;
        if ready > start {
            let ranks = self.clocks.len();
            self.waiting.entry(metric).or_insert_with(|| vec![0.0; ranks])[rank] +=
                (ready - start) as f64;
        }
        self.archive.events(rank as u64, &[(start, ENTER, &[region])]);
        write(&mut self.archive, start, end);
        self.archive.events(rank as u64, &[(end, LEAVE, &[region])]);
        self.clocks[rank] = end;
    }

    /// A message whose send returns at once or, if `is_synchronous`, when its receive has begun.
    pub fn message(&mut self, from: usize, to: usize, is_synchronous: bool) {
        let (sent, posted) = (self.clocks[from], self.clocks[to]);
        let (name, ready) = if is_synchronous { ("MPI_Ssend", posted) } else { ("MPI_Send", 0) };
        self.call(from, name, ("mpi_latereceiver", ready), |archive, start, _| {
            archive.events(from as u64, &[(start, SEND, &[to as u64, 0, 0, 8])]);
        });
        self.call(to, "MPI_Recv", ("mpi_latesender", sent), |archive, _, end| {
            archive.events(to as u64, &[(end, RECV, &[from as u64, 0, 0, 8])]);
        });
    }

    /// A message whose receiver works between posting the receive and waiting for it.
    pub fn overlapped_message(&mut self, from: usize, to: usize, work: u64) {
        let (sent, request) = (self.clocks[from], self.clocks[to]);
        self.call(from, "MPI_Send", ("", 0), |archive, start, _| {
            archive.events(from as u64, &[(start, SEND, &[to as u64, 0, 0, 8])]);
        });
        self.call(to, "MPI_Irecv", ("", 0), |archive, start, _| {
            archive.events(to as u64, &[(start, POST, &[request])]);
        });
        self.work(to, 3, work);
        self.call(to, "MPI_Wait", ("mpi_latesender", sent), |archive, _, end| {
            archive.events(to as u64, &[(end, IRECV, &[from as u64, 0, 0, 8, request])]);
        });
    }

    /// One of `MPI_Barrier`, `MPI_Allreduce`, `MPI_Bcast`, `MPI_Reduce` and `MPI_Scan`, on all ranks.
    pub fn collective(&mut self, name: &str, root: usize) {
        let starts = self.clocks.clone();
        let last = starts.iter().copied().max().unwrap_or(0);
        let mut last_of_lower = 0;
        for rank in 0..starts.len() {
            let (operation, wait) = match name {
                "MPI_Barrier" => (0, ("mpi_barrier_wait", last)),
                "MPI_Allreduce" => (11, ("mpi_wait_nxn", last)),
                "MPI_Bcast" => (1, ("mpi_latebroadcast", starts[root])),
                "MPI_Reduce" => (12, ("mpi_earlyreduce", if rank == root { last } else { 0 })),
                _ => (14, ("mpi_earlyscan", last_of_lower)),
            };
            last_of_lower = last_of_lower.max(starts[rank]);
            self.call(rank, name, wait, |archive, start, end| {
                archive.event(rank as u64, start, COLLECTIVE_BEGIN, &[]);
                let fields = [Byte(operation), N(0), N(root as u64), N(8), N(8)];
                archive.event(rank as u64, end, COLLECTIVE_END, &fields);
            });
        }
    }

    /// Lets each rank leave `main`.
    pub fn finish(&mut self) {
        for (rank, &end) in (0..).zip(&self.clocks) {
            self.archive.events(rank, &[(end, LEAVE, &[MAIN])]);
        }
    }
}
