<!-- The metric tree for the profiles of traces and the reports of timers, which carry no spec.
     Its unique names are Score-P's, on which the efficiencies and scripts rely.
     Its sorting of regions is that of cuber::RegionKind, and a test holds the two together. -->
<metrics>
  <metric>
    <uniq_name>time</uniq_name> <disp_name>Time</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
    <descr>The time of all threads</descr>
    <metric type="PREDERIVED_EXCLUSIVE">
      <uniq_name>execution</uniq_name> <disp_name>Execution</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
      <descr>The time in the program and its libraries</descr>
      <cubepl>${in_execution}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
      <cubeplinit>
        {
          global(in_execution); global(in_comp); global(in_mpi);
          global(in_mpi_management); global(in_mpi_init_exit); global(in_mpi_synchronization);
          global(in_mpi_communication); global(in_mpi_point2point); global(in_mpi_collective);
          global(in_mpi_rma_communication); global(in_mpi_io); global(in_shmem_time);
          global(in_omp_time); global(in_omp_barrier); global(in_omp_ebarrier);
          global(in_omp_ibarrier); global(in_pthread_time); global(in_offload_time);
          global(in_mpi_request_handling); global(in_overhead);
          ${i} = 0;
          while (${i} < ${cube::#regions}) {
            ${name} = ${cube::region::name}[${i}];
            ${paradigm} = ${cube::region::paradigm}[${i}];
            ${role} = ${cube::region::role}[${i}];

            // Pajé states no paradigms and roles.
            if (${paradigm} =~ /^(unknown)?$/) {
              if (${name} =~ /^P?MPI_/) { ${paradigm} = "mpi"; }
              elseif (${name} =~ /^shmem_/) { ${paradigm} = "shmem"; }
              elseif (${name} =~ /^(omp_|![$]omp )/) { ${paradigm} = "openmp"; }
              elseif (${name} =~ /^pthread_/) { ${paradigm} = "pthread"; }
              elseif (${name} =~ /^(cu|cuda|cl)[A-Z]/) { ${paradigm} = "cuda"; };
            };
            if (${role} =~ /^(unknown)?$/) {
              if (${name} =~ /^![$]omp (ibarrier|implicit barrier)/) { ${role} = "implicit barrier"; }
              elseif (${name} =~ /^![$]omp barrier/) { ${role} = "barrier"; }
              elseif (${name} =~ /^![$]omp (atomic|critical|ordered|flush|taskwait) *(@|$)/) { ${role} = "critical"; };
            };

            ${in_execution}[${i}] = 1;
            if (${name} eq "TRACE BUFFER FLUSH") {
              ${in_execution}[${i}] = 0;
              ${in_overhead}[${i}] = 1;
            } elseif (${paradigm} eq "mpi" and not(${name} eq "PARALLEL")) {
              ${has_mpi} = 1;
              ${in_mpi}[${i}] = 1;
              // By name, since only Score-P gives MPI's calls their roles.
              ${call} = lowercase(${name});
              if (${call} =~ /mpi_file_.*(read|write)/) {
                ${in_mpi_io}[${i}] = 1;
              } elseif (${call} =~ /mpi_(i?barrier|win_(fence|start|complete|post|wait|test|(un)?lock|flush|sync))/) {
                ${in_mpi_synchronization}[${i}] = 1;
              } elseif (${call} =~ /mpi_(wait|test|start|cancel|request_)/) {
                ${in_mpi_request_handling}[${i}] = 1;
              } elseif (${call} =~ /mpi_(i?[bsr]?send|i?m?recv|i?m?probe)/) {
                ${in_mpi_communication}[${i}] = 1; ${in_mpi_point2point}[${i}] = 1;
              } elseif (${call} =~ /mpi_i?(neighbor_)?(bcast|(all)?gather|scatter|alltoall|(all)?reduce|(ex)?scan)/) {
                ${in_mpi_communication}[${i}] = 1; ${in_mpi_collective}[${i}] = 1;
              } elseif (${call} =~ /mpi_(r?(put|get|accumulate|get_accumulate)|fetch_and_op|compare_and_swap)$/) {
                ${in_mpi_communication}[${i}] = 1; ${in_mpi_rma_communication}[${i}] = 1;
              } else {
                ${in_mpi_management}[${i}] = 1;
                if (${call} =~ /mpi_(init|init_thread|finalize)$/) { ${in_mpi_init_exit}[${i}] = 1; };
              };
            } elseif (${paradigm} =~ /^(shmem|gaspi|upc)$/) {
              ${has_shmem} = 1;
              ${in_shmem_time}[${i}] = 1;
            } elseif (${paradigm} eq "openmp") {
              ${has_openmp} = 1;
              if (${role} eq "barrier") {
                ${in_omp_time}[${i}] = 1; ${in_omp_barrier}[${i}] = 1; ${in_omp_ebarrier}[${i}] = 1;
              } elseif (${role} eq "implicit barrier") {
                ${in_omp_time}[${i}] = 1; ${in_omp_barrier}[${i}] = 1; ${in_omp_ibarrier}[${i}] = 1;
              } elseif (${role} =~ /^(atomic|critical|ordered|flush|taskwait|task create)$/ or ${name} =~ /^omp_.*_lock$/) {
                ${in_omp_time}[${i}] = 1;
              } else {
                ${in_comp}[${i}] = 1;
              };
            } elseif (${paradigm} =~ /thread$|^(ompss|mtapi)$/) {
              ${has_threads} = 1;
              ${in_pthread_time}[${i}] = 1;
            } elseif (${paradigm} =~ /^(cuda|hip|opencl|openacc|hmpp|openmp target)$/ and not(${role} eq "kernel")
                and not(uppercase(${cube::region::mod}[${i}]) =~ /_KERNEL$/)) {
              ${has_offload} = 1;
              ${in_offload_time}[${i}] = 1;
            } else {
              ${in_comp}[${i}] = 1;
            };
            ${i} = ${i} + 1;
          };

          if (${has_mpi} == 0) { cube::metric::set::mpi("value", "VOID"); };
          if (${has_shmem} == 0) { cube::metric::set::shmem_time("value", "VOID"); };
          if (${has_threads} == 0) { cube::metric::set::pthread_time("value", "VOID"); };
          if (${has_offload} == 0) { cube::metric::set::offload_time("value", "VOID"); };
          if (${has_openmp} == 0) {
            cube::metric::set::omp_time("value", "VOID");
            cube::metric::set::omp_idle_threads("value", "VOID");
          };
          return 0;
        }
      </cubeplinit>
      <metric type="PREDERIVED_EXCLUSIVE">
        <uniq_name>comp</uniq_name> <disp_name>Computation</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
        <descr>The program's own work</descr>
        <cubepl>${in_comp}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
      </metric>
      <metric type="PREDERIVED_EXCLUSIVE">
        <uniq_name>mpi</uniq_name> <disp_name>MPI</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
        <descr>The time in MPI</descr>
        <cubepl>${in_mpi}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
        <metric type="PREDERIVED_EXCLUSIVE">
          <uniq_name>mpi_management</uniq_name> <disp_name>Management</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
          <descr>Calls that move no data, such as those for communicators</descr>
          <cubepl>${in_mpi_management}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
          <metric type="PREDERIVED_EXCLUSIVE">
            <uniq_name>mpi_init_exit</uniq_name> <disp_name>Start-up and shutdown</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
            <descr>MPI_Init, MPI_Init_thread and MPI_Finalize</descr>
            <cubepl>${in_mpi_init_exit}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
          </metric>
        </metric>
        <metric type="PREDERIVED_EXCLUSIVE">
          <uniq_name>mpi_synchronization</uniq_name> <disp_name>Synchronisation</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
          <descr>Barriers, and the epochs of one-sided access</descr>
          <cubepl>${in_mpi_synchronization}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
        </metric>
        <metric type="PREDERIVED_EXCLUSIVE">
          <uniq_name>mpi_communication</uniq_name> <disp_name>Communication</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
          <descr>Calls that move data between processes</descr>
          <cubepl>${in_mpi_communication}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
          <metric type="PREDERIVED_EXCLUSIVE">
            <uniq_name>mpi_point2point</uniq_name> <disp_name>Point to point</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
            <descr>Sending, receiving and probing</descr>
            <cubepl>${in_mpi_point2point}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
          </metric>
          <metric type="PREDERIVED_EXCLUSIVE">
            <uniq_name>mpi_collective</uniq_name> <disp_name>Collective</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
            <descr>Collective operations other than barriers</descr>
            <cubepl>${in_mpi_collective}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
          </metric>
          <metric type="PREDERIVED_EXCLUSIVE">
            <uniq_name>mpi_rma_communication</uniq_name> <disp_name>One-sided</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
            <descr>Puts, gets and atomic accesses</descr>
            <cubepl>${in_mpi_rma_communication}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
          </metric>
        </metric>
        <metric type="PREDERIVED_EXCLUSIVE">
          <uniq_name>mpi_io</uniq_name> <disp_name>File access</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
          <descr>Reading and writing files</descr>
          <cubepl>${in_mpi_io}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
        </metric>
        <metric type="PREDERIVED_EXCLUSIVE">
          <uniq_name>mpi_request_handling</uniq_name> <disp_name>Requests</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
          <descr>Starting, testing and waiting for requests of any kind</descr>
          <cubepl>${in_mpi_request_handling}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
        </metric>
      </metric>
      <metric type="PREDERIVED_EXCLUSIVE">
        <uniq_name>shmem_time</uniq_name> <disp_name>SHMEM</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
        <descr>The time in SHMEM, GASPI and UPC</descr>
        <cubepl>${in_shmem_time}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
      </metric>
      <metric type="PREDERIVED_EXCLUSIVE">
        <uniq_name>omp_time</uniq_name> <disp_name>OpenMP</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
        <descr>Synchronising threads, and creating tasks</descr>
        <cubepl>${in_omp_time}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
        <metric type="PREDERIVED_EXCLUSIVE">
          <uniq_name>omp_barrier</uniq_name> <disp_name>Barriers</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
          <descr>The time at barriers, without the tasks that run there</descr>
          <cubepl>${in_omp_barrier}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
          <metric type="PREDERIVED_EXCLUSIVE">
            <uniq_name>omp_ebarrier</uniq_name> <disp_name>Explicit</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
            <descr>Barriers that the program asks for</descr>
            <cubepl>${in_omp_ebarrier}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
          </metric>
          <metric type="PREDERIVED_EXCLUSIVE">
            <uniq_name>omp_ibarrier</uniq_name> <disp_name>Implicit</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
            <descr>Barriers at the ends of constructs</descr>
            <cubepl>${in_omp_ibarrier}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
          </metric>
        </metric>
      </metric>
      <metric type="PREDERIVED_EXCLUSIVE">
        <uniq_name>pthread_time</uniq_name> <disp_name>Threads</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
        <descr>The time in POSIX threads and their like</descr>
        <cubepl>${in_pthread_time}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
      </metric>
      <metric type="PREDERIVED_EXCLUSIVE">
        <uniq_name>offload_time</uniq_name> <disp_name>Offloading</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
        <descr>The host's time in the API of a device</descr>
        <cubepl>${in_offload_time}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
      </metric>
    </metric>
    <metric type="PREDERIVED_EXCLUSIVE">
      <uniq_name>overhead</uniq_name> <disp_name>Overhead</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
      <descr>Flushing the buffer of the trace</descr>
      <cubepl>${in_overhead}[${calculation::region::id}] * metric::busy_time(e)</cubepl>
    </metric>
    <metric>
      <uniq_name>omp_idle_threads</uniq_name> <disp_name>Idle threads</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
      <descr>The time for which workers exist outside parallel regions</descr>
      <metric>
        <uniq_name>omp_limited_parallelism</uniq_name> <disp_name>Limited parallelism</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
        <descr>The idle time within parallel regions that use fewer threads</descr>
      </metric>
    </metric>
  </metric>
  <metric type="PREDERIVED_EXCLUSIVE" viztype="GHOST">
    <uniq_name>busy_time</uniq_name> <disp_name>Busy time</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
    <descr>The time without that of idle threads</descr>
    <cubepl>metric::time(e) - metric::omp_idle_threads(e)</cubepl>
  </metric>
  <metric type="EXCLUSIVE">
    <uniq_name>visits</uniq_name> <disp_name>Visits</disp_name> <dtype>UINT64</dtype> <uom>occ</uom>
    <descr>How often a region was entered</descr>
  </metric>
  <metric type="EXCLUSIVE">
    <uniq_name>imbalance</uniq_name> <disp_name>Computational imbalance</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
    <descr>How far each thread's computation is from the mean</descr>
    <metric type="EXCLUSIVE">
      <uniq_name>imbalance_above</uniq_name> <disp_name>Overload</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
      <descr>The computation above the mean</descr>
      <metric type="EXCLUSIVE">
        <uniq_name>imbalance_above_single</uniq_name> <disp_name>Single participant</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
        <descr>Overload on call paths that one thread runs</descr>
      </metric>
    </metric>
    <metric type="EXCLUSIVE">
      <uniq_name>imbalance_below</uniq_name> <disp_name>Underload</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
      <descr>The computation below the mean</descr>
      <metric type="EXCLUSIVE">
        <uniq_name>imbalance_below_bypass</uniq_name> <disp_name>Non-participation</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
        <descr>Underload of the threads that do not run a call path</descr>
        <metric type="EXCLUSIVE">
          <uniq_name>imbalance_below_singularity</uniq_name> <disp_name>Singularity</disp_name> <dtype>DOUBLE</dtype> <uom>sec</uom>
          <descr>The same, on call paths that one thread runs</descr>
        </metric>
      </metric>
    </metric>
  </metric>
</metrics>
