//! Runs every command through the command line and through the server, and compares the results.
#![cfg(unix)]

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use faultsmith::commands::registry::COMMANDS;
use serde_json::Value;

use crate::support::client::{Client, uri};
use crate::support::project::Project;

/// A command line, and the JSON argument of the same command. `@name` is the URI of a file. The rows
/// run in order on one project, so a row may need the results of earlier ones.
const ROWS: &[(&str, &str)] = &[
    (
        "check . notes.txt --strict -o out.json",
        r#"{"paths": [".", "@notes.txt"], "strict": true, "output": "out.json"}"#,
    ),
    (
        "check --fix untidy.kiss2 -o out.txt",
        r#"{"uri": "@untidy.kiss2", "fix": true, "output": "out.txt"}"#,
    ),
    ("explain dead-value", r#"{"code": "dead-value"}"#),
    ("fmt --check", r#"{"uri": "@", "check": true}"#),
    ("fmt untidy.kiss2", r#"{"uri": "@untidy.kiss2"}"#),
    (
        "rewrite models/checkout.acts --to ctlog",
        r#"{"uri": "@models/checkout.acts", "to": "ctlog"}"#,
    ),
    (
        "model generate models/checkout.acts --strength 1 --seed 3 -o suite.csv",
        r#"{"uri": "@models/checkout.acts", "strength": 1, "seed": 3, "output": "@suite.csv"}"#,
    ),
    (
        "model generate models/checkout.acts -o faults/leap.c",
        r#"{"uri": "@models/checkout.acts", "output": "faults/leap.c"}"#,
    ),
    (
        "model coverage models/checkout.acts suite.csv -o out.txt",
        r#"{"uri": "@models/checkout.acts", "suite": "suite.csv", "output": "out.txt"}"#,
    ),
    (
        "model convert models/checkout.acts --to xml -o m.xml",
        r#"{"uri": "@models/checkout.acts", "to": "xml", "output": "m.xml"}"#,
    ),
    (
        "fsm derive machines/turnstile.kiss2 --context machines/display.kiss2 -o suite.txt",
        r#"{"uri": "@machines/turnstile.kiss2", "context": "@machines/display.kiss2", "output": "suite.txt"}"#,
    ),
    (
        "fsm coverage machines/turnstile.kiss2 suite.txt --context machines/display.kiss2 --faults transfer -o out.json",
        r#"{"uri": "@machines/turnstile.kiss2", "suite": "@suite.txt", "context": "@machines/display.kiss2", "faults": "transfer", "output": "out.json"}"#,
    ),
    (
        "fsm compose machines/turnstile.kiss2 machines/display.kiss2 -o out.dot",
        r#"{"uri": "@machines/turnstile.kiss2", "tail": "@machines/display.kiss2", "output": "out.dot"}"#,
    ),
    (
        "fsm embedded machines/turnstile.kiss2 machines/display.kiss2 --depth 2 -o out.dot",
        r#"{"uri": "@machines/turnstile.kiss2", "tail": "@machines/display.kiss2", "depth": 2, "output": "out.dot"}"#,
    ),
    (
        "fsm minimize guessed.dot -o guessed.dot",
        r#"{"uri": "@guessed.dot", "output": "guessed.dot"}"#,
    ),
    (
        "fsm draw machines/door.dot -o out.svg",
        r#"{"uri": "@machines/door.dot", "output": "out.svg"}"#,
    ),
    (
        "fault seed hd/a.c:1 --initials HD --kind variable",
        r#"{"uri": "@hd/a.c", "initials": "HD", "kind": "variable"}"#,
    ),
    ("fault seed ak/a.c:2 --initials AK", r#"{"location": "ak/a.c:2", "initials": "AK"}"#),
    ("fault seed java/A.java:1", r#"{"uri": "@java/A.java"}"#),
    (
        "fault join hd ak --out joined",
        r#"{"uri": "@hd/FaultSeeds.h", "with": "@ak", "out": "joined"}"#,
    ),
    (
        "fault changes -C seeding/v1 --since seeding/v0 -o out.txt",
        r#"{"uri": "@seeding/v1/fare.c", "since": "seeding/v0", "output": "out.txt"}"#,
    ),
    ("fault toggle F_A_XX_1 -C java", r#"{"uri": "@java/A.cpp", "id": "F_A_XX_1"}"#),
    ("fault on --all -C faults", r#"{"uri": "@faults", "all": true}"#),
    ("fault off -C faults", r#"{"uri": "@faults"}"#),
    ("fault list -C faults -o out.json", r#"{"uri": "@faults/leap.c", "output": "out.json"}"#),
    (
        "fault diff F_AB_1 -C faults -o out.patch",
        r#"{"uri": "@faults", "id": "F_AB_1", "output": "out.patch"}"#,
    ),
    ("fault apply F_AB_1 -C faults --equalize", r#"{"uri": "@faults", "id": "F_AB_1"}"#),
    (
        "fault apply F_AB_1 F_AB_2 -C faults --out variant",
        r#"{"uri": "@faults", "ids": ["F_AB_1", "F_AB_2"], "equalize": false, "out": "variant"}"#,
    ),
    (
        "fault apply -C faults --out variant/FaultSeeds.h",
        r#"{"uri": "@faults", "ids": [], "out": "variant/FaultSeeds.h"}"#,
    ),
    (
        "matrix run -C faults --shard 1/1 -o shard",
        r#"{"uri": "@faults", "shard": "1/1", "output": "shard"}"#,
    ),
    (
        "matrix merge shard -o faults/fault-matrix",
        r#"{"uri": "@shard", "output": "faults/fault-matrix"}"#,
    ),
    (
        "matrix report faults/fault-matrix -o out.html",
        r#"{"uri": "@faults/fault-matrix", "output": "out.html"}"#,
    ),
    (
        "matrix minimize faults/fault-matrix -o out.txt",
        r#"{"uri": "@faults/fault-matrix", "output": "out.txt"}"#,
    ),
    (
        "matrix prioritize faults/fault-matrix -o out.json",
        r#"{"uri": "@faults/fault-matrix", "output": "out.json"}"#,
    ),
    (
        "fault rename F_AB_2 F_AB_7 -C faults",
        r#"{"uri": "@faults", "id": "F_AB_2", "newId": "F_AB_7"}"#,
    ),
    (
        "matrix filter faults/fault-matrix --max-exposure 100 --apply -o out.txt",
        r#"{"uri": "@faults/fault-matrix", "maxExposure": 100, "apply": true, "output": "out.txt"}"#,
    ),
    ("fault save-columns -C joined", r#"{"uri": "@joined"}"#),
    ("fault mark F_AK_1 DUP -C joined", r#"{"uri": "@joined", "id": "F_AK_1", "note": "DUP"}"#),
    ("fault retire -C joined", r#"{"uri": "@joined"}"#),
    ("fault remove F_HD_1 -C joined", r#"{"uri": "@joined", "id": "F_HD_1"}"#),
    ("fault restore -C truncated", r#"{"uri": "@truncated"}"#),
    ("fault sync -C truncated", r#"{"uri": "@truncated"}"#),
];

/// What a front end reported. The lines are the summary, the warnings and the errors.
#[derive(Debug, PartialEq)]
struct Report {
    status: i32,
    text: String,
    lines: Vec<String>,
}

fn create_project() -> Project {
    let project = Project::from_examples();
    for (name, text) in [
        ("notes.txt", "Buy milk\n"),
        ("untidy.kiss2", ".p 2\n-  a a 0\n"),
        ("guessed.dot", "digraph {\na -> b [label=\"x/0\"]\nb -> a [label=\"x/0\"]\n}\n"),
        ("hd/a.c", "a();\nb();\n"),
        ("hd/README", "first"),
        ("ak/a.c", "a();\nb();\n"),
        ("ak/README", "second"),
        ("ak/fault-matrix", "2 listversions\n"),
        ("java/A.java", "int a;\n"),
        ("faults/universe", "2000 2\n2023 1\n'unclosed\n"),
        (
            "faults/faultsmith.toml",
            "[matrix]\nbuild = 'cc -o leap leap.c'\nprogram = 'leap'\ncache = '../.cache'\n",
        ),
        ("truncated/FaultSeeds.h", "#define F_2\n"),
        ("truncated/FaultSeeds.save", "//#define F_1\n//#define F_2\n"),
        ("truncated/a.c", "#ifdef F_1\na();\n#endif\n#ifdef F_2\nb();\n#endif\n"),
    ] {
        project.write(name, text);
    }
    project
}

fn run_command_line(project: &Project, command_line: &str) -> Report {
    let output = project.run(command_line);
    // A matrix run logs its progress, which the server sends by other means.
    let lines = output.stderr.lines().filter(|line| !line.ends_with('%'));
    let lines = lines.map(|line| normalize(line.trim_start_matches("error: "), project));
    Report { status: output.status, text: output.stdout, lines: lines.collect() }
}

fn run_in_server(client: &mut Client, project: &Project, name: &str, argument: &str) -> Report {
    let mut parts = argument.split("\"@");
    let first_part = parts.next().unwrap().to_owned();
    let argument =
        parts.fold(first_part, |json, part| format!("{json}\"{}/{part}", uri(project.root())));
    let response =
        client.execute(&format!("faultsmith.{name}"), &serde_json::from_str(&argument).unwrap());
    client.read_pending_messages();

    let messages = client.log.drain(..).filter(|message| message["method"] == "window/showMessage");
    let texts = messages
        .map(|message| message["params"]["message"].clone())
        .chain([response["error"]["message"].clone()]);
    let texts: Vec<_> = texts.filter(Value::is_string).collect();
    let lines = texts.iter().flat_map(|text| text.as_str().unwrap().lines());
    let result = &response["result"];
    Report {
        status: ["success", "failure"]
            .iter()
            .position(|status| result["status"] == *status)
            .unwrap_or(2) as i32,
        text: result["text"].as_str().unwrap_or_default().to_owned(),
        lines: lines.map(|line| normalize(line, project)).collect(),
    }
}

fn normalize(line: &str, project: &Project) -> String {
    line.replace(project.root().to_str().unwrap(), "ROOT")
}

/// The cache is keyed by absolute paths, and so differs between two projects.
fn read_files(project: &Project) -> BTreeMap<PathBuf, String> {
    let files = project.files().into_iter().filter(|(name, _)| !name.starts_with(".cache"));
    files.map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}

#[test]
fn every_command_gives_the_same_files_and_messages_in_both_front_ends() {
    let cli_project = create_project();
    let server_project = create_project();
    let mut client = Client::start(&[server_project.root()]);
    client.saves_edits = true;
    let mut tested_commands = BTreeSet::new();
    let mut warning_count = 0;

    for (command_line, argument) in ROWS {
        let command =
            COMMANDS.iter().find(|command| command_line.starts_with(command.cli_name)).unwrap();
        let files_before = read_files(&cli_project);

        let cli_report = run_command_line(&cli_project, command_line);
        let server_report =
            run_in_server(&mut client, &server_project, command.server_name, argument);

        let files = read_files(&cli_project);
        assert_eq!(server_report, cli_report, "{command_line}");
        assert_eq!(read_files(&server_project), files, "{command_line}");
        if cli_report.status < 2 && (files != files_before || !cli_report.text.is_empty()) {
            tested_commands.insert(command.cli_name);
        }
        warning_count += cli_report.lines.len().saturating_sub(1);
    }

    assert_eq!(tested_commands, COMMANDS.iter().map(|command| command.cli_name).collect());
    assert!(warning_count >= 4, "{warning_count}");
}

#[test]
fn an_invalid_argument_is_rejected_with_its_name() {
    let project = Project::from_examples();
    let mut client = Client::start(&[project.root()]);
    for (argument, expected) in [
        (r#"{"uri": "@models/checkout.acts", "strenght": 3}"#, "did you mean `strength`?"),
        (r#"{"uri": "@models/checkout.acts", "strength": 7}"#, "a strength is from 1 to 6"),
        (
            r#"{"uri": "@models/checkout.acts", "baseChoice": true, "timeLimit": 1}"#,
            "cannot be used with",
        ),
    ] {
        let report = run_in_server(&mut client, &project, "generateTests", argument);
        assert!(report.status == 2 && report.lines[0].contains(expected), "{report:?}");
    }
}
