use super::LineContext;
use crate::acts::meaning::Meaning;
use crate::diagnostic::{DiagnosticSink, Fix, rule};

rule! {
    /// A bare word is both a parameter and a value of the other operand.
    ///
    /// It is read as the value in `ctlog` and as the parameter in `acts`. Rename one of them, or quote the
    /// value.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// mode (enum) : fast, safe
    /// fast (enum) : fast, slow
    /// [Constraint]
    /// mode = fast || fast = slow
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// mode (enum) : fast, safe
    /// speed (enum) : fast, slow
    /// [Constraint]
    /// mode = "fast" || speed = "slow"
    /// ```
    RULE = "ambiguous-name", Warning
}

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    let Some(resolved) = &line.constraint else { return };
    for &id in &resolved.ambiguous {
        let (word, columns) = (resolved.text(id), resolved.expression[id].columns);
        let reading = if let Meaning::Parameter(_) = resolved[id] { "parameter" } else { "value" };
        sink.report(
            &RULE,
            line.at(columns),
            format!("`{word}` is both a parameter and a value; it is read as the {reading}"),
        )
        .fix(|| {
            Fix::suggestion(
                format!("Quote `{word}` as a value"),
                line.replace(columns, format!("\"{word}\"")),
            )
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    #[test]
    fn the_dialect_decides_the_reading() {
        for (dialect, reading) in [("acts", "the parameter"), ("ctlog", "the value")] {
            let text = format!(
                "//- m.acts\n-- dialect: {dialect}\n[Parameter]\np (enum) : q, r\nq (enum) : q, r\n[Constraint]\np = q\n"
            );
            assert!(
                Fixture::new(&text)
                    .diagnostics()
                    .iter()
                    .any(|found| found.message.ends_with(reading))
            );
        }
    }
}
