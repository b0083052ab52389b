use serde_json::{Value, json};

use crate::support::client::{Client, uri};
use crate::support::project::Project;

const GRAPH: &str = "digraph {\n__start0 -> a\na -> b [label=\"x/0\"]\nb -> a [label=\"x/0\"]\n}\n";

#[test]
fn a_graph_has_diagnostics_only_while_it_is_a_machine() {
    let project = Project::new(&[("m.dot", GRAPH)]);
    let (mut client, path) = (Client::start(&[]), project.path("m.dot"));
    client.open(&path);
    client.wait_for_codes(&path, &["equivalent-states"]);
    assert_eq!(client.request("faultsmith/language", &json!({ "uri": uri(&path) })), Value::Null);

    client.edit(&path, [2, 0, 4, 0], "a -> b\n");
    client.read_pending_messages();
    assert_eq!(client.list_actions(&path, [0; 4]), [Value::Null; 0]);
    assert_eq!(client.request("faultsmith/derivations", &json!({ "uri": uri(&path) })), json!([]));
}

#[test]
fn the_drawing_is_of_the_unsaved_buffer() {
    let project = Project::new(&[("m.dot", GRAPH)]);
    let (mut client, path) = (Client::start(&[]), project.path("m.dot"));
    let file = json!({ "uri": uri(&path) });
    client.open_with_text(&path, &GRAPH.replace("x/0", "unsaved/0"));
    assert!(
        client.request("faultsmith/drawing", &file).as_str().unwrap().contains(">unsaved / 0<")
    );

    client.edit(&path, [4, 0, 4, 1], "");
    let id = client.send_request("faultsmith/drawing", &file);
    assert!(
        client.wait_for_response(id)["error"]["message"].as_str().unwrap().contains("has 1 error")
    );
}

#[test]
fn results_are_valid_files_that_replace_only_their_unedited_selves() {
    let project = Project::new(&[("m.dot", GRAPH), ("m.svg", "<svg>mine</svg>")]);
    let (mut client, path) = (Client::start(&[]), project.path("m.dot"));
    client.open(&path);
    for (title, result) in [("Draw the machine", "m.2.svg"), ("Minimize the machine", "m.min.dot")]
    {
        let action = client.find_action(&path, [0; 4], title);
        for _ in 0..2 {
            let answer = client.request("workspace/executeCommand", &action["command"]);
            assert_eq!(answer["uri"], uri(&project.path(result)));
        }
    }
    assert_eq!(project.read("m.svg"), "<svg>mine</svg>");
    roxmltree::Document::parse(&project.read("m.2.svg")).unwrap();
    assert_eq!(project.run("check m.min.dot").stderr, "Checked 1 file: no diagnostics.\n");
}
