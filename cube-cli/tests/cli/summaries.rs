//! `regioninfo` and `nodeview`, under both names.

use crate::common::Folder;

#[test]
fn values_split_by_type_of_region() {
    let folder = Folder::new();
    folder.write_flat("mpi.cubex", &[("work", 1.0), ("MPI_Send", 2.0), ("MPI_Recv", 5.0)]);
    let csv = |options: &str| {
        folder.run(&format!("cube regioninfo mpi.cubex --format csv {options}")).success()
    };
    assert_eq!(csv(""), "type,time,time_percent\nALL,8,100\nUSR,1,12.5\nMPI,7,87.5\n");
    assert_eq!(csv("--regions").lines().nth(1), Some("MPI,5,62.5,MPI_Recv"));
}

#[test]
fn a_blacklist_reads_alike_with_any_line_ends() {
    let folder = Folder::new();
    for text in ["se*\n# idle\n", "\u{feff}se*\r\n\r\n# idle\r\n"] {
        std::fs::write(folder.join("list"), text).unwrap();
        let table = folder.run("cube_regioninfo -r -l list sample").success();
        for line in [
            " *    USR           168       1332.00   38.71 send\n",
            "      ANY           192       2109.00   61.29 (summary) ALL-BL\n",
        ] {
            assert!(table.contains(line), "{table}");
        }
    }
}

#[test]
fn nodes_are_listed_or_summarised() {
    let folder = Folder::new();
    let last_line = |line: &str| folder.run(line).success().lines().last().unwrap().to_owned();
    assert_eq!(
        last_line("cube nodeview sample.cubex --format csv"),
        "node0,2,3,3441,time,sample.cubex"
    );
    assert_eq!(
        last_line("cube nodeview sample.cubex -s -m visits --format csv"),
        "1,2,3,45,45,45,,visits,sample.cubex"
    );
    let words = "1 3 3.00 4 5 time 3441.00 3441.00 3441.00 0.00 sample";
    assert_eq!(
        Vec::from_iter(last_line("cube_nodeview sample").split_whitespace()).join(" "),
        words
    );
}

#[test]
fn the_text_is_that_of_the_originals() {
    let reports = ["scorep50-hybrid-cxx", "cubelib48-summary-ghost"];
    Folder::assert_like_original_on(
        &reports,
        "cube_regioninfo",
        &["-r -m total_tbc,visits,max_tbc"],
    );
    Folder::assert_like_original_on(&reports, "cube_nodeview", &["", "-m visits"]);
}
