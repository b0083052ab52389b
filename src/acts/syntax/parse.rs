//! Turns the syntax tree of a line into its item.

use tree_sitter::Node;

use super::{Constraint, Expression, Item, Parameter, ParsedLine, Relation, Section};
use crate::acts::Dialect;
use crate::acts::recognise::looks_like_parameter;
use crate::text::grammar::{Grammar, SyntaxError, children, columns};
use crate::text::{Columns, is_whitespace, message_format};

type Lowered = (Item, Option<SyntaxError>);

impl ParsedLine {
    /// Parses a line of `section`, or the header that opens it.
    pub fn parse(line: &str, section: Section) -> Self {
        let content = line.trim_matches(is_whitespace);
        let (item, error) = match content.chars().next() {
            None => (Item::Nothing, None),
            Some('[') => header(line, section),
            Some(_) => item(line, section),
        };
        let is_foreign_comment = content.starts_with('#') || content.starts_with("//");
        let as_comment =
            || SyntaxError::new(Columns::from_trimmed_line(line), "a comment starts with `--`");
        let error = error.map(|error| if is_foreign_comment { as_comment() } else { error });
        Self { text: line.into(), item, error }
    }
}

fn header(line: &str, section: Section) -> Lowered {
    let expected = match section {
        Section::Unknown => {
            message_format::join_code_list(Section::KNOWN.map(Section::header), "or")
        }
        _ if section.is_spelt_by(line) => return (Item::Header(section), None),
        _ if line.trim_end().ends_with(']') => format!("this to be spelt `{}`", section.header()),
        _ => format!("`{}` alone on its line", section.header()),
    };
    let error = SyntaxError::new(Columns::from_trimmed_line(line), format!("expected {expected}"));
    (Item::Header(section), Some(error))
}

fn item(line: &str, section: Section) -> Lowered {
    let tree = Grammar::Acts.parse(section.header_line(), line);
    let section_node = tree.root().child(0).filter(|_| !tree.root().has_error());
    // The section's first child is its header.
    let Some((section_node, node)) = section_node.and_then(|s| Some((s, s.child(1)?))) else {
        return (Item::Nothing, Some(SyntaxError::unreadable(line)));
    };
    let (item, error) = match node.kind() {
        "comment" => comment(columns(node), line),
        "text" => text(columns(node), line, section),
        "parameter" => {
            let (parameter, error) = Parameter::lower(node, line, section == Section::Auxiliary);
            (Item::Parameter(parameter), error)
        }
        "relation" => relation(node, line),
        "constraint" => constraint(node, line),
        "test_row" => (Item::TestRow(cells(node)), None),
        _ => return (Item::Nothing, Some(bad_start(columns(node), section))),
    };
    let rest = section_node.child(2).map(|rest| unexpected_rest(columns(rest), line, &item));
    (item, error.or(rest))
}

fn comment(columns: Columns, line: &str) -> Lowered {
    let setting = columns.text(line).trim_start_matches('-').split_once(':');
    let Some((_, name)) = setting.filter(|(key, _)| key.trim().eq_ignore_ascii_case("dialect"))
    else {
        return (Item::Comment, None);
    };
    match name.trim().parse::<Dialect>() {
        Ok(dialect) => (Item::DialectComment(dialect), None),
        Err(message) => (Item::Comment, Some(SyntaxError::new(columns, message))),
    }
}

fn text(columns: Columns, line: &str, section: Section) -> Lowered {
    let is_stray = section == Section::System && looks_like_parameter(line);
    let message = "expected a `[Parameter]` header above this parameter";
    (Item::Text, is_stray.then(|| SyntaxError::new(columns, message)))
}

fn constraint(node: Node<'_>, line: &str) -> Lowered {
    let first = node.child(0).expect("a constraint has a label or an expression");
    let label = (first.kind() == "label").then(|| label_name(first, line));
    let (expression, error) = match node.child(label.is_some().into()) {
        Some(expression) => Expression::lower(expression, line),
        None => (
            Expression::missing(columns(first)),
            Some(SyntaxError::new(columns(first), "expected a constraint after this label")),
        ),
    };
    (Item::Constraint(Constraint { label, expression }), error)
}

fn relation(node: Node<'_>, line: &str) -> Lowered {
    let parts = children(node);
    let of_kind = |kind| parts.iter().copied().filter(move |part| part.kind() == kind);
    let mut members: Vec<_> = of_kind("member").map(columns).collect();
    let strength = members.pop_if(|last| last.text(line).parse::<i64>().is_ok());
    let is_whole = strength.is_some() && of_kind(")").next().is_some();
    let message = "expected parameters and then a strength, as in `R1 : (a, b, c, 3)`";
    let error = (!is_whole).then(|| SyntaxError::new(columns(node), message));
    let label = of_kind("label").next().map(|label| label_name(label, line));
    (Item::Relation(Relation { label, parameters: members.into(), strength }), error)
}

/// An empty cell is an empty range.
fn cells(node: Node<'_>) -> Box<[Columns]> {
    let mut cells = vec![columns(node).before()];
    for part in children(node) {
        match cells.last_mut() {
            Some(last) if part.kind() == "cell" => *last = columns(part),
            _ => cells.push(columns(part).after()),
        }
    }
    cells.into()
}

fn label_name(label: Node<'_>, line: &str) -> Columns {
    Columns::from_slice(line, columns(label).text(line).trim_end_matches(':').trim_end())
}

fn bad_start(columns: Columns, section: Section) -> SyntaxError {
    let expected = match section {
        Section::Constraint => "a constraint; each stands on one line",
        Section::Relation => "a relation, as in `R1 : (a, b, c, 3)`",
        _ => "a parameter, as in `name (enum) : a, b`",
    };
    SyntaxError::new(columns, format!("expected {expected}, and a comment starts with `--`"))
}

fn unexpected_rest(columns: Columns, line: &str, item: &Item) -> SyntaxError {
    let rest = columns.text(line).trim_end();
    let message = match item {
        _ if rest.starts_with("--") => super::TRAILING_COMMENT,
        Item::Constraint(_) if rest.starts_with(')') => "this `)` has no `(` before it",
        Item::Constraint(_) if rest.starts_with(['&', '|']) => "expected `&&` or `||`",
        Item::Constraint(_) if rest == ";" => "a constraint has no `;` after it",
        Item::Constraint(_) if rest.to_lowercase().contains(" then ") => {
            "expected `=>` between a condition and what follows from it, and no `IF`"
        }
        Item::Constraint(_) => {
            "expected an operator such as `&&` here; a second constraint needs a line of its own"
        }
        _ => "expected the end of the line",
    };
    SyntaxError::new(Columns::from_slice(line, rest), message)
}
