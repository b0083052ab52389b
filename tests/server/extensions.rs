use serde_json::{Value, json};

use crate::support::client::{Client, capabilities, uri};
use crate::support::project::Project;

fn plugin_client(project: &Project) -> Client {
    let mut capabilities = capabilities();
    capabilities["experimental"] = json!({ "faultsChanged": true, "fadesByDiagnostics": true });
    capabilities["textDocument"]["semanticTokens"] =
        json!({ "requests": {}, "tokenTypes": [], "tokenModifiers": [], "formats": [] });
    capabilities["textDocument"]["publishDiagnostics"]["tagSupport"] = json!({ "valueSet": [1] });
    Client::start_with(&[project.root()], &capabilities)
}

#[test]
fn a_file_is_called_what_it_holds() {
    let files = [
        ("m.txt", "[Parameter]\np (int) : 1, 2\n", json!("acts")),
        ("notes.txt", "Buy milk\n", Value::Null),
        ("A.cpp", "public class A {}\n", json!("java")),
        ("b.cpp", "#include <vector>\n", Value::Null),
    ];
    let (project, mut client) = (Project::new(&[]), Client::start(&[]));
    for (name, text, language) in files {
        project.write(name, text);
        let file = json!({ "uri": uri(&project.path(name)) });
        assert_eq!(client.request("faultsmith/language", &file), language, "{name}");
    }
}

#[test]
fn the_overview_follows_a_toggle_of_a_closed_version() {
    let project = Project::from_examples();
    let mut client = plugin_client(&project);
    client.wait_for_params("faultsmith/faultsChanged");
    let version = client.request("faultsmith/faults", &json!({}))[0].clone();
    let fault = &version["faults"][1];
    assert_eq!(
        [&version["name"], &fault["id"], &fault["toggle"]],
        ["faults", "F_AB_2", "switch on"]
    );
    assert_eq!(fault["location"]["uri"], uri(&project.path("faults/leap.c")));
    assert_eq!(fault["location"]["range"]["start"]["line"], 19);

    client.log.clear();
    client.execute("faultsmith.toggleFault", &json!({ "uri": version["uri"], "id": "F_AB_2" }));

    client.wait_for_params("faultsmith/faultsChanged");
    let faults = &client.request("faultsmith/faults", &json!({}))[0]["faults"];
    assert_eq!([&faults[0]["on"], &faults[1]["on"]], [false, true]);
}

#[test]
fn fading_by_diagnostics_leaves_the_tokens_of_c_to_its_own_server() {
    let project = Project::from_examples();
    let (mut client, source) = (plugin_client(&project), project.path("faults/leap.c"));
    client.open(&source);
    client
        .wait_for_diagnostics(&source, |all| all.iter().filter(|d| d["tags"][0] == 1).count() == 2);
    let document = json!({ "textDocument": { "uri": uri(&source) } });
    assert_eq!(client.request("textDocument/semanticTokens/full", &document), Value::Null);
}
