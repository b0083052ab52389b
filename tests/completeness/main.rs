//! Checks suites for mid-sized machines with a SAT solver. It sees only what the command line prints,
//! and shares no code with it.

mod alone;
mod formula;
mod in_context;
#[path = "../support/mod.rs"]
mod support;

use support::machines::Cells;
use support::project::Project;

fn derived(files: &[(&str, &Cells)], arguments: &str) -> Vec<Vec<usize>> {
    let project = Project::new(&[]);
    files.iter().for_each(|(name, cells)| project.write(name, cells.dot()));
    let suite =
        project.run(&format!("fsm derive {arguments} --format json")).assert_success().json();
    let symbols = |test: &serde_json::Value| {
        test["inputs"]
            .as_array()
            .unwrap()
            .iter()
            .map(|input| input.as_str().unwrap().parse().unwrap())
            .collect()
    };
    suite["tests"].as_array().unwrap().iter().map(symbols).collect()
}
