//! Checks suites against the enumerated tests of small models.

use std::collections::BTreeSet;
use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::acts::solver::brute_force::{assignments, models};
use crate::fixture::seeded_config;
use crate::text::TextFile;

type Test = Vec<usize>;
/// Parameters, and their values.
type Tuple = Vec<(usize, usize)>;

const RELATION: [usize; 4] = [0, 2, 3, 4];

/// What a model means, by enumeration.
struct Truth {
    model: Model,
    valid: BTreeSet<Test>,
    /// Sets of parameters, each with a strength.
    demands: Vec<(Vec<usize>, usize)>,
}

impl Truth {
    fn new(text: &str, strength: usize) -> Self {
        let model = Model::new(TextFile::new("m.acts", text), None);
        let count = model.declarations().filter(|it| !it.parameter.is_auxiliary).count();
        let valid = assignments(&model)
            .into_iter()
            .filter(|it| it.broken.is_empty() && it.invalid_values <= 1);
        let mut demands = vec![((0..count).collect(), strength.min(count))];
        demands
            .extend((text.contains("[Relation]") && strength < 3).then(|| (RELATION.to_vec(), 3)));
        Self { valid: valid.map(|it| it.values[..count].to_vec()).collect(), model, demands }
    }

    fn invalid_parameter(&self, test: &Test) -> Option<usize> {
        self.model
            .declarations()
            .zip(test)
            .position(|(it, &value)| it.parameter.values[value].is_invalid)
    }

    fn is_satisfiable(&self) -> bool {
        self.valid.iter().any(|test| self.invalid_parameter(test).is_none())
    }

    /// For each demand. A negative test counts only for the tuples with its invalid value.
    fn tuples<'a>(&self, tests: impl IntoIterator<Item = &'a Test> + Copy) -> Vec<BTreeSet<Tuple>> {
        let of_demand = |(parameters, strength): &(Vec<usize>, usize)| {
            let pairs = tests.into_iter().cartesian_product(
                parameters.iter().copied().combinations(*strength).collect_vec(),
            );
            let counted = pairs.filter(|(test, chosen)| {
                self.invalid_parameter(test).is_none_or(|it| chosen.contains(&it))
            });
            counted
                .map(|(test, chosen)| chosen.into_iter().map(|it| (it, test[it])).collect())
                .collect()
        };
        self.demands.iter().map(of_demand).collect()
    }

    fn tests_of(&self, suite: &Suite) -> Vec<Test> {
        let index = |(declaration, value): (crate::acts::Declaration<'_>, &smol_str::SmolStr)| {
            declaration.find_value(value).unwrap()
        };
        suite
            .tests
            .iter()
            .map(|test| self.model.declarations().zip(test).map(index).collect())
            .collect()
    }

    fn is_covered_by(&self, tests: &Vec<Test>) -> bool {
        tests.iter().all(|test| self.valid.contains(test))
            && self.tuples(tests) == self.tuples(&self.valid)
    }

    fn generate(&self, options: Options) -> Result<Suite, CoveringError> {
        generate(&self.model, options, &Task::default())
    }
}

/// So many over the same parameters that they become a table.
fn forbidden_combinations() -> impl Strategy<Value = String> {
    let clause =
        (0..4, 0..4, 0..4).prop_map(|(x, y, e)| format!("x != {x} || y > {y} || e != {e}\n"));
    prop::collection::vec(clause, 8..40).prop_map(|clauses| {
        let parameters =
            ["x", "y", "e", "f", "on"].map(|name| format!("{name} (int) : 0, 1, 2, 3\n"));
        format!("[Parameter]\n{}[Constraint]\n{}", parameters.concat(), clauses.concat())
    })
}

/// With auxiliaries, or else with invalid values or none, and perhaps a relation.
fn any_models() -> impl Strategy<Value = String> {
    let with_relation = |text: String| text + "[Relation]\nR : (on, x, e, f, 3)\n";
    prop_oneof![
        forbidden_combinations(),
        models(true, false),
        models(false, true),
        models(false, false).prop_map(with_relation),
        models(false, true).prop_map(with_relation)
    ]
}

