use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::fsm::StateGraph;
use crate::fsm::dot::Graph;
use crate::text::Change;

rule! {
    /// Nothing in a DOT file marks the initial state.
    ///
    /// Every test starts there, so a wrong guess gives a wrong suite. The guess is the first declared
    /// node, or else the source of the first edge. The fix adds an edge from `__start0`.
    ///
    /// Bad:
    ///
    /// ```dot
    /// digraph {
    ///   idle -> idle [label="ping / pong"]
    /// }
    /// ```
    ///
    /// Good:
    ///
    /// ```dot
    /// digraph {
    ///   __start0 [label="" shape=none]
    ///   __start0 -> idle
    ///   idle -> idle [label="ping / pong"]
    /// }
    /// ```
    RULE = "guessed-initial-state", Info
}

pub(super) fn check(graph: Graph<'_>, sink: &mut DiagnosticSink) {
    let Some((initial, guess)) = graph.initial().zip(graph.guess()) else { return };
    let place = graph.file().at(graph.definition(initial).unwrap_or_default());
    sink.report(&RULE, place, guess).fixes(|| {
        let title = format!("Mark `{}` as the initial state", graph.name(initial));
        let edit = graph.mark_as_initial(initial);
        edit.map(|edit| Fix::suggestion(title, Change::from_edit(graph.file(), edit)))
    });
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn each_guess_gives_its_reason() {
        check(
            r#"
//- declared.dot
digraph { a -> b [label="x/0"]; b -> a [label="x/1"]
b; a }
^ guessed-initial-state: nothing marks the initial state, so it is taken to be `b`, the first declared node
//- first.dot
digraph {
a -> {b} [label="x/0"]; b -> a [label="x/1"] }
^ guessed-initial-state: nothing marks the initial state, so it is taken to be `a`, the source of the first edge
//- red.dot
digraph { node [color=red]
a -> b [label="x/0"]; b -> a [label="x/1"] }
^ guessed-initial-state: nothing marks the initial state, so it is taken to be `a`, the first of several red nodes
"#,
        );
    }

    #[test]
    fn the_fix_follows_the_indentation() {
        check_fix(
            "Mark `a b` as the initial state",
            "//- m.dot\ndigraph {\n\t\"a$0 b\" -> \"a b\" [label=\"x/0\"]\n}\n",
            "//- m.dot\ndigraph {\n\t__start0 [label=\"\" shape=none];\n\t__start0 -> \"a b\";\n\
             \t\"a b\" -> \"a b\" [label=\"x/0\"]\n}\n",
        );
    }
}
