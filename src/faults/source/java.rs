use crate::text::{TextFile, has_extension, is_whitespace};

pub(super) const LINES_READ: u32 = 200;

/// The handbook keeps seeded Java in `.cpp` files, but a `.cpp` file may also be C++.
pub(super) fn looks_like_java(file: &TextFile) -> bool {
    has_extension(&file.path, &["cpp"])
        && file.text.lines_from(0).take(LINES_READ as usize).any(|line| is_java_only(&line))
}

fn is_java_only(line: &str) -> bool {
    let line = line.trim_matches(is_whitespace);
    let starts_with = |words: &[&str]| words.iter().any(|word| line.starts_with(word));
    let after_public = line.strip_prefix("public ").map(str::trim_start);
    starts_with(&["package ", "import java", "System.out."]) && line.ends_with(';')
        || after_public.is_some_and(|rest| {
            let declarations = ["class ", "interface ", "enum ", "final ", "abstract ", "static "];
            declarations.iter().any(|word| rest.starts_with(word))
        })
}
