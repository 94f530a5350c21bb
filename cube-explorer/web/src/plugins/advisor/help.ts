/** By the key of a figure. */
export const help: Record<string, string> = {
  global: "Parallel efficiency times computation scaling.",
  parallel: "The share of the runtime that the average thread spends computing.",
  load_balance:
    "How evenly the computation is spread. If it is low, look for ranks that stand out in the system tree.",
  communication: "What is left once the busiest process's time in communication is taken off.",
  serialisation: "What is lost to waiting for others, even if the network took no time.",
  transfer: "What is lost to moving data. Fewer or smaller messages, or overlap, raise it.",
  process: "The efficiency between processes, as if each one's threads worked perfectly.",
  thread: "The efficiency of the threads within the processes.",
  amdahl: "What is lost because workers idle while the master runs serial code.",
  openmp_region: "What is lost inside parallel regions, to imbalance and synchronisation.",
  offload: "What is lost while the host is in the API of a device: copying, launching and waiting.",
  library: "What is spent in wrapped libraries, which does not count as computation.",
  mpi_parallel: "The parallel efficiency if all but MPI counts as useful.",
  mpi_load_balance: "How evenly the time outside MPI is spread.",
  mpi_communication: "What is lost to time in MPI on the busiest process.",
  openmp_parallel: "The part of the parallel efficiency that MPI does not explain.",
  openmp_load_balance: "The part of the load balance that MPI does not explain.",
  openmp_communication: "The part of the communication efficiency that MPI does not explain.",
  computation_scaling: "The total computing time of run B over that of this run.",
  instruction_scaling:
    "The instructions of run B over those of this run. Replicated work lowers it.",
  ipc_scaling: "Instructions per cycle against run B. Caches and memory bandwidth move it.",
  frequency_scaling: "The clock rate against run B.",
};
