//! `cube scaling` on runs whose losses are known beforehand.

use cube_testkit::Measurement;
use serde_json::{Value, json};

use crate::common::Folder;

/// Reading takes 1 s on each rank. Rank 0 packs for 0.25 s a rank while the others wait, and the
/// 16 s of solving are shared.
fn write_run(folder: &Folder, name: &str, ranks: usize, slowdown: f64) {
    let mut run = Measurement::new(ranks, 1);
    for rank in 0..ranks {
        let halo = if rank == 0 { "main > pack" } else { "main > MPI_Recv" };
        run.visit("main > MPI_Init", rank, 1, 3.0);
        run.visit("main > read_input", rank, 1, slowdown);
        run.visit(halo, rank, 1, slowdown * 0.25 * ranks as f64);
        run.visit("main > solve", rank, 1, slowdown * 16.0 / ranks as f64);
    }
    std::fs::create_dir_all(folder.join("runs")).unwrap();
    run.write(&folder.join(&format!("runs/{name}.cubex")));
}

fn folder_of_runs() -> Folder {
    let folder = Folder::new();
    for (name, ranks, slowdown) in
        [("z", 2, 1.0), ("a", 8, 1.0), ("b", 8, 3.0), ("c", 8, 0.5), ("m", 4, 1.0)]
    {
        write_run(&folder, name, ranks, slowdown);
    }
    folder
}

fn pick(list: &Value, keys: &[&str]) -> Value {
    let fields = |item: &Value| keys.iter().map(|&key| item[key].clone()).collect::<Value>();
    list.as_array().unwrap().iter().map(fields).collect()
}

#[test]
fn losses_add_up_to_the_distance_from_ideal_and_waiting_goes_to_its_cause() {
    let result = folder_of_runs().run("cube scaling runs --format json").json();
    let sizes = pick(&result["sizes"], &["processes", "runtime", "min_runtime", "max_runtime"]);
    assert_eq!(sizes, json!([[2, 9.5, 9.5, 9.5], [4, 6, 6, 6], [8, 5, 2.5, 15]]));
    assert_eq!(
        (&result["sizes"][2]["speedup"], &result["sizes"][2]["efficiency"]),
        (&json!(1.9), &json!(0.475))
    );
    let expected = json!([
        ["serial", "program/main/pack", [0], 1.875],
        ["serial", "program/main/read_input", [0, 1, 2, 3, 4, 5, 6, 7], 0.75],
    ]);
    assert_eq!(pick(&result["findings"], &["kind", "path", "ranks", "seconds"]), expected);
}

#[test]
fn weak_scaling_expects_the_runtime_to_stay() {
    let result = folder_of_runs().run("cube scaling runs --weak --format json").json();
    assert_eq!(result["sizes"][2]["efficiency"], 1.9);
    assert_eq!(
        pick(&result["findings"], &["path", "seconds"]),
        json!([["program/main/pack", 1.5]])
    );
}

#[test]
fn a_series_stands_for_its_runs_and_the_page_has_three_plots() {
    let folder = folder_of_runs();
    folder.run("cube series runs/z.cubex runs/a.cubex -o both").success();
    let text = folder.run("cube scaling both.cubex").success();
    assert_eq!(text, folder.run("cube scaling runs/a.cubex runs/z.cubex").success());
    assert!(text.contains("the speed-up is 1.90 of an ideal 4.00"), "{text}");
    folder.run("cube scaling runs -o page.html").success();
    assert_eq!(
        std::fs::read_to_string(folder.join("page.html")).unwrap().matches("<svg").count(),
        3
    );
}

#[test]
fn one_size_or_another_program_is_refused() {
    let folder = folder_of_runs();
    folder.run("cube scaling runs/a.cubex runs/b.cubex").fails(1, "all have 8 processes");
    folder.write_flat("other.cubex", &[("compile", 1.0)]);
    folder.run("cube scaling other.cubex runs").fails(1, "the call trees mostly differ");
}

#[test]
fn an_export_has_the_size_of_each_run() {
    let csv =
        folder_of_runs().run("cube export runs/m.cubex runs/z.cubex --flat -m time").success();
    assert!(csv.starts_with("run,region_id,region,time,processes,threads\n"), "{csv}");
    assert!(csv.contains("solve,16,4,4\n") && csv.contains("solve,16,2,2\n"), "{csv}");
}
