use html_escape::encode_double_quoted_attribute as escaped;

use crate::acts::convert::{self, Inexpressible};
use crate::acts::meaning::Meaning;
use crate::acts::syntax::{Item, Section, Type};
use crate::acts::test_set::TestSet;
use crate::acts::{Declaration, Dialect, Model};
use crate::text::{Span, is_whitespace};

/// The model as ACTS saves it. Comments stay, and each label becomes one.
pub fn write(model: &Model) -> Result<String, Inexpressible> {
    convert::require_expressible(model, Dialect::Acts)?;
    let names =
        model.lines_of(Section::System).filter(|(_, parsed)| matches!(parsed.item, Item::Text));
    let names: Vec<_> = names
        .map(|(_, parsed)| parsed.text.trim_matches(is_whitespace))
        .filter(|name| !name.is_empty())
        .collect();
    let name = names
        .iter()
        .find_map(|line| line.strip_prefix("Name")?.trim_start().strip_prefix(':'))
        .or(names.last().copied());

    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<System name=\"{}\">\n",
        escaped(name.unwrap_or_default().trim())
    );
    xml += &items(model, Section::System)?;
    xml += &format!(
        "  <Parameters>\n{}  </Parameters>\n  <OutputParameters />\n",
        items(model, Section::Parameter)?
    );
    xml += &format!("  <Relations>\n{}  </Relations>\n", items(model, Section::Relation)?);
    xml += &format!("  <Constraints>\n{}  </Constraints>\n", items(model, Section::Constraint)?);
    Ok(xml + &items(model, Section::TestSet)? + &test_set(&TestSet::of(model)) + "</System>\n")
}

fn items(model: &Model, section: Section) -> Result<String, Inexpressible> {
    let (mut xml, mut id) = (String::new(), 0..);
    for (line, parsed) in model.lines_of(section) {
        if let Some(declaration) = model.declaration_at(line) {
            xml += &parameter(declaration, id.next().unwrap_or_default());
        } else if let Some(resolved) = model.resolved(line) {
            let whole = resolved.expression[resolved.expression.root()].outer;
            let edits = convert::requote(&resolved, 0, Dialect::Acts)
                .map_err(|refusal| Inexpressible { span: whole.on(line), ..refusal })?;
            let text = crate::text::Text::from(&*parsed.text).edited(&edits);
            let text = text.slice(Span::new(whole.on(0).start, text.span().end));
            let used = resolved.meanings().filter_map(|(_, meaning)| {
                if let Meaning::Parameter(used) = meaning { Some(used.name()) } else { None }
            });
            let used: String = used
                .collect::<indexmap::IndexSet<_>>()
                .iter()
                .map(|name| format!("        <Parameter name=\"{}\" />\n", escaped(name)))
                .collect();
            xml += &parsed.constraint_label().map_or_default(comment);
            xml += &format!(
                "    <Constraint text=\"{}\">\n      <Parameters>\n{used}      </Parameters>\n    </Constraint>\n",
                escaped(text.trim())
            );
        } else if let Item::Relation(relation) = &parsed.item {
            let members = relation
                .parameters
                .iter()
                .filter_map(|&name| model.parameter(parsed.slice(name)))
                .map(|member| {
                    format!(
                        "      <Parameter name=\"{}\">\n{}      </Parameter>\n",
                        escaped(member.name()),
                        elements("value", member.values())
                    )
                });
            let (strength, members) =
                (parsed.slice(relation.strength.unwrap_or_default()), members.collect::<String>());
            xml += &format!(
                "    <Relation Strength=\"{strength}\" Default=\"false\">\n{members}    </Relation>\n"
            );
        } else if let Item::Comment = parsed.item {
            xml += &comment(parsed.text.trim_matches(is_whitespace).trim_start_matches('-'));
        }
    }
    Ok(xml)
}

fn parameter(declaration: Declaration<'_>, id: usize) -> String {
    let list = |name: &str, item: &str, is_in: fn(&crate::acts::syntax::Value) -> bool| {
        let values = declaration
            .values()
            .zip(&declaration.parameter.values)
            .filter(|(_, value)| is_in(value));
        match elements(item, values.map(|(text, _)| text)) {
            none if none.is_empty() => format!("      <{name} />\n"),
            some => format!("      <{name}>\n{some}      </{name}>\n"),
        }
    };
    let kind =
        Type::ALL.iter().position(|&kind| Some(kind) == declaration.kind()).unwrap_or_default();
    format!(
        "    <Parameter id=\"{id}\" name=\"{}\" type=\"{kind}\">\n{}{}{}    </Parameter>\n",
        escaped(declaration.name()),
        list("values", "value", |value| !value.is_invalid),
        list("basechoices", "basechoice", |value| value.is_base_choice),
        list("invalidValues", "invalidValue", |value| value.is_invalid),
    )
}

/// Each row starts with its number, under an empty name.
fn test_set(tests: &TestSet<'_>) -> String {
    if tests.rows.is_empty() {
        return String::new();
    }
    let rows = tests.rows.iter().enumerate().map(|(index, row)| {
        let cells = elements(
            "Value",
            [(index + 1).to_string().as_str()].into_iter().chain(row.cells().map(|(_, text)| text)),
        );
        format!("    <Testcase TCNo=\"{index}\">\n{cells}    </Testcase>\n")
    });
    let names = tests.columns.iter().map(|column| column.map_or("", Declaration::name));
    let (rows, header) =
        (rows.collect::<String>(), elements("Value", [""].into_iter().chain(names)));
    format!("  <Testset doi=\"2\">\n{rows}  </Testset>\n  <Header>\n{header}  </Header>\n")
}

fn elements<'a>(name: &str, texts: impl Iterator<Item = &'a str>) -> String {
    texts.map(|text| format!("        <{name}>{}</{name}>\n", escaped(text))).collect()
}

/// XML forbids `--` in a comment.
fn comment(text: &str) -> String {
    format!("    <!-- {} -->\n", text.trim().replace("--", "- -").replace("--", "- -"))
}
