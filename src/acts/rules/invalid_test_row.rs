use super::{Solving, undefined_parameter};
use crate::acts::solver::Goal;
use crate::acts::test_set::{Row, TestSet};
use crate::diagnostic::rule;
use crate::sat::StopReason;
use crate::text::{Columns, message_format};

rule! {
    /// A row of `[Test Set]` does not fit the parameters, or breaks a constraint.
    ///
    /// `*` stands for any value, and so does a parameter that the header leaves out. A row is valid if
    /// some choice for those makes a valid test.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Constraint]
    /// Browser = "Safari" => OS = "macOS"
    /// [Test Set]
    /// OS, Browser
    /// Linux, Safari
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
    /// [Test Set]
    /// OS, Browser
    /// *, Safari
    /// ```
    RULE = "invalid-test-row", Error
}

/// In a model that is not satisfiable, every row would break some constraint.
pub(super) fn check(solving: &mut Solving<'_>, is_satisfiable: bool) -> Result<(), StopReason> {
    let tests = TestSet::of(solving.prover.problem().model);
    if let Some(header) = tests.header {
        for (index, ((columns, name), column)) in header.cells().zip(&tests.columns).enumerate() {
            let (rule, message) = match column {
                None => (&undefined_parameter::RULE, format!("there is no parameter `{name}`")),
                Some(_) if tests.columns[..index].contains(column) => {
                    (&RULE, format!("`{name}` already has a column"))
                }
                Some(_) => continue,
            };
            solving.report(rule, columns.on(header.line), message, &[]);
        }
    }
    for &row in &tests.rows {
        let Some(goal) = goal(solving, &tests, row).filter(|_| is_satisfiable) else { continue };
        if let Some((problem, blame)) = solving.prover.objection(&goal)? {
            solving.report(
                &RULE,
                Columns::from_trimmed_line(&row.parsed.text).on(row.line),
                format!("this test {problem}"),
                &blame,
            );
        }
    }
    Ok(())
}

/// Nothing if the row has a mistake, which is then reported.
fn goal(solving: &mut Solving<'_>, tests: &TestSet<'_>, row: Row<'_>) -> Option<Goal> {
    let (problem, count, wanted) =
        (solving.prover.problem(), row.cells().len(), tests.columns.len());
    if count != wanted {
        let expected = if tests.header.is_some() {
            "the header has"
        } else {
            "with no header of parameters' names it needs"
        };
        let message = format!(
            "this row has {}, but {expected} {wanted}",
            message_format::pluralize(count, "value")
        );
        solving.report(
            &RULE,
            Columns::from_trimmed_line(&row.parsed.text).on(row.line),
            message,
            &[],
        );
        return None;
    }
    let (mut goal, mut is_sound) = (Goal { may_be_negative: true, ..Goal::default() }, true);
    for (index, ((columns, text), column)) in
        row.cells().zip(&tests.columns).enumerate().filter(|(_, (cell, _))| cell.1 != Row::ANY)
    {
        let known = column.filter(|_| !tests.columns[..index].contains(column));
        let Some((parameter, variable)) =
            known.and_then(|p| Some((p, problem.variable_at(p.line)?)))
        else {
            continue;
        };
        if let Some(value) = parameter.find_value(text) {
            goal.values.push((variable, value));
        } else {
            let hint = message_format::suggest_similar_names(text, parameter.values());
            solving.report(
                &RULE,
                columns.on(row.line),
                format!("`{}` has no value `{text}`{hint}", parameter.name()),
                &[],
            );
            is_sound = false;
        }
    }
    is_sound.then_some(goal)
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn rows_are_checked_against_the_header_and_the_constraints() {
        check(
            r#"
//- m.acts
[Parameter]
a (enum) : yes, no ; bad
b (int) : 1, 2 ; -1
[Constraint]
C1: a = "yes" => b = 1
[Test Set]
b, a, c
      ^ undefined-parameter: there is no parameter `c`
"1", YES, *,,
-1, *, *
2, yes, *
^^^^^^^^^ invalid-test-row: this test breaks `C1`
-1, bad, *
^^^^^^^^^^ invalid-test-row: this test has more than one invalid value
1, yse, *
   ^^^ invalid-test-row: `a` has no value `yse`; did you mean `yes`?
1
^ invalid-test-row: this row has 1 value, but the header has 3
"#,
        );
    }
}
