//! The words for a region's paradigm and role, as Score-P 1 to 9 and OTF2 spell them.

/// Declares an enum whose variants have spellings. The first is the one that is written.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $first:literal $(| $other:literal)*,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            /// Not stated, or a word that is not known.
            Unknown,
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            /// The word that Score-P writes into a report.
            pub fn name(self) -> &'static str {
                match self {
                    Self::Unknown => "unknown",
                    $(Self::$variant => $first,)*
                }
            }

            /// What a word stands for, in any letter case and with `_` for a space.
            ///
            /// What follows a colon is ignored: `libwrap:fftw` is a wrapped library.
            pub fn from_name(name: &str) -> Self {
                let exactly = |word: &str| match word {
                    "unknown" | "" => Some(Self::Unknown),
                    $($first $(| $other)* => Some(Self::$variant),)*
                    _ => None,
                };
                let word = name.split_once(':').map_or(name, |(word, _)| word);
                let loosely = || exactly(&word.trim().to_ascii_lowercase().replace('_', " "));
                exactly(word).or_else(loosely).unwrap_or(Self::Unknown)
            }
        }
    };
}

words! {
    /// The programming model or the instrumentation that a region comes from.
    Paradigm {
        /// Regions that the programmer has marked.
        User = "user",
        /// Functions that a compiler has instrumented.
        Compiler = "compiler" | "pdt",
        /// Functions that were found by sampling.
        Sampling = "sampling",
        /// The measurement system itself.
        Measurement = "measurement" | "measurement system" | "epik",
        /// The hardware.
        Hardware = "hardware",
        /// MPI.
        Mpi = "mpi",
        /// SHMEM.
        Shmem = "shmem",
        /// GASPI.
        Gaspi = "gaspi",
        /// Unified Parallel C.
        Upc = "upc",
        /// OpenMP on the host.
        OpenMp = "openmp" | "omp" | "pomp",
        /// OmpSs.
        OmpSs = "ompss",
        /// POSIX threads.
        Pthread = "pthread" | "orphan thread",
        /// Windows threads.
        WinThread = "winthread",
        /// Qt threads.
        QtThread = "qtthread",
        /// ACE threads.
        AceThread = "acethread",
        /// Threading Building Blocks.
        TbbThread = "tbbthread",
        /// The Multicore Task Management API.
        Mtapi = "mtapi",
        /// OpenMP's offloading.
        OpenMpTarget = "openmp target" | "openmptarget",
        /// CUDA.
        Cuda = "cuda",
        /// HIP.
        Hip = "hip",
        /// OpenCL.
        OpenCl = "opencl",
        /// OpenACC.
        OpenAcc = "openacc",
        /// HMPP.
        Hmpp = "hmpp",
        /// Kokkos.
        Kokkos = "kokkos",
        /// File access outside MPI.
        Io = "io" | "posix" | "isoc",
        /// Memory allocation.
        Memory = "memory",
        /// A wrapped library.
        Library = "libwrap",
    }
}

words! {
    /// The part that a region plays in its paradigm.
    Role {
        /// A function.
        Function = "function",
        /// A function of a library or runtime.
        Wrapper = "wrapper",
        /// A loop.
        Loop = "loop",
        /// Any block of code.
        Code = "code",
        /// A block that the programmer has marked.
        User = "user",
        /// A phase of the program.
        Phase = "phase",
        /// A region whose every visit is recorded apart.
        Dynamic = "dynamic" | "dynamic phase" | "dynamic loop" | "dynamic function" | "dynamic loop phase",
        /// A parallel region.
        Parallel = "parallel",
        /// A construct that holds sections.
        Sections = "sections",
        /// One section.
        Section = "section",
        /// Fortran's work-sharing construct.
        Workshare = "workshare",
        /// A construct that one thread runs.
        Single = "single",
        /// The body of that construct.
        SingleBlock = "single sblock",
        /// A construct that the first thread runs.
        Master = "master" | "masked",
        /// Entering a critical section.
        Critical = "critical",
        /// The body of a critical section.
        CriticalBlock = "critical sblock",
        /// An atomic operation.
        Atomic = "atomic",
        /// A barrier.
        Barrier = "barrier",
        /// The barrier at the end of a construct.
        ImplicitBarrier = "implicit barrier" | "ibarrier",
        /// A memory fence.
        Flush = "flush",
        /// Entering an ordered section.
        Ordered = "ordered",
        /// The body of an ordered section.
        OrderedBlock = "ordered sblock",
        /// A task that stays on its thread.
        Task = "task",
        /// A task that may change threads.
        UntiedTask = "untied task" | "task untied",
        /// The creation of a task.
        TaskCreate = "task create" | "create task",
        /// Waiting for tasks.
        TaskWait = "taskwait" | "task wait",
        /// The cancellation of a construct.
        Cancel = "cancel",
        /// A collective operation from one to all.
        OneToAll = "one2all",
        /// A collective operation from all to one.
        AllToOne = "all2one",
        /// A collective operation among all.
        AllToAll = "all2all",
        /// Any other collective operation.
        OtherCollective = "other collective",
        /// A message between two processes.
        PointToPoint = "point2point",
        /// One-sided access to remote memory.
        Rma = "rma",
        /// A copy to or from a device.
        DataTransfer = "data transfer",
        /// Code that runs on a device.
        Kernel = "kernel",
        /// The start of such code.
        KernelLaunch = "kernel launch",
        /// Reading or writing a file.
        FileIo = "file io",
        /// Opening, closing or seeking in a file.
        FileIoMetadata = "file io metadata",
        /// The creation of a thread.
        ThreadCreate = "thread create",
        /// Waiting for a thread to end.
        ThreadWait = "thread wait",
        /// Allocating memory.
        Allocate = "allocate",
        /// Freeing memory.
        Deallocate = "deallocate",
        /// Resizing memory.
        Reallocate = "reallocate",
        /// A region that the measurement system has made up.
        Artificial = "artificial",
    }
}

#[test]
fn old_and_new_spellings_are_one_word() {
    assert_eq!(Paradigm::from_name("measurement_system"), Paradigm::Measurement);
    assert_eq!(Paradigm::from_name("libwrap:Qt"), Paradigm::Library);
    assert_eq!(Paradigm::from_name("OMP"), Paradigm::OpenMp);
    assert_eq!(Paradigm::from_name("OPENMP_TARGET").name(), "openmp target");
    assert_eq!(Role::from_name("file_io metadata"), Role::FileIoMetadata);
    assert_eq!(Role::from_name("TASK_UNTIED").name(), "untied task");
    assert_eq!(Role::from_name("juggling"), Role::Unknown);
}
