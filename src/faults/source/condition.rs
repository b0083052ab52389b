//! What an `#if`, `#ifdef` or `#elif` tests.

use smallvec::SmallVec;
use smol_str::SmolStr;
use str_indices::lines_crlf::count_breaks;

use crate::faults::{is_identifier, split_word};
use crate::text::{Columns, Span};

#[derive(Debug, PartialEq)]
pub struct Condition {
    pub macros: SmallVec<MacroUse, 1>,
    formula: Formula,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MacroUse {
    pub name: SmolStr,
    /// Counted from the directive's first line.
    line_offset: u32,
    columns: Columns,
    /// With `defined` and its brackets, where those are on the same line.
    test: Columns,
}

#[derive(Debug, PartialEq)]
enum Formula {
    Constant(bool),
    /// `defined X`, or a bare `X`, which is true for a macro that is given as `-DX`.
    Defined(SmolStr),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    /// Arithmetic, or anything else that depends on more than which macros are defined.
    Opaque,
}

impl Condition {
    /// `argument` is the part of `directive` after the keyword, and `directive` starts at `column`.
    pub(super) fn parse(keyword: &str, argument: &str, directive: &str, column: u32) -> Self {
        let mut tokens = tokens(argument);
        if keyword != "if" {
            tokens.truncate(1);
        }
        let is_name = |&index: &usize| is_identifier(tokens[index]) && tokens[index] != "defined";
        let macros = (0..tokens.len()).filter(is_name).map(|index| {
            let test = match (&tokens[..index], tokens.get(index + 1)) {
                ([.., "defined", "("], Some(&")")) => &tokens[index - 2..=index + 1],
                ([.., "defined"], _) => &tokens[index - 1..=index],
                _ => &tokens[index..=index],
            };
            MacroUse::new(tokens[index], test, directive, column)
        });
        let macros = macros.collect();
        let formula = Formula::parse(&tokens, 0);
        Self {
            macros,
            formula: if keyword == "ifndef" { Formula::Not(formula.into()) } else { formula },
        }
    }

    /// Whether it is decided by which of its macros are defined, with no arithmetic.
    pub fn is_boolean(&self) -> bool {
        self.formula.is_boolean()
    }

    /// Whether the condition holds, if what `is_defined` knows decides that.
    pub fn holds(&self, is_defined: &dyn Fn(&str) -> Option<bool>) -> Option<bool> {
        self.formula.holds(is_defined)
    }
}

impl MacroUse {
    fn new(name: &str, test: &[&str], directive: &str, column: u32) -> Self {
        let place = |token: &str| {
            let start = Columns::from_slice(directive, token).start as usize;
            let before = &directive[..start];
            let start =
                before.rfind(['\n', '\r']).map_or(column as usize + start, |end| start - end - 1);
            (count_breaks(before) as u32, Columns::from(start..start + token.len()))
        };
        let ((line_offset, columns), first, last) =
            (place(name), place(test[0]), place(test[test.len() - 1]));
        let test = if first.0 == last.0 { first.1.through(last.1) } else { columns };
        Self { name: name.into(), line_offset, columns, test }
    }

    pub fn span(&self, directive_line: u32) -> Span {
        self.columns.on(directive_line + self.line_offset)
    }

    /// What `0` or `1` can stand in for.
    pub fn test_span(&self, directive_line: u32) -> Span {
        self.test.on(directive_line + self.line_offset)
    }
}

impl Formula {
    const MAX_DEPTH: usize = 32;

    fn parse(tokens: &[&str], depth: usize) -> Self {
        if depth > Self::MAX_DEPTH || split_outside_brackets(tokens, "?").len() > 1 {
            return Self::Opaque;
        }
        for (operator, combine) in [("||", Self::Any as fn(_) -> _), ("&&", Self::All)] {
            let operands = split_outside_brackets(tokens, operator);
            if operands.len() > 1 {
                return combine(operands.into_iter().map(|o| Self::parse(o, depth + 1)).collect());
            }
        }
        match *tokens {
            ["defined", "(", name, ")"] | ["defined", name] | [name] if is_identifier(name) => {
                Self::Defined(name.into())
            }
            [number] => number.parse::<u64>().map_or(Self::Opaque, |n| Self::Constant(n != 0)),
            ["!", ref operand @ ..] => Self::Not(Self::parse(operand, depth + 1).into()),
            ["(", ref inner @ .., ")"] if is_balanced(inner) => Self::parse(inner, depth + 1),
            _ => Self::Opaque,
        }
    }

    fn is_boolean(&self) -> bool {
        match self {
            Self::Constant(_) | Self::Defined(_) => true,
            Self::Not(operand) => operand.is_boolean(),
            Self::All(operands) | Self::Any(operands) => operands.iter().all(Self::is_boolean),
            Self::Opaque => false,
        }
    }

    fn holds(&self, is_defined: &dyn Fn(&str) -> Option<bool>) -> Option<bool> {
        let decide = |operands: &[Self], decisive: bool| {
            let mut result = Some(!decisive);
            for operand in operands {
                match operand.holds(is_defined) {
                    Some(value) if value == decisive => return Some(decisive),
                    Some(_) => {}
                    None => result = None,
                }
            }
            result
        };
        match self {
            Self::Constant(value) => Some(*value),
            Self::Defined(name) => is_defined(name),
            Self::Not(operand) => operand.holds(is_defined).map(|value| !value),
            Self::All(operands) => decide(operands, false),
            Self::Any(operands) => decide(operands, true),
            Self::Opaque => None,
        }
    }
}

fn tokens(mut text: &str) -> SmallVec<&str, 8> {
    let mut tokens = SmallVec::new();
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\\');
        let Some(first) = text.chars().next() else { return tokens };
        let length = match split_word(text).0.len() {
            0 if ["&&", "||", "!="].iter().any(|pair| text.starts_with(pair)) => 2,
            0 => first.len_utf8(),
            word => word,
        };
        tokens.push(&text[..length]);
        text = &text[length..];
    }
}

fn depth_change(token: &str) -> i32 {
    i32::from(token == "(") - i32::from(token == ")")
}

fn split_outside_brackets<'a>(
    tokens: &'a [&'a str],
    separator: &str,
) -> SmallVec<&'a [&'a str], 4> {
    let mut depth = 0;
    let is_separator = |token: &&str| {
        depth += depth_change(token);
        depth == 0 && *token == separator
    };
    tokens.split(is_separator).collect()
}

fn is_balanced(tokens: &[&str]) -> bool {
    let step = |depth: i32, token: &&str| Some(depth + depth_change(token)).filter(|&d| d >= 0);
    tokens.iter().try_fold(0, step) == Some(0)
}

#[cfg(test)]
mod tests {
    use super::Condition;

    #[test]
    fn only_what_is_known_decides() {
        let known =
            |name: &str| [("ON", true), ("OFF", false)].iter().find(|k| k.0 == name).map(|k| k.1);
        for (text, expected) in [
            ("!defined (ON)", Some(false)),
            ("defined ON && !(OFF || 0)", Some(true)),
            ("defined(OFF) && X > 2", Some(false)),
            ("defined(ON) && X", None),
            ("(ON) + (OFF)", None),
            ("!OFF == X", None),
            ("ON || X ? 0 : 0", None),
        ] {
            assert_eq!(Condition::parse("if", text, text, 0).holds(&known), expected, "{text}");
        }
    }
}
