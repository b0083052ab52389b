use super::LineContext;
use crate::acts::Dialect;
use crate::acts::convert::find_unsupported_constructs;
use crate::acts::meaning::Meaning;
use crate::acts::syntax::{NodeKind, is_bare_word};
use crate::diagnostic::{DiagnosticSink, Fix, rule};

rule! {
    /// The model uses something that the tool of its dialect does not have.
    ///
    /// CTLog has no relations, base choices, invalid values or quoted values. ACTS has no auxiliaries.
    ///
    /// Bad:
    ///
    /// ```acts
    /// -- dialect: ctlog
    /// [Parameter]
    /// OS (enum) : [Linux], macOS
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// -- dialect: acts
    /// [Parameter]
    /// OS (enum) : [Linux], macOS
    /// ```
    RULE = "unsupported-in-dialect", Warning
}

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    for (columns, message) in find_unsupported_constructs(line.parsed, line.model.dialect()) {
        sink.report(&RULE, line.at(columns), message);
    }
    let Some(resolved) =
        line.constraint.as_ref().filter(|_| line.model.dialect() == Dialect::Ctlog)
    else {
        return;
    };
    for (id, node) in resolved.expression.nodes().filter(|(_, node)| node.kind == NodeKind::Quoted)
    {
        let (Meaning::Value(..), value) = (resolved[id], resolved.text(id)) else { continue };
        // Bare, a word that is also a parameter's name would be ambiguous.
        let can_be_bare = is_bare_word(value) && line.model.parameter(value).is_none();
        sink.report(&RULE, line.at(node.columns), "CTLog has no quoted values").fixes(|| {
            can_be_bare.then(|| Fix::safe("Remove the quotes", line.replace(node.columns, value)))
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check_fix;

    #[test]
    fn one_stray_quote_is_removed() {
        let model = |value: &str| {
            format!(
                "//- m.acts\n[Parameter]\np (enum) : a, b, c\n[Constraint]\np = a || p = b || p != {value}\n"
            )
        };
        check_fix("Remove the quotes", &model("\"c$0\""), &model("c"));
    }
}
