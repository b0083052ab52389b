use super::LineContext;
use crate::acts::meaning::Meaning;
use crate::acts::syntax::{NodeKind, Type, is_bare_word};
use crate::acts::{Declaration, Dialect};
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::text::{Change, TextEdit, message_format};

rule! {
    /// A parameter is compared with a value that it does not have.
    ///
    /// The comparison is then always true or always false. A number outside an int's values is
    /// reported only after `=` and `!=`, since `speed > 399` makes sense without 399. The fixes offer
    /// the nearest value, or declare it.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, Windows
    /// Browser (enum) : Edge, Firefox
    /// [Constraint]
    /// Browser = "Edge" => OS != "Linxu"
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, Windows
    /// Browser (enum) : Edge, Firefox
    /// [Constraint]
    /// Browser = "Edge" => OS != "Linux"
    /// ```
    RULE = "undefined-value", Error
}

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    let Some(resolved) = &line.constraint else { return };
    for (id, node) in resolved.expression.nodes() {
        let Meaning::UndefinedValue(parameter) = resolved[id] else { continue };
        let value = resolved.text(id);
        let message = format!(
            "`{}` has no value `{value}`{}; it has {}",
            parameter.name(),
            message_format::describe_invisible_character(value),
            message_format::join_code_list(parameter.values(), "and"),
        );
        let change_to = |near: &str| {
            let is_quoted = parameter.kind() == Some(Type::Enum)
                && (node.kind == NodeKind::Quoted
                    || line.model.dialect() == Dialect::Acts
                    || !is_bare_word(near));
            let written = if is_quoted { format!("\"{near}\"") } else { near.to_owned() };
            Fix::suggestion(format!("Change to `{near}`"), line.replace(node.columns, written))
        };
        sink.report(&RULE, line.at(node.columns), message)
            .fixes(|| {
                message_format::find_similar_names(value, parameter.values())
                    .into_iter()
                    .map(change_to)
            })
            .fixes(|| declare(line, parameter, value));
    }
}

fn declare(line: &LineContext<'_>, parameter: Declaration<'_>, value: &str) -> Option<Fix> {
    let fits =
        parameter.kind() == Some(Type::Enum) || parameter.kind() == Some(Type::of_value(value));
    if !fits || value.trim().is_empty() || value.contains([',', ';']) {
        return None;
    }
    let last = parameter.parameter.values.iter().rfind(|value| !value.is_invalid)?;
    let mut end = last.columns.on(parameter.line).end;
    if last.is_base_choice {
        end.column +=
            line.model.line(parameter.line)?.text[end.column as usize..].find(']')? as u32 + 1;
    }
    let change = Change::from_edit(line.model.file(), TextEdit::insert(end, format!(", {value}")));
    Some(Fix::suggestion(format!("Add `{value}` to the values of `{}`", parameter.name()), change))
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check_fix, check_quick};

    #[test]
    fn in_the_acts_dialect() {
        check_quick(
            r#"
//- m.acts
[Parameter]
OS (enum) : Linux, New York
n (int) : 1, 2 ; -1
on (boolean) : TRUE
[Constraint]
OS = "linux" || "New York" = OS || n = -1 || n = 02 || n > 7 || on = true
OS = "BSD"
     ^^^^^ undefined-value: `OS` has no value `BSD`; it has `Linux` and `New York`
3 != (n)
^ undefined-value: `n` has no value `3`; it has `1`, `2` and `-1`
on = false
     ^^^^^ undefined-value: `on` has no value `false`; it has `TRUE`
"#,
        );
    }

    #[test]
    fn in_the_ctlog_dialect() {
        check_quick(
            "
//- m.acts
[Parameter]
OS (enum) : Linux, 0.1, true
[Constraint]
C1: OS = 0.1 || OS = true || OS = Solaris
                                  ^^^^^^^ undefined-value: `OS` has no value `Solaris`; it has `Linux`, `0.1` and `true`
",
        );
    }

    #[test]
    fn offers_the_nearest_value_or_a_declaration() {
        let model = |values: &str, value: &str| {
            format!(
                "//- m.acts\n[Parameter]\nOS (enum) : {values} ; None\n[Constraint]\nOS = {value}\n"
            )
        };
        let before = model("[Linux]", "\"Lin$0x\"");
        check_fix("Change to `Linux`", &before, &model("[Linux]", "\"Linux\""));
        check_fix("Add `Linx` to the values of `OS`", &before, &model("[Linux], Linx", "\"Linx\""));
    }
}
