//! This module embeds the user's text in Markdown without letting it act as markup.

pub fn code(text: &str) -> String {
    let delimiter = "`".repeat(count_longest_backquote_run(text) + 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{delimiter}{padding}{}{padding}{delimiter}", text.replace(['\n', '\r'], " "))
}

pub fn block(language: &str, text: &str) -> String {
    let fence = "`".repeat((count_longest_backquote_run(text) + 1).max(3));
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

fn count_longest_backquote_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn backquotes_cannot_end_the_code() {
        assert_eq!(super::code("a`b"), "`` a`b ``");
        assert_eq!(super::block("diff", "```\n# x\n"), "````diff\n```\n# x\n````");
    }
}
