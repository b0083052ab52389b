use expect_test::expect;
use proptest::prelude::*;

use super::clauses::{Clauses, Subject};
use super::*;
use crate::acts::logic::Problem;
use crate::acts::solver::brute_force::{assignments, models, valid_tests};
use crate::acts::xml::{self, XmlModel};
use crate::fixture::{Fixture, seeded_config};

fn parse(text: &str) -> Model {
    Model::new(TextFile::new("m.acts", text), None)
}

fn converted(text: &str, dialect: Dialect) -> Result<String, String> {
    let model = parse(text);
    let edits = to_dialect(&model, dialect)
        .map_err(|refusal| format!("{}: {}", refusal.span.start.line + 1, refusal.reason))?;
    Ok(model.file().text.edited(&edits).to_string())
}

proptest! {
    #![proptest_config(seeded_config(200))]

    #[test]
    fn ctlog_has_the_same_tests_and_only_clauses(text in prop_oneof![models(true, false), models(false, false)]) {
        let result = parse(&converted(&text, Dialect::Ctlog).unwrap());
        prop_assert_eq!((result.dialect(), result.findings().next().map(|found| found.1)), (Dialect::Ctlog, None));
        prop_assert_eq!(valid_tests(&result), valid_tests(&parse(&text)));
    }

    #[test]
    fn acts_xml_and_cnf_have_the_same_tests(text in models(false, true)) {
        let (model, tests) = (parse(&text), valid_tests(&parse(&text)));
        let as_xml = XmlModel::new(TextFile::new("m.xml", &xml::write(&model).unwrap()));
        prop_assert_eq!(&valid_tests(as_xml.model().unwrap()), &tests);
        let as_cnf = model.file().text.edited(&to_cnf(&model).unwrap()).to_string();
        prop_assert_eq!(&valid_tests(&parse(&converted(&as_cnf, Dialect::Acts).unwrap())), &tests);
    }

    /// Small formulas never need names, so here they are forced.
    #[test]
    fn names_keep_the_valid_tests(text in models(false, false)) {
        let model = parse(&text);
        let problem = Problem::of(&model, &crate::task::Task::default()).unwrap();
        let Clauses { clauses, names } = Clauses::with_names(&problem.formulas, problem.constraints[0].holds);
        prop_assume!(names <= 8);
        for assignment in assignments(&model) {
            let holds_with = |choice: usize| clauses.iter().all(|clause| clause.iter().any(|(subject, set)| match subject {
                Subject::Name(number) => set[choice >> number & 1],
                Subject::Variable(variable) => set[assignment.values[variable.0]],
            }));
            prop_assert_eq!((0..1 << names).any(holds_with), !assignment.broken.contains(&problem.constraints[0].line));
        }
    }
}

#[test]
fn clauses_are_simplified_over_the_domains() {
    let text = "[Parameter]\nOS (enum) : L, M, W\nn (int) : 1, 2, 3, 4\nm (int) : 1, 2, 3, 4\n[Constraint]\n-- why\n\
                C1: (OS = \"L\" || OS = \"M\") => n * 2 > 4\nn < m || OS != \"W\"\nC1_1: OS = \"L\" || !(n = 1 && n = 2)\nOS != \"M\"\n";
    expect![[r#"
        [Parameter]
        OS (enum) : L, M, W
        n (int) : 1, 2, 3, 4
        m (int) : 1, 2, 3, 4
        [Constraint]
        -- why
        C1: OS = W || n >= 3
        L8_1: n != 1 || m != 1 || OS != W
        L8_2: n != 2 || m >= 3 || OS != W
        L8_3: n != 3 || m = 4 || OS != W
        L8_4: n != 4 || OS != W
        -- Always true: C1_1: OS = "L" || !(n = 1 && n = 2)
        L10: OS != M
    "#]]
    .assert_eq(&converted(text, Dialect::Ctlog).unwrap());
}

#[test]
fn a_blow_up_gets_auxiliaries_and_stays_small() {
    let parameters: String = (0..24).map(|index| format!("p{index} (int) : 0, 1\n")).collect();
    let pairs: Vec<_> =
        (0..12).map(|index| format!("(p{index} = 1 && p{} = 1)", index + 12)).collect();
    let result = converted(
        &format!("[Parameter]\n{parameters}[Constraint]\n{}\n", pairs.join(" || ")),
        Dialect::Ctlog,
    )
    .unwrap();
    assert!(result.contains("[Auxiliar]") && result.lines().count() < 80, "{result}");
    assert_eq!(Fixture::from_files([("m.acts", result.as_str())]).codes(), [""; 0]);
}

#[test]
fn refusals_say_what_and_where() {
    for (rest, dialect, expected) in [
        ("[Constraint]\nq = 1", Dialect::Acts, "4: there is no parameter `q`"),
        ("[Constraint]\np = \"a b\"", Dialect::Ctlog, "4: the value `a b` cannot be written"),
        ("q (int) : [1], 2", Dialect::Ctlog, "3: CTLog has no base choices"),
        ("[Relation]\nR1 : (p, 1)", Dialect::Ctlog, "4: CTLog has no relations"),
        ("[Auxiliar]\nq (int) : 1", Dialect::Acts, "4: ACTS has no auxiliaries"),
    ] {
        let refusal =
            converted(&format!("[Parameter]\np (enum) : a b, c\n{rest}"), dialect).unwrap_err();
        assert!(refusal.starts_with(expected), "{refusal}");
    }
}
