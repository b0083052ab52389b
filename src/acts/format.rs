//! One layout for models. A broken line is left as it is, and a comment keeps its text.

use super::Model;
use super::syntax::{Expression, Item, Parameter, ParsedLine};
use crate::text::{Columns, TextEdit, diff, is_whitespace};

pub fn format(model: &Model) -> Vec<TextEdit> {
    diff::compute_layout_edits(&model.file().text, model.lines().map(|(_, parsed)| line(parsed)))
}

fn line(parsed: &ParsedLine) -> String {
    let joined = |parts: &mut dyn Iterator<Item = &Columns>| {
        parts.map(|&part| parsed.slice(part)).collect::<Vec<_>>().join(", ")
    };
    let labelled = |label: Option<Columns>, separator: &str, rest: String| {
        label.map_or_default(|label| format!("{}{separator}", parsed.slice(label))) + &rest
    };
    match &parsed.item {
        _ if parsed.error.is_some() => parsed.text.to_string(),
        Item::Header(section) => section.header().into(),
        Item::Parameter(parameter) => declaration(parsed, parameter),
        Item::Relation(relation) => labelled(
            relation.label,
            " : ",
            format!("({})", joined(&mut relation.parameters.iter().chain(&relation.strength))),
        ),
        Item::Constraint(constraint) => {
            labelled(constraint.label, ": ", expression(parsed, &constraint.expression))
        }
        Item::TestRow(cells) => joined(&mut cells.iter()).trim_end().into(),
        Item::Nothing | Item::Comment | Item::DialectComment(_) | Item::Text => {
            parsed.text.trim_matches(is_whitespace).into()
        }
    }
}

fn declaration(parsed: &ParsedLine, parameter: &Parameter) -> String {
    let kind = parameter.kind.map_or_default(|kind| kind.to_string());
    let mut text = format!("{} ({kind})", parsed.slice(parameter.name));
    let mut previous: Option<bool> = None;
    for value in &parameter.values {
        text += match previous.replace(value.is_invalid) {
            None => " : ",
            Some(was_invalid) if was_invalid != value.is_invalid => " ; ",
            Some(_) => ", ",
        };
        let written = parsed.slice(value.columns);
        text += &if value.is_base_choice { format!("[{written}]") } else { written.into() };
    }
    text
}

/// Keeps every token, and sets only the blanks between them.
fn expression(parsed: &ParsedLine, expression: &Expression) -> String {
    let whole = expression[expression.root()].outer;
    let leaves =
        expression.nodes().filter(|(_, node)| node.is_leaf()).map(|(_, node)| node.columns);
    let (mut text, mut done) = (String::new(), whole.start);
    for leaf in leaves.chain([whole.after()]) {
        // Between two operands: closing brackets, one operator, then `!` and opening brackets.
        let between =
            parsed.slice(Columns { start: done, end: leaf.start }).replace(is_whitespace, "");
        let after_closing = between.trim_start_matches(')');
        let operator = after_closing.trim_end_matches(['!', '(']);
        let blank = if operator.is_empty() { "" } else { " " };
        let (closing, opening) =
            (&between[..between.len() - after_closing.len()], &after_closing[operator.len()..]);
        text.extend([closing, blank, operator, blank, opening, parsed.slice(leaf)]);
        done = leaf.end;
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::acts::solver::brute_force::{models, valid_tests};
    use crate::fixture::seeded_config;
    use crate::text::TextFile;

    fn parse(text: &str) -> Model {
        Model::new(TextFile::new("m.acts", text), None)
    }

    fn formatted(text: &str) -> String {
        let model = parse(text);
        model.file().text.edited(&format(&model)).to_string()
    }

    #[test]
    fn every_kind_of_line() {
        assert_eq!(
            formatted(
                "\n [parameter] \r\n  -- why  \n\n\np(BOOL):[ true ],false;\nq (enum):a  b;c,d\nr (\n[Relation]\nR1:(p,q,2)\n[Constraint]\nC1 :! ( p )&&q!=\"a  b\"||n -1>-1\n[Test Set]\np,q\n*,c"
            ),
            "[Parameter]\r\n-- why\n\np (boolean) : [true], false\nq (enum) : a  b ; c, d\nr (\n[Relation]\nR1 : (p, q, 2)\n[Constraint]\nC1: !(p) && q != \"a  b\" || n - 1 > -1\n[Test Set]\np, q\n*, c\n",
        );
    }

    proptest! {
        #![proptest_config(seeded_config(100))]

        #[test]
        fn is_idempotent_and_keeps_the_meaning(text in models(false, true)) {
            let once = formatted(&text.replace(' ', ""));
            prop_assert_eq!(&formatted(&once), &once);
            prop_assert_eq!(valid_tests(&parse(&once)), valid_tests(&parse(&text)));
        }
    }
}
