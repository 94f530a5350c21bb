//! Matching and the regression check, on a random program that is edited.

use std::sync::Arc;

use cube_analysis::regression::{Criterion, Outcome, check};
use cube_analysis::{SystemShape, diff};
use cube_testkit::Measurement;
use cuber::Report;
use cubew::{
    Cnode, Definitions, Group, Location, Metric, MetricKind, Node, Region, Rows, ValueType, Writer,
};
use proptest::prelude::*;
use proptest::sample::Index;

const RANKS: usize = 3;
const LINES_OF_FUNCTION: i32 = 100;

/// A function with up to three parallel loops. It is called once, by an earlier one.
#[derive(Clone, Debug)]
struct Function {
    name: String,
    caller: Option<usize>,
    seconds: [f64; RANKS],
    loops: usize,
    /// Comment lines above it, and above each of its loops.
    comments: [i32; 4],
}

#[derive(Clone, Debug)]
struct Program {
    name: &'static str,
    folder: &'static str,
    functions: Vec<Function>,
}

fn programs() -> impl Strategy<Value = Program> {
    let seconds = prop::array::uniform3((1..100_u8).prop_map(f64::from));
    prop::collection::vec((any::<Index>(), seconds, 0..4_usize), 4..16).prop_map(|functions| {
        let function = |(at, (caller, seconds, loops)): (usize, (Index, _, _))| Function {
            name: format!("f{at}"),
            caller: (at > 0).then(|| caller.index(at)),
            seconds,
            loops,
            comments: [0; 4],
        };
        let functions = functions.into_iter().enumerate().map(function).collect();
        Program { name: "app", folder: "/build/1", functions }
    })
}

impl Program {
    /// All ranks end in a barrier. Loop `n` of a function takes `n + 1` seconds.
    fn measure(&self) -> Arc<Report> {
        let mut definitions = Definitions::new();
        let time = Metric::new("time", ValueType::Double, MetricKind::Exclusive);
        let time = definitions.add_metric(time, None);
        let host = definitions.add_node(Node::new("host", "node"), None);
        for rank in 0..RANKS as i64 {
            let process =
                definitions.add_group(Group::process(&format!("MPI Rank {rank}"), rank), host);
            definitions.add_location(Location::thread("Master thread", 0), process);
        }
        let (mut rows, file) = (Vec::new(), format!("{}/app.c", self.folder));
        let mut call = |region: Region<'_>, parent, seconds: [f64; RANKS]| {
            let callee = definitions.add_region(region);
            rows.push(seconds);
            definitions.add_cnode(Cnode::new(callee), parent)
        };
        let root =
            call(Region::new(self.name).with_role("measurement", "artificial"), None, [0.0; RANKS]);
        let (mut cnodes, mut line, mut sums) = (Vec::new(), 1, [0.0; RANKS]);
        for function in &self.functions {
            line += LINES_OF_FUNCTION + function.comments[0];
            let region = Region::new(&function.name).with_source(&file, line, line + 99);
            let parent = function.caller.map_or(root, |caller| cnodes[caller]);
            let cnode = call(region, Some(parent), function.seconds);
            cnodes.push(cnode);
            (0..RANKS).for_each(|rank| sums[rank] += function.seconds[rank]);
            let mut loop_line = line;
            for at in 0..function.loops {
                loop_line += 5 + function.comments[at + 1];
                let name = format!("!$omp for @app.c:{loop_line}");
                let region = Region::new(&name).with_source(&file, loop_line, loop_line + 3);
                call(region, Some(cnode), [at as f64 + 1.0; RANKS]);
            }
        }
        let slowest = sums.into_iter().fold(0.0, f64::max);
        call(Region::new("MPI_Barrier"), Some(root), sums.map(|sum| slowest - sum));

        let path = tempfile::NamedTempFile::new().unwrap();
        let cnodes = definitions.cnodes();
        let mut writer = Writer::create(path.path(), definitions).unwrap();
        let mut metric = writer.metric(time, Rows::All).unwrap();
        cnodes.zip(&rows).for_each(|(cnode, row)| metric.write(cnode, row).unwrap());
        writer.finish().unwrap();
        Arc::new(Report::open(path.path()).unwrap())
    }
}

