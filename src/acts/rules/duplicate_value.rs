use rustc_hash::FxHashMap;
use smol_str::{StrExt, ToSmolStr};

use super::LineContext;
use crate::acts::Declaration;
use crate::acts::syntax::Type;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::text::Columns;

rule! {
    /// A parameter lists one value twice.
    ///
    /// ACTS ignores letter case in values, and a value cannot be both valid and invalid.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, Windows, linux
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, Windows
    /// ```
    RULE = "duplicate-value", Error
}

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    let Some(parameter) = line.declaration() else { return };
    let mut seen = FxHashMap::default();
    for (index, value) in parameter.values().enumerate() {
        let key = match value.parse::<i64>() {
            Ok(number) if parameter.kind() == Some(Type::Int) => number.to_smolstr(),
            _ => value.to_lowercase_smolstr(),
        };
        let first = *seen.entry(key).or_insert(index);
        if first == index {
            continue;
        }
        let mut message = format!("`{}` already has the value `{value}`", parameter.name());
        if parameter.value(first) != value {
            message += &format!(", written `{}`", parameter.value(first));
        }
        sink.report(&RULE, line.at(parameter.parameter.values[index].columns), message)
            .fixes(|| remove(line, parameter, index));
    }
}

/// Removes the value with the comma before it or, for the first invalid value, after it.
fn remove(line: &LineContext<'_>, parameter: Declaration<'_>, index: usize) -> Option<Fix> {
    let text = &line.parsed.text;
    let value = parameter.parameter.values[index].columns;
    let before = text[..value.start as usize].rfind([',', ';'])?;
    let after = text[value.end as usize..].find([',', ';']).map(|at| value.end as usize + at);
    let range = match after {
        Some(comma) if text[before..].starts_with(';') => before + 1..comma + 1,
        _ => text[..before].trim_end().len()..text[..after.unwrap_or(text.len())].trim_end().len(),
    };
    let title = format!("Remove the second `{}`", parameter.value(index));
    Some(Fix::suggestion(title, line.replace(Columns::from(range), "")))
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn values_compare_as_in_acts() {
        check(
            "
//- m.acts
[Parameter]
OS (enum) : Linux, 1, 01, [linux]
                           ^^^^^ duplicate-value: `OS` already has the value `linux`, written `Linux`
n (int) : 1, 2 ; 01
                 ^^ duplicate-value: `n` already has the value `01`, written `1`
",
        );
    }

    #[test]
    fn removal_leaves_the_other_values_as_they_were() {
        let model = |values: &str| format!("//- m.acts\n[Parameter]\np (enum) : {values}\n");
        for (before, after) in [
            ("a, [a$0] ; b", "a ; b"),
            ("a ; a$0, b", "a ; b"),
            ("a ; a$0", "a"),
            ("a, a$0, b", "a, b"),
        ] {
            check_fix("Remove the second `a`", &model(before), &model(after));
        }
    }
}
