use expect_test::expect;
use serde_json::json;

use crate::support::client::Client;
use crate::support::project::Project;

const MODEL: &str =
    "[Parameter]\nMood (enum) : 😀, sad\n[Constraint]\nMood = \"😀\" || Mod = \"sad\"\n";

#[test]
fn the_examples_show_a_warning_and_pass_unless_strict() {
    let project = Project::from_examples();
    assert!(
        project.run("check").assert_success().stdout.starts_with("warning[non-cnf-constraint]")
    );
    project.run("check --strict").assert_status(1);
    project.run("check --strict --dialect acts faults machines").assert_success();
}

#[test]
fn each_format() {
    let project = Project::new(&[("m.txt", MODEL)]);
    expect![[r#"
        error[undefined-parameter]: there is no parameter `Mod`
         --> m.txt:4:15
          |
        4 | Mood = "😀" || Mod = "sad"
          |                ^^^
          |
          = help: Change to `Mood`
          = help: Declare the parameter `Mod`

    "#]]
    .assert_eq(&project.run("check").assert_status(1).stdout);
    expect![[r#"
        m.txt:4:15: error[undefined-parameter]: there is no parameter `Mod`
    "#]]
    .assert_eq(&project.run("check --format short").stdout);
    let diagnostic = json!({
        "path": "m.txt", "code": "undefined-parameter", "severity": "error", "message": "there is no parameter `Mod`",
        "line": 4, "column": 15, "endLine": 4, "endColumn": 18,
    });
    assert_eq!(project.run("check --format json").json(), json!([diagnostic]));
}

#[test]
fn sarif_has_the_rule_the_place_and_text_that_stays_text() {
    let model = "[Parameter]\np (enum) : 😀, [a](b){0}, [a](b){0}\n";
    let log = Project::new(&[("a [é]/m.acts", model)])
        .run("check --format sarif")
        .assert_status(1)
        .json();
    let run = &log["runs"][0];
    let results = run["results"].as_array().unwrap();
    let result = results.iter().find(|result| result["ruleId"] == "duplicate-value").unwrap();
    let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!((&rule["id"], &result["level"]), (&json!("duplicate-value"), &json!("error")));
    assert_eq!(result["message"]["text"], "`p` already has the value `[a\\](b){{0}}`");
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": { "uri": "a%20%5B%C3%A9%5D/m.acts", "uriBaseId": "SRCROOT" },
            "region": { "startLine": 2, "startColumn": 26, "endLine": 2, "endColumn": 35 },
        })
    );
}

#[test]
fn the_diagnostics_are_the_editors() {
    let files = [
        ("m.txt", MODEL),
        ("m.kiss2", "- a b 0\n1 a a 0\n"),
        ("FaultSeeds.org", "F_1 2 a.c\nF_9 1 a.c\n"),
        ("a.c", "#ifdef F_1\n"),
    ];
    let project = Project::new(&files);
    let mut client = Client::start(&[project.root()]);
    for (name, _) in files {
        let diagnostics =
            project.run(&format!("check --format json {name}")).assert_status(1).json_list();
        let messages = |all: &[serde_json::Value]| {
            all.iter().map(|one| one["message"].clone()).collect::<Vec<_>>()
        };
        client.wait_for_diagnostics(&project.path(name), |shown| {
            messages(shown) == messages(&diagnostics)
        });
    }
}

#[test]
fn files_saved_on_windows_give_the_same_diagnostics() {
    let project = Project::new(&[("m.txt", MODEL)]);
    let clean = project.run("check --format json").stdout;
    let marked = format!("\u{feff}{}", MODEL.replace('\n', "\r\n"));
    for bytes in
        [marked.clone().into_bytes(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        project.write("m.txt", bytes);
        assert_eq!(project.run("check --format json").stdout, clean);
    }
}

#[test]
fn ignored_files_are_skipped_but_no_source_of_a_version_is() {
    let project = Project::new(&[
        (".gitignore", "build\n"),
        ("build/m.txt", MODEL),
        ("v1/FaultSeeds.org", "F_1 1 a.c\n"),
        ("v1/build/a.c", "#ifdef F_1\nf();\n#endif\n"),
    ]);
    assert_eq!(project.run("check").assert_success().stdout, "");
    project.run("check build/m.txt").assert_status(1);
}

#[test]
fn a_missing_or_oversized_file_is_status_2_and_the_rest_is_still_checked() {
    let project = Project::new(&[("m.txt", MODEL)]);
    let outcome = project.run("check m.txt gone.txt");
    assert!(outcome.stdout.contains("undefined-parameter"));
    outcome.assert_refused("cannot read gone.txt: No such file");

    std::fs::File::create(project.path("big.acts")).unwrap().set_len(65 << 20).unwrap();
    project.run("check big.acts").assert_refused("larger than the limit of 64 MiB");
}

#[test]
fn explain_knows_every_rule_and_suggests_one() {
    let project = Project::new(&[]);
    assert!(
        project
            .run("explain order-mismatch")
            .assert_success()
            .stdout
            .contains("EqualizeLineNumbers")
    );
    assert!(project.run("explain").assert_success().stdout.contains("cube-width"));
    project.run("explain order-mismach").assert_refused("did you mean `order-mismatch`?");
}

#[cfg(unix)]
#[test]
fn linked_directories_are_followed_once() {
    let project = Project::new(&[
        ("v1/FaultSeeds.org", "F_1 1 a.c\n"),
        ("shared/a.c", "#ifdef F_1\nf();\n#endif\n"),
    ]);
    for (link, target) in
        [("v1/src", "../shared"), ("v1/self", "."), ("v1/up", ".."), ("v1/broken", "gone")]
    {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert_eq!(
        project.run("check v1").assert_success().stderr,
        "Checked 2 files: no diagnostics.\n"
    );
}

#[test]
fn strict_fails_on_a_named_file_that_is_skipped() {
    let project = Project::new(&[("notes.txt", "Buy milk\n")]);
    assert!(project.run("check notes.txt").assert_success().stderr.contains("Skipped notes.txt"));
    project.run("check --strict notes.txt").assert_status(1);
    project.run("check --strict").assert_success();
}

#[test]
fn sarif_keeps_the_most_severe_results_within_githubs_limit() {
    let warnings = "[Parameter]\np (int) : 1, 2\n[Constraint]\np = 1\n";
    let errors = format!("[Parameter]\np (int) : 1, 2\n[Constraint]\n{}", "q = 1\n".repeat(25_000));
    let project = Project::new(&[("a.acts", warnings), ("b.acts", &errors)]);
    let output = project.run("check --format sarif").assert_status(1);
    assert!(output.stderr.contains("the 25000 most severe of 25001"), "{}", output.stderr);

    let run = &output.json()["runs"][0];
    let results = run["results"].as_array().unwrap();
    assert!(results.iter().all(|result| result["level"] == "error"));
    let fingerprints = results
        .iter()
        .map(|result| result["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap());
    assert_eq!(fingerprints.collect::<std::collections::HashSet<_>>().len(), 25_000);
    let description =
        run["tool"]["driver"]["rules"][0]["fullDescription"]["text"].as_str().unwrap();
    assert!((1..=1024).contains(&description.len()));
}

#[test]
fn fix_changes_nothing_while_the_settings_are_invalid() {
    let project = Project::new(&[
        ("m.kiss2", ".p 2\n- a a 0\n"),
        ("faultsmith.toml", "rules.header-mismach = 'off'"),
    ]);
    let files = project.files();
    assert!(project.run("check --fix").assert_status(1).stderr.contains("No fixes were applied"));
    assert_eq!(project.files(), files);
}
