use super::syntax::{Section, Type};
use crate::text::is_whitespace;

/// Whether the start of a file is that of a model. Models are often named `.txt`, and an INI file
/// or a document that quotes a model is not one.
pub fn looks_like_model(lines: impl Iterator<Item = impl AsRef<str>>) -> bool {
    const TITLE_LINES: usize = 3;
    const ITEMS_READ: usize = 30;
    const LINES_READ: usize = 400;

    let items = lines.take(LINES_READ).filter(|line| {
        let line = line.as_ref().trim_matches(is_whitespace);
        !line.is_empty() && !line.starts_with("--")
    });
    let mut headers = Vec::new();
    for (index, line) in items.take(ITEMS_READ).enumerate() {
        let line = line.as_ref();
        match Section::opened_by(line) {
            Some(Section::Unknown) if headers.is_empty() => return false,
            Some(Section::Constraint) if headers.contains(&Section::Parameter) => return true,
            Some(section) => headers.push(section),
            None if headers.is_empty() && index >= TITLE_LINES => return false,
            None if !headers.is_empty() && looks_like_parameter(line) => return true,
            None => {}
        }
    }
    false
}

pub(super) fn looks_like_parameter(line: &str) -> bool {
    let after_name = line.split_once('(').filter(|(name, _)| !name.contains([':', '=']));
    let kind = after_name.and_then(|(_, rest)| rest.split_once(')'));
    kind.is_some_and(|(kind, _)| Type::named(kind.trim()).is_some())
}

#[cfg(test)]
mod tests {
    use super::looks_like_model;

    #[test]
    fn models_are_recognised() {
        for text in [
            "[Parameter]\nOS (enum) : L",
            "\u{feff}My model\n\n-- notes\n[system]\nName: x\n[PARAMETER]\np(int):1",
            "[System]\n[Parameters]\nOS (enum) : L",
            "[Parameter]\nOS : L\n[Constraint]",
        ] {
            assert!(looks_like_model(text.lines()), "{text}");
        }
    }

    #[test]
    fn other_text_is_not() {
        for text in [
            "[System]\nname=x\n[Parameter]\nspeed=(int)3",
            "Models\nlook\nlike\nthis:\n[Parameter]\nOS (enum) : L",
            "f (int) : void",
        ] {
            assert!(!looks_like_model(text.lines()), "{text}");
        }
    }
}
