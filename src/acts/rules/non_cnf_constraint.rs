use super::LineContext;
use crate::acts::Dialect;
use crate::acts::convert::{CnfWriter, check_cnf_shape};
use crate::diagnostic::{DiagnosticSink, Fix, Severity, rule};
use crate::text::Change;

rule! {
    /// A constraint is not in conjunctive normal form.
    ///
    /// CTLog takes only clauses joined by `&&`. A clause is literals joined by `||`, or an
    /// implication from literals joined by `&&` to literals joined by `||`. A literal compares one
    /// parameter with one value, and may be negated. ACTS takes any expression, so in the `acts`
    /// dialect this is only a hint. The fix writes equivalent clauses, with auxiliaries where there would
    /// otherwise be too many.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS, Windows
    /// Browser (enum) : Firefox, Safari
    /// [Constraint]
    /// C1: (OS = Linux || OS = Windows) => Browser != Safari
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS, Windows
    /// Browser (enum) : Firefox, Safari
    /// [Constraint]
    /// C1: OS = Linux => Browser != Safari
    /// C2: OS = Windows => Browser != Safari
    /// ```
    RULE = "non-cnf-constraint", Warning
}

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    let Some(resolved) = &line.constraint else { return };
    let Err(reason) = check_cnf_shape(resolved) else { return };
    let (severity, tool) = match line.model.dialect() {
        Dialect::Ctlog => (Severity::Warning, ""),
        Dialect::Acts => (Severity::Hint, ", so ACTS takes it but CTLog does not"),
    };
    let place = line.at(resolved.expression[resolved.expression.root()].outer);
    let message = format!("this constraint is not in CNF{tool}: {reason}");
    sink.report(&RULE, place, message).severity(severity).fixes(|| {
        let (dialect, mut change) = (line.model.dialect(), Change::default());
        let mut writer = CnfWriter::new(line.model, dialect);
        writer.rewrite(line.number).ok()?;
        change.edit_all(line.model.file(), writer.finish());
        // ACTS takes the constraint as it is, and its author may prefer that.
        Some(Fix { title: "Convert to CNF".into(), change, is_safe: dialect == Dialect::Ctlog })
    });
}

#[cfg(test)]
mod tests {
    use crate::diagnostic::Severity;
    use crate::fixture::{Fixture, check_quick};

    const HEAD: &str = "//- m.acts\n[Parameter]\na (bool) : true, false\nb (bool) : true, false\n\
                        n (int) : 1, 2\n[Constraint]\n";

    #[test]
    fn clauses_are_accepted_however_they_are_bracketed() {
        check_quick(&format!(
            "{HEAD}C1: ((a) || (!(n = 1) || !!b)) && (n > 1)\n\
             C2: (a && n != 2 => b || 1 = n) && (a => b)\n"
        ));
    }

    #[test]
    fn says_what_is_not_allowed() {
        for (constraint, reason) in [
            ("a || b && n = 1", "it has `&&` inside `||`"),
            ("a || b => n = 1", "it has `||` before `=>`"),
            ("a => b && n = 1", "it has `&&` after `=>`"),
            ("a => (b => n = 1)", "it has `=>` inside a clause"),
            ("!(a && b)", "it negates more than one comparison"),
            ("n + 1 > 2", "it has arithmetic"),
            ("a = b", "it compares two parameters"),
        ] {
            let carets = "^".repeat(constraint.len());
            check_quick(&format!(
                "{HEAD}C1: {constraint}\n    {carets} non-cnf-constraint: \
                 this constraint is not in CNF: {reason}\n"
            ));
        }
    }

    #[test]
    fn is_a_warning_only_for_ctlog() {
        for (label, severity) in [("C1: ", Severity::Warning), ("", Severity::Hint)] {
            let found = Fixture::new(&format!("{HEAD}{label}a = b\n")).diagnostics();
            assert_eq!(found.iter().map(|d| d.severity).collect::<Vec<_>>(), [severity]);
        }
    }
}