/// Quick, since small models seldom reach their lower bound and would use up the fixed work.
fn options(strength: usize, seed: u64) -> Options {
    Options {
        strength: strength.try_into().unwrap(),
        seed,
        time_limit: Some(Duration::from_millis(3)),
        ..Options::default()
    }
}

proptest! {
    #![proptest_config(seeded_config(300))]

    #[test]
    fn every_row_is_valid_and_every_valid_tuple_is_covered(text in any_models(), strength in 1..=6_usize, seed: u64) {
        let truth = Truth::new(&text, strength);
        let outcome = truth.generate(options(strength, seed));
        if truth.is_satisfiable() {
            let suite = outcome.unwrap();
            let mut tests = truth.tests_of(&suite);
            prop_assert!(truth.is_covered_by(&tests));
            // A smallest suite has no row to spare, and the check must notice.
            tests.pop();
            prop_assert!(!suite.is_smallest || !truth.is_covered_by(&tests));
        } else {
            prop_assert!(outcome.unwrap_err().to_string().contains("no test can meet this constraint"));
        }
    }

    #[test]
    fn a_test_set_is_kept_in_its_order(text in any_models(), picks in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..5)) {
        let truth = Truth::new(&text, 2);
        prop_assume!(truth.is_satisfiable());
        let valid = truth.valid.iter().collect_vec();
        let rows = picks.iter().map(|(pick, stars)| {
            let cells = truth.model.declarations().zip(pick.get(&valid).iter()).enumerate();
            cells.map(|(column, (it, &value))| {
                if stars >> column & 1 == 1 && !it.parameter.values[value].is_invalid { "*" } else { it.value(value) }
            }).collect_vec()
        }).collect_vec();
        let text = format!("{text}[Test Set]\nx, y, e, f, on\n{}", rows.iter().map(|row| row.join(", ")).join("\n"));

        let suite = Truth::new(&text, 2).generate(options(2, 0)).unwrap();
        prop_assert!(truth.is_covered_by(&truth.tests_of(&suite)));
        for (row, test) in rows.iter().zip(&suite.tests) {
            prop_assert!(row.iter().zip(test).all(|(given, value)| *given == "*" || given == value));
        }
    }

    #[test]
    fn coverage_counts_what_enumeration_does(text in any_models(), strength in 1..=3_usize, picks in prop::collection::vec(any::<[u8; 5]>(), 0..12)) {
        let truth = Truth::new(&text, strength);
        prop_assume!(truth.is_satisfiable());
        let declarations = truth.model.declarations().collect_vec();
        let tests: Vec<Test> = picks.iter().map(|pick| pick.iter().zip(&declarations).map(|(&n, it)| usize::from(n) % it.values().len()).collect()).collect();
        let rows = tests.iter().map(|test| test.iter().zip(&declarations).map(|(&value, it)| it.value(value)).join(","));
        let table = format!("x,y,e,f,on\n{}", rows.format("\n"));

        let coverage = measure(&truth.model, &table, strength.try_into().unwrap(), &Task::default()).unwrap();
        let (valid, broken): (Vec<_>, Vec<_>) = (2..).zip(tests).partition(|(_, test)| truth.valid.contains(test));
        prop_assert_eq!(coverage.broken.iter().map(|it| it.line).collect_vec(), broken.iter().map(|it| it.0).collect_vec());
        let (covered, all) = (truth.tuples(&valid.into_iter().map(|it| it.1).collect_vec()), truth.tuples(&truth.valid));
        let expected = covered.iter().zip(&all).map(|(covered, all)| (covered.len(), all.len())).collect_vec();
        prop_assert_eq!(coverage.tuples.iter().map(|it| (it.covered, it.valid())).collect_vec(), expected);
    }

    #[test]
    fn a_base_choice_suite_has_every_value_in_valid_tests(text in any_models()) {
        let truth = Truth { demands: vec![((0..5).collect(), 1)], ..Truth::new(&text, 1) };
        prop_assume!(truth.is_satisfiable());
        let suite = truth.generate(Options { is_base_choice: true, ..Options::default() }).unwrap();
        prop_assert!(truth.is_covered_by(&truth.tests_of(&suite)));
    }

    /// Past 64 values, a run of tuples takes more than a word.
    #[test]
    fn wide_models_are_covered(sizes in prop::collection::vec(1..5_usize, 30..40), strength in 2..=3_usize) {
        let parameters = sizes.iter().enumerate().map(|(index, &size)| format!("p{index} (int) : {}\n", (0..size).join(", ")));
        let model = Model::new(TextFile::new("m.acts", &format!("[Parameter]\n{}", parameters.format(""))), None);
        let suite = generate(&model, options(strength, 0), &Task::default()).unwrap();
        for chosen in (0..sizes.len()).step_by(3).combinations(strength) {
            let distinct = suite.tests.iter().map(|test| chosen.iter().map(|&it| &test[it]).collect_vec()).unique().count();
            prop_assert_eq!(distinct, chosen.iter().map(|&it| sizes[it]).product::<usize>());
        }
    }
}

