use std::collections::HashSet;

use faultsmith::fsm::{Drawing, MachineFile};
use faultsmith::task::Task;
use faultsmith::text::disk;

use crate::support::project::{Project, run_in};
use crate::{shared, table};

#[test]
fn no_benchmark_machine_has_an_error() {
    let outcome = run_in(&shared("corpus/machines/kiss2"), "check --format json").assert_success();
    assert!(outcome.stderr.starts_with("Checked 53 files"), "{}", outcome.stderr);

    let files_with = |code: &str| {
        let diagnostics =
            outcome.json_list().into_iter().filter(|diagnostic| diagnostic["code"] == code);
        let mut files: Vec<_> =
            diagnostics.map(|diagnostic| diagnostic["path"].as_str().unwrap().to_owned()).collect();
        files.dedup();
        files
    };
    assert_eq!(files_with("dead-end-state"), ["ex2.kiss2", "ex3.kiss2", "ex5.kiss2", "ex7.kiss2"]);
    assert_eq!(files_with("unreachable-state").len(), 7);
    for constant in ["donfile.kiss2", "modulo12.kiss2", "s1a.kiss2"] {
        assert!(files_with("equivalent-states").contains(&constant.to_owned()));
    }
}

#[test]
fn tours_are_as_short_as_possible() {
    for row in table("tours.tsv") {
        let command = format!("fsm derive {}.kiss2 --method tour --format json", row["machine"]);
        let suite = run_in(&shared("corpus/machines/kiss2"), &command).assert_success().json();
        assert_eq!(suite["length"].to_string(), row["shortest_length"], "{}", row["machine"]);
    }
}

#[test]
fn dot_machines_have_their_known_size_and_initial_state() {
    for row in table("dot-machines.tsv") {
        let name = &row["file"];
        let file = MachineFile::new(disk::read(&shared("corpus/machines/dot").join(name)).unwrap());
        let loaded = file.load(&[], &Task::default());
        if name.contains("moore") {
            assert!(loaded.unwrap_err().to_string().contains("Moore machine"));
            continue;
        }
        let Drawing { states, initial, edges } = file.drawing().unwrap();
        let inputs: HashSet<_> = edges.iter().map(|edge| &edge.input).collect();
        let outputs: HashSet<_> = edges.iter().map(|edge| &edge.output).collect();
        let sizes = [states.len(), inputs.len(), outputs.len()].map(|size| size.to_string());
        assert_eq!(sizes, ["states", "inputs", "outputs"].map(|key| row[key].clone()), "{name}");
        assert_eq!(states[initial.index()], row["initial"], "{name}");
        if name == "aalpy_other_onfsm_1.dot" {
            assert!(loaded.unwrap_err().to_string().contains("nondeterministic"));
            continue;
        }

        let machine = loaded.unwrap().machine;
        assert_eq!(machine.states().len().to_string(), row["reachable"], "{name}");
        let is_complete = machine.transitions().count() == states.len() * inputs.len();
        assert_eq!(is_complete, row["complete"] == "True", "{name}");
        if is_complete {
            assert_eq!(machine.minimized().states().len().to_string(), row["minimal"], "{name}");
        }
    }
}

#[test]
fn a_minimized_benchmark_has_nothing_left_to_drop() {
    let project = Project::from_directory(&shared("corpus/machines/kiss2"));
    for path in project.files().keys().filter(|path| path.extension().is_some_and(|e| e == "kiss2"))
    {
        project.run(&format!("fsm minimize {0} -o {0}", path.display())).assert_success();
    }
    for diagnostic in project.run("check --format json").assert_success().json_list() {
        assert!(
            diagnostic["code"] == "incomplete-state" || diagnostic["code"] == "dead-end-state",
            "{diagnostic}"
        );
    }
}

#[test]
fn complete_suites_are_shorter_than_any_peers() {
    for row in table("complete-suites.tsv") {
        let command = format!(
            "fsm derive {}.dot --extra-states {} --format json",
            row["machine"], row["extra_states"]
        );
        let suite = run_in(&shared("corpus/machines/bench"), &command).assert_success().json();
        assert!(
            suite["length"].as_u64().unwrap() < row["shortest_length"].parse().unwrap(),
            "{command}"
        );
    }
}

#[test]
fn suites_in_context_are_complete_and_shorter_than_the_baseline() {
    let project = Project::from_directory(&shared("corpus/machines/kiss2"));
    for row in table("context-benchmarks.tsv") {
        let (head, context) =
            (format!("{}.kiss2", row["head"]), format!("--context {}.kiss2", row["tail"]));
        project.run(&format!("fsm derive {head} {context} -o suite")).assert_success();
        let coverage = project
            .run(&format!("fsm coverage {head} suite {context} --format json"))
            .assert_success()
            .json();
        assert!(
            coverage["length"].as_u64().unwrap() < row["baseline_median"].parse().unwrap(),
            "{head}"
        );
    }
}

#[test]
fn a_derivation_that_would_go_on_for_minutes_ends_with_its_budget() {
    let project = Project::from_directory(&shared("corpus/machines/kiss2"));
    project.write("head.kiss2", project.read("ex2.kiss2").replace(" --", " 00"));
    for method in ["complete", "embedded-equivalent"] {
        let derive = format!("fsm derive head.kiss2 --context ex3.kiss2 --method {method}");
        let suite = project.run(&format!("{derive} --budget 1000")).assert_status(1).stdout;
        assert!(suite.contains("not proved complete"), "{suite}");
    }
}

#[test]
fn every_netlist_agrees_with_its_table() {
    let project = Project::from_directory(&shared("corpus/machines/kiss2"));
    for (name, netlist) in Project::from_directory(&shared("corpus/machines/blif")).files() {
        project.write("circuit", netlist);
        let (table, faults) = (name.with_extension("kiss2"), "--faults stuck-at --netlist circuit");
        project.run(&format!("fsm derive {} {faults} -o suite", table.display())).assert_success();
        project.run(&format!("fsm coverage {} suite {faults}", table.display())).assert_success();
    }
}
