//! Merges the states of a file that specify the same, and drops those that cannot be reached.
//!
//! It works on the transitions as they are written, so a table keeps its cubes, and is exact at any
//! width. What a partial machine leaves unspecified stays so.

use super::kiss2::{Behaviour, Unfinished, write};
use super::{Drawing, LoadError, MachineFile, State, StateGraph};
use crate::task::Task;
use crate::text::message_format;

pub struct Minimized {
    /// In the format of the source.
    pub text: String,
    pub counts: StateCounts,
    pub remarks: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateCounts {
    written: usize,
    reachable: usize,
    kept: usize,
}

impl MachineFile {
    pub fn minimized(&self, task: &Task) -> Result<Minimized, LoadError> {
        let empty = || LoadError::Empty(self.name());
        match self {
            Self::Kiss2(document) => {
                let table = document.table();
                self.require_usable(&table)?;
                let classes = Behaviour::new(&table, task)?.equivalence_classes(task)?;
                let (drawing, counts) = quotient(&table, &classes).ok_or_else(empty)?;
                let text = write::verbatim(&drawing, &document.bit_names());
                Ok(Minimized { text, counts, remarks: Vec::new() })
            }
            Self::Dot(document) => {
                let graph = self.require_mealy(document)?;
                self.require_usable(&graph)?;
                let classes = graph.equivalence_classes(task).map_err(Unfinished::from)?;
                let (drawing, counts) = quotient(&graph, &classes).ok_or_else(empty)?;
                Ok(Minimized {
                    text: drawing.to_dot(),
                    counts,
                    remarks: Vec::from_iter(graph.guess()),
                })
            }
        }
    }
}

impl StateCounts {
    pub fn summary(self) -> String {
        let Self { written, reachable, kept } = self;
        let states = message_format::pluralize(written, "state");
        if kept == written {
            return format!("{states}, already minimal");
        }
        let (merged, unreachable) = (reachable - kept, written - reachable);
        format!("{kept} of {states} left, {merged} merged and {unreachable} unreachable")
    }
}

/// Each class is represented by the initial state, or else by its first reachable one.
fn quotient(graph: &impl StateGraph, classes: &[usize]) -> Option<(Drawing, StateCounts)> {
    let initial = graph.initial()?;
    let is_reached = graph.reached_from(initial);
    let reachable: Vec<_> = graph.states().filter(|state| is_reached[state.index()]).collect();
    let mut representatives = vec![None; classes.len()];
    for &state in [initial].iter().chain(&reachable) {
        representatives[classes[state.index()]].get_or_insert(state);
    }
    let counts = StateCounts {
        written: graph.state_count(),
        reachable: reachable.len(),
        kept: representatives.iter().flatten().count(),
    };
    let stand_in = |state: State| representatives[classes[state.index()]];
    Some((Drawing::of_graph(graph, stand_in)?, counts))
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use proptest::prelude::*;

    use super::*;
    use crate::fixture::seeded_config;
    use crate::text::TextFile;

    fn file(name: &str, text: &str) -> MachineFile {
        MachineFile::new(TextFile::new(name, text))
    }

    fn check(name: &str, text: &str, expected: &Expect) {
        let minimized = file(name, text).minimized(&Task::default()).unwrap();
        expected.assert_eq(&format!("{}\n{}", minimized.counts.summary(), minimized.text));
    }

    #[test]
    fn a_wide_table_keeps_its_cubes_wildcards_and_bit_names() {
        check(
            "m.kiss2",
            ".ob  lit # lamp\n\
             1--------------- * a 0\n0--------------- a b 1\n\
             00-------------- b c 0\n01-------------- b * 1\n\
             000------------- c b 0\n001------------- c c 0\n01-------------- c * 1\n\
             0--------------- lost a -\n",
            &expect![[r#"
                2 of 4 states left, 1 merged and 1 unreachable
                .i 16
                .o 1
                .ob lit # lamp
                .p 4
                .s 2
                .r a
                1--------------- * a 0
                0--------------- a b 1
                00-------------- b b 0
                01-------------- b * 1
                .e
            "#]],
        );
    }

    #[test]
    fn a_reset_state_with_only_shared_rows_stays_in_the_table() {
        check(
            "m.kiss2",
            ".r a\n1 * b 0\n0 b b 1\n0 lost a 1\n",
            &expect![[r#"
            2 of 3 states left, 0 merged and 1 unreachable
            .i 1
            .o 1
            .p 3
            .s 2
            .r a
            1 * b 0
            0 b b 1
            1 a b 0
            .e
        "#]],
        );
    }

    #[test]
    fn a_graph_stays_a_graph() {
        check(
            "m.dot",
            r#"digraph { b -> a [label="x/0"]; a -> b [label="x/0"]; __start0 -> a }"#,
            &expect![[r#"
                1 of 2 states left, 1 merged and 0 unreachable
                digraph machine {
                  a;
                  __start0 [label="" shape=none];
                  __start0 -> a;
                  a -> a [label="x / 0"];
                }
            "#]],
        );
    }

    proptest! {
        #![proptest_config(seeded_config(200))]

        #[test]
        fn the_result_is_the_minimal_form_of_the_expanded_machine(
            cells in prop::collection::vec(prop::option::weighted(0.9, (0..5_u8, 0..4_u8)), 10),
        ) {
            let row = |(cell, outcome): (usize, &Option<(u8, u8)>)| {
                outcome.map(|(to, output)| format!("{}- s{} s{to} {}\n", cell % 2, cell / 2, output / 3))
            };
            let source = file("m.kiss2", &cells.iter().enumerate().filter_map(row).collect::<String>());
            let task = Task::default();
            let result = file("m.kiss2", &source.minimized(&task).unwrap().text);
            let [source, result] = [source, result].map(|file| file.load(&[], &task).unwrap().machine);
            prop_assert_eq!(Drawing::from(&source.minimized()).edges, Drawing::from(&result).edges);
        }
    }
}
