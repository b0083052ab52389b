use std::ops::Range;

use crate::diagnostic::{DiagnosticSink, rule};
use crate::fsm::cube::CubeStart;
use crate::fsm::dot::{Arrow, Graph};
use crate::fsm::kiss2::{Table, TableRow};
use crate::fsm::{State, StateGraph};

rule! {
    /// Two rows or edges give one state different targets or outputs for the same input.
    ///
    /// The message names such an input. Rows may overlap as long as they agree. A file with a comment
    /// that says `nondeterministic` may have conflicts, but no tests can be derived from it.
    ///
    /// Bad:
    ///
    /// ```kiss2
    /// - off on  1
    /// 0 off off 0
    /// - on  off 0
    /// ```
    ///
    /// Good:
    ///
    /// ```kiss2
    /// 1 off on  1
    /// 0 off off 0
    /// - on  off 0
    /// ```
    RULE = "conflicting-transitions", Error
}

/// The part of this rule that each format does in its own way.
pub(in crate::fsm) trait Conflicts: StateGraph {
    /// Each transition that conflicts with an earlier one, and one such.
    fn conflicts(&self) -> Vec<[Self::Transition; 2]>;

    /// An input that takes both.
    fn shared_input(&self, pair: &[Self::Transition; 2]) -> String;

    fn has_conflict(&self) -> bool {
        !self.conflicts().is_empty()
    }
}

pub(super) fn check<G: Conflicts>(graph: &G, sink: &mut DiagnosticSink) {
    if graph.is_declared_nondeterministic() {
        return;
    }
    let name = |state: Option<State>| state.map_or("*", |state| graph.name(state));
    for pair @ [later, earlier] in &graph.conflicts() {
        let (verb, [here, there]) = if targets_differ::<G>(later, earlier) {
            ("goes to", pair.map(|transition| name(G::target(&transition)).to_owned()))
        } else {
            ("outputs", pair.map(|transition| graph.symbols(&transition)).map(|[_, output]| output))
        };
        let [place, other] = pair.map(|transition| graph.file().at(graph.span(&transition)));
        let message = format!(
            "on input `{}`, state `{}` {verb} `{here}` here, but `{there}` on line {}",
            graph.shared_input(pair),
            name(G::source(later).or(G::source(earlier))),
            other.span.start.line + 1,
        );
        sink.report(&RULE, place, message).related(other, "the other transition");
    }
}

impl Conflicts for Graph<'_> {
    fn conflicts(&self) -> Vec<[Arrow; 2]> {
        self.disagreeing_arrows()
    }

    fn shared_input(&self, [arrow, _]: &[Arrow; 2]) -> String {
        let [input, _] = self.symbols(arrow);
        input
    }
}

impl Conflicts for Table<'_> {
    fn conflicts(&self) -> Vec<[TableRow; 2]> {
        let mut conflicts = Vec::new();
        let everywhere: Vec<_> = self.leaving(None).filter(|row| row.is_sound).collect();
        search(self, &everywhere, 0..self.input_width(), &mut conflicts);
        let mut rows = Vec::new();
        for state in self.by_source().sources() {
            if everywhere.is_empty() && are_plainly_apart(self.leaving(Some(state))) {
                continue;
            }
            rows.clear();
            rows.extend(self.leaving(Some(state)).filter(|row| row.is_sound));
            search(self, &rows, 0..self.input_width(), &mut conflicts);
            conflicts.extend(rows.iter().filter_map(|row| conflict_among(self, row, &everywhere)));
        }
        conflicts.sort_by_key(|[later, earlier]| (later.line, earlier.line));
        conflicts.dedup_by_key(|[later, _]| later.line);
        conflicts
    }

    fn shared_input(&self, pair: &[TableRow; 2]) -> String {
        let [first, second] = pair.map(|row| self.syntax(&row).input);
        first.intersection(second).first_vector().text(self.input_width())
    }
}

