use super::Solving;
use crate::acts::solver::{DeadValue, dead_values};
use crate::diagnostic::rule;
use crate::sat::StopReason;

rule! {
    /// No valid test can hold a declared value.
    ///
    /// A suite will never exercise it, which is rarely meant. The message names the constraints to blame.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Constraint]
    /// OS != "macOS"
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
    RULE = "dead-value", Warning
}

pub(super) fn check(solving: &mut Solving<'_>) -> Result<(), StopReason> {
    let mut found = Vec::new();
    let outcome = dead_values(&mut solving.prover, &mut found);
    for DeadValue { variable, value, blame } in found {
        let parameter = solving.prover.problem().declaration(variable);
        let (name, text, reasons) =
            (parameter.name(), parameter.value(value), solving.names(&blame));
        let message = format!("no valid test has `{name}` = `{text}`, because of {reasons}");
        solving.report(&RULE, parameter.value_span(value), message, &blame);
    }
    outcome
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    #[test]
    fn a_sum_of_eight_parameters_of_a_hundred_values() {
        let values = (0..100).map(|value| value.to_string()).collect::<Vec<_>>().join(", ");
        let parameters: String =
            (0..8).map(|index| format!("p{index} (int) : {values}\n")).collect();
        let sum = (0..8).map(|index| format!("p{index}")).collect::<Vec<_>>().join(" + ");
        for (comparison, dead_each) in [("<= 400", 0), ("<= 50", 49), ("= 790", 97), ("> 700", 8)] {
            let codes = Fixture::new(&format!(
                "//- m.acts\n[Parameter]\n{parameters}[Constraint]\n{sum} {comparison}\n"
            ))
            .codes();
            assert_eq!(
                codes,
                [vec!["dead-value"; 8 * dead_each], vec!["non-cnf-constraint"]].concat(),
                "{comparison}"
            );
        }
    }
}
