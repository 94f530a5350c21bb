//! The old tools that write a report, against what CubeLib's wrote of the same fixture.

use std::fs;

use crate::common::Folder;
use crate::profiles::write_profile;

const SPEC: &str = r#"<doc><mirrors></mirrors></doc>
<metrics>
  <metric>
    <disp_name>Time</disp_name><uniq_name>time</uniq_name><dtype>FLOAT</dtype><uom>sec</uom>
    <metric type="PREDERIVED_EXCLUSIVE">
      <disp_name>MPI</disp_name><uniq_name>mpi</uniq_name><dtype>FLOAT</dtype><uom>sec</uom>
      <cubepl>{ ${t} = 0;
        if (${cube::region::paradigm}[${calculation::region::id}] eq "mpi") { ${t} = metric::time(e); };
        return ${t}; }</cubepl>
    </metric>
  </metric>
  <metric>
    <disp_name>Visits</disp_name><uniq_name>visits</uniq_name><dtype>FLOAT</dtype><uom>occ</uom>
  </metric>
</metrics>"#;

/// `a.cubex` and `b.cubex`, two runs of two ranks. Only the second calls `output`.
fn two_runs() -> Folder {
    let folder = Folder::new();
    let first = [
        (0, "main", &[1.0, 2.0, 1.0, 1.0][..]),
        (1, "solve", &[8.0, 6.0, 4.0, 4.0]),
        (2, "MPI_Allreduce|mpi", &[0.5, 2.5, 16.0, 16.0]),
    ];
    let second = [
        (0, "main", &[1.5, 1.0, 1.0, 1.0][..]),
        (1, "solve", &[3.0, 4.0, 2.0, 2.0]),
        (2, "MPI_Allreduce|mpi", &[1.25, 0.25, 8.0, 8.0]),
        (1, "output", &[7.0, 0.0, 1.0, 0.0]),
    ];
    write_profile(&folder.join("a.cubex"), &[1, 1], &["time", "visits"], &first);
    write_profile(&folder.join("b.cubex"), &[1, 1], &["time", "visits"], &second);
    folder
}

#[test]
fn the_algebra_writes_what_cubelib_writes() {
    let folder = two_runs();
    for tool in ["cube_diff", "cube_merge", "cube_mean"] {
        let line = format!("{tool} -o result b.cubex a.cubex");
        folder.assert_writes_like_original(&line, "cube_dump -m time,visits -s csv2 result.cubex");
    }
}

#[test]
fn remapping_writes_what_cubelib_writes() {
    let folder = two_runs();
    fs::write(folder.join("mpi.spec"), SPEC).unwrap();
    for flags in ["-d", ""] {
        let line = format!("cube_remap2 {flags} -r mpi.spec -o result a.cubex");
        let dump = "cube_dump -m time,mpi,visits -z incl -s csv2 result.cubex";
        folder.assert_writes_like_original(&line, dump);
    }
}

#[test]
fn cubelib_reads_what_we_convert() {
    let folder = two_runs();
    for output in ["packed.cubex --compress", "old.cube"] {
        folder.run(&format!("cube convert b.cubex -o {output}")).success();
    }
    for file in ["packed.cubex", "old.cube"] {
        folder.assert_like_original(&format!("cube_dump -m time -z incl -s csv2 {file}"));
    }
}
