use super::LineContext;
use crate::acts::Declaration;
use crate::acts::meaning::{Meaning, Resolved};
use crate::acts::syntax::{NodeId, NodeKind, Operator, Type};
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::text::message_format;

rule! {
    /// A value or an operand is not of the type that its place needs.
    ///
    /// Arithmetic and `<`, `<=`, `>` and `>=` need ints. `!`, `&&`, `||`, `=>` and a whole constraint
    /// need conditions. `=` and `!=` need two sides of one type. An int's values are whole numbers,
    /// and a boolean's are `true` and `false`.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// Size (enum) : Small, Large
    /// Express (boolean) : true, false
    /// [Constraint]
    /// Express => Size > "Small"
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// Size (enum) : Small, Large
    /// Express (boolean) : true, false
    /// [Constraint]
    /// Express => Size != "Small"
    /// ```
    RULE = "type-mismatch", Error
}

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    if let Some(parameter) = line.declaration() {
        check_values(line, parameter, sink);
    }
    let Some(resolved) = &line.constraint else { return };
    let mut checker = Checker { line, resolved, sink };
    for (id, node) in resolved.expression.nodes() {
        match node.kind {
            NodeKind::Number => checker.number(id),
            NodeKind::Not(operand) => checker.require(Type::Boolean, operand, "`!`"),
            NodeKind::Binary(operator, left, right) => checker.binary(operator, left, right),
            _ => {}
        }
    }
    checker.require(Type::Boolean, resolved.expression.root(), "a constraint");
}

/// One finding a parameter, since the type is often what is wrong.
fn check_values(line: &LineContext<'_>, parameter: Declaration<'_>, sink: &mut DiagnosticSink) {
    let Some(kind) = parameter.kind().filter(|&kind| kind != Type::Enum) else { return };
    let Some(index) = parameter.values().position(|value| Type::of_value(value) != kind) else {
        return;
    };
    let (name, value) = (parameter.name(), message_format::truncate(parameter.value(index)));
    let message = match kind {
        Type::Int if value.starts_with(['(', '[', '{']) => {
            format!("`{name}` must list its values one by one: ACTS has no ranges or groups")
        }
        Type::Int => format!("`{name}` is an int, but `{value}` is not a whole number"),
        _ => format!("`{name}` is a boolean, but `{value}` is neither `true` nor `false`"),
    };
    sink.report(&RULE, line.at(parameter.parameter.values[index].columns), message);
}

struct Checker<'a> {
    line: &'a LineContext<'a>,
    resolved: &'a Resolved<'a>,
    sink: &'a mut DiagnosticSink,
}

impl Checker<'_> {
    fn number(&mut self, id: NodeId) {
        let text = self.resolved.text(id);
        if self.resolved[id] == Meaning::Constant(Type::Int) && text.parse::<i64>().is_err() {
            let message = format!("`{}` is too large for an int", message_format::truncate(text));
            self.sink.report(&RULE, self.line.at(self.resolved.expression[id].columns), message);
        }
    }

    fn binary(&mut self, operator: Operator, left: NodeId, right: NodeId) {
        if operator.is_equality() {
            return self.equality(left, right);
        }
        let needed = if operator.is_logical() { Type::Boolean } else { Type::Int };
        // `Size > "Small"` is one mistake.
        if let Some(operand) = [left, right].into_iter().find(|&side| self.is_not(needed, side)) {
            self.require(needed, operand, &format!("`{}`", operator.symbol()));
        }
    }

    fn equality(&mut self, left: NodeId, right: NodeId) {
        if self.resolved[left].kind().is_none_or(|kind| !self.is_not(kind, right)) {
            return;
        }
        let expression = self.resolved.expression;
        let message =
            format!("cannot compare {} with {}", self.describe(left), self.describe(right));
        let place = self.line.at(expression[left].outer.through(expression[right].outer));
        let unquoted = [(left, right), (right, left)].into_iter().find(|&(quoted, other)| {
            expression[quoted].kind == NodeKind::Quoted
                && self.resolved[other].kind() == Some(Type::of_value(self.resolved.text(quoted)))
        });
        self.sink.report(&RULE, place, message).fixes(|| {
            let (quoted, _) = unquoted?;
            let change = self.line.replace(expression[quoted].columns, self.resolved.text(quoted));
            Some(Fix::safe("Remove the quotes", change))
        });
    }

    fn require(&mut self, needed: Type, operand: NodeId, user: &str) {
        if self.is_not(needed, operand) {
            let needed = if needed == Type::Int { "an int" } else { "a condition" };
            let message = format!("{user} needs {needed}, not {}", self.describe(operand));
            let place = self.line.at(self.resolved.expression[operand].columns);
            self.sink.report(&RULE, place, message);
        }
    }

    fn is_not(&self, kind: Type, id: NodeId) -> bool {
        self.resolved[id].kind().is_some_and(|actual| actual != kind)
    }

    fn describe(&self, id: NodeId) -> String {
        let noun = match (self.resolved[id], self.resolved[id].kind()) {
            (Meaning::Parameter(_), Some(kind)) => &format!("{kind} parameter"),
            (Meaning::Computed(_), Some(Type::Boolean)) => "condition",
            (_, Some(Type::Boolean)) => "boolean",
            (_, Some(Type::Int)) => "number",
            _ => "text",
        };
        let written = self.line.parsed.slice(self.resolved.expression[id].columns);
        format!("the {noun} `{}`", message_format::truncate(written))
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check_fix, check_quick};

    #[test]
    fn declared_values_fit_their_type() {
        check_quick(
            "
//- m.acts
[Parameter]
n (int) : 1, 1.5, x
             ^^^ type-mismatch: `n` is an int, but `1.5` is not a whole number
b (bool) : TRUE, no
                 ^^ type-mismatch: `b` is a boolean, but `no` is neither `true` nor `false`
r (int) : (*,6]
          ^^ type-mismatch: `r` must list its values one by one: ACTS has no ranges or groups
",
        );
    }

    #[test]
    fn operands_fit_their_operator() {
        check_quick(
            r#"
//- faultsmith.toml
rules.non-cnf-constraint = "off"
//- m.acts
[Parameter]
n (int) : 1, 2
e (enum) : a, b
f (enum) : b, c
on (boolean) : true, false
[Constraint]
n * 2 % 3 >= n - 1 && e != f && on = (n < 2) && on != "TRUE"
e > "a"
^ type-mismatch: `>` needs an int, not the enum parameter `e`
n = e
^^^^^ type-mismatch: cannot compare the int parameter `n` with the enum parameter `e`
e = 3 || on = 1
^^^^^ type-mismatch: cannot compare the enum parameter `e` with the number `3`
         ^^^^^^ type-mismatch: cannot compare the boolean parameter `on` with the number `1`
on && n
      ^ type-mismatch: `&&` needs a condition, not the int parameter `n`
n + 1
^^^^^ type-mismatch: a constraint needs a condition, not the number `n + 1`
1 < n < 3
^^^^^ type-mismatch: `<` needs an int, not the condition `1 < n`
n < 99999999999999999999
    ^^^^^^^^^^^^^^^^^^^^ type-mismatch: `99999999999999999999` is too large for an int
"#,
        );
    }

    #[test]
    fn a_quoted_number_loses_its_quotes() {
        let model = |value: &str| {
            format!("//- m.acts\n[Parameter]\nn (int) : 1\n[Constraint]\nn = {value}\n")
        };
        check_fix("Remove the quotes", &model("\"1$0\""), &model("1"));
    }
}
