//! As much of `sh` as it takes to tell whether a line is whole, and whether it needs a shell.

use std::borrow::Cow;

/// What a text means to the shell, apart from its words.
#[derive(Default)]
struct Scan {
    /// The characters that the shell acts on, by offset.
    operators: Vec<(usize, char)>,
    unclosed: Option<char>,
}

/// Finds an open quote, which is the mistake that real universes have.
pub fn check(text: &str) -> Result<(), String> {
    match scan(text).unclosed {
        None => Ok(()),
        Some('\\') => Err("it ends in a backslash, so `sh` would read on".into()),
        Some(quote) => Err(format!("its quote {quote} is not closed, so `sh` cannot read it")),
    }
}

/// The words of a text in which a shell would do nothing but remove the quotes.
pub fn plain_words(text: &str) -> Option<Vec<String>> {
    scan(text).operators.is_empty().then(|| shlex::split(text))?
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

/// Whether the name of a file has a variable or a pattern in it.
pub fn is_expanded(name: &str) -> bool {
    name.contains(['$', '*', '?'])
}

/// One word that stands for `text`.
pub fn quoted(text: &str) -> Cow<'_, str> {
    shlex::try_quote(text).unwrap_or_default()
}

/// The text without its first `< file`, and that file.
pub(super) fn split_off_input(text: &str) -> (String, Option<String>) {
    let operators = scan(text).operators;
    let split = || {
        let &(at, _) = operators.iter().find(|(_, operator)| "<|;&(".contains(*operator))?;
        let rest = text[at..].strip_prefix('<')?.trim_start();
        let ends = rest.match_indices([' ', '\t', '|', ';', '&', '<', '>']).map(|(end, _)| end);
        let end = ends.chain([rest.len()]).find(|&end| check(&rest[..end]).is_ok())?;
        let (word, after) = rest.split_at(Some(end).filter(|&end| end > 0)?);
        let name = plain_words(word).map_or_else(|| word.to_owned(), |words| words.concat());
        // A number just before it is a descriptor.
        let last_word = text[..at].rsplit([' ', '\t']).next()?;
        let before = match last_word.parse::<u32>() {
            Ok(0) => &text[..at - last_word.len()],
            Ok(_) => return None,
            Err(_) => &text[..at],
        };
        Some((format!("{before}{after}"), Some(name)))
    };
    split().unwrap_or_else(|| (text.to_owned(), None))
}

fn scan(text: &str) -> Scan {
    let (mut found, mut characters) = (Scan::default(), text.char_indices());
    let mut open = Vec::new();
    while let Some((at, character)) = characters.next() {
        match (open.last().copied(), character) {
            (Some(quote), _) if quote == character => drop(open.pop()),
            (Some('\''), _) => {}
            (_, '\\') if characters.next().is_none() => open.insert(0, '\\'),
            (None | Some('"'), '`') => {
                found.operators.push((at, character));
                open.push(character);
            }
            (Some('"'), '$') => found.operators.push((at, character)),
            (None, '\'' | '"') => open.push(character),
            (None, '#') if at == 0 || text[..at].ends_with([' ', '\t']) => {
                found.operators.push((at, character));
                break;
            }
            (None, _) if "|&;<>()$*?[~{".contains(character) => {
                found.operators.push((at, character));
            }
            _ => {}
        }
    }
    Scan { unclosed: open.pop(), ..found }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use proptest::prelude::*;

    use super::*;
    use crate::fixture::seeded_config;

    proptest! {
        #![proptest_config(seeded_config(400))]

        #[test]
        fn sh_reads_the_same_words_and_the_same_open_quotes(text in r#"[a1é =#!'"\\\t]{0,8}"#) {
            let script = format!("printf '%s\\0' first {text}");
            let output = Command::new("sh").args(["-c", &script]).output().unwrap();
            if !text.ends_with('\\') {
                prop_assert_eq!(check(&text).is_ok(), output.status.success());
            }
            if let Some(words) = plain_words(&text) {
                let printed = String::from_utf8(output.stdout).unwrap();
                prop_assert_eq!(words, printed.split_terminator('\0').skip(1).collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn expansions_need_a_shell_unless_they_are_quoted() {
        for text in ["*.c", "\"$HOME\"", "a | b", "`date`", "~", "a > b"] {
            assert_eq!(plain_words(text), None, "{text}");
            assert_eq!(plain_words(&format!("'{text}'")), Some(vec![text.to_owned()]));
        }
    }
}