/// Many rows are first split on a bit that most of them specify, to avoid comparing every pair.
fn search(
    table: &Table<'_>,
    rows: &[&TableRow],
    mut bits: Range<usize>,
    conflicts: &mut Vec<[TableRow; 2]>,
) {
    const FEW_ROWS: usize = 64;
    let bit_of = |row: &TableRow, bit| table.syntax(row).input.bit(bit);
    let open_at = |bit| rows.iter().filter(|row| bit_of(row, bit).is_none()).count();
    if rows.len() > FEW_ROWS
        && let Some(bit) = bits.find(|&bit| open_at(bit) <= rows.len() / 8)
    {
        for excluded in [false, true] {
            let side = rows.iter().filter(|row| bit_of(row, bit) != Some(excluded));
            search(table, &side.copied().collect::<Vec<_>>(), bits.clone(), conflicts);
        }
        return;
    }
    conflicts.extend(
        (0..rows.len()).filter_map(|index| conflict_among(table, rows[index], &rows[..index])),
    );
}

/// The later row comes first.
fn conflict_among(
    table: &Table<'_>,
    row: &TableRow,
    others: &[&TableRow],
) -> Option<[TableRow; 2]> {
    let may_overlap =
        |other: &&&TableRow| row.outline.input_start.may_overlap(other.outline.input_start);
    let other = *others.iter().filter(may_overlap).find(|other| disagree(table, row, other))?;
    Some(if row.line > other.line { [*row, *other] } else { [*other, *row] })
}

/// Whether there are few rows, and the first bits of their inputs already show that no two overlap.
fn are_plainly_apart<'a>(rows: impl ExactSizeIterator<Item = &'a TableRow>) -> bool {
    let mut starts = [CubeStart::default(); 16];
    rows.len() <= starts.len()
        && rows.enumerate().all(|(index, row)| {
            starts[index] = row.outline.input_start;
            !starts[..index].iter().fold(false, |any, it| any | it.may_overlap(starts[index]))
        })
}

fn disagree(table: &Table<'_>, a: &TableRow, b: &TableRow) -> bool {
    let (first, second) = (table.syntax(a), table.syntax(b));
    first.input.overlaps(second.input)
        && (targets_differ::<Table<'_>>(a, b) || !first.output.overlaps(second.output))
}

fn targets_differ<G: StateGraph>(a: &G::Transition, b: &G::Transition) -> bool {
    G::target(a).zip(G::target(b)).is_some_and(|(a, b)| a != b)
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn overlaps_are_fine_unless_they_disagree() {
        check(
            "
//- m.kiss2
-- a b 1-
1- a * -0
-1 a a 1-
^^^^^^^^^ conflicting-transitions: on input `01`, state `a` goes to `a` here, but `b` on line 1
-- b b 00
10 * b 1-
^^^^^^^^^ conflicting-transitions: on input `10`, state `b` outputs `1-` here, but `00` on line 4
",
        );
    }

    #[test]
    fn edges_may_repeat_but_not_disagree() {
        check(
            r#"
//- m.dot
digraph { __start0 -> a
a -> b [label="x/0"]; a -> b [label="x / 0"]
a -> a [label="x/0"]
^^^^^^ conflicting-transitions: on input `x`, state `a` goes to `a` here, but `b` on line 2
b -> a [label="x/0"]
b -> a [label="x/1"] }
^^^^^^ conflicting-transitions: on input `x`, state `b` outputs `1` here, but `0` on line 4
"#,
        );
    }

    #[test]
    fn is_found_among_many_rows() {
        let rows: String =
            (0..256).map(|input| format!("{input:08b} a a {}\n", u8::from(input == 77))).collect();
        check(&format!(
            "//- m.kiss2\n{rows}-100110- a a 0\n^^^^^^^^^^^^^^ conflicting-transitions: \
             on input `01001101`, state `a` outputs `0` here, but `1` on line 78\n"
        ));
    }

    #[test]
    fn a_comment_can_allow_them() {
        check("//- m.kiss2\n# Non-deterministic on purpose\n- a a 0\n- a a 1\n");
        check(
            "//- m.dot\n/* A\nnondeterministic one */ digraph { __start0 -> a; a -> a [label=\"x/0\\nx/1\"] }\n",
        );
    }
}
