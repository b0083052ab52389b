use expect_test::expect;

use crate::support::machines::Cells;
use crate::support::project::Project;

const DERIVE: &str = "fsm derive machines/turnstile.kiss2";

#[test]
fn a_tour_as_text() {
    let project = Project::from_examples();
    project.run(&format!("{DERIVE} --method tour -o tour.txt")).assert_success();
    expect![[r#"
        # Faultsmith suite, format 1
        # Machine: turnstile.kiss2
        # Method: tour
        # Size: 1 test, length 13 with resets
        # Guarantee: no shorter suite takes the machine's 12 reachable transitions
        # Each line is a test: reset, then give each input and expect its output.
        00/00 01/01 10/00 00/00 01/01 10/10 00/10 01/00 11/00 11/10 10/10 11/00
    "#]]
    .assert_eq(&project.read("tour.txt"));
}

#[test]
fn json_and_csv_hold_the_same_steps() {
    let project = Project::from_examples();
    let suite = project.run(&format!("{DERIVE} --format json")).assert_success().json();
    let mut csv = String::from("test,step,input,output\n");
    for (number, test) in (1..).zip(suite["tests"].as_array().unwrap()) {
        for (step, input) in test["inputs"].as_array().unwrap().iter().enumerate() {
            csv += &format!("{number},{},{input},{}\n", step + 1, test["outputs"][step])
                .replace('"', "");
        }
    }
    assert_eq!(project.run(&format!("{DERIVE} --format csv")).stdout, csv);
    assert_eq!(suite["length"], csv.lines().count() - 1 + suite["tests"].as_array().unwrap().len());
}

#[test]
fn what_is_no_machine_is_refused() {
    let project = Project::from_examples();
    project.run("fsm derive models/checkout.acts").assert_refused("is not a state machine");
    project.run("fsm derive gone.kiss2").assert_refused("cannot read gone.kiss2");
}

const IN_CONTEXT: &str = "machines/turnstile.kiss2 --context machines/display.kiss2";

#[test]
fn the_same_seed_gives_the_same_suite() {
    let (project, machine) = (Project::from_examples(), Cells::random(1, 30, 3, 2));
    project.write("m.dot", machine.dot());
    for subject in ["m.dot", IN_CONTEXT] {
        let suite = |seed| {
            project.run(&format!("fsm derive {subject} --seed {seed}")).assert_success().stdout
        };
        assert_eq!(suite(1), suite(1));
        assert_ne!(suite(1), suite(2));
    }
}

#[test]
fn every_format_is_read_back_whatever_the_symbols_hold() {
    let symbols = ["a b", "#", "x,y", "f(1,2)", "(", "\\\"", "é;", "{"];
    let edges = symbols
        .map(|it| format!("s -> t [label=\"{it} / {it}\"]\nt -> s [label=\"{it} / o/k\"]\n"));
    let project = Project::new(&[("m.dot", &format!("digraph {{\n{}}}", edges.concat()))]);
    for format in ["text", "json", "csv"] {
        project.run(&format!("fsm derive m.dot --format {format} -o suite")).assert_success();
        let coverage = project
            .run("fsm coverage m.dot suite --faults transfer --format json")
            .assert_success();
        assert_eq!(coverage.json()["found"], 16, "{format}");
    }
}

#[test]
fn a_suite_of_the_first_release_opens() {
    let project = Project::from_examples();
    project.write("old.txt", "# Faultsmith suite, format 1\n# Method: w\n00/00 01/01 10/00\n");
    let coverage = project.run("fsm coverage machines/turnstile.kiss2 old.txt --format json");
    assert_eq!(coverage.assert_status(1).json()["found"], 3);
}

#[test]
fn a_suite_may_use_any_vector_of_a_wide_table() {
    let (rest, vector) = ("-".repeat(19), "01".repeat(10));
    let project = Project::new(&[
        ("m.kiss2", &format!("0{rest} a a 0\n1{rest} a a 1\n")),
        ("suite", &vector),
    ]);
    assert_eq!(
        project.run("fsm coverage m.kiss2 suite --format json").assert_status(1).json()["found"],
        1
    );
}

#[test]
fn a_spent_budget_is_no_proof() {
    let project = Project::new(&[]);
    project.write("h.dot", Cells::random(1, 12, 6, 4).dot());
    project.write("t.dot", Cells::random(2, 8, 4, 2).dot());
    let suite = project.run("fsm derive h.dot --context t.dot --budget 0").assert_status(1).stdout;
    assert!(suite.contains("not proved complete"), "{suite}");

    project.run("fsm derive h.dot --context t.dot -o suite").assert_success();
    project.run("fsm coverage h.dot suite --context t.dot").assert_success();
    let hurried =
        project.run("fsm coverage h.dot suite --context t.dot --budget 0").assert_status(1);
    assert!(hurried.stdout.contains("Not proved complete"), "{}", hurried.stdout);
}

#[test]
fn alphabets_that_do_not_fit_are_named() {
    let project = Project::from_examples();
    project.write("open.kiss2", "- a a 0-\n");
    project.run("fsm compose machines/display.kiss2 machines/turnstile.kiss2").assert_refused(
        "display.kiss2 does not fit turnstile.kiss2: in `dark` on `00`, the head outputs `0`, but the \
         tail's inputs are such as `00`, `01`, `10` and `11`",
    );
    project
        .run("fsm derive open.kiss2 --context machines/display.kiss2")
        .assert_refused("write each `-` as 0 or 1");
}

#[test]
fn the_composition_and_the_embedded_equivalent_are_files_without_errors() {
    let project = Project::from_examples();
    let pair = IN_CONTEXT.replace("--context ", "");
    for (command, name) in [
        ("compose", "c"),
        ("embedded", "e"),
        ("embedded --reduced", "r"),
        ("embedded --depth 2", "k"),
    ] {
        for extension in ["kiss2", "dot"] {
            project
                .run(&format!("fsm {command} {pair} -o out/{name}.{extension}"))
                .assert_success();
        }
    }
    assert!(project.run("check out").assert_success().stderr.starts_with("Checked 8 files"));
    let tests = |subject: &str| {
        project.run(&format!("fsm derive {subject} --method w --format csv")).stdout
    };
    assert_eq!(tests("out/c.kiss2"), tests(IN_CONTEXT));
}
