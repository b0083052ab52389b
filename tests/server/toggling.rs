use serde_json::{Value, json};

use crate::support::client::{Client, uri};
use crate::support::project::Project;

const TOGGLE: &str = "faultsmith.toggleFault";
const HEADER: &str = "faults/FaultSeeds.h";
const ALL_OFF: &str = "/* #define F_AB_1 */\n/* #define F_AB_2 */\n";
const FIRST_ON: &str = "#define F_AB_1\n/* #define F_AB_2 */\n";

#[test]
fn a_lens_writes_the_header_and_then_shows_the_new_state() {
    let project = Project::from_examples();
    let (mut client, source) = (Client::start(&[project.root()]), project.path("faults/leap.c"));
    client.open(&source);
    for (verb, expected) in [("switch on", FIRST_ON), ("switch off", ALL_OFF)] {
        let lenses = client
            .request("textDocument/codeLens", &json!({ "textDocument": { "uri": uri(&source) } }));
        let command = &lenses[0]["command"];
        assert!(command["title"].as_str().unwrap().ends_with(verb), "{command}");
        client.log.clear();
        client.request("workspace/executeCommand", command);
        assert_eq!(project.read(HEADER), expected);
        client.wait_for_params("workspace/codeLens/refresh");
    }
}

#[test]
fn a_saved_buffer_that_the_editor_does_not_reload_is_no_obstacle() {
    let project = Project::from_examples();
    let (mut client, header) = (Client::start(&[]), project.path(HEADER));
    client.open(&header);
    for expected in [FIRST_ON, ALL_OFF, FIRST_ON] {
        let action = client.find_action(&header, [0; 4], "Toggle fault F_AB_1");
        client.request("workspace/executeCommand", &action["command"]);
        assert_eq!(project.read(HEADER), expected);
    }
    assert!(client.log.iter().all(|message| message["method"] != "workspace/applyEdit"));
}

#[test]
fn an_unsaved_buffer_is_edited_and_the_disk_left_alone() {
    let project = Project::from_examples();
    let (mut client, header) = (Client::start(&[]), project.path(HEADER));
    client.open(&header);
    client.edit(&header, [0; 4], "// mine\n");

    client.execute(TOGGLE, &json!({ "uri": uri(&header), "id": "F_AB_1" }));

    let edit = &client.wait_for_params("workspace/applyEdit")["edit"]["documentChanges"][0];
    assert_eq!(
        (&edit["textDocument"]["version"], &edit["edits"][0]["range"]["start"]["line"]),
        (&json!(2), &json!(1))
    );
    assert!(
        client.wait_for_params("window/showMessage")["message"]
            .as_str()
            .unwrap()
            .contains("Save FaultSeeds.h")
    );
    assert_eq!(project.read(HEADER), ALL_OFF);
}

#[test]
fn without_an_argument_it_acts_where_the_user_last_worked() {
    let project = Project::from_examples();
    let (mut client, source) = (Client::start(&[]), project.path("faults/leap.c"));
    client.open(&source);
    let response = client.execute(TOGGLE, &Value::Null);
    assert!(
        response["error"]["message"].as_str().unwrap().starts_with("put the cursor on a fault")
    );

    client.edit(&source, [9, 0, 9, 0], " ");
    client.request("workspace/executeCommand", &json!({ "command": TOGGLE }));
    assert_eq!(project.read(HEADER), FIRST_ON);
}
