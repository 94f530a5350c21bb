/** By name without `SCOREP_`. */
const variables: Record<string, string> = {
  ENABLE_PROFILING: "Whether a profile is recorded.",
  ENABLE_TRACING: "Whether an OTF2 trace is recorded.",
  ENABLE_UNWINDING: "Whether call paths are found by walking the stack.",
  VERBOSE: "Whether Score-P prints what it does.",
  TOTAL_MEMORY: "The memory for measurement in each process. A trace that outgrows it is flushed.",
  PAGE_SIZE: "The unit in which that memory is handed out.",
  EXPERIMENT_DIRECTORY: "The folder for the results. If empty, it is named after the time.",
  OVERWRITE_EXPERIMENT_DIRECTORY: "Whether an earlier folder of that name is replaced or renamed.",
  MACHINE_NAME: "The name of the root of the system tree.",
  ENABLE_SYSTEM_TREE_SEQUENCE_DEFINITIONS: "Saves memory at scale by dropping the nodes' names.",
  FORCE_CFG_FILES: "Whether the folder and this file are written even if nothing else is.",
  EXECUTABLE: "The program's file, in which function names are looked up.",
  TIMER: "The clock behind all times.",
  FILTERING_FILE: "The rules for the regions that are not measured.",
  SELECTIVE_CONFIG_FILE: "The regions, and their visits, during which the trace is recorded.",
  SUBSTRATE_PLUGINS: "Further libraries that receive the events.",
  PROFILING_MAX_CALLPATH_DEPTH: "Deeper calls are folded into one call path.",
  PROFILING_BASE_NAME: "The report's name, without its suffix.",
  PROFILING_FORMAT: "The kind of report: a value for each thread, or a summary of the threads.",
  PROFILING_ENABLE_CLUSTERING: "Whether similar iterations of a dynamic region are merged.",
  PROFILING_CLUSTER_COUNT: "The most clusters of iterations.",
  PROFILING_CLUSTERING_MODE: "How alike iterations must be in structure to share a cluster.",
  PROFILING_CLUSTERED_REGION: "The dynamic region to cluster. If empty, the first to end.",
  PROFILING_TASK_EXCHANGE_NUM: "How many task records of other threads gather before they go back.",
  PROFILING_ENABLE_CORE_FILES: "Whether the call tree is dumped when it turns out inconsistent.",
  TRACING_USE_SION: "Whether the trace goes into a few shared files, through SIONlib.",
  TRACING_MAX_PROCS_PER_SION_FILE: "How many processes share such a file.",
  METRIC_PAPI: "The PAPI hardware counters to record.",
  METRIC_PERF: "The Linux perf counters to record.",
  METRIC_RUSAGE: "The getrusage() counters to record.",
  METRIC_PLUGINS: "Libraries that supply further metrics.",
  SAMPLING_EVENTS: "What triggers a sample, and how often.",
  MPI_ENABLE_GROUPS: "The groups of MPI functions that are measured.",
  MPI_MEMORY_RECORDING: "Whether memory that MPI allocates for the program is tracked.",
  MEMORY_RECORDING: "Whether allocations and leaks are tracked.",
  CUDA_ENABLE: "The kinds of CUDA activity that are measured.",
  HIP_ENABLE: "The kinds of HIP activity that are measured.",
  OPENCL_ENABLE: "The kinds of OpenCL activity that are measured.",
  OPENACC_ENABLE: "The kinds of OpenACC activity that are measured.",
  KOKKOS_ENABLE: "The kinds of Kokkos activity that are measured.",
  LIBWRAP_PATH: "The folders in which wrapped libraries are looked for.",
};

const families: [RegExp, string][] = [
  [/_SEP$/, "The characters that separate the entries of the list of this name."],
  [/^METRIC_.*_PER_PROCESS$/, "Counters that are recorded once for each process."],
  [/^MPI_MAX_/, "How many of these MPI objects Score-P can track at a time."],
  [/^TOPOLOGY_/, "Whether topologies from this source are recorded."],
  [/_BUFFER/, "The size of a buffer for an accelerator's events."],
];

export function helpFor(variable: string): string {
  const name = variable.replace(/^SCOREP_/, "");
  if (Object.hasOwn(variables, name)) return variables[name]!;
  return families.find(([pattern]) => pattern.test(name))?.[1] ?? "";
}
