use crate::diagnostic::{DiagnosticSink, rule};
use crate::fsm::{State, StateGraph};

rule! {
    /// A state has no row or edge for some input.
    ///
    /// That is legal, and the message names such an input. A test never applies it there, so nothing
    /// checks what an implementation does with it. In DOT, the inputs are those that any edge has.
    ///
    /// Bad:
    ///
    /// ```kiss2
    /// 0 idle idle 0
    /// ```
    ///
    /// Good:
    ///
    /// ```kiss2
    /// 0 idle idle 0
    /// 1 idle idle 1
    /// ```
    RULE = "incomplete-state", Info
}

pub(super) fn check<G: StateGraph>(
    graph: &G,
    missing_input: impl Fn(State) -> Option<String>,
    sink: &mut DiagnosticSink,
) {
    let is_sound = |source| graph.leaving(source).all(G::is_sound);
    if !is_sound(None) {
        return;
    }
    for state in graph.states().filter(|&s| graph.has_transitions(s) && is_sound(Some(s))) {
        if let Some(input) = missing_input(state)
            && let Some(span) = graph.definition(state)
        {
            let message =
                format!("`{}` has no {} for the input `{input}`", graph.name(state), G::TRANSITION);
            sink.report(&RULE, graph.file().at(span), message);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn in_dot_another_state_shows_what_is_missing() {
        check(
            r#"
//- m.dot
digraph { __start0 -> a; a -> b [label="y/0"]; a -> c [label="x/0"]
                              ^ dead-end-state: `b` has no outgoing edges, so a test must end there
c -> a [label="y/1"] }
^ incomplete-state: `c` has no outgoing edge for the input `x`
"#,
        );
    }

    #[test]
    fn wide_cubes_are_not_expanded() {
        let rest = "-".repeat(98);
        check(&format!(
            "//- m.kiss2\n1-{rest} * a 0\n00{rest} a a 1\n{}^ incomplete-state: \
             `a` has no row for the input `01{rest}`\n",
            " ".repeat(101),
        ));
    }
}
