use crate::diagnostic::{DiagnosticSink, rule};
use crate::fsm::StateGraph;

rule! {
    /// A row or an edge leads to a state that has none of its own.
    ///
    /// A test must end there. Often the name is misspelt, so the fix offers the nearest state.
    ///
    /// Bad:
    ///
    /// ```kiss2
    /// - idle busy 0
    /// - busy idel 1
    /// ```
    ///
    /// Good:
    ///
    /// ```kiss2
    /// - idle busy 0
    /// - busy idle 1
    /// ```
    RULE = "dead-end-state", Warning
}

pub(super) fn check<G: StateGraph>(graph: &G, sink: &mut DiagnosticSink) {
    let mut is_unreported: Vec<_> = graph.states().map(|s| !graph.has_transitions(s)).collect();
    if graph.leaving(None).any(G::is_sound) || !is_unreported.contains(&true) {
        return;
    }
    for transition in graph.transitions().iter().filter(|transition| G::is_sound(transition)) {
        let Some(target) = G::target(transition).filter(|target| is_unreported[target.index()])
        else {
            continue;
        };
        is_unreported[target.index()] = false;
        let (name, span) = (graph.name(target), graph.target_span(transition));
        let message = format!("`{name}` has no {}s, so a test must end there", G::TRANSITION);
        sink.report(&RULE, graph.file().at(span), message)
            .fixes(|| super::respellings(graph, name, span));
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn a_respelling_in_dot_has_the_quotes_that_it_needs() {
        let graph =
            |target| format!("//- m.dot\ndigraph {{ \"is on\" -> {target} [label=\"x/0\"] }}\n");
        check_fix("Change to `is on`", &graph("is$0_on"), &graph("\"is on\""));
    }

    #[test]
    fn is_reported_once() {
        check(
            "//- m.kiss2\n0 a z 0\n    ^ dead-end-state: `z` has no rows, so a test must end there\n1 a z 1\n",
        );
    }

    #[test]
    fn offers_the_nearest_state() {
        check_fix(
            "Change to `idle`",
            "//- m.kiss2\n- idle id$0el 0\n",
            "//- m.kiss2\n- idle idle 0\n",
        );
    }
}
