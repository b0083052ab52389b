use proptest::prelude::*;

use super::brute_force::{Assignment, assignments, models};
use super::*;
use crate::acts::Model;
use crate::fixture::seeded_config;
use crate::text::TextFile;

/// Compares the solver's answers about one model with an enumeration of `enumerated`.
fn compare(text: &str, enumerated: &str) -> Result<(), TestCaseError> {
    let [model, enumerated] =
        [text, enumerated].map(|text| Model::new(TextFile::new("m.acts", text), None));
    let (all, task) = (assignments(&enumerated), Task::default());
    let problem = Problem::of(&model, &task).unwrap();
    prop_assert_eq!(
        problem.constraints.len(),
        model.lines().filter(|(line, _)| model.resolved(*line).is_some()).count()
    );
    let mut prover = Prover::of(&problem, &task);
    let everything: Blame = (0..problem.constraints.len()).collect();
    let exists = |constraints: &[usize], is_wanted: &dyn Fn(&Assignment) -> bool| {
        all.iter().any(|a| {
            is_wanted(a)
                && constraints
                    .iter()
                    .all(|&index| !a.broken.contains(&problem.constraints[index].line))
        })
    };
    let without = |blame: &[usize], spared: usize| {
        blame.iter().copied().filter(|&index| index != spared).collect::<Blame>()
    };
    let is_minimal_reason = |blame: &[usize], is_wanted: &dyn Fn(&Assignment) -> bool| {
        !exists(blame, is_wanted)
            && blame.iter().all(|&spared| exists(&without(blame, spared), is_wanted))
    };

    let is_positive = |a: &Assignment| a.invalid_values == 0;
    let conflict = prover.refute_minimally(&Goal::default()).unwrap();
    prop_assert_eq!(conflict.is_none(), exists(&everything, &is_positive));
    if let Some(conflict) = conflict {
        prop_assert!(is_minimal_reason(&conflict, &is_positive));
        return Ok(());
    }

    let mut dead = Vec::new();
    dead_values(&mut prover, &mut dead).unwrap();
    for variable in problem
        .variables()
        .filter(|&variable| !problem.declaration(variable).parameter.is_auxiliary)
    {
        for (value, declared) in problem.declaration(variable).parameter.values.iter().enumerate() {
            let holds_it = |a: &Assignment| {
                a.values[variable.0] == value
                    && a.invalid_values == usize::from(declared.is_invalid)
            };
            match dead.iter().find(|dead| (dead.variable, dead.value) == (variable, value)) {
                Some(dead) => prop_assert!(is_minimal_reason(&dead.blame, &holds_it)),
                None => prop_assert!(exists(&everything, &holds_it)),
            }
        }
    }

    let mut redundant = Vec::new();
    redundant_constraints(&mut prover, &mut redundant).unwrap();
    for &index in &everything {
        let breaks_it = |a: &Assignment| {
            a.invalid_values <= 1 && a.broken.contains(&problem.constraints[index].line)
        };
        match redundant.iter().find(|(found, _)| *found == index) {
            Some((_, blame)) => {
                prop_assert!(!blame.contains(&index) && is_minimal_reason(blame, &breaks_it));
            }
            None => prop_assert!(exists(&without(&everything, index), &breaks_it)),
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded_config(400))]

    #[test]
    fn the_solver_agrees_with_enumeration(text in prop_oneof![models(true, false), models(false, true), models(false, false)]) {
        compare(&text, &text)?;
    }
}

#[test]
fn the_comparison_notices_a_wrong_answer() {
    let model =
        |constraint: &str| format!("[Parameter]\nx (int) : 1, 2, 3\n[Constraint]\n{constraint}\n");
    for other in ["x > 2", "x > 3", "x > 0"] {
        assert!(compare(&model("x > 1"), &model(other)).is_err(), "{other}");
    }
}
