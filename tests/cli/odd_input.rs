//! Rare input that is right, or wrong in a rare way.

use crate::support::project::Project;

#[test]
fn logic_above_a_table_in_blif_is_no_part_of_it() {
    let blif = ".model m\n.names a x\n1 1\n.start_kiss\n.p 2\n0 s s 0\n1 s s 1\n.end_kiss\n";
    let project = Project::new(&[("m.blif", blif)]);
    assert_eq!(project.run("check --format short").assert_success().stdout, "");
    project.run("fsm derive m.blif").assert_success();
}

#[test]
fn a_very_long_name_is_laid_out() {
    let name = "s".repeat(70_000);
    let project = Project::new(&[("m.kiss2", &format!("0  {name} a 0\n0 a a 1\n"))]);
    project.run("fmt").assert_success();
    assert!(project.read("m.kiss2").starts_with(&format!("0 {name} a 0\n0 a    ")));
}

#[test]
fn a_tag_may_have_a_prefix_with_an_accent() {
    let xml = "<System><Parameters><éa:b xmlns:éa=\"u\"/></Parameters></System>";
    let diagnostics = Project::new(&[("m.xml", xml)]).run("check --format json").json_list();
    assert_eq!((&diagnostics[0]["column"], &diagnostics[0]["endColumn"]), (&22.into(), &26.into()));
}

#[test]
fn xml_whose_names_differ_only_in_case_gets_a_suite() {
    let parameter = |name| {
        format!(
            "<Parameter name='{name}' type='0'><values><value>1</value><value>2</value></values></Parameter>"
        )
    };
    let xml =
        format!("<System><Parameters>{}</Parameters></System>", ["a", "A"].map(parameter).concat());
    let project = Project::new(&[("m.xml", &xml)]);
    project.run("model generate m.xml -o suite.csv").assert_success();
    assert_eq!(project.read("suite.csv").lines().count(), 5);
    project.run("model coverage m.xml suite.csv").assert_success();
}

#[test]
fn an_html_label_may_name_any_character() {
    let project = Project::new(&[("m.dot", "digraph { a -> a [label=<caf&eacute;<br/>0>] }")]);
    assert!(project.run("fsm derive m.dot").assert_success().stdout.contains("café"));
}

#[test]
fn a_suite_is_written_as_its_name_says_and_read_back() {
    let project = Project::from_examples();
    project.run("model generate models/checkout.acts -o suite.json").assert_success();
    assert!(project.read("suite.json").starts_with('{'));
    project.run("model coverage models/checkout.acts suite.json").assert_success();

    project.run("fsm derive machines/turnstile.kiss2 -o suite.csv").assert_success();
    let without_zeros = project.read("suite.csv").replace(",00", ",0").replace(",01", ",1");
    assert_ne!(without_zeros, project.read("suite.csv"));
    project.write("suite.csv", without_zeros);
    project
        .run("fsm coverage machines/turnstile.kiss2 suite.csv --faults transfer")
        .assert_success();
}

#[test]
fn the_habits_of_other_tools_are_named() {
    let constraints = "IF a = 1 THEN a = 2\na = 1;\na <> 1\n# one\n[Relations]\n";
    let model = format!("[Parameter]\n// two\na (int) : 1, 2\n[Constraint]\n{constraints}");
    let diagnostics = Project::new(&[("m.acts", &model)]).run("check --format short").stdout;
    for (line, expected_text) in
        [(2, "`--`"), (5, "`=>`"), (6, "no `;`"), (7, "`!=`"), (8, "`--`"), (9, "be spelt")]
    {
        let says_it = |said: &str| {
            said.starts_with(&format!("m.acts:{line}:")) && said.contains(expected_text)
        };
        assert!(diagnostics.lines().any(says_it), "{expected_text} in {diagnostics}");
    }
}

#[test]
fn a_fault_with_a_block_inside_its_own_is_removed_whole() {
    let source =
        "a();\n#ifdef F_1\n#ifdef F_1\nx();\n#elif OTHER\ny();\n#endif\n#endif\nb();\nc();\n";
    let project = Project::new(&[("FaultSeeds.h", "//#define F_1\n"), ("a.c", source)]);
    project.run("fault remove F_1").assert_success();
    assert_eq!(project.read("a.c"), "a();\nb();\nc();\n");
}
