use super::LineContext;
use crate::acts::syntax::{Constraint, Item};
use crate::diagnostic::{DiagnosticSink, Fix, rule};

rule! {
    /// Two constraints have the same label.
    ///
    /// A label is how a report names a constraint, so each should have its own.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, Windows
    /// Browser (enum) : Edge, Firefox, Safari
    /// [Constraint]
    /// C1: OS != Linux || Browser != Edge
    /// C1: OS != Windows || Browser != Safari
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, Windows
    /// Browser (enum) : Edge, Firefox, Safari
    /// [Constraint]
    /// C1: OS != Linux || Browser != Edge
    /// C2: OS != Windows || Browser != Safari
    /// ```
    RULE = "duplicate-label", Warning
}

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    let Item::Constraint(Constraint { label: Some(columns), .. }) = line.parsed.item else {
        return;
    };
    let (model, label) = (line.model, line.parsed.slice(columns));
    let mut earlier = model.labelled(label).take_while(|&other| other < line.number);
    let Some(first) = earlier.next() else { return };
    let message =
        format!("the label `{label}` is already used on line {}", model.shown_line(first));
    let first = model.file().at(model.file().text.content_span(first));
    sink.report(&RULE, line.at(columns), message).related(first, "first used here").fixes(|| {
        let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
        let mut unused =
            (1..).map(|n| format!("{stem}{n}")).filter(|l| model.labelled(l).next().is_none());
        let fresh = unused.nth(earlier.count())?;
        Some(Fix::safe(format!("Change to `{fresh}`"), line.replace(columns, fresh)))
    });
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check_fix, check_quick};

    const HEAD: &str = "//- m.acts\n[Parameter]\na (bool) : true, false\n[Constraint]\n";

    #[test]
    fn marks_the_later_constraint() {
        check_quick(&format!(
            "{HEAD}C1: a\nC1 : a\n^^ duplicate-label: the label `C1` is already used on line 4\n"
        ));
    }

    #[test]
    fn offers_an_unused_label() {
        let model = |label: &str| format!("{HEAD}C1: a\n{label}: a\nC2: a\n");
        check_fix("Change to `C3`", &model("C$01"), &model("C3"));
    }
}
