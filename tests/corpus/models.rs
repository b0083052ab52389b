use std::collections::BTreeSet;
use std::fs;

use expect_test::expect;
use faultsmith::acts::logic::Problem;
use faultsmith::acts::{self, Dialect, Model, convert};
use faultsmith::task::Task;
use faultsmith::text::TextFile;
use faultsmith::workspace::{Content, Document, discovery};
use rayon::prelude::*;

use crate::support::project::{Project, run_in};
use crate::{shared, table};

#[test]
fn the_only_errors_are_the_known_mistakes() {
    let outcome = run_in(&shared("corpus/models"), "check --format json").assert_status(1);
    assert!(outcome.stderr.starts_with("Checked 405 files"), "{}", outcome.stderr);
    let errors =
        outcome.json_list().into_iter().filter(|diagnostic| diagnostic["severity"] == "error");
    let kinds: BTreeSet<_> = errors
        .map(|error| format!("{} {}\n", error["path"], error["code"]).replace('"', ""))
        .collect();
    expect![[r#"
        competition/INDUSTRIAL_12.txt undefined-parameter
        nist/Example3_ACTSfile.txt invalid-test-row
        nist/Example3_ACTSfile.txt type-mismatch
        nist/RealTime_Example_1_ACTSfile.txt invalid-test-row
        wild/example_Service_seeding.txt invalid-test-row
        wild/example_apache_seeding.txt invalid-test-row
        wild/models_origin_example-acts.model syntax-error
    "#]]
    .assert_eq(&String::from_iter(kinds));
}

/// Each as `m.txt` in a project of its own.
fn described_examples() -> Vec<Project> {
    let description = fs::read_to_string(shared("spec/acts-formats.txt")).unwrap();
    let examples = description.split("[System]\n").skip(1).map(|example| {
        let lines =
            example.lines().take_while(|line| !["Extended ACTS format", "Note"].contains(line));
        let model: String =
            lines.filter(|&line| line != "...").map(|line| format!("{line}\n")).collect();
        Project::new(&[("m.txt", &format!("[System]\n{model}"))])
    });
    examples.collect()
}

#[test]
fn the_first_described_example_has_its_known_pairs_and_rows() {
    let project = &described_examples()[0];
    project.run("model generate m.txt -o suite.csv").assert_success();
    let coverage =
        project.run("model coverage m.txt suite.csv --format json").assert_success().json();
    let pairs = &coverage["tuples"][0];
    assert_eq!([&pairs["covered"], &pairs["forbidden"]["count"], &coverage["tests"]], [69, 13, 21]);
}

#[test]
fn default_suites_are_no_larger_than_those_of_pict_and_acts() {
    let (models, project) = (shared("corpus/models"), Project::new(&[]));
    for row in table("covering-arrays.tsv").iter().filter(|row| models.join(&row["model"]).exists())
    {
        project.write("m.txt", fs::read(models.join(&row["model"])).unwrap());
        let model = format!("m.txt --strength {}", row["strength"]);
        project.run(&format!("model generate {model} -o suite.csv")).assert_success();
        let coverage = project
            .run(&format!("model coverage {model} suite.csv --format json"))
            .assert_success()
            .json();
        let peers = ["pict_rows", "acts_rows_published"].map(|column| row[column].parse().ok());
        assert!(coverage["tests"].as_u64() <= peers.into_iter().flatten().min(), "{row:?}");
    }
}

#[test]
fn the_examples_of_the_formats_description_are_clean() {
    let examples = described_examples();
    assert_eq!(examples.len(), 2);
    for example in examples {
        let outcome = example.run("check");
        assert_eq!(outcome.stderr, "Checked 1 file: no diagnostics.\n", "{}", outcome.stdout);
    }
    assert_eq!(run_in(&shared("spec"), "check").assert_success().stdout, "");
}

fn models() -> Vec<Document> {
    let files =
        ignore::Walk::new(shared("corpus/models")).flatten().map(ignore::DirEntry::into_path);
    let documents: Vec<_> =
        discovery::load(&files.collect::<Vec<_>>()).into_iter().map(Result::unwrap).collect();
    assert_eq!(documents.len(), 405);
    documents
}

fn parse(text: &str) -> Model {
    Model::new(TextFile::new("m.acts", text), None)
}

#[test]
fn each_model_converts_to_clauses_or_is_refused_for_a_stated_reason() {
    let mut refusals = String::new();
    for document in models() {
        let converted = match document.content() {
            Content::XmlModel(xml) => xml.to_text(Dialect::Ctlog),
            Content::Model(model) => convert::to_dialect(model, Dialect::Ctlog)
                .map(|edits| model.file().text.edited(&edits).to_string()),
            _ => unreachable!(),
        };
        match converted.map(|text| parse(&text)) {
            Ok(model) => {
                // A bare value may share a parameter's name, and CTLog reads it as the value.
                let left = model.findings().find(|(_, found)| found.rule.code != "ambiguous-name");
                assert_eq!(
                    (model.dialect(), left),
                    (Dialect::Ctlog, None),
                    "{}",
                    document.file().name()
                );
            }
            Err(refusal) => {
                refusals += &format!("{}: {}\n", document.file().name(), refusal.reason);
            }
        }
    }
    let mut refusals: Vec<_> = refusals.lines().collect();
    refusals.sort_unstable();
    expect![[r#"
        Example3_ACTSfile.txt: `Jake` must list its values one by one: ACTS has no ranges or groups
        INDUSTRIAL_12.txt: there is no parameter `one`, and `p16` has no such value
        models_model_ACTS.txt: the value `New York` cannot be written in a constraint of the `ctlog` dialect
        models_origin_example-acts.model: expected an operator such as `&&` here; a second constraint needs a line of its own
        nist_Apl.xml: CTLog has no relations
        nist_Berkeley.xml: `BerkeleyDB` is already declared on line 4 as `BerkeleyDb`, and ACTS ignores letter case
        nist_Car.xml: CTLog has no relations
        nist_Gg4.xml: CTLog has no relations
        nist_Graph-product-line-fm.xml: CTLog has no relations
        nist_REAL-FM-12.xml: CTLog has no relations
        nist_TightVNC.xml: CTLog has no relations
        nist_Violet.xml: CTLog has no relations
        nist_aircraft_fm.xml: CTLog has no relations
        nist_arcade_game_pl_fm.xml: CTLog has no relations
        nist_connector_fm.xml: CTLog has no relations
        nist_fame_dbms_fm.xml: CTLog has no relations
        nist_movies_app_fm.xml: CTLog has no relations
        nist_smart_home_fm.xml: CTLog has no relations
        nist_stack_fm.xml: CTLog has no relations
        onehao_direction_beijing_v2.xml: `115.983772,40.461984` cannot be written in a text model
        tcas.txt: CTLog has no relations
        tcas_basechoice_invalid.txt: CTLog has no base choices"#]].assert_eq(&refusals.join("\n"));
}

/// Formulas that are built in the same order get the same numbers, so equal nodes mean the same model.
fn have_one_meaning(models: [&Model; 2]) -> bool {
    let problems = models.map(|model| Problem::of(model, &Task::default()).unwrap());
    let [first, second] =
        problems.each_ref().map(|Problem { model, formulas, constraints, .. }| {
            let domains =
                model.declarations().map(|d| (d.name(), d.kind(), d.values().collect::<Vec<_>>()));
            let parts = constraints
                .iter()
                .flat_map(|c| formulas.parts_of(c.holds).into_iter().chain([c.holds]));
            (
                domains.collect::<Vec<_>>(),
                parts.map(|part| (part, formulas.node(part))).collect::<Vec<_>>(),
            )
        });
    first == second
}

#[test]
fn formatting_is_idempotent_and_changes_no_meaning() {
    models().par_iter().for_each(|document| {
        let Content::Model(model) = document.content() else { return };
        let formatted = parse(&model.file().text.edited(&acts::format(model)).to_string());
        assert!(
            have_one_meaning([&formatted, model]) && acts::format(&formatted).is_empty(),
            "{}",
            document.file().name()
        );
    });
}
