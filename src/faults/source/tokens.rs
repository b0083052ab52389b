//! The tokens of C or Java, which is what the compiler sees of it.

use xxhash_rust::xxh3::Xxh3Default;

use super::scan::token_end;
use crate::faults::split_word;
use crate::text::is_whitespace;

/// Operators that mean something else with a blank in them.
const PAIRS: [&str; 20] = [
    "++", "--", "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=",
    "&=", "|=", "^=", "::",
];

/// The tokens, as slices of `text`, without comments.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut at = 0;
    let all = std::iter::from_fn(move || {
        let rest = text[at..].trim_start_matches(is_whitespace);
        let (start, first) = (text.len() - rest.len(), rest.chars().next()?);
        at = match split_word(rest).0.len() {
            0 if PAIRS.iter().any(|pair| rest.starts_with(pair)) => start + 2,
            0 if matches!(first, '/' | '"' | '\'') => token_end(text, start),
            0 => start + first.len_utf8(),
            word => start + word,
        };
        Some(&text[start..at])
    });
    all.filter(|token| !token.starts_with("//") && !token.starts_with("/*"))
}

/// The text without white space, except in strings and characters.
pub fn without_layout(text: &str) -> String {
    let (mut squeezed, mut at) =
        (Vec::with_capacity(text.len()), text.len() - text.trim_start_matches(is_whitespace).len());
    while at < text.len() {
        let start = memchr::memchr3(b'/', b'"', b'\'', &text.as_bytes()[at..])
            .map_or(text.len(), |found| at + found);
        let end = if start < text.len() { token_end(text, start) } else { start };
        let literal = if text[start..].starts_with('/') { end } else { start };
        squeezed.extend(text[at..literal].bytes().filter(|byte| !byte.is_ascii_whitespace()));
        squeezed.extend(text[literal..end].bytes().filter(|&byte| byte != b'\r'));
        at = end;
    }
    String::from_utf8_lossy_owned(squeezed)
}

/// Equal for texts with the same tokens. Matrices store it, so it is the same in every release.
pub fn fingerprint(text: &str) -> u64 {
    // No UTF-8 holds this byte.
    const END: &[u8] = &[0xff];
    let mut hasher = Xxh3Default::new();
    tokens(text).flat_map(|token| [token.as_bytes(), END]).for_each(|part| hasher.update(part));
    hasher.digest()
}

#[cfg(test)]
mod tests {
    use super::fingerprint;

    #[test]
    fn only_layout_and_comments_are_ignored() {
        assert_eq!(fingerprint("f( a+1 ); // one"), fingerprint("f(a /* a */ + 1)\n;"));
        for (a, b) in [
            ("a + +b", "a ++b"),
            ("else if", "elseif"),
            ("\"a b\"", "\"ab\""),
            ("\"//a\"", "\"//b\""),
        ] {
            assert_ne!(fingerprint(a), fingerprint(b), "{a}");
        }
    }
}
