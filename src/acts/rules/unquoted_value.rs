use super::LineContext;
use crate::acts::Dialect;
use crate::acts::meaning::Meaning;
use crate::acts::syntax::{NodeKind, Type};
use crate::diagnostic::{DiagnosticSink, Fix, rule};

rule! {
    /// An enum value in a constraint needs double quotes.
    ///
    /// ACTS takes a bare word for a parameter. In either dialect, a bare `x86-64` is a subtraction.
    ///
    /// Bad:
    ///
    /// ```acts
    /// -- dialect: acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Constraint]
    /// Browser = "Safari" => OS = macOS
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// -- dialect: acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Constraint]
    /// Browser = "Safari" => OS = "macOS"
    /// ```
    RULE = "unquoted-value", Warning
}

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    let Some(resolved) = &line.constraint else { return };
    for (id, node) in resolved.expression.nodes().filter(|(_, node)| node.kind != NodeKind::Quoted)
    {
        let reason = match resolved[id] {
            Meaning::Value(parameter, _) if parameter.kind() != Some(Type::Enum) => continue,
            Meaning::Value(..) if !node.is_leaf() => "reads as arithmetic",
            Meaning::Value(..) if line.model.dialect() == Dialect::Acts => {
                "is not an enum value to ACTS"
            }
            _ => continue,
        };
        let value = resolved.text(id);
        sink.report(
            &RULE,
            line.at(node.columns),
            format!("without double quotes, `{value}` {reason}"),
        )
        .fix(|| {
            Fix::safe(
                format!("Quote `{value}`"),
                line.replace(node.columns, format!("\"{value}\"")),
            )
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{Fixture, check_fix};

    #[test]
    fn a_value_with_a_hyphen_is_one_finding() {
        let model = |value: &str| {
            format!(
                "//- m.acts\n[Parameter]\ncpu (enum) : x86-64, arm\non (bool) : true, false\n[Constraint]\ncpu = {value} || on\n"
            )
        };
        assert_eq!(Fixture::new(&model("x86-64")).codes(), ["unquoted-value"]);
        check_fix("Quote `x86-64`", &model("x86$0-64"), &model("\"x86-64\""));
    }
}
