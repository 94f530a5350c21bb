<metrics>
<metric>
  <disp_name>time</disp_name> <uniq_name>time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom>
  <metric type="PREDERIVED_EXCLUSIVE">
    <disp_name>execution</disp_name> <uniq_name>execution</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom>
    <cubepl>(metric::time(e) - metric::omp_idle_threads(e))</cubepl>
    <cubeplinit>
      {
        global(is_mpi);
        ${at} = 0;
        while (${at} < ${cube::#callpaths}) {
          if (${cube::region::paradigm}[${cube::callpath::calleeid}[${at}]] eq "mpi") { ${is_mpi}[${at}] = 1; };
          ${at} = ${at} + 1;
        };
        return 0;
      }
    </cubeplinit>
    <metric type="POSTDERIVED">
      <disp_name>comp</disp_name> <uniq_name>comp</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom>
      <cubepl>metric::execution() - metric::mpi() - metric::omp_time()</cubepl>
    </metric>
    <metric type="PREDERIVED_EXCLUSIVE">
      <disp_name>mpi</disp_name> <uniq_name>mpi</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom>
      <cubepl>${is_mpi}[${calculation::callpath::id}] * (metric::time(e) - metric::omp_idle_threads(e))</cubepl>
    </metric>
    <metric type="POSTDERIVED">
      <disp_name>omp_time</disp_name> <uniq_name>omp_time</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom>
      <cubepl>0</cubepl>
    </metric>
  </metric>
  <metric>
    <disp_name>omp_idle_threads</disp_name> <uniq_name>omp_idle_threads</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom>
  </metric>
</metric>
<metric>
  <disp_name>visits</disp_name> <uniq_name>visits</uniq_name> <dtype>INTEGER</dtype> <uom>occ</uom>
</metric>
<metric>
  <disp_name>imbalance</disp_name> <uniq_name>imbalance</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom>
  <metric>
    <disp_name>imbalance_above</disp_name> <uniq_name>imbalance_above</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom>
  </metric>
  <metric>
    <disp_name>imbalance_below</disp_name> <uniq_name>imbalance_below</uniq_name> <dtype>FLOAT</dtype> <uom>sec</uom>
  </metric>
</metric>
<metric type="POSTDERIVED">
  <disp_name>mpi_share</disp_name> <uniq_name>mpi_share</uniq_name> <dtype>FLOAT</dtype> <uom></uom>
  <cubepl>metric::mpi() / metric::time()</cubepl>
</metric>
</metrics>
