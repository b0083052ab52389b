use super::Solving;
use crate::acts::solver::redundant_constraints;
use crate::diagnostic::rule;
use crate::sat::StopReason;

rule! {
    /// The other constraints imply this one, or it is always true.
    ///
    /// It does no harm, but may not say what was meant. Remove one at a time: each of two equal
    /// constraints is redundant, but not both.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Constraint]
    /// Browser = "Safari" => OS = "macOS"
    /// OS != "Linux" || Browser != "Safari"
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
    RULE = "redundant-constraint", Hint
}

pub(super) fn check(solving: &mut Solving<'_>) -> Result<(), StopReason> {
    let mut found = Vec::new();
    let outcome = redundant_constraints(&mut solving.prover, &mut found);
    for (index, blame) in found {
        let reason = if blame.is_empty() {
            "is always true".into()
        } else {
            format!("follows from {}", solving.names(&blame))
        };
        solving.report(&RULE, solving.span_of(index), format!("this constraint {reason}"), &blame);
    }
    outcome
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    const HEAD: &str =
        "//- m.acts\n[Parameter]\na (bool) : true, false\nb (bool) : true, false\n[Constraint]\n";

    #[test]
    fn names_what_implies_it() {
        check(&format!(
            "{HEAD}a || !a\n^^^^^^^ redundant-constraint: this constraint is always true\n\
             a => b\n^^^^^^ redundant-constraint: this constraint follows from line 7\n\
             b || !a\n^^^^^^^ redundant-constraint: this constraint follows from line 6\n"
        ));
    }

    #[test]
    fn can_be_removed() {
        check_fix(
            "Remove this line",
            &format!("{HEAD}a$0 => b\na => b\n"),
            &format!("{HEAD}a => b\n"),
        );
    }
}