#[test]
fn a_variation_changes_what_the_constraints_force_and_no_more() {
    let text = "[Parameter]\na (int) : 1, [2] ; 9\nb (int) : [1], 2\nc (int) : 1, 2\n[Constraint]\na = 1 => b = 2\n";
    let suite = Truth::new(text, 1)
        .generate(Options { is_base_choice: true, ..Options::default() })
        .unwrap();
    assert_eq!(suite.render(SuiteFormat::Csv), "a,b,c\n2,1,1\n1,2,1\n2,2,1\n2,1,2\n9,1,1\n");
}

#[test]
fn cancelling_the_search_keeps_a_covering_suite() {
    let parameters = (0..5).map(|index| format!("p{index} (int) : 1, 2, 3\n"));
    let (truth, slot) = (
        Truth::new(&format!("[Parameter]\n{}", parameters.format("")), 2),
        std::sync::Arc::new(std::sync::OnceLock::<Task>::new()),
    );
    let own = slot.clone();
    let task = Task::reporting_to(move |progress| {
        own.get().filter(|_| progress.stage == "Shrinking").into_iter().for_each(Task::cancel);
    });
    slot.get_or_init(|| task.clone());
    let suite = generate(
        &truth.model,
        Options { time_limit: Some(Duration::from_hours(1)), ..Options::default() },
        &task,
    )
    .unwrap();
    assert!(task.check().is_err() && truth.is_covered_by(&truth.tests_of(&suite)));
}

#[test]
fn a_base_choice_that_gives_way_does_so_to_another() {
    let text = "[Parameter]\na (int) : [1], [2], 3\nb (int) : [1], [2], 3\n[Constraint]\na != 2 || b != 2\n";
    let suite = Truth::new(text, 1)
        .generate(Options { is_base_choice: true, ..Options::default() })
        .unwrap();
    assert!(suite.render(SuiteFormat::Csv).starts_with("a,b\n1,1\n2,1\n"));
}

#[test]
fn a_star_may_have_to_be_an_invalid_value() {
    let text = "[Parameter]\na (int) : 0 ; -1\nb (int) : 0, 1\n[Constraint]\nb = 1 => a < 0\n[Test Set]\n*, 1\n";
    assert_eq!(Truth::new(text, 2).generate(Options::default()).unwrap().tests[0], ["-1", "1"]);
}

#[test]
fn a_row_that_could_be_misread_is_named() {
    let model = Truth::new("[Parameter]\nn (int) : 1, 1000, 2000\nc (enum) : #fff\n", 2).model;
    let table = "c;n\n#fff;1,000\n#fff;2.000\n#ff0;1\n";
    let coverage = measure(&model, table, Strength::default(), &Task::default()).unwrap();
    assert_eq!(coverage.broken.iter().map(|row| row.line).collect_vec(), [2, 4]);
}
