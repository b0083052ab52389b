use super::Solving;
use crate::acts::solver::Goal;
use crate::diagnostic::rule;
use crate::sat::StopReason;

rule! {
    /// No test can meet all the constraints.
    ///
    /// It is shown on each constraint of one conflict that none can be left out of. A test with an invalid
    /// value does not count.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Constraint]
    /// OS = "Linux"
    /// Browser = "Safari"
    /// Browser = "Safari" => OS = "macOS"
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Constraint]
    /// Browser = "Safari" => OS = "macOS"
    /// ```
    RULE = "unsatisfiable-model", Error
}

/// Returns whether the model is satisfiable.
pub(super) fn check(solving: &mut Solving<'_>) -> Result<bool, StopReason> {
    let Some(conflict) = solving.prover.refute_minimally(&Goal::default())? else {
        return Ok(true);
    };
    for &index in &conflict {
        let others: Vec<_> = conflict.iter().copied().filter(|&other| other != index).collect();
        let with = if others.is_empty() {
            String::new()
        } else {
            format!(" together with {}", solving.names(&others))
        };
        solving.report(
            &RULE,
            solving.span_of(index),
            format!("no test can meet this constraint{with}"),
            &others,
        );
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn only_one_minimal_conflict_is_marked() {
        check(
            "
//- m.acts
[Parameter]
a (int) : 1, 2
b (int) : 1, 2
[Constraint]
C1: a = 1
    ^^^^^ unsatisfiable-model: no test can meet this constraint together with line 7
C2: b = 1
a > 1
^^^^^ unsatisfiable-model: no test can meet this constraint together with `C1`
",
        );
    }
}
