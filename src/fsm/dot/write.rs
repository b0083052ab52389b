//! Writes DOT that shows, and reads back as, exactly the symbols given.

use super::{KEYWORDS, START};
use crate::fsm::{Drawing, Edge};
use crate::text::is_whitespace;

/// Each arrow stands for some edges between the same two states.
pub fn graph<'a>(drawing: &Drawing, arrows: impl IntoIterator<Item = Vec<&'a Edge>>) -> String {
    let names = drawing.distinct_names(|name| if name == START { "start" } else { name }.into());
    let ids: Vec<_> = names.iter().map(|name| id(name)).collect();

    let comment = if drawing.is_nondeterministic() { "// nondeterministic\n" } else { "" };
    let mut text = format!("{comment}digraph machine {{\n");
    text.extend(ids.iter().map(|id| format!("  {id};\n")));
    text.extend(start_marker(&ids[drawing.initial.index()]).map(|line| format!("  {line}\n")));
    for edges in arrows {
        let (from, to) = (&ids[edges[0].from.index()], &ids[edges[0].to.index()]);
        text += &format!("  {from} -> {to} [label={}];\n", label(&edges));
    }
    text + "}\n"
}

/// The statements that mark the node `id` as the initial state.
pub fn start_marker(id: &str) -> [String; 2] {
    [format!("{START} [label=\"\" shape=none];"), format!("{START} -> {id};")]
}

/// A name as an identifier, in quotes if it needs them.
pub fn id(name: &str) -> String {
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    let is_word = !name.starts_with(|first: char| first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(name));
    if !name.is_empty() && (is_number || is_word) { name.into() } else { quoted(name) }
}

/// Text for HTML or XML. Blanks at its ends become references, so that trimming leaves them.
pub fn escaped(text: &str) -> String {
    let escape = |(at, character): (usize, char)| {
        let is_at_an_end = at == 0 || at + character.len_utf8() == text.len();
        match character {
            '&' => "&amp;".into(),
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            _ if character.is_control() || is_at_an_end && is_whitespace(character) => {
                format!("&#{};", u32::from(character))
            }
            _ => character.to_string(),
        }
    };
    text.char_indices().map(escape).collect()
}

fn quoted(text: &str) -> String {
    let text = text.replace('\\', r"\\").replace('"', "\\\"");
    format!("\"{}\"", text.replace('\n', r"\n").replace('\r', r"\r"))
}

/// A line for each edge, or a table where `input / output` would be ambiguous.
fn label(edges: &[&Edge]) -> String {
    let is_plain = |symbol: &str| {
        // Graphviz expands references such as `&lt;` even in a quoted label.
        let may_hold_reference = symbol.contains('&') && symbol.contains(';');
        !symbol.is_empty()
            && !may_hold_reference
            && symbol.trim_matches(is_whitespace) == symbol
            && !symbol.contains(char::is_control)
    };
    if edges.iter().all(|e| is_plain(&e.input) && is_plain(&e.output) && !e.input.contains('/')) {
        let lines: Vec<_> = edges.iter().map(|e| format!("{} / {}", e.input, e.output)).collect();
        return quoted(&lines.join("\n"));
    }
    let row = |edge: &&Edge| {
        let [input, output] = [&edge.input, &edge.output].map(|symbol| escaped(symbol));
        format!("<tr><td>{input}</td><td>/</td><td>{output}</td></tr>")
    };
    format!("<<table border=\"0\">{}</table>>", edges.iter().map(row).collect::<String>())
}
