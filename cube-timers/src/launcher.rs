//! The rank that a launcher gives the process.

/// The variables with the rank and the number of ranks. MPI's come before those of the batch
/// system, which may describe only the launcher's daemon.
const LAUNCHERS: [(&str, Option<&str>); 5] = [
    ("OMPI_COMM_WORLD_RANK", Some("OMPI_COMM_WORLD_SIZE")),
    ("PMI_RANK", Some("PMI_SIZE")),
    ("PALS_RANKID", None),
    ("SLURM_PROCID", Some("SLURM_STEP_NUM_TASKS")),
    ("PMIX_RANK", None),
];

/// The rank, if a launcher has started this process as one of several.
pub(crate) fn launcher_rank() -> Option<u32> {
    let number = |name| std::env::var(name).ok()?.trim().parse::<u32>().ok();
    let found = LAUNCHERS.iter().find_map(|&(rank, size)| {
        let (rank, size) = (number(rank)?, size.map(number));
        (rank > 0 || size != Some(None)).then_some((rank, size.flatten()))
    });
    found.filter(|&(_, size)| size != Some(1)).map(|(rank, _)| rank)
}
