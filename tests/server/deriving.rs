use serde_json::{Value, json};

use crate::support::client::{Client, uri};
use crate::support::machines::Cells;
use crate::support::project::Project;

const DERIVE: &str = "faultsmith.deriveTests";
const CANCELLED: i64 = -32800;

#[test]
fn the_suite_is_written_beside_the_machine_and_opened() {
    let project = Project::from_examples();
    let (mut client, machine) = (Client::start(&[]), project.path("machines/turnstile.kiss2"));
    client.open(&machine);
    let action = client.find_action(&machine, [0; 4], "Derive tests: shortest transition tour");

    client.request("workspace/executeCommand", &action["command"]);

    assert_eq!(
        client.wait_for_params("window/showDocument")["uri"],
        uri(&project.path("machines/turnstile.tests.txt"))
    );
    let expected = project.run("fsm derive machines/turnstile.kiss2 --method tour").stdout;
    assert!(project.read("machines/turnstile.tests.txt").starts_with(&expected));
    assert_eq!(client.wait_for_params("$/progress")["value"]["kind"], "begin");
    client.wait_for_message(|message| message["params"]["value"]["kind"] == "end");
}

#[test]
fn progress_has_ended_when_the_result_is_shown() {
    let project = Project::new(&[("m.kiss2", "- a a 0\n")]);
    let mut client = Client::start(&[]);
    // The two would race, so one round proves little.
    for _ in 0..50 {
        client.execute(DERIVE, &json!({ "uri": uri(&project.path("m.kiss2")), "method": "tour" }));
        let has_ended = |message: &Value| message["params"]["value"]["kind"] == "end";
        let first =
            client.wait_for_message(|it| has_ended(it) || it["method"] == "window/showDocument");
        assert!(has_ended(&first), "{first}");
        client.wait_for_params("window/showDocument");
    }
}

#[test]
fn progress_has_ended_when_the_answer_comes() {
    let project = Project::new(&[("m.kiss2", "- a a 0\n")]);
    let (mut client, arguments) =
        (Client::start(&[]), json!({ "uri": uri(&project.path("m.kiss2")) }));
    for token in 0..50 {
        let command = "faultsmith.drawMachine";
        let params =
            json!({ "command": command, "arguments": [arguments], "workDoneToken": token });
        client.request("workspace/executeCommand", &params);
        let has_ended =
            |it: &Value| it["params"]["token"] == token && it["params"]["value"]["kind"] == "end";
        assert!(client.log.iter().any(has_ended), "{token}");
    }
}

#[test]
fn a_suite_that_the_user_has_edited_is_kept() {
    let project = Project::new(&[("m.kiss2", "- a a 0\n"), ("m.tests.txt", "mine")]);
    let mut client = Client::start(&[]);
    let answer = client.execute(DERIVE, &json!({ "uri": uri(&project.path("m.kiss2")) }));
    assert_eq!(answer["result"]["uri"], uri(&project.path("m.tests.2.txt")));
    assert_eq!(project.read("m.tests.txt"), "mine");
}

#[test]
fn either_kind_of_cancellation_stops_it_while_edits_go_on() {
    // This takes many seconds.
    let project = Project::new(&[("slow.dot", &Cells::random(1, 5_000, 16, 2).dot())]);
    let (mut client, model) = (Client::start(&[]), project.path("m.acts"));
    for by_token in [true, false] {
        let id = client
            .send_command(DERIVE, &json!({ "uri": uri(&project.path("slow.dot")), "method": "w" }));
        let report =
            client.wait_for_message(|message| message["params"]["value"]["kind"] == "report");
        client.open_with_text(&model, "[Parameter]\np (int) : x\n");
        client.wait_for_codes(&model, &["type-mismatch"]);

        if by_token {
            client.notify(
                "window/workDoneProgress/cancel",
                &json!({ "token": report["params"]["token"] }),
            );
        } else {
            client.notify("$/cancelRequest", &json!({ "id": id }));
        }
        assert_eq!(client.wait_for_response(id)["error"]["code"], CANCELLED);
        // The log holds only what came before the response.
        assert!(client.log.iter().any(|message| message["params"]["value"]["kind"] == "end"));
        client.log.clear();
    }
    assert!(!project.path("slow.tests.txt").exists());
}

#[test]
fn a_machine_nearby_that_fits_is_offered_as_a_tail() {
    let project = Project::from_examples();
    project.write("machines/narrow.kiss2", "- a b 0\n");
    let (mut client, head) = (Client::start(&[]), project.path("machines/turnstile.kiss2"));
    client.open(&head);
    client.wait_for_codes(&project.path("machines/narrow.kiss2"), &["dead-end-state"]);
    let derivations = client.request("faultsmith/derivations", &json!({ "uri": uri(&head) }));
    let titles: Vec<_> = derivations.as_array().unwrap().iter().map(|it| &it["title"]).collect();
    assert_eq!(titles, ["The machine alone", "Through display.kiss2"]);

    let action =
        client.find_action(&head, [0; 4], "Derive tests: complete suite through display.kiss2");
    client.request("workspace/executeCommand", &action["command"]);

    let expected =
        project.run("fsm derive machines/turnstile.kiss2 --context machines/display.kiss2");
    assert!(
        project.read("machines/turnstile.tests.txt").starts_with(&expected.assert_success().stdout)
    );
}
