use crate::support::project::Project;

const MODEL: &str = "models/checkout.acts";

#[test]
fn a_model_goes_through_every_format_with_its_comments() {
    let project = Project::from_examples();
    for (from, to, file) in
        [(MODEL, "acts", "1.txt"), ("1.txt", "xml", "2.xml"), ("2.xml", "ctlog", "3.txt")]
    {
        project.run(&format!("model convert {from} --to {to} -o {file}")).assert_success();
        assert!(project.read(file).contains("A web shop's checkout"), "{}", project.read(file));
        project.run(&format!("check --strict {file}")).assert_success();
    }
    assert!(project.read("3.txt").contains(": OS = macOS || OS = Android || Payment != Wallet\n"));
}

#[test]
fn a_refusal_says_what_and_where() {
    let project = Project::new(&[("m.txt", "[Parameter]\np (int) : 1 ; -1\n")]);
    project
        .run("model convert m.txt --to ctlog")
        .assert_refused("m.txt:2:15: cannot convert: CTLog has no invalid values");
}

#[test]
fn fix_converts_to_cnf_only_for_ctlog() {
    let project = Project::from_examples();
    let before = project.read(MODEL);
    project.run("check --fix --dialect acts models").assert_success();
    assert!(project.read(MODEL).contains("(OS = \"Linux\" || OS = \"Windows\") =>"));
    project.write(MODEL, before);
    assert_eq!(project.run("check --fix --strict models").assert_success().stdout, "");
}

#[test]
fn fmt_lists_or_changes_models_and_machines_only() {
    let files =
        [("m.txt", "[Parameter]\np(int):1,2\n"), ("m.kiss2", "-  a a 0\n"), ("notes.txt", "a  b")];
    let project = Project::new(&files);
    assert_eq!(project.run("fmt --check").assert_status(1).stdout, "m.kiss2\nm.txt\n");
    project.run("fmt").assert_success();
    assert_eq!(
        files.map(|(name, _)| project.read(name)),
        ["[Parameter]\np (int) : 1, 2\n", "- a a 0\n", "a  b"]
    );
    project.run("fmt --check").assert_success();
}
