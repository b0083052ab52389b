//! Finds functions and methods by their brackets, which is enough to name a place in a report.

use std::ops::Range;

use super::scan::directive_end;
use super::tokens::tokens;
use crate::faults::is_identifier;
use crate::text::{Columns, Text};

#[derive(Debug, PartialEq, Eq)]
pub struct Function {
    pub name: String,
    pub lines: Range<u32>,
}

pub fn functions(text: &Text) -> Vec<Function> {
    let whole = text.to_string();
    let offset = |token: &str| Columns::from_slice(&whole, token).start as usize;
    let mut finder = Finder::default();
    let mut functions = Vec::new();
    let mut code_resumes = 0;
    for token in tokens(&whole) {
        let at = offset(token);
        if at < code_resumes {
            continue;
        }
        if token == "#" {
            code_resumes = directive_end(&whole, at).0;
        } else if let Some(name) = finder.read(token, whole[..at].ends_with('\n')) {
            let lines = text.position(offset(name)).line..text.position(at).line + 1;
            functions.push(Function { name: name.to_owned(), lines });
        }
    }
    functions
}

#[derive(Default)]
struct Finder<'a> {
    /// The last two tokens, the latest first.
    previous: [&'a str; 2],
    brackets: usize,
    /// The name before the current declaration's last list of parameters.
    candidate: Option<&'a str>,
    /// That of an old-style C function, whose parameters are declared before its `{`.
    old_style: Option<&'a str>,
    is_assignment: bool,
    /// The function being read, and the depth of braces in it.
    inside: Option<(&'a str, usize)>,
}

impl<'a> Finder<'a> {
    /// Returns the name of the function that this token ends.
    fn read(&mut self, token: &'a str, starts_line: bool) -> Option<&'a str> {
        let [last, before_last] = self.previous;
        self.previous = [token, last];
        if let Some((name, depth)) = self.inside {
            // The arms of a conditional may each open a brace, so the margin also ends a function.
            let is_end = token == "}" && (depth == 1 || starts_line);
            let depth = depth + usize::from(token == "{") - usize::from(token == "}");
            self.inside = (!is_end).then_some((name, depth));
            return is_end.then_some(name);
        }

        let is_outside_brackets = self.brackets == 0;
        match token {
            "(" => {
                if is_outside_brackets && is_identifier(last) && before_last != "@" {
                    self.candidate = Some(last);
                }
                self.brackets += 1;
            }
            ")" => self.brackets = self.brackets.saturating_sub(1),
            "=" => self.is_assignment |= is_outside_brackets,
            "{" | "}" | ";" => {
                let name = if last == ";" { self.old_style } else { self.candidate };
                self.inside =
                    name.filter(|_| token == "{" && !self.is_assignment).map(|name| (name, 1));
                (self.candidate, self.is_assignment, self.brackets) = (None, false, 0);
            }
            _ if last == ")" && is_outside_brackets && is_identifier(token) => {
                self.old_style = self.candidate;
            }
            _ => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::functions;

    fn summary(text: &str) -> String {
        let all = functions(&text.into())
            .into_iter()
            .map(|f| format!("{} {}-{}", f.name, f.lines.start + 1, f.lines.end));
        all.collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn in_old_and_new_c() {
        let text = "int t[] = { f(1) };\n#define M(x) {\nvoid proto(int);\nint old(a, g)\nint a; int (*g)();\n{\n\
                    #if A\n if (a) {\n#else\n if (g) {\n#endif\n }\n}\nstruct s { int x; };\nint new(void) { return 0; }\n";
        assert_eq!(summary(text), "old 4-13, new 15-15");
    }

    #[test]
    fn in_java() {
        let text = "@Tag(1) class A {\n  A() {\n  }\n  @Test(x = 1) void run() throws E { if (a) { } }\n}\n";
        assert_eq!(summary(text), "A 2-3, run 4-4");
    }
}
