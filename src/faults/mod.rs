//! Seeded faults as the Software-artifact Infrastructure Repository keeps them: blocks in the
//! sources, a header that switches them, and a record of where they are.

pub mod changes;
pub mod edit;
pub mod includes;
pub mod join;
pub mod list;
pub mod naming;
pub mod overlay;
mod part;
mod rules;
pub mod seeded;
pub mod sibling;
pub mod source;
pub mod toggle;
pub mod tree;
mod version;

pub use part::{Part, Role, version_started_by};
pub use rules::{RULES, check, check_against_previous};
pub use version::{Fault, Faults, PlacedBlock, Version, Vocabulary};

use smol_str::SmolStr;

use crate::text::message_format;

/// The name of a fault's macro.
pub type FaultId = SmolStr;

/// Why an operation on faults cannot be done.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl Refusal {
    fn no_such_fault<'a>(id: &str, known: impl Iterator<Item = &'a str> + Clone) -> Self {
        let hint = match message_format::suggest_similar_names(id, known.clone()) {
            hint if !hint.is_empty() || known.clone().next().is_none() => hint,
            _ => format!("; it has {}", message_format::join_code_list(known, "and")),
        };
        Self(format!("this version has no fault `{id}`{hint}"))
    }
}

fn is_identifier_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_identifier_part)
}

/// Splits off the identifier or number that `text` starts with, which may be empty.
fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_identifier_part(c)).unwrap_or(text.len()))
}
