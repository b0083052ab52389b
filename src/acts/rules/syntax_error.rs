use super::LineContext;
use crate::acts::syntax::{Item, Section};
use crate::diagnostic::{DiagnosticSink, Fix, SYNTAX_ERROR};

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    let Some(error) = &line.parsed.error else { return };
    let report = sink.report(&SYNTAX_ERROR, line.at(error.columns), error.message.clone());
    if let Item::Header(section) = line.parsed.item
        && section != Section::Unknown
    {
        let header = section.header();
        report.fix(|| {
            Fix::suggestion(format!("Change to `{header}`"), line.replace(error.columns, header))
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check_fix, check_quick};

    #[test]
    fn broken_parameters_say_what_was_expected() {
        check_quick(
            "
//- m.acts
[Parameter]
a : 1
^ syntax-error: expected a type after the name, as in `name (enum) : a, b`
b () : 1
  ^ syntax-error: expected a type: `int`, `enum` or `boolean`
c (float) : 1
   ^^^^^ syntax-error: expected `int`, `enum` or `boolean`, but found `float`
d (int : 1
   ^^^ syntax-error: expected `)` after the type
e (int) 1
      ^ syntax-error: expected `:` and the values after the type
f (int) :
        ^ syntax-error: expected a value after `:`
g (int) : 1,, 2
           ^ syntax-error: expected a value after `,`
h (int) : 1; 2; 3
              ^ syntax-error: expected `,` between values: only one `;` starts the invalid ones
[Constraint]
a = x && c > 1 && !e
",
        );
    }

    #[test]
    fn broken_constraints_say_what_was_expected() {
        check_quick(
            r#"
//- m.acts
[Parameter]
p (enum) : a, b
[Constraint]
p =
  ^ syntax-error: expected a parameter or a value after `=`
(p = "a"
^ syntax-error: expected `)` to close this `(`
p = "a")
       ^ syntax-error: this `)` has no `(` before it
p = "a
    ^^ syntax-error: expected `"` to close this value
p = 'a'
  ^ syntax-error: expected a parameter or a value after `=`; values are quoted with `"`
(p = "a" | p = "b")
         ^^^^^^^^^^ syntax-error: expected `&&` or `||`
p = "a" p = "b"
        ^^^^^^^ syntax-error: expected an operator such as `&&` here; a second constraint needs a line of its own
p = "a" -- why
        ^^^^^^ syntax-error: expected the end of the line: a comment needs its own
C1:
^^^ syntax-error: expected a constraint after this label
q = "a"
^ undefined-parameter: there is no parameter `q`
"#,
        );
    }

    #[test]
    fn every_section_is_read() {
        check_quick(
            "
//- m.txt
\u{feff}A title
-- dialect: acts
[system]
Name: catalogue.airline 2
[Parameter]
-- a comment
2fa(bool):TRUE,false
city (enum) : [New York], >1, F(>=2), null ; Nowhere
größe (INT) : [299], +300 ; -1, -2
[Relation]
R1 : (2fa, city, größe, 3)
[Constraint]
!2fa || (GRÖßE) > -1
[ Test Set ]
city, 2fa
*, true
",
        );
    }

    #[test]
    fn a_misspelt_header_still_opens_its_section() {
        check_fix(
            "Change to `[Parameter]`",
            "//- m.acts\n[Paramete$0rs]\np (int) : 1\n",
            "//- m.acts\n[Parameter]\np (int) : 1\n",
        );
        check_quick(
            "
//- m.acts
[System]
q (int) : 1
^^^^^^^^^^^ syntax-error: expected a `[Parameter]` header above this parameter
[Parameters]
^^^^^^^^^^^^ syntax-error: expected this to be spelt `[Parameter]`
p (int) : 1
[Constraint]
p = 1
",
        );
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        let (open, close) = ("(".repeat(50_000), ")".repeat(50_000));
        check_quick(&format!(
            "//- m.acts\n[Parameter]\np (int) : 1\n[Constraint]\n{open}p = 1{close}\n"
        ));
    }
}
