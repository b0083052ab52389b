use crate::support::project::Project;

const TWINS: &str = "- a b 0\n- b a 0\n- lost a 1\n";

#[test]
fn a_suite_is_derived_from_dot() {
    let outcome =
        Project::from_examples().run("fsm derive machines/door.dot --method tour --format json");
    let suite = outcome.assert_success().json();
    assert_eq!(suite["length"], 10);
    assert!(suite["tests"][0]["outputs"].as_array().unwrap().contains(&"slam".into()));
}

#[test]
fn another_graph_is_skipped_by_check_and_refused_by_commands() {
    let project = Project::new(&[("calls.gv", "digraph { main -> parse; oops [ }")]);
    assert!(project.run("check calls.gv").assert_success().stderr.contains("Skipped calls.gv"));
    for command in ["derive", "minimize", "draw"] {
        project
            .run(&format!("fsm {command} calls.gv"))
            .assert_refused("calls.gv is not a Mealy machine: its edges");
    }
}

#[test]
fn minimize_counts_what_it_drops() {
    let outcome = Project::new(&[("m.kiss2", TWINS)]).run("fsm minimize m.kiss2").assert_success();
    assert_eq!(outcome.stdout, ".i 1\n.o 1\n.p 1\n.s 1\n.r a\n- a a 0\n.e\n");
    assert_eq!(
        outcome.stderr,
        "Minimized m.kiss2: 1 of 3 states left, 1 merged and 1 unreachable.\n"
    );
}

#[test]
fn the_outputs_extension_or_an_option_chooses_another_format() {
    let project = Project::from_examples();
    project.write("m.kiss2", TWINS);
    project.run("fsm minimize m.kiss2 -o m.gv").assert_success();
    assert!(project.read("m.gv").contains("a -> a [label=\"1 / 0\"]"));
    let back = project.run("fsm minimize m.gv --format kiss2").assert_success().stdout;
    assert_eq!(back, project.run("fsm minimize m.kiss2").stdout);
    project
        .run("fsm minimize machines/door.dot --format kiss2")
        .assert_refused("`key` is not a row of bits");
}

#[test]
fn draw_joins_parallel_edges_and_takes_a_machine_with_conflicts() {
    let project = Project::new(&[("m.kiss2", "0- a a 0\n-1 a a 1\n"), ("broken.kiss2", "0 a\n")]);
    let graph = project.run("fsm draw m.kiss2").assert_success().stdout;
    assert!(graph.contains(r#"a -> a [label="0- / 0\n-1 / 1"]"#), "{graph}");
    project.run("fsm draw m.kiss2 -o m.svg").assert_success();
    assert_eq!(project.read("m.svg"), project.run("fsm draw m.kiss2 --format svg").stdout);
    assert!(project.read("m.svg").starts_with("<svg"));
    project.run("fsm draw broken.kiss2").assert_refused("has 1 error");
}

#[test]
fn a_large_machine_is_drawn_only_as_dot() {
    let ring: String = (0..600).map(|s| format!("- s{s} s{} 0\n", (s + 1) % 600)).collect();
    let project = Project::new(&[("m.kiss2", &ring)]);
    project.run("fsm draw m.kiss2 --format svg").assert_refused("--format dot");
    assert!(project.run("fsm draw m.kiss2").assert_success().stdout.contains("s599 -> s0"));
}
