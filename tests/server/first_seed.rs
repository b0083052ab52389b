//! Seeding in a project that has no lists and no settings.

use serde_json::{Value, json};

use crate::support::client::{Client, apply_text_edits, range, uri};
use crate::support::project::Project;
use crate::support::wait_until;

const PROGRAM: &str = "int fee(int age)\n{\n    int base = 10;\n    return base;\n}\n";
const THIRD_LINE: [usize; 4] = [2, 4, 2, 8];

/// Seeds the third line of the open file `name`, and returns the text that the editor is to show.
fn seed(client: &mut Client, project: &Project, name: &str) -> String {
    let action = client.find_action(&project.path(name), THIRD_LINE, "Seed a fault");
    client.request("workspace/executeCommand", &action["command"]);
    let edit = client.wait_for_params("workspace/applyEdit")["edit"].take();
    assert_eq!(edit["documentChanges"].as_array().unwrap().len(), 1, "{edit}");
    apply_text_edits(PROGRAM, &edit["documentChanges"][0]["edits"])
}

fn create_seeded_buffer() -> (Project, Client, String) {
    let project = Project::new(&[("fee.c", PROGRAM)]);
    let mut client = Client::start(&[project.root()]);
    client.open(&project.path("fee.c"));
    let seeded_text = seed(&mut client, &project, "fee.c");
    client.replace_text(&project.path("fee.c"), &seeded_text);
    (project, client, seeded_text)
}

fn list_file_names(project: &Project) -> Vec<String> {
    let entries = std::fs::read_dir(project.root()).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_unrelated_project_gets_the_action_only_on_request() {
    let project = Project::new(&[]);
    let mut client = Client::start(&[project.root()]);
    for name in ["a.c", "a.h", "a.cpp", "a.hh", "A.java"] {
        client.open_with_text(&project.path(name), PROGRAM);
        for (trigger_kind, expected) in [(1, json!(["Seed a fault"])), (2, json!([]))] {
            let context = json!({ "diagnostics": [], "triggerKind": trigger_kind });
            let document = json!({ "uri": uri(&project.path(name)) });
            let params =
                json!({ "textDocument": document, "range": range(THIRD_LINE), "context": context });
            let actions = client.request("textDocument/codeAction", &params);
            let titles: Value =
                actions.as_array().unwrap().iter().map(|action| action["title"].clone()).collect();
            assert_eq!(titles, expected, "{name}");
        }
    }
}

#[test]
fn the_faulty_arm_is_selected_and_the_fault_can_be_toggled() {
    let (project, mut client, seeded_text) = create_seeded_buffer();
    let selection = client.wait_for_params("window/showDocument")["selection"].take();
    let typed = apply_text_edits(
        &seeded_text,
        &json!([{ "range": selection, "newText": "int base = 9;" }]),
    );
    assert!(
        typed.contains("#ifdef F_XX_1\n    int base = 9;\n#else\n    int base = 10;\n#endif"),
        "{typed}"
    );

    client.execute(
        "faultsmith.toggleFault",
        &json!({ "uri": uri(&project.path("fee.c")), "id": "F_XX_1" }),
    );
    assert_eq!(project.read("FaultSeeds.h"), "#define F_XX_1\n");

    client.replace_text(&project.path("fee.c"), PROGRAM);
    wait_until(|| list_file_names(&project) == ["fee.c"]);
}

#[test]
fn undo_removes_the_lists_and_redo_restores_them() {
    let (project, mut client, seeded_text) = create_seeded_buffer();
    let source = project.path("fee.c");
    let files = project.files();
    client.replace_text(&source, PROGRAM);
    wait_until(|| list_file_names(&project) == ["fee.c"]);

    client.replace_text(&source, &seeded_text);
    wait_until(|| {
        list_file_names(&project).len() == files.len() && project.path("FaultSeeds.org").exists()
    });
    assert_eq!(project.files(), files);
    client.wait_for_codes(&source, &["identical-arms"]);

    client.close(&source);
    wait_until(|| list_file_names(&project) == ["fee.c"]);
}

#[test]
fn lists_stay_while_the_saved_source_or_another_fault_needs_them() {
    // A second project's undo shows when the server has checked the first.
    let undo_and_wait = |client: &mut Client, project: &Project| {
        client.replace_text(&project.path("fee.c"), PROGRAM);
        let other = Project::new(&[("fee.c", PROGRAM)]);
        client.open(&other.path("fee.c"));
        seed(client, &other, "fee.c");
        client.close(&other.path("fee.c"));
        wait_until(|| list_file_names(&other) == ["fee.c"]);
    };
    for (name, added_text) in
        [("fee.c", "#ifdef F_XX_1\n#endif\n"), ("FaultSeeds.org", "# my note\n")]
    {
        let (project, mut client, _) = create_seeded_buffer();
        project.write(name, project.read(name) + added_text);
        let files = project.files();
        undo_and_wait(&mut client, &project);
        assert_eq!(project.files(), files);
    }
}

#[test]
fn seeding_in_java_opens_the_cpp_file_and_undo_removes_that_too() {
    let project = Project::new(&[("A.java", PROGRAM)]);
    let source = project.path("A.cpp");
    let mut client = Client::start(&[project.root()]);
    client.open(&project.path("A.java"));

    let seeded_text = seed(&mut client, &project, "A.java");

    let shown = client.wait_for_params("window/showDocument");
    assert_eq!((&shown["uri"], &shown["selection"]), (&json!(uri(&source)), &range([4, 4, 4, 18])));
    assert_eq!(seeded_text.lines().nth(3), Some("#ifdef F_A_XX_1"));
    client.open_with_text(&source, &seeded_text);
    client.replace_text(&source, PROGRAM);
    wait_until(|| list_file_names(&project) == ["A.java"]);
}
