use serde_json::{Value, json};

use crate::support::client::{Client, uri};
use crate::support::project::Project;

const MODEL: &str = "[Parameter]\np (int) : 1, 1\n";

fn send_settings(client: &mut Client, settings: &Value) {
    client.notify("workspace/didChangeConfiguration", &json!({ "settings": settings }));
}

#[test]
fn empty_settings_reset_and_null_settings_are_read_again() {
    let project = Project::new(&[("m.acts", MODEL)]);
    let path = project.path("m.acts");
    let mut client = Client::start(&[]);
    client.open(&path);
    client.configuration = json!({ "rules": { "duplicate-value": "off" } });
    for (settings, expected_codes) in [
        (json!({ "faultsmith": client.configuration }), &[][..]),
        (json!({}), &["duplicate-value"]),
        (Value::Null, &[]),
        (json!({ "faultsmith": {} }), &["duplicate-value"]),
    ] {
        send_settings(&mut client, &settings);
        client.wait_for_codes(&path, expected_codes);
    }
}

#[test]
fn invalid_settings_refuse_a_command_as_on_the_command_line() {
    let project = Project::from_examples();
    project.write("faultsmith.toml", "initials = 'AB'\n[rules]\nshared-lines = 'off'\n");
    let files = project.files();
    let mut client = Client::start(&[project.root()]);

    let argument = json!({ "uri": uri(&project.path("faults/leap.c")), "id": "F_AB_1" });
    let response = client.execute("faultsmith.toggleFault", &argument);

    let message = response["error"]["message"].as_str().unwrap();
    assert!(message.starts_with("faultsmith.toml:3: invalid settings"), "{message}");
    project.run("fault toggle F_AB_1").assert_refused(message);
    assert_eq!(project.files(), files);
}

#[test]
fn invalid_editor_settings_refuse_commands_until_they_are_corrected() {
    let project = Project::new(&[("a.c", "int a;\n")]);
    let mut client = Client::start(&[]);
    let argument = json!({ "uri": uri(&project.path("a.c")) });

    send_settings(&mut client, &json!({ "initial": "AB" }));
    let response = client.execute("faultsmith.seedFault", &argument);
    assert!(response["error"]["message"].as_str().unwrap().contains("`initial`"), "{response}");

    send_settings(&mut client, &json!({ "initials": "AB" }));
    assert_eq!(client.execute("faultsmith.seedFault", &argument)["result"]["id"], "F_AB_1");
}
