use super::LineContext;
use crate::acts::strength::Strength;
use crate::acts::syntax::Item;
use crate::diagnostic::{DiagnosticSink, rule};

rule! {
    /// A relation's strength is not from 1 to 6 or exceeds its parameters, or it names one that it cannot.
    ///
    /// A relation names each parameter once, and no auxiliary.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Relation]
    /// R1 : (OS, Browser, 3)
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Relation]
    /// R1 : (OS, Browser, 2)
    /// ```
    RULE = "invalid-relation", Error
}

const MAX_STRENGTH: usize = Strength::MAX;

pub(super) fn check(line: &LineContext<'_>, sink: &mut DiagnosticSink) {
    let Item::Relation(relation) = &line.parsed.item else { return };
    let mut seen = rustc_hash::FxHashSet::default();
    for &name in &relation.parameters {
        let problem = match line.model.parameter(line.parsed.slice(name)) {
            Some(member) if member.parameter.is_auxiliary => "is an auxiliary, and so in no test",
            Some(member) if !seen.insert(member.line) => "is already in this relation",
            _ => continue,
        };
        sink.report(&RULE, line.at(name), format!("`{}` {problem}", line.parsed.slice(name)));
    }
    let Some(columns) = relation.strength else { return };
    let (written, count) = (line.parsed.slice(columns), relation.parameters.len());
    let message = match written.parse() {
        Ok(strength @ 1..=MAX_STRENGTH) if strength <= count => return,
        Ok(1..=MAX_STRENGTH) => format!(
            "the strength {written} needs as many parameters, but this relation has {count}"
        ),
        _ => format!("a strength is from 1 to {MAX_STRENGTH}, not `{written}`"),
    };
    sink.report(&RULE, line.at(columns), message);
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn each_mistake_is_at_its_place() {
        check(
            "
//- m.acts
[Parameter]
p (int) : 1
[Relation]
R1 : (p, P, 0)
         ^ invalid-relation: `P` is already in this relation
            ^ invalid-relation: a strength is from 1 to 6, not `0`
",
        );
    }
}
