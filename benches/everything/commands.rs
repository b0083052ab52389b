//! Each command, from the command line and through the server. A matrix run has a benchmark of its own.

use serde_json::{Value, json};

use crate::Figure;
use crate::support::client::{Client, uri};
use crate::support::project::Project;
use crate::support::{milliseconds, observe};

/// In an order in which each leaves what the next needs.
const COMMAND_LINES: [&str; 39] = [
    "check model.acts",
    "check model.xml",
    "check v",
    "check kiss2",
    "check dot",
    "check runs",
    "fmt --check model.acts kiss2",
    "explain dead-value",
    "model convert model.acts --to ctlog -o out",
    "model convert model.acts --to xml -o out",
    "model generate tested.acts -o suite.csv",
    "model coverage tested.acts suite.csv -o out",
    "fault list -C v",
    "fault on F_AB_1 -C v",
    "fault toggle F_AB_2 -C v",
    "fault off -C v",
    "fault diff F_AB_1 -C v",
    "fault apply F_AB_1 --equalize -C v --out applied",
    "fault seed v/main.c:20 --initials CD",
    "fault join v old --out joined",
    "fault changes -C v --since old",
    "fault rename F_CD_1 F_CD_2 -C v",
    "fault mark F_CD_2 easy -C v",
    "fault retire -C v",
    "fault remove F_CD_2 -C v",
    "fault sync -C v",
    "matrix report runs/fault-matrix --format html -o out",
    "matrix filter runs/fault-matrix -o out",
    "matrix minimize runs/fault-matrix -o out",
    "matrix prioritize runs/fault-matrix -o out",
    "fsm derive dot/machine.dot --method tour -o out",
    "fsm derive kiss2/machine.kiss2 -o out",
    "fsm derive dot/machine.dot -o suite.txt",
    "fsm coverage dot/machine.dot suite.txt -o out",
    "fsm minimize kiss2/machine.kiss2 -o out",
    "fsm draw kiss2/machine.kiss2 -o out.dot",
    "fsm derive head.dot --context tail.dot -o out",
    "fsm compose head.dot tail.dot -o out",
    "fsm embedded head.dot tail.dot --depth 3 -o out",
];

pub fn measure(project: &Project, _: usize) -> Vec<Figure> {
    let mut figures = Vec::new();
    for line in COMMAND_LINES {
        let (outcome, seconds, megabytes) = observe(project, line);
        let refusal = if outcome.status == 2 { ", refused" } else { "" };
        let name = line.split(" -o ").next().unwrap().replace(" -C v", "");
        // A shorter run has too few samples of its memory.
        let memory = if seconds < 0.0095 { String::new() } else { format!(", {megabytes:.0} MB") };
        figures.push((format!("`{name}`"), format!("{:.0} ms{memory}{refusal}", seconds * 1e3)));
    }

    let (fault, other) =
        (json!({ "id": "F_AB_1" }), json!({ "with": uri(&project.path("joined")) }));
    for (command, file, mut argument) in [
        ("toggleFault", "v/main.c", fault.clone()),
        ("diffFault", "v/main.c", fault.clone()),
        ("applyFault", "v/main.c", fault),
        ("joinFaults", "old/main.c", other),
        ("rewrite", "model.acts", json!({ "to": "ctlog" })),
        ("generateTests", "tested.acts", json!({})),
        ("useMatrix", "runs/fault-matrix", json!({ "make": "html" })),
        ("deriveTests", "dot/machine.dot", json!({})),
        ("minimizeMachine", "kiss2/machine.kiss2", json!({})),
        ("drawMachine", "head.dot", json!({})),
    ] {
        let (mut client, path, mut response) =
            (Client::start(&[]), project.path(file), Value::Null);
        client.open(&path);
        client.wait_for_current_diagnostics(&path);
        argument["uri"] = uri(&path).into();
        let time =
            milliseconds(|| response = client.execute(&format!("faultsmith.{command}"), &argument));
        let refusal = if response["error"].is_null() { "" } else { ", refused" };
        figures.push((format!("`faultsmith.{command}`"), format!("{time:.0} ms{refusal}")));
    }
    figures
}
