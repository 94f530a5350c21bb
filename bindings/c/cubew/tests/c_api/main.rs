//! Builds C and C++ programs against the installation, runs them, and reads what they wrote.

mod client;
mod failures;
mod faults;
mod installed;
mod mpi;
mod other_readers;
mod reports;
