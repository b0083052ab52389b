use super::LineContext;
use crate::diagnostic::{DiagnosticSink, Severity, rule};

rule! {
    /// Two parameters have the same name.
    ///
    /// ACTS ignores letter case here, and auxiliaries share the parameters' names. In XML, names
    /// that differ only in case are a warning, since one of ACTS's own examples has such a pair.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, Windows
    /// os (enum) : Android, iOS
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, Windows
    /// PhoneOS (enum) : Android, iOS
    /// ```
    RULE = "duplicate-parameter", Error
}

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    let Some(this) = line.declaration() else { return };
    let Some(first) = line.model.declarations_of(this.name()).next().filter(|first| *first != this)
    else {
        return;
    };
    let mut message = format!(
        "`{}` is already declared on line {}",
        this.name(),
        line.model.shown_line(first.line)
    );
    let mut severity = RULE.severity;
    if first.name() != this.name() {
        if line.model.is_from_xml() {
            severity = Severity::Warning;
        }
        message += &format!(" as `{}`, and ACTS ignores letter case", first.name());
    }
    sink.report(&RULE, line.at(this.parameter.name), message)
        .severity(severity)
        .related(line.model.file().at(first.name_span()), "first declared here");
}

#[cfg(test)]
mod tests {
    use crate::fixture::check_quick;

    #[test]
    fn marks_each_later_declaration() {
        check_quick(
            "
//- m.acts
[Parameter]
OS (enum) : L
os (enum) : W
^^ duplicate-parameter: `os` is already declared on line 2 as `OS`, and ACTS ignores letter case
[Auxiliar]
OS (enum) : M
^^ duplicate-parameter: `OS` is already declared on line 2
[Constraint]
os = W || OS = L
",
        );
    }
}
