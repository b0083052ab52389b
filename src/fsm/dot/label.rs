//! The inputs and outputs in an edge's label.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::text::is_whitespace;

/// An input and an output for each transition. None at all if the label has no known form.
pub type Steps<'a> = SmallVec<[Cow<'a, str>; 2], 1>;

/// `input/output` on each line, or once and wrapped.
pub fn of_text(text: &str) -> Steps<'_> {
    if memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_none() {
        return split(trim(text))
            .map_or_else(Steps::new, |step| Steps::from([step.map(Cow::from)]));
    }
    let lines = text.split(['\n', '\r']).map(trim).filter(|line| !line.is_empty());
    let on_each_line: Option<Steps<'_>> =
        lines.clone().map(|line| Some(split(line)?.map(Cow::from))).collect();
    on_each_line.unwrap_or_else(|| {
        let joined = lines.collect::<Vec<_>>().join(" ");
        split(&joined).map(|step| step.map(|symbol| symbol.to_owned().into())).into_iter().collect()
    })
}

/// Table rows of input, `/` and output; or inputs joined by ` | `, a line break and their output; or
/// what [`of_text`] takes.
pub fn of_html(html: &str) -> Steps<'_> {
    let Markup { text, cells } = Markup::of(html);
    if !cells.is_empty() {
        let row = |cells: &[String]| match cells {
            [input, slash, output] if trim(slash) == "/" => Some([decoded(input), decoded(output)]),
            _ => None,
        };
        return cells.chunks(3).map(row).collect::<Option<_>>().unwrap_or_default();
    }
    match text.split_once('\n') {
        Some((inputs, output)) if !inputs.contains('/') && !trim(inputs).is_empty() => {
            let output = decoded(trim(output).replace('\n', " ").as_str());
            inputs.split(" | ").map(|input| [decoded(input), output.clone()]).collect()
        }
        _ => {
            of_text(&text).iter().map(|[input, output]| [decoded(input), decoded(output)]).collect()
        }
    }
}

/// Whether a label with a slash reads as well as the name of a file or a page.
pub fn may_be_path(text: &str) -> bool {
    let Some((folder, file)) = text.rsplit_once('/') else { return false };
    let has_extension = file.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() <= 4 && extension.starts_with(|first: char| first.is_ascii_lowercase())
    });
    (has_extension || folder.contains('/') || matches!(folder, "." | ".." | "~"))
        && !text.contains(is_whitespace)
}

/// An output may hold slashes, so one with blanks around it is preferred.
fn split(line: &str) -> Option<[&str; 2]> {
    let mut slashes = memchr::memchr_iter(b'/', line.as_bytes());
    let is_spaced = |&at: &usize| line[..at].ends_with(' ') && line[at + 1..].starts_with(' ');
    let slash = slashes.clone().find(is_spaced).or_else(|| slashes.next())?;
    Some([trim(&line[..slash]), trim(&line[slash + 1..])]).filter(|[input, _]| !input.is_empty())
}

fn trim(text: &str) -> &str {
    text.trim_matches(is_whitespace)
}

/// HTML without its tags.
struct Markup {
    /// What is in no cell, with a line end for each `<br>`.
    text: String,
    cells: SmallVec<String, 3>,
}

impl Markup {
    fn of(html: &str) -> Self {
        let mut pieces = html.split('<');
        let mut markup =
            Self { text: pieces.next().unwrap_or_default().into(), cells: SmallVec::new() };
        let mut is_in_cell = false;
        for (tag, text) in pieces.filter_map(|piece| piece.split_once('>')) {
            let name = tag.split([' ', '\t']).next().unwrap_or_default().trim_end_matches('/');
            let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
            if is("td") {
                markup.cells.push(String::new());
            }
            is_in_cell = is("td") || is_in_cell && !is("/td");
            let (target, line_break) = match markup.cells.last_mut() {
                Some(cell) if is_in_cell => (cell, " "),
                _ => (&mut markup.text, "\n"),
            };
            target.extend([if is("br") { line_break } else { "" }, text]);
        }
        markup
    }
}

/// Trimmed, and then with references such as `&lt;` replaced.
fn decoded<'any>(html: &str) -> Cow<'any, str> {
    // Tools write this one only to keep a blank from being dropped.
    html_escape::decode_html_entities(&trim(html).replace("&nbsp;", " ")).into_owned().into()
}
