//! Each request in each language. An edit comes before each round, so the slow rules are running.

use serde_json::{Value, json};

use crate::Figure;
use crate::files::{Place, place};
use crate::keystrokes::Typist;
use crate::support::client::{Client, range, uri};
use crate::support::project::Project;
use crate::support::{median, milliseconds, percentile};

const PLACES: [Place; 7] = [
    place("model.acts", 50, "ption"),
    place("v/main.c", 50, "_AB_"),
    place("v/FaultSeeds.org", 50, "_AB_"),
    place("kiss2/machine.kiss2", 50, "s"),
    place("dot/machine.dot", 50, "s"),
    place("runs/fault-matrix", 50, "v"),
    place("runs/universe", 50, "-P"),
];

/// Asked as the user types or moves, so these are given at the 95th percentile.
const CONSTANT: [&str; 3] = ["hover", "completion", "codeAction"];
const OCCASIONAL: [&str; 11] = [
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "inlayHint",
    "codeLens",
    "documentSymbol",
    "foldingRange",
    "semanticTokens/full",
    "formatting",
];

pub fn measure(project: &Project, _: usize) -> Vec<Figure> {
    let mut figures = Vec::new();
    let mut slowest = OCCASIONAL.map(|_| (0.0, ""));
    for place in PLACES {
        let mut typist = Typist::new(project, place_of_edit(place), Some("\n"));
        let params = params(project, place);
        let times = constant_times(&mut typist, &params);
        figures.push((format!("{}: hover, completion, actions", place.file), times));
        for (method, slowest) in OCCASIONAL.iter().zip(&mut slowest) {
            let time = median((0..3).map(|_| time(&mut typist.client, method, &params)).collect());
            *slowest = std::cmp::max_by(*slowest, (time, place.file), |a, b| a.0.total_cmp(&b.0));
        }
    }

    let mut typist = Typist::new(project, place_of_edit(PLACES[0]), Some("\n"));
    let machine = json!({ "uri": uri(&project.path(PLACES[3].file)), "extraStates": 2 });
    let generating = json!({ "uri": uri(&project.path("tested.acts")), "timeLimit": 60 });
    typist.client.send_command("faultsmith.deriveTests", &machine);
    typist.client.send_command("faultsmith.generateTests", &generating);
    let times = constant_times(&mut typist, &params(project, PLACES[0]));
    figures.push(("model.acts, while suites are made on all cores".into(), times));

    let others = OCCASIONAL.iter().zip(slowest).map(|(method, (time, file))| {
        (format!("{method}, in the slowest file"), format!("{time:.1} ms, {file}"))
    });
    figures.into_iter().chain(others).collect()
}

/// Below the place of the requests, so that it stays.
fn place_of_edit(asked: Place) -> Place {
    place(asked.file, 90, "")
}

fn params(project: &Project, place: Place) -> Value {
    let [line, column] = place.find(project);
    json!({
        "textDocument": { "uri": uri(&project.path(place.file)) },
        "position": { "line": line, "character": column + 1 },
        "range": range([line, column, line, column]),
        "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1 },
        "options": { "tabSize": 4, "insertSpaces": true },
        "newName": "F_renamed_1",
    })
}

fn constant_times(typist: &mut Typist, params: &Value) -> String {
    let mut times = CONSTANT.map(|_| Vec::new());
    for _ in 0..40 {
        typist.edit();
        std::thread::sleep(std::time::Duration::from_millis(10));
        for (method, times) in CONSTANT.iter().zip(&mut times) {
            times.push(time(&mut typist.client, method, params));
        }
    }
    times.map(|times| format!("{:.1}", percentile(times, 95))).join(", ") + " ms"
}

fn time(client: &mut Client, method: &str, params: &Value) -> f64 {
    milliseconds(|| drop(client.request(&format!("textDocument/{method}"), params)))
}
