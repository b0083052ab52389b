use super::Conflicts;
use crate::diagnostic::{DiagnosticSink, rule};

rule! {
    /// Two states specify the same outputs for every input sequence.
    ///
    /// No test can tell them apart. A complete suite counts them as one state, so its guarantee is
    /// for implementations smaller than the file's; `--extra-states` widens it.
    ///
    /// Bad:
    ///
    /// ```kiss2
    /// - even odd  0
    /// - odd  even 0
    /// ```
    ///
    /// Good:
    ///
    /// ```kiss2
    /// - even odd  0
    /// - odd  even 1
    /// ```
    RULE = "equivalent-states", Info
}

/// `classes` gives a class number for each state.
pub(super) fn check<G: Conflicts, E>(
    graph: &G,
    classes: impl FnOnce() -> Result<Vec<usize>, E>,
    sink: &mut DiagnosticSink,
) -> Result<(), E> {
    if !graph.transitions().iter().all(G::is_sound) || graph.has_conflict() {
        return Ok(());
    }
    let class = classes()?;
    let mut first_of_class = vec![None; class.len()];
    for state in graph.states().filter(|&state| graph.has_transitions(state)) {
        let first = *first_of_class[class[state.index()]].get_or_insert(state);
        if first != state
            && let [Some(span), Some(first_span)] = [state, first].map(|it| graph.definition(it))
        {
            let [name, first] = [state, first].map(|it| graph.name(it));
            let message = format!("`{name}` behaves exactly as `{first}` does");
            sink.report(&RULE, graph.file().at(span), message)
                .related(graph.file().at(first_span), "its equivalent");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn edges_may_come_in_any_order() {
        check(
            r#"
//- m.dot
digraph { __start0 -> a; a -> b [label="x/0"]; a -> a [label="y/1"]
b -> a [label="y/1"]; b -> b [label="x/0"] }
^ equivalent-states: `b` behaves exactly as `a` does
"#,
        );
    }

    #[test]
    fn rows_may_be_written_differently() {
        check(
            "
//- m.kiss2
-- a b 0
-- b c 0
0- c d 1
1- c c 1
-0 d c 1
   ^ equivalent-states: `d` behaves exactly as `c` does
-1 d d 1
",
        );
    }
}
