use super::Solving;
use crate::acts::logic::Formula;
use crate::acts::solver::Goal;
use crate::diagnostic::rule;
use crate::sat::StopReason;

rule! {
    /// A constraint can divide by zero, or overflow a 32-bit int.
    ///
    /// Faultsmith counts such a test as invalid, and other tools may stop or wrap around. The message
    /// gives an example. A guard counts if it stands to the left, or in a constraint without such
    /// arithmetic.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// a (int) : 0, 1, 2
    /// b (int) : 0, 1, 2
    /// [Constraint]
    /// a / b < 2
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// a (int) : 0, 1, 2
    /// b (int) : 0, 1, 2
    /// [Constraint]
    /// b = 0 || a <= 1 || b >= 2
    /// ```
    RULE = "arithmetic-error", Warning
}

pub(super) fn check(solving: &mut Solving<'_>) -> Result<(), StopReason> {
    let problem = solving.prover.problem();
    let never_fails = |index: usize| problem.constraints[index].failures == [Formula::FALSE; 2];
    for (index, constraint) in
        problem.constraints.iter().enumerate().filter(|&(index, _)| !never_fails(index))
    {
        for (failure, what) in
            constraint.failures.into_iter().zip(["divides by zero", "overflows a 32-bit int"])
        {
            if solving
                .prover
                .refute(
                    &Goal { formula: Some(failure), may_be_negative: true, ..Goal::default() },
                    never_fails,
                )?
                .is_none()
            {
                let example = solving.prover.example(&problem.variables_of(failure));
                let when = if example.is_empty() {
                    "in every test".into()
                } else {
                    format!("for `{}`", example.join(", "))
                };
                solving.report(
                    &RULE,
                    solving.span_of(index),
                    format!("this constraint {what} {when}"),
                    &[],
                );
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    #[test]
    fn only_what_no_guard_prevents_is_reported() {
        for (constraints, expected) in [
            ("a / b > 0", Some("this constraint divides by zero for `b = 0`")),
            ("a * a > b", Some("this constraint overflows a 32-bit int for `a = 50000`")),
            ("b != 0 && a / b > 0", None),
            ("b != 0\na % b = 0", None),
        ] {
            let text = format!(
                "//- m.acts\n[Parameter]\na (int) : 1, 50000\nb (int) : 0, 1\n[Constraint]\n{constraints}\n"
            );
            let found = Fixture::new(&text)
                .diagnostics()
                .into_iter()
                .find(|found| found.rule == &super::RULE);
            assert_eq!(found.map(|found| found.message).as_deref(), expected);
        }
    }
}
