use super::{Define, Entry, Form, List, Placement, Switch};
use crate::faults::Role;
use crate::faults::source::tokens::tokens;
use crate::text::{Columns, TextFile, is_whitespace};

impl List {
    pub fn new(file: TextFile, role: Role) -> Self {
        let (mut entries, mut malformed) = (Vec::new(), Vec::new());
        let mut in_comment = false;
        let (mut include_guard, mut is_under_if_0) = (String::new(), false);
        for (number, line) in (0..).zip(file.text.lines_from(0)) {
            let content = line.trim_matches(is_whitespace);
            let ends_inside = ends_in_comment(&line, in_comment);
            match entry(&line, in_comment || is_under_if_0, in_comment != ends_inside) {
                Some((_, id)) if id.text(&line) == include_guard => {}
                Some((form, id_columns)) => {
                    let id = id_columns.text(&line).into();
                    entries.push(Entry { id, line: number, id_columns, form });
                }
                None if in_comment => {}
                None => match tokens(content).collect::<Vec<_>>()[..] {
                    ["#", "ifndef", name]
                    | ["#", "if", "!", "defined", name]
                    | ["#", "if", "!", "defined", "(", name, ")"] => {
                        name.clone_into(&mut include_guard);
                    }
                    ["#", "if", "0"] => is_under_if_0 = true,
                    ["#", "else" | "elif" | "endif", ..] => is_under_if_0 = false,
                    // A `#define` with a value is a constant, and any other line with a `#` a remark.
                    ["#", word] | ["#", word, _] if word.starts_with("def") => {
                        malformed.push(Columns::from_trimmed_line(&line).on(number));
                    }
                    [] | ["#", ..] => {}
                    _ => malformed.push(Columns::from_trimmed_line(&line).on(number)),
                },
            }
            in_comment = ends_inside;
        }
        Self { file, role, entries, malformed }
    }
}

fn entry(line: &str, is_disabled: bool, bounds_a_comment: bool) -> Option<(Form, Columns)> {
    if let Some((mut define, id)) = Define::parse(line) {
        define.bounds_a_comment = bounds_a_comment;
        if is_disabled {
            define.switch = Switch::Disabled;
        }
        return Some((Form::Define(define), id));
    }
    let (placement, id) = Placement::parse(line).filter(|_| !is_disabled)?;
    Some((Form::Placement(placement), id))
}

fn ends_in_comment(mut line: &str, mut in_comment: bool) -> bool {
    loop {
        match line.split_once(if in_comment { "*/" } else { "/*" }) {
            Some((before, _))
                if !in_comment && (before.contains("//") || before.ends_with('/')) =>
            {
                return false;
            }
            Some((_, rest)) => (line, in_comment) = (rest, !in_comment),
            None => return in_comment,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(text: &str) -> String {
        let list = List::new(TextFile::new("FaultSeeds.h", text), Role::Header);
        let entries = list.entries.iter().map(|entry| match &entry.form {
            Form::Define(define) => format!("{} {:?}", entry.id, define.switch),
            Form::Placement(placement) => {
                format!("{} {} {}", entry.id, placement.order, placement.file)
            }
        });
        let malformed =
            list.malformed.iter().map(|span| format!("bad line {}", span.start.line + 1));
        entries.chain(malformed).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn every_real_form_of_header_line() {
        assert_eq!(
            summary(
                "\u{feff}#define A1\r\n/* #define B1 */\n//#define C1 \n\n/* define D1 */\n# define E1 1 // e"
            ),
            "A1 Live, B1 Commented, C1 Commented, D1 Commented, E1 Live"
        );
    }

    #[test]
    fn prose_and_include_guards_are_not_faults() {
        assert_eq!(
            summary(
                "/* define faults */\n// define F_1 here\n#ifndef G\n#define G\n/*\n#define A1\nB 1 b\n*/\n#endif"
            ),
            "A1 Disabled"
        );
    }

    #[test]
    fn constants_are_not_faults_and_what_the_compiler_skips_is_not_live() {
        assert_eq!(
            summary(
                "# if !defined(G)\n#define G\n#define LIMIT 10\n#if 0\n#define A1\n#endif\n/* b */ #define B1\n#defin C1"
            ),
            "A1 Disabled, B1 Live, bad line 8"
        );
    }

    #[test]
    fn deleting_an_entry_leaves_a_longer_comment_whole() {
        let text = "/* #define F_1\n#define F_2\n#define F_3 */\n#define F_4 /* a\nb */\n";
        let list = List::new(TextFile::new("FaultSeeds.h", text), Role::Header);
        let left = list.file.text.edited(&list.delete(&list.entries)).to_string();
        assert_eq!(left, "/*\n */\n /* a\nb */\n");
    }

    #[test]
    fn records_may_use_other_separators_and_blanks_in_paths() {
        assert_eq!(
            summary("A1\t2\ta.c DUP b.c\nB1,1,my code/b.c\nC1 x c.c\nD1 1\n#define"),
            "A1 2 a.c, B1 1 my code/b.c, bad line 3, bad line 4, bad line 5"
        );
    }
}
