use crate::diagnostic::{DiagnosticSink, rule};
use crate::fsm::StateGraph;

rule! {
    /// No input sequence leads from the initial state to a state.
    ///
    /// No test can take its transitions, so a derived suite leaves them out.
    ///
    /// Bad:
    ///
    /// ```kiss2
    /// - idle idle 0
    /// - busy idle 1
    /// ```
    ///
    /// Good:
    ///
    /// ```kiss2
    /// - idle busy 0
    /// - busy idle 1
    /// ```
    RULE = "unreachable-state", Warning
}

pub(super) fn check<G: StateGraph>(graph: &G, sink: &mut DiagnosticSink) {
    let Some(initial) = graph.initial() else { return };
    let is_reached = graph.reached_from(initial);
    for state in graph.states().filter(|state| !is_reached[state.index()]) {
        if let Some(span) = graph.definition(state) {
            let (name, initial) = (graph.name(state), graph.name(initial));
            let message =
                format!("`{name}` cannot be reached from the {} `{initial}`", G::INITIAL_STATE);
            sink.report(&RULE, graph.file().at(span), message);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn a_node_is_reported_where_it_is_declared() {
        check(
            r#"
//- m.dot
digraph { a [color="red"]; title [shape=plaintext]
b
^ unreachable-state: `b` cannot be reached from the initial state `a`
a -> a [label="x/0"]; b -> a [label="x/1"]; a -> b [style=invis] }
"#,
        );
    }

    #[test]
    fn reset_is_the_first_source_that_is_not_a_wildcard() {
        check(
            "
//- m.kiss2
1 * c 00
0 a a 01
0 b a 10
  ^ unreachable-state: `b` cannot be reached from the reset state `a`
0 c a 11
",
        );
    }
}
