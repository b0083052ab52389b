use super::LineContext;
use crate::acts::syntax::{NodeId, NodeKind, Operator};
use crate::diagnostic::{DiagnosticSink, Fix, rule};

rule! {
    /// A constraint is easy to misread without parentheses.
    ///
    /// `!p = v` is read as `!(p = v)`, which NIST's CCM tool rejects. `a => b => c` is read as
    /// `(a => b) => c`, though logic texts group it to the right.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Constraint]
    /// !OS = "Linux" || Browser = "Firefox"
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Constraint]
    /// !(OS = "Linux") || Browser = "Firefox"
    /// ```
    RULE = "ambiguous-precedence", Warning
}

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    let Some(resolved) = &line.constraint else { return };
    let expression = resolved.expression;
    let bare_operator = |id: NodeId| match expression[id].kind {
        NodeKind::Binary(operator, ..) if expression[id].outer == expression[id].columns => {
            Some(operator)
        }
        _ => None,
    };
    for (_, node) in expression.nodes() {
        let (inner, reading) = match node.kind {
            NodeKind::Not(inner) if bare_operator(inner).is_some() => {
                (inner, "`!p = v` is read as `!(p = v)`")
            }
            NodeKind::Binary(Operator::Implies, inner, _)
                if bare_operator(inner) == Some(Operator::Implies) =>
            {
                (inner, "`a => b => c` is read as `(a => b) => c`")
            }
            _ => continue,
        };
        sink.report(&RULE, line.at(node.columns), format!("{reading}; parentheses would say so"))
            .fix(|| {
                let columns = expression[inner].columns;
                Fix::suggestion(
                    "Add the parentheses",
                    line.replace(columns, format!("({})", line.parsed.slice(columns))),
                )
            });
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check_fix;

    #[test]
    fn the_fix_writes_the_reading() {
        let model = |constraint: &str| {
            format!("//- m.acts\n[Parameter]\na (bool) : true, false\n[Constraint]\n{constraint}\n")
        };
        check_fix("Add the parentheses", &model("a$0 => a => !a"), &model("(a => a) => !a"));
        check_fix("Add the parentheses", &model("!a$0 = true && a"), &model("!(a = true) && a"));
    }
}