proptest! {
    #![proptest_config(cube_testkit::seeded(200))]

    #[test]
    fn the_slowed_function_comes_first_and_only_new_and_removed_ones_are_unmatched(
        before in programs(),
        comments in prop::collection::vec(prop::array::uniform4(0..11), 16),
        [slowed, new_caller] in any::<[Index; 2]>(),
        slow_rank in 0..RANKS,
    ) {
        let mut after = Program { name: "renamed", folder: "/ci/2", ..before.clone() };
        let removed = after.functions.pop().unwrap();
        after.functions.iter_mut().zip(comments).for_each(|(it, comments)| it.comments = comments);
        let slowed = slowed.index(after.functions.len());
        after.functions[slowed].seconds[slow_rank] += 5000.0;
        let caller = Some(new_caller.index(after.functions.len()));
        after.functions.push(Function { name: "new".into(), caller, loops: 0, ..removed.clone() });
        let (run, baseline) = (after.measure(), before.measure());

        let sides = [&run, &baseline].map(std::slice::from_ref);
        let verdict = check(sides[0], sides[1], &Criterion::new(5.0)).unwrap();
        prop_assert_eq!(verdict.outcome, Outcome::Regression);
        prop_assert!(verdict.causes[0].path.ends_with(&format!("/f{slowed}")), "{:?}", verdict);
        prop_assert_eq!(verdict.unmatched.map(|it| it.count), [1, 1 + removed.loops]);

        // Loops that were paired wrongly would differ.
        let difference = diff(&run, &baseline, SystemShape::Keep).unwrap();
        let (united, time) = (difference.definitions(), difference.find_metric("time").unwrap());
        let changes = difference.call_tree_values(time, cuber::Places::All).unwrap().exclusive.to_f64();
        let is_loop = |id: &cuber::CnodeId| united.cnode_name(*id).starts_with("!$omp");
        let changed = united.cnodes().filter(is_loop).filter(|id| changes[id.index()] != 0.0);
        prop_assert_eq!(changed.count(), removed.loops);
    }
}

/// A run of one thread, which spends so many seconds in each call path.
fn run_of(paths: &[(&str, f64)]) -> Arc<Report> {
    let mut run = Measurement::new(1, 1);
    paths.iter().for_each(|&(path, seconds)| run.visit(path, 0, 1, seconds));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.cubex");
    run.write(&file);
    Arc::new(Report::open(file).unwrap())
}

#[test]
fn a_slowdown_is_not_excused_by_its_own_spread() {
    let runs = |seconds: [f64; 5]| seconds.map(|seconds| run_of(&[("solve", seconds)]));
    let (new, old) = (runs([1.2, 1.25, 1.6, 2.0, 2.1]), runs([0.98, 0.99, 1.0, 1.01, 1.02]));
    assert_eq!(check(&new, &old, &Criterion::new(5.0)).unwrap().outcome, Outcome::Regression);
}

#[test]
fn a_renamed_function_is_no_cause() {
    let old = run_of(&[("main > stencil", 14.0), ("main > boundary", 1.0)]);
    let new = run_of(&[("main > stencil2", 14.0), ("main > boundary", 6.0)]);
    let causes = check(&[new], &[old], &Criterion::new(5.0)).unwrap().causes;
    let causes: Vec<_> = causes.iter().map(|it| (it.path.as_str(), it.added)).collect();
    assert_eq!(causes, [("program/main/boundary", 5.0)]);
}

#[test]
fn start_up_does_not_make_two_programs_alike() {
    let program = |[a, b, c]: [&str; 3]| run_of(&[("MPI_Init", 9.0), (a, 1.0), (b, 1.0), (c, 1.0)]);
    let refusal =
        check(&[program(["a", "b", "c"])], &[program(["x", "y", "z"])], &Criterion::new(5.0));
    assert!(refusal.unwrap_err().to_string().contains("mostly differ"));
}

#[test]
fn constructs_stay_with_their_functions_when_lines_are_exchanged() {
    let old = run_of(&[("a > !$omp parallel @p.c:7", 10.0), ("b > !$omp parallel @p.c:11", 1.0)]);
    let swapped =
        run_of(&[("a > !$omp parallel @p.c:11", 10.0), ("b > !$omp parallel @p.c:7", 1.0)]);
    let verdict = check(&[swapped], std::slice::from_ref(&old), &Criterion::new(5.0)).unwrap();
    assert_eq!(verdict.unmatched.map(|it| it.count), [0, 0]);

    let grown = run_of(&[
        ("new > !$omp parallel @p.c:7", 3.0),
        ("a > !$omp parallel @p.c:11", 10.0),
        ("b > !$omp parallel @p.c:15", 1.0),
    ]);
    let mean = cube_analysis::mean(&[old, grown], Default::default()).unwrap();
    let flat = mean.flat_profile(mean.find_metric("time").unwrap(), cuber::Places::All).unwrap();
    let mut seconds = flat.exclusive.to_f64();
    seconds.retain(|&seconds| seconds > 0.0);
    assert_eq!(seconds, [10.0, 1.0, 1.5]);
}
