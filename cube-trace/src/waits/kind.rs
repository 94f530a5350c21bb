//! The kinds of waiting, under Scalasca's names.

/// Why a thread waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum WaitKind {
    /// A receive waits for its send to begin.
    LateSender,
    /// A send waits for its receive to be posted.
    LateReceiver,
    /// A member of an MPI barrier waits for the last one.
    Barrier,
    /// A member of an operation such as `MPI_Allreduce` waits for the last one.
    AllToAll,
    /// A member of a broadcast or a scatter waits for the root.
    LateBroadcast,
    /// The root of a reduction or a gather waits for the last member.
    EarlyReduce,
    /// A member of a scan waits for the last of the lower ranks.
    EarlyScan,
    /// A rank waits in `MPI_Finalize` for the last one.
    Finalize,
    /// A thread waits for the last one at the end of an OpenMP construct.
    ImplicitBarrier,
    /// A thread waits for the last one at `omp barrier`.
    ExplicitBarrier,
    /// An OpenMP worker waits while its master is outside parallel regions.
    IdleThreads,
}

impl WaitKind {
    /// All kinds.
    pub const ALL: [Self; 11] = [
        Self::LateSender,
        Self::LateReceiver,
        Self::Barrier,
        Self::AllToAll,
        Self::LateBroadcast,
        Self::EarlyReduce,
        Self::EarlyScan,
        Self::Finalize,
        Self::ImplicitBarrier,
        Self::ExplicitBarrier,
        Self::IdleThreads,
    ];

    fn names(self) -> [&'static str; 3] {
        match self {
            Self::LateSender => ["mpi_latesender", "delay_latesender", "Late sender"],
            Self::LateReceiver => ["mpi_latereceiver", "delay_latereceiver", "Late receiver"],
            Self::Barrier => ["mpi_barrier_wait", "delay_barrier", "Wait at barrier"],
            Self::AllToAll => ["mpi_wait_nxn", "delay_n2n", "Wait at N x N"],
            Self::LateBroadcast => ["mpi_latebroadcast", "delay_12n", "Late broadcast"],
            Self::EarlyReduce => ["mpi_earlyreduce", "delay_n21", "Early reduce"],
            Self::EarlyScan => ["mpi_earlyscan", "delay_scan", "Early scan"],
            Self::Finalize => ["mpi_finalize_wait", "delay_finalize", "Wait at finalize"],
            Self::ImplicitBarrier => {
                ["omp_ibarrier_wait", "delay_ompbarrier", "Wait at implicit barrier"]
            }
            Self::ExplicitBarrier => {
                ["omp_ebarrier_wait", "delay_ompbarrier", "Wait at explicit barrier"]
            }
            Self::IdleThreads => ["omp_idle_threads", "delay_ompidle", "Idle threads"],
        }
    }

    /// The unique name of the metric that holds this waiting, such as `mpi_latesender`.
    pub fn metric(self) -> &'static str {
        self.names()[0]
    }

    /// That of the metric that charges it to its direct causes. With `_longterm` appended, it is
    /// the one for causes whose delay was passed on by other waits.
    pub fn delay_metric(self) -> &'static str {
        self.names()[1]
    }

    /// The name to show, such as `Late sender`.
    pub fn name(self) -> &'static str {
        self.names()[2]
    }

    /// Whether processes wait for each other, and not the threads of one.
    pub fn is_mpi(self) -> bool {
        self < Self::ImplicitBarrier
    }
}

/// Time in a collective operation after its first member has left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Completion {
    Init,
    Barrier,
    AllToAll,
}

impl Completion {
    pub(super) const ALL: [Self; 3] = [Self::Init, Self::Barrier, Self::AllToAll];

    /// The unique name of its metric, and the name to show.
    pub(super) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Init => ("mpi_init_completion", "Start-up completion"),
            Self::Barrier => ("mpi_barrier_completion", "Barrier completion"),
            Self::AllToAll => ("mpi_nxn_completion", "N x N completion"),
        }
    }
}
