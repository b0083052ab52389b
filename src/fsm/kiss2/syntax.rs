//! One line of a KISS2 file.

use crate::fsm::cube::Cube;
use crate::fsm::state_graph::declares_nondeterminism;
use crate::text::grammar::{Grammar, SyntaxError, children, columns};
use crate::text::{Columns, message_format};

#[derive(Debug)]
pub struct ParsedLine {
    pub text: Box<str>,
    pub item: Item,
    pub error: Option<SyntaxError>,
    /// Whether its comment calls the machine nondeterministic.
    pub declares_nondeterminism: bool,
}

#[derive(Debug)]
pub enum Item {
    Nothing,
    /// With its first argument.
    Directive(Keyword, Option<Columns>),
    Row(Row),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Inputs,
    Outputs,
    Rows,
    States,
    Reset,
    /// `.start_kiss`, in BLIF.
    Start,
    End,
    /// `.ilb` or `.ob`.
    BitNames,
    /// The bits that encode a state.
    Code,
    /// Another that says nothing about behaviour.
    Other,
}

/// A broken row keeps its states, so that they do not seem to vanish while it is typed.
#[derive(Debug, Default)]
pub struct Row {
    pub input: Cube,
    pub output: Cube,
    /// Input, source, target and output. A missing field is empty.
    pub fields: [Columns; 4],
}

impl Keyword {
    const ALL: [(&str, Self); 15] = [
        (".i", Self::Inputs),
        (".o", Self::Outputs),
        (".p", Self::Rows),
        (".s", Self::States),
        (".r", Self::Reset),
        (".start_kiss", Self::Start),
        (".e", Self::End),
        (".end", Self::End),
        (".end_kiss", Self::End),
        (".ilb", Self::BitNames),
        (".ob", Self::BitNames),
        (".type", Self::Other),
        (".code", Self::Code),
        (".model", Self::Other),
        (".kiss", Self::Other),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|entry| entry.1 == self).map_or("", |entry| entry.0)
    }
}

impl Row {
    pub const INPUT: usize = 0;
    pub const SOURCE: usize = 1;
    pub const TARGET: usize = 2;
    pub const OUTPUT: usize = 3;

    pub fn columns(&self) -> Columns {
        self.fields[Self::INPUT].through(self.fields[Self::OUTPUT])
    }

    pub fn width(&self, field: usize) -> usize {
        (self.fields[field].end - self.fields[field].start) as usize
    }
}

impl ParsedLine {
    pub fn parse(line: &str) -> Self {
        let tree = Grammar::Kiss2.parse("", line);
        let mut parsed = Self {
            text: line.into(),
            item: Item::Nothing,
            error: None,
            declares_nondeterminism: false,
        };
        if tree.root().has_error() {
            return Self { error: Some(SyntaxError::unreadable(line)), ..parsed };
        }
        for node in children(tree.root()) {
            let fields: Vec<_> = children(node).into_iter().map(columns).collect();
            match node.kind() {
                "directive" => (parsed.item, parsed.error) = directive(&fields, line),
                "row" => (parsed.item, parsed.error) = row(&fields, line),
                _ => {
                    parsed.declares_nondeterminism =
                        declares_nondeterminism(columns(node).text(line));
                }
            }
        }
        parsed
    }

    pub fn slice(&self, columns: Columns) -> &str {
        columns.text(&self.text)
    }

    pub fn row(&self) -> Option<&Row> {
        match &self.item {
            Item::Row(row) => Some(row),
            _ => None,
        }
    }

    /// Whether a state's name stands for every state, or for any.
    pub fn is_wildcard(name: &str) -> bool {
        name == "*" || name == "ANY"
    }
}

fn directive(fields: &[Columns], line: &str) -> (Item, Option<SyntaxError>) {
    let (name, argument) = (fields[0].text(line), fields.get(1).copied());
    let Some(&(_, keyword)) = Keyword::ALL.iter().find(|entry| entry.0.eq_ignore_ascii_case(name))
    else {
        let message = "expected one of the directives `.i`, `.o`, `.p`, `.s`, `.r` and `.e`";
        return (Item::Nothing, Some(SyntaxError::new(fields[0], message)));
    };
    let is_number = argument.is_some_and(|argument| argument.text(line).parse::<usize>().is_ok());
    let expected = match keyword {
        Keyword::Start | Keyword::End | Keyword::BitNames | Keyword::Code | Keyword::Other => None,
        Keyword::Reset => (fields.len() != 2).then_some("the name of one state"),
        _ => (fields.len() != 2 || !is_number).then_some("one number"),
    };
    let whole = fields[0].through(fields[fields.len() - 1]);
    let error =
        expected.map(|what| SyntaxError::new(whole, format!("expected {what} after `{name}`")));
    (Item::Directive(keyword, argument.filter(|_| error.is_none())), error)
}

fn row(fields: &[Columns], line: &str) -> (Item, Option<SyntaxError>) {
    let last = fields[fields.len() - 1];
    if !fields[0].text(line).starts_with(|first: char| first.is_ascii_digit() || first == '-')
        && fields.len() != 4
    {
        let message = "expected a row or a directive; a comment starts with `#`";
        return (Item::Nothing, Some(SyntaxError::new(fields[0].through(last), message)));
    }
    let fields_or_empty =
        std::array::from_fn(|index| fields.get(index).copied().unwrap_or(last.after()));
    let mut row = Row { fields: fields_or_empty, ..Row::default() };
    let error = (|| {
        row.input = cube(fields[Row::INPUT], line)?;
        if let Some(missing) =
            ["a source state", "a target state", "output bits"].get(fields.len() - 1)
        {
            let after = message_format::truncate(last.text(line));
            return Err(SyntaxError::new(last, format!("expected {missing} after `{after}`")));
        }
        if let Some(extra) = fields.get(4) {
            let message = "expected the end of the row, after input, source, target and output";
            return Err(SyntaxError::new(extra.through(last), message));
        }
        row.output = cube(fields[Row::OUTPUT], line)?;
        Ok(())
    })();
    (Item::Row(row), error.err())
}

fn cube(columns: Columns, line: &str) -> Result<Cube, SyntaxError> {
    let text = columns.text(line);
    Cube::parse(text).ok_or_else(|| match text.chars().find(|c| !"01-".contains(*c)) {
        Some(found) => {
            SyntaxError::new(columns, format!("expected `0`, `1` or `-`, but found `{found}`"))
        }
        None => SyntaxError::new(columns, format!("expected at most {} bits", Cube::MAX_WIDTH)),
    })
}
