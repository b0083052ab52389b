//! This module formats numbers, lists and suggestions for messages.

use std::fmt::Display;

/// Formats `number` as an ordinal, such as `1st`, `2nd` or `11th`.
pub fn format_ordinal(number: u32) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

/// Formats `part` as a percentage of `whole`. It rounds down, so that 100% means all.
pub fn format_percentage(part: usize, whole: usize) -> String {
    format!("{:.1}%", (part * 1000).checked_div(whole).unwrap_or(1000) as f64 / 10.0)
}

/// Formats `title` with `count`, followed by the first `items`, one per line. Returns an empty
/// string if there are no items.
pub fn format_titled_list(
    title: &str,
    count: usize,
    items: impl IntoIterator<Item = impl Display>,
) -> String {
    const MAX_ITEMS: usize = 20;
    let mut text = if count > 0 { format!("{title}: {count}\n") } else { String::new() };
    for item in items.into_iter().take(MAX_ITEMS) {
        text += &format!("  {}\n", item.to_string().replace(char::is_control, " "));
    }
    if count > MAX_ITEMS {
        text += &format!("  and {} more; see `--format json`\n", count - MAX_ITEMS);
    }
    text
}

/// Formats `number` with `noun`, such as `1 test` or `2 tests`.
pub fn pluralize(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Joins `items` with commas and `conjunction`, such as `a, b and c`. A long list is truncated, and
/// ends with the number of omitted items.
pub fn join_list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    const MAX_ITEMS: usize = 6;
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(MAX_ITEMS).map(|item| item.to_string()).collect();
    match (items.next(), items.count()) {
        (Some(last), 0) => shown.push(last.to_string()),
        (Some(_), others) => shown.push(format!("{} more", others + 1)),
        (None, _) => {}
    }
    match shown.split_last() {
        Some((last, others)) if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.join(", "))
        }
        _ => shown.concat(),
    }
}

/// Joins `items` as [`join_list`] does, with each item in backquotes.
pub fn join_code_list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    join_list(items.into_iter().map(|item| format!("`{item}`")), conjunction)
}

/// Returns `text`, or its start and an ellipsis if it is too long to quote.
pub fn truncate(text: &str) -> String {
    const MAX_CHARACTERS: usize = 40;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Returns a note in parentheses about the first invisible character in `text`, or an empty string
/// if it has none.
pub fn describe_invisible_character(text: &str) -> &'static str {
    let describe_character = |character| match character {
        '\u{a0}' | '\u{202f}' => Some(" (with a no-break space)"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
            Some(" (with an invisible character)")
        }
        char::REPLACEMENT_CHARACTER => Some(" (with a byte that is not UTF-8)"),
        _ => None,
    };
    text.chars().find_map(describe_character).unwrap_or_default()
}

/// Returns up to three of `candidates` that have the smallest edit distance to `name`, if that
/// distance suggests a misspelling.
pub fn find_similar_names<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Vec<&'a str> {
    let name = name.to_lowercase();
    let max_distance = (name.chars().count() / 3).clamp(1, 5);
    let mut similar: Vec<_> = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 2 * max_distance)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= max_distance)
        .collect();
    similar.sort_unstable();
    similar.dedup();
    let min_distance = similar.first().map(|&(distance, _)| distance);
    let most_similar =
        similar.into_iter().take_while(|&(distance, _)| Some(distance) == min_distance);
    most_similar.take(3).map(|(_, candidate)| candidate).collect()
}

/// Returns `; did you mean …?`, or an empty string if none of `candidates` is similar to `name`.
pub fn suggest_similar_names<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> String {
    match find_similar_names(name, candidates) {
        similar if similar.is_empty() => String::new(),
        similar => format!("; did you mean {}?", join_code_list(similar, "or")),
    }
}

/// Pads `text` with spaces to `width` characters. `format!` panics at a width that a user's text
/// can reach.
pub fn pad_right(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.chars().count()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinals_have_the_right_suffix() {
        let formatted = [1, 2, 3, 4, 11, 12, 21, 113].map(format_ordinal);
        assert_eq!(formatted.join(" "), "1st 2nd 3rd 4th 11th 12th 21st 113th");
    }

    #[test]
    fn long_lists_are_truncated() {
        assert_eq!(join_list(1..2, "or"), "1");
        assert_eq!(join_list(1..8, "and"), "1, 2, 3, 4, 5, 6 and 7");
        assert_eq!(join_list(1..20, "and"), "1, 2, 3, 4, 5, 6 and 13 more");
    }

    #[test]
    fn only_similar_names_are_suggested() {
        assert_eq!(find_similar_names("Brwoser", ["Browser", "Brewers", "OS"]), ["Browser"]);
        assert_eq!(find_similar_names("Network", ["Browser", "OS"]), [""; 0]);
    }
}
