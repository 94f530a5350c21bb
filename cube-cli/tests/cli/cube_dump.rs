//! `cube_dump`

use crate::common::Folder;

#[test]
fn each_format_has_its_old_layout() {
    let folder = Folder::new();
    let dump = |options: &str| folder.run(&format!("cube_dump {options} sample")).success();
    assert_eq!(
        dump("-m time,visits -c 0-1 -t 0,2 -s csv2"),
        "Cnode ID, Thread ID,visits,time\n0,0,1,1\n0,2,1,100\n1,0,2,2\n1,2,2,200\n"
    );
    assert_eq!(dump("-m time -z stored -c 1 -s csv"), "\n\n1,0,6\n1,1,60\n1,2,600\n\n");
    assert_eq!(
        dump("-m mpi -r -t aggr -scsv2"),
        "Region ID,mpi,Subroutines\n0,27.75,388.5\n1,55.5,111\n2,333,0\n3,444,0\n"
    );
    let title = " ===================== DATA =================== \n";
    assert_eq!(
        dump("-m time -x excl -z incl -c name=/ai/ -t aggr"),
        format!(
            "\n\n{title}Print out the data of the metric time\n\n           All threads\n\
             {:-<79}\nmain(id=0) 1248.75\n",
            ""
        )
    );
    assert_eq!(
        dump("-m min_time -c leafs -t 1 -s gnuplot"),
        format!(
            "\n\n#{title}# Print out the data of the metric min_time\n\n\n\
             #send(id=2)\n2\t1\t40\n\n#send(id=3)\n3\t1\t80\n\n#idle(id=4)\n4\t1\t-\n\n"
        )
    );
}

#[test]
fn the_structure_has_its_old_layout() {
    let expected = " =============== SYSTEM DIMENSION ============= \n\
cluster (id=0, class=machine, description= )
  |-node0 (id=1, class=node, description= )
    |-Rank 0 (id=0, type=process, rank=0 )
    |  |-Master (id=0, type=thread, rank=0)
    |  |-Worker (id=1, type=thread, rank=1)
    |-Rank 1 (id=1, type=process, rank=1 )
      |-Master (id=2, type=thread, rank=0)
";
    let folder = Folder::new();
    assert_eq!(folder.run("cube_dump -w systemtree sample.cubex").success(), expected);
    assert!(folder.run("cube_dump sample.cubex -w").success().contains(expected));
}

#[test]
fn errors_go_to_stderr_and_spare_the_other_files() {
    let folder = Folder::new();
    assert_eq!(
        folder.run("cube_dump -m tim sample.cubex").fails(1, "did you mean 'time'").stdout,
        ""
    );
    for wrong in ["-c word", "-t word", "-s word", "-x word", "-c name=/(/"] {
        folder
            .run(&format!("cube_dump -m time {wrong} sample.cubex"))
            .fails(2, "Try 'cube_dump -h'");
    }
    folder.run("cube_dump -m time -s R sample").fails(2, "the format R is not supported");
    let run =
        folder.run("cube_dump -m visits -c 0,9-4000000000 -t aggr -s csv2 sample gone sample");
    assert_eq!(run.fails(1, "gone: No such file").stdout, "Cnode ID,visits\n0,3\n".repeat(2));
}

#[test]
fn the_output_file_is_never_the_report() {
    let folder = Folder::new();
    folder.run("cube_dump -m time -o ./sample.cubex sample").fails(1, "would replace a report");
    folder.run("cube_dump -m time -c 0 -t 0 -s csv -o out.csv sample").success();
    assert_eq!(std::fs::read_to_string(folder.join("out.csv")).unwrap(), "\n\n0,0,1\n\n");
}

#[test]
fn a_failure_leaves_the_earlier_output_file() {
    let folder = Folder::new();
    std::fs::write(folder.join("out"), "earlier").unwrap();
    folder.run("cube_dump -m absent -o out sample").fails(1, "there is no metric");
    assert_eq!(std::fs::read_to_string(folder.join("out")).unwrap(), "earlier");
    folder.run("cube_dump -m time -o /dev/null sample").success();
}

#[test]
fn a_name_cannot_run_in_a_plot_script() {
    let folder = Folder::new();
    folder.write_flat("name.cubex", &[("`a`\"", 1.0)]);
    let script = folder.run("cube_dump -m time -s gnuplot2 name.cubex").success();
    assert!(script.ends_with(r#"1 t "\140a\140\042(id=0)" ls 1"#), "{script}");
}

#[test]
fn the_text_is_that_of_the_original() {
    // Exclusive times per location are left out: the original leaves rounding noise in them.
    let lines = [
        "-w -g -d",
        "-y -w calltree -w files -f remapping.spec",
        "-m all -t aggr -s csv2",
        "-m all -z incl -x excl -c 0-9,3",
        "-m all -y -z stored -c level<3 -s gnuplot",
        "-m visits,time -z incl -c name=/^(MPI_|s)/ -t 0,1 -s csv",
        "-m visits -c leafs -t 0 -s gnuplot2",
        "-m visits -r",
        "-m time,min_time -r -t aggr -s csv2",
    ];
    let reports = ["heat-2x2", "heat-clustered", "heat-tuple", "be-bgq-blast-64"];
    Folder::assert_like_original_on(&reports, "cube_dump", &lines);
}
