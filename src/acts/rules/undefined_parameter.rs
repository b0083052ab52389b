use super::LineContext;
use crate::acts::Declaration;
use crate::acts::meaning::{Meaning, Resolved};
use crate::acts::syntax::{Item, NodeId, Type, is_bare_word};
use crate::diagnostic::{DiagnosticBuilder, DiagnosticSink, Fix, rule};
use crate::text::{Change, Columns, message_format};

rule! {
    /// A constraint or a relation names a parameter that is not declared.
    ///
    /// Some generators drop such a constraint without a word, and the suite then holds tests that
    /// cannot be run. The fixes offer the nearest name, or declare the parameter.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Edge, Safari
    /// [Constraint]
    /// Brwoser = "Safari" => OS = "macOS"
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Edge, Safari
    /// [Constraint]
    /// Browser = "Safari" => OS = "macOS"
    /// ```
    RULE = "undefined-parameter", Error
}

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    if let Item::Relation(relation) = &line.parsed.item {
        for &name in &relation.parameters {
            if line.model.parameter(line.parsed.slice(name)).is_none() {
                report(line, name, "", sink);
            }
        }
    }
    let Some(resolved) = &line.constraint else { return };
    for (id, meaning) in resolved.meanings() {
        if meaning == Meaning::UndefinedParameter {
            let remark = match resolved.other_operand(id).map(|other| resolved[other]) {
                Some(Meaning::Parameter(other)) => {
                    format!(", and `{}` has no such value", other.name())
                }
                _ => String::new(),
            };
            report(line, resolved.expression[id].columns, &remark, sink)
                // With two unknown words, either may be the parameter.
                .fixes(|| {
                    let other = resolved
                        .other_operand(id)
                        .filter(|&other| resolved[other] == Meaning::Unknown);
                    other.map_or_default(|other| {
                        respellings(line, resolved.expression[other].columns)
                    })
                })
                .fixes(|| declare(line, resolved, id));
        }
    }
}

fn report<'a>(
    line: &LineContext<'_>,
    columns: Columns,
    remark: &str,
    sink: &'a mut DiagnosticSink,
) -> DiagnosticBuilder<'a> {
    let message = format!("there is no parameter `{}`{remark}", line.parsed.slice(columns));
    sink.report(&RULE, line.at(columns), message).fixes(|| respellings(line, columns))
}

fn respellings(line: &LineContext<'_>, columns: Columns) -> Vec<Fix> {
    let is_usable = |name: &&str| line.constraint.is_none() || is_bare_word(name);
    let names = line.model.declarations().map(Declaration::name).filter(is_usable);
    let respell =
        |near| Fix::suggestion(format!("Change to `{near}`"), line.replace(columns, near));
    message_format::find_similar_names(line.parsed.slice(columns), names)
        .into_iter()
        .map(respell)
        .collect()
}

/// Declares the parameter after the last one, with the value that it is compared with.
fn declare(line: &LineContext<'_>, resolved: &Resolved<'_>, id: NodeId) -> Option<Fix> {
    let (kind, values) = match resolved.other_operand(id).map(|other| (other, resolved[other])) {
        None => (Type::Boolean, String::new()),
        Some((_, Meaning::Parameter(other))) => {
            (other.kind()?, other.values().collect::<Vec<_>>().join(", "))
        }
        Some((_, Meaning::Computed(_))) => return None,
        Some((other, _)) => (Type::of_value(resolved.text(other)), resolved.text(other).to_owned()),
    };
    let values = if kind == Type::Boolean { "true, false" } else { &values };
    let name = resolved.text(id);
    let last = line.model.declarations().rfind(|last| !last.parameter.is_auxiliary)?;
    let file = line.model.file();
    let edit = file.text.insert_lines(last.line + 1, &[format!("{name} ({kind}) : {values}")]);
    Some(Fix::suggestion(format!("Declare the parameter `{name}`"), Change::from_edit(file, edit)))
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check_fix, check_quick};

    #[test]
    fn in_constraints_and_relations() {
        check_quick(
            r#"
//- m.acts
[Parameter]
origin (enum) : Oslo, Rome
[Relation]
R1 : (origin, target, 2)
              ^^^^^^ undefined-parameter: there is no parameter `target`
[Constraint]
ORIGIN = "Oslo" || !direct
                    ^^^^^^ undefined-parameter: there is no parameter `direct`
origin != target
          ^^^^^^ undefined-parameter: there is no parameter `target`, and `origin` has no such value
"#,
        );
    }

    #[test]
    fn a_bare_value_beside_it_is_not_blamed() {
        check_quick(
            "
//- m.acts
[Parameter]
OS (enum) : L, W
[Constraint]
C1: (SO != L || OS = W)
     ^^ undefined-parameter: there is no parameter `SO`
",
        );
    }

    #[test]
    fn offers_the_nearest_name_or_a_declaration() {
        let model = |parameters: &str, name: &str| {
            format!(
                "//- m.acts\n[Parameter]\nspeed (int) : 1\n{parameters}[Constraint]\n{name} = 1\n"
            )
        };
        check_fix("Change to `speed`", &model("", "sp$0ede"), &model("", "speed"));
        let declared = model("spede (int) : 1\n", "spede");
        check_fix("Declare the parameter `spede`", &model("", "sp$0ede"), &declared);
    }
}
