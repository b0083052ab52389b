//! Input past a limit of `docs/limits.md` is refused, within a cap on memory and on CPU time.
#![cfg(target_os = "linux")]

use crate::support::project::Project;

/// The command succeeded, possibly with warnings.
const SUCCESS: i32 = 0;
/// The command reported an error in its input.
const ERRORS_FOUND: i32 = 1;
/// The command could not do its job.
const REFUSED: i32 = 2;

#[track_caller]
fn check(files: &[(&str, &str)], arguments: &str, expected_status: i32, expected_text: &str) {
    check_in(&Project::new(files), arguments, expected_status, expected_text);
}

#[track_caller]
fn check_in(project: &Project, arguments: &str, expected_status: i32, expected_text: &str) {
    // Each thread reserves address space of its own.
    let limits = "export RAYON_NUM_THREADS=2; ulimit -v 1000000; ulimit -t 30";
    let outcome = project.shell(&format!("{limits}; faultsmith {arguments}"));
    let output = outcome.stdout + &outcome.stderr;
    assert_eq!(outcome.status, expected_status, "{arguments}: {output:.500}");
    assert!(output.contains(expected_text), "{arguments}: {output:.500}");
}

fn repeated(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn parameters(count: usize, values: usize) -> String {
    let values = repeated(values, |value| format!(", {value}"));
    format!("[Parameter]\n{}", repeated(count, |n| format!("p{n} (int) : {}\n", &values[2..])))
}

#[test]
fn the_size_of_a_file() {
    let project = Project::new(&[]);
    std::fs::File::create(project.path("m.acts")).unwrap().set_len(4 << 30).unwrap();
    check_in(&project, "check m.acts", REFUSED, "limit of 64 MiB");
    check_in(&project, "matrix minimize /dev/zero", REFUSED, "limit of 64 MiB");
}

#[test]
fn nesting() {
    let nested = |open: &str, inner: &str, close: &str| {
        [&open.repeat(100_000), inner, &close.repeat(100_000)].concat()
    };
    let graph = format!("digraph {{ a -> a [label=\"x/0\"]\n{} }}", nested("{", "", "}"));
    check(
        &[("m.dot", &graph)],
        "check --format short",
        ERRORS_FOUND,
        "at most 64 nested subgraphs",
    );

    let model = format!("{}[Constraint]\n{}", parameters(1, 2), nested("!(", "p0 = 0", ")"));
    check(&[("m.acts", &model)], "check --format short", SUCCESS, "dead-value");
    let xml = format!("<System><Parameters>{}</Parameters></System>", nested("<a>", "", "</a>"));
    for expected_text in ["m.xml:1", "at most 65,535 nested elements"] {
        check(&[("m.xml", &xml)], "check --format short", ERRORS_FOUND, expected_text);
    }
    let source = format!("#if {}\n#endif\n", nested("(", "F_1", ")"));
    check(&[("FaultSeeds.h", "//#define F_1\n"), ("a.c", &source)], "fault list", SUCCESS, "F_1");
}

#[test]
fn the_attributes_of_an_element() {
    let attributes = repeated(100_000, |n| format!(" a{n}=''"));
    let xml = format!("<System><Parameters><a{attributes}/></Parameters></System>");
    check(&[("m.xml", &xml)], "check --format short", ERRORS_FOUND, "at most 65,535 attributes");
}

#[test]
fn the_values_of_a_parameter() {
    let model = parameters(2, 100_000).replace("int", "enum") + "[Constraint]\np0 = p1\n";
    for (command, expected_status) in [
        ("check --format short", SUCCESS),
        ("model generate", REFUSED),
        ("model convert --to ctlog", REFUSED),
    ] {
        check(
            &[("m.acts", &model)],
            &format!("{command} m.acts"),
            expected_status,
            "`p0` has over 2000 values",
        );
    }
}

#[test]
fn the_size_of_a_covering_array() {
    let generate = "model generate m.acts --strength";
    check(&[("m.acts", &parameters(500, 4))], &format!("{generate} 6"), REFUSED, "fit in memory");
    check(
        &[("m.acts", &parameters(3, 200))],
        &format!("{generate} 3"),
        REFUSED,
        "may have 1000000 tests",
    );
}

#[test]
fn the_width_of_a_cube() {
    check(
        &[("m.kiss2", &format!("{} a a 0", "-".repeat(129)))],
        "check",
        ERRORS_FOUND,
        "at most 128 bits",
    );
}

#[test]
fn the_size_of_a_machine() {
    let ring = |states, input: &str| {
        repeated(states, |state| format!("{input} s{state} s{} 0\n", (state + 1) % states))
    };
    check(
        &[("m.kiss2", &ring(30_000, "------------"))],
        "fsm derive m.kiss2",
        REFUSED,
        "over 100 million",
    );

    let nodes = repeated(1_000, |node| format!("n{node} "));
    let graph = format!("digraph {{ {{{nodes}}} -> {{{nodes}}} [label=\"x/0\"] }}");
    check(&[("m.dot", &graph)], "check --format short", ERRORS_FOUND, "at most 100000 transitions");
}

#[test]
fn the_length_of_a_suite() {
    let examples = Project::from_examples();
    check_in(
        &examples,
        "fsm derive machines/door.dot --extra-states 30",
        REFUSED,
        "100 million steps",
    );
}

#[test]
fn the_states_of_a_netlist() {
    // A counter that no output shows.
    let bit = |n| {
        format!(
            ".latch d{n} q{n} 0\n.names q{n} c{n} d{n}\n10 1\n01 1\n.names q{n} c{n} c{}\n11 1\n",
            n + 1
        )
    };
    let netlist = format!(".inputs c0\n.outputs y\n.names c0 y\n1 1\n{}", repeated(60, bit));
    check(
        &[("m.kiss2", "0 a a 0\n1 a a 1\n"), ("n.blif", &netlist)],
        "fsm derive m.kiss2 --faults stuck-at --netlist n.blif",
        REFUSED,
        "over 20000 states",
    );
}

#[test]
fn the_size_of_a_matrix() {
    let matrix = "100000 listversions\n100000 listtests\n";
    check(&[("m", matrix)], "matrix report m", REFUSED, "a matrix may have");
}
