//! The numbers by which OTF2 tells kinds of events apart, and what its enumerations stand for.

use cube_format::{Paradigm, Role};

pub(super) const TIMESTAMP: u8 = 5;
pub(super) const ATTRIBUTES: u8 = 6;
pub(super) const BUFFER_FLUSH: u8 = 10;
pub(super) const MEASUREMENT_ON_OFF: u8 = 11;
pub(super) const ENTER: u8 = 12;
pub(super) const LEAVE: u8 = 13;
pub(super) const SEND: u8 = 14;
pub(super) const ISEND: u8 = 15;
pub(super) const ISEND_COMPLETE: u8 = 16;
pub(super) const IRECV_REQUEST: u8 = 17;
pub(super) const RECV: u8 = 18;
pub(super) const IRECV: u8 = 19;
pub(super) const REQUEST_TEST: u8 = 20;
pub(super) const REQUEST_CANCELLED: u8 = 21;
pub(super) const COLLECTIVE_BEGIN: u8 = 22;
pub(super) const COLLECTIVE_END: u8 = 23;
pub(super) const OMP_FORK: u8 = 24;
pub(super) const OMP_TASK_CREATE: u8 = 28;
pub(super) const OMP_TASK_SWITCH: u8 = 29;
pub(super) const OMP_TASK_COMPLETE: u8 = 30;
pub(super) const METRIC: u8 = 31;
pub(super) const PARAMETER_STRING: u8 = 32;
pub(super) const PARAMETER_INT: u8 = 33;
pub(super) const PARAMETER_UNSIGNED: u8 = 34;
pub(super) const RMA_COLLECTIVE_END: u8 = 38;
pub(super) const PUT: u8 = 46;
pub(super) const GET: u8 = 47;
pub(super) const ATOMIC: u8 = 48;
pub(super) const FORK: u8 = 53;
pub(super) const JOIN: u8 = 54;
pub(super) const TEAM_BEGIN: u8 = 55;
pub(super) const TEAM_END: u8 = 56;
pub(super) const TASK_SWITCH: u8 = 60;
pub(super) const CONTEXT_ENTER: u8 = 66;
pub(super) const CONTEXT_LEAVE: u8 = 67;
pub(super) const CONTEXT_SAMPLE: u8 = 68;
pub(super) const IO_BEGIN: u8 = 75;
pub(super) const IO_COMPLETE: u8 = 78;
pub(super) const IO_CANCELLED: u8 = 79;
pub(super) const PROGRAM_BEGIN: u8 = 83;
pub(super) const PROGRAM_END: u8 = 84;
pub(super) const COLLECTIVE_REQUEST: u8 = 85;
pub(super) const COLLECTIVE_COMPLETE: u8 = 86;
pub(super) const PROBE: u8 = 89;
pub(super) const MRECV: u8 = 90;
pub(super) const IMRECV_REQUEST: u8 = 91;
pub(super) const IMRECV: u8 = 92;
/// The last kind of event in OTF2 3.2.
pub(super) const LAST_KNOWN: u8 = IMRECV;

#[inline]
pub(super) fn has_no_length(code: u8) -> bool {
    matches!(code, ENTER | LEAVE | ISEND_COMPLETE | IRECV_REQUEST | REQUEST_TEST)
        || matches!(code, REQUEST_CANCELLED | OMP_FORK | OMP_TASK_CREATE..=OMP_TASK_COMPLETE)
}

/// Whether the order of an event among those of other threads of its process matters.
#[inline]
pub(super) fn concerns_other_threads(code: u8) -> bool {
    matches!(code, SEND..=COLLECTIVE_END | COLLECTIVE_REQUEST..=IMRECV | IO_BEGIN..=IO_CANCELLED)
        || matches!(code, FORK | TEAM_BEGIN | TASK_SWITCH | OMP_TASK_SWITCH)
}

/// The name of an event that is shown as an instant, and the names of its first fields.
///
/// Those fields are compressed integers, but for `#`, which is one byte. `#` and `-` are not shown.
pub(super) fn instant(code: u8) -> Option<(&'static str, &'static [&'static str])> {
    Some(match code {
        OMP_FORK => ("Fork", &["Threads"]),
        FORK => ("Fork", &["#", "Threads"]),
        25 | JOIN => ("Join", &[]),
        26 => ("Acquire lock", &["Lock"]),
        27 => ("Release lock", &["Lock"]),
        57 => ("Acquire lock", &["#", "Lock"]),
        58 => ("Release lock", &["#", "Lock"]),
        PUT => ("Put", &["-", "Rank", "Bytes"]),
        GET => ("Get", &["-", "Rank", "Bytes"]),
        ATOMIC => ("Atomic access", &["-", "Rank", "#", "Sent", "Received"]),
        62 => ("Create thread", &[]),
        64 => ("Wait for thread", &[]),
        IO_COMPLETE => ("Complete I/O", &["-", "Bytes"]),
        _ => return None,
    })
}

pub(super) fn paradigm(number: u8) -> Paradigm {
    use Paradigm::*;
    #[rustfmt::skip]
    const ALL: [Paradigm; 26] = [
        Unknown, User, Compiler, OpenMp, Mpi, Cuda, Measurement, Pthread,
        Hmpp, OmpSs, Hardware, Gaspi, Upc, Shmem, WinThread, QtThread,
        AceThread, TbbThread, OpenAcc, OpenCl, Mtapi, Sampling, Unknown, Hip,
        Kokkos, OpenMpTarget,
    ];
    ALL.get(usize::from(number)).copied().unwrap_or(Unknown)
}

pub(super) fn role(number: u8) -> Role {
    use Role::*;
    #[rustfmt::skip]
    const ALL: [Role; 41] = [
        Unknown, Function, Wrapper, Loop, Code, Parallel,
        Sections, Section, Workshare, Single, SingleBlock, Master,
        Critical, CriticalBlock, Atomic, Barrier, ImplicitBarrier, Flush,
        Ordered, OrderedBlock, Task, TaskCreate, TaskWait, OneToAll,
        AllToOne, AllToAll, OtherCollective, FileIo, PointToPoint, Rma,
        DataTransfer, Artificial, ThreadCreate, ThreadWait, UntiedTask, Allocate,
        Deallocate, Reallocate, FileIoMetadata, Cancel, Kernel,
    ];
    ALL.get(usize::from(number)).copied().unwrap_or(Unknown)
}

pub(super) fn collective_name(operation: u8) -> &'static str {
    const NAMES: [&str; 23] = [
        "barrier",
        "bcast",
        "gather",
        "gatherv",
        "scatter",
        "scatterv",
        "allgather",
        "allgatherv",
        "alltoall",
        "alltoallv",
        "alltoallw",
        "allreduce",
        "reduce",
        "reduce scatter",
        "scan",
        "exscan",
        "reduce scatter block",
        "create handle",
        "destroy handle",
        "allocate",
        "deallocate",
        "create handle and allocate",
        "destroy handle and deallocate",
    ];
    NAMES.get(usize::from(operation)).unwrap_or(&"unknown")
}
