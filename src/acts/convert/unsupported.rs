//! This module finds the constructs that no conversion can express in a dialect.

use crate::acts::Dialect;
use crate::acts::syntax::{Item, ParsedLine};
use crate::text::Columns;

/// Returns the columns and a message for each construct in `parsed` that `dialect` cannot express.
pub fn find_unsupported_constructs(
    parsed: &ParsedLine,
    dialect: Dialect,
) -> impl Iterator<Item = (Columns, String)> {
    let parts = match (&parsed.item, dialect) {
        (Item::Parameter(parameter), Dialect::Acts) => {
            [parameter.is_auxiliary.then_some((parameter.name, "ACTS has no auxiliaries")), None]
        }
        (Item::Parameter(parameter), Dialect::Ctlog) => [
            parameter
                .values
                .iter()
                .find(|value| value.is_base_choice)
                .map(|value| (value.columns, "CTLog has no base choices")),
            parameter
                .values
                .iter()
                .find(|value| value.is_invalid)
                .map(|value| (value.columns, "CTLog has no invalid values")),
        ],
        (Item::Relation(_), Dialect::Ctlog) => {
            [Some((Columns::from_trimmed_line(&parsed.text), "CTLog has no relations")), None]
        }
        _ => [None; 2],
    };
    parts.into_iter().flatten().map(|(columns, message)| (columns, message.into()))
}
