//! Writes KISS2 tables.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::syntax::ParsedLine;
use crate::fsm::cube::Cube;
use crate::fsm::{Drawing, Edge, NotATable, State};
use crate::text::{is_whitespace, message_format};

/// Input, source, target and output.
type Fields<'a> = [&'a str; 4];

type Cubes = IndexSet<Cube, FxBuildHasher>;

pub fn table(drawing: &Drawing) -> Result<String, NotATable> {
    if !drawing.edges.iter().any(|edge| edge.from == drawing.initial) {
        return Err(NotATable("its initial state has no transitions".into()));
    }
    let inputs = bits(drawing, "input", |edge| &edge.input)?;
    bits(drawing, "output", |edge| &edge.output)?;

    let mut groups = IndexMap::<_, Cubes, FxBuildHasher>::default();
    for (edge, input) in drawing.edges.iter().zip(inputs) {
        groups.entry((edge.from, edge.to, &edge.output)).or_default().insert(input);
    }
    let (width, mut rows) = (drawing.edges[0].input.len(), Vec::new());
    for ((from, to, output), inputs) in groups {
        let cubes = merged(inputs, width).into_iter();
        rows.extend(cubes.map(|input| (from, input.text(width), to, output)));
    }
    rows.sort_unstable();

    let names = state_names(drawing);
    let rows = rows.iter().map(|(from, input, to, output)| -> Fields<'_> {
        [input, &names[from.index()], &names[to.index()], output]
    });
    let comment = if drawing.is_nondeterministic() { "# nondeterministic\n" } else { "" };
    let reset = &names[drawing.initial.index()];
    Ok(format!("{comment}{}", of_rows(&rows.collect::<Vec<_>>(), reset, &[])))
}

/// A row for each edge of what was drawn from a table, whose names and cubes are legal already.
pub fn verbatim(drawing: &Drawing, directives: &[String]) -> String {
    let name = |state: State| match drawing.states[state.index()].as_str() {
        wildcard if ParsedLine::is_wildcard(wildcard) => "*",
        name => name,
    };
    let mut rows: Vec<Fields<'_>> =
        drawing.edges.iter().map(|e| [&e.input, name(e.from), name(e.to), &*e.output]).collect();
    // A reset state that has only the rows of `*` needs one of its own, or `.r` would name no state.
    let reset = name(drawing.initial);
    if !rows.iter().any(|row| row[1..3].contains(&reset)) {
        let shared = rows.iter().find(|row| row[1] == "*");
        rows.extend(shared.map(|&[input, _, target, output]| [input, reset, target, output]));
    }
    of_rows(&rows, reset, directives)
}

/// A whole file, laid out as the formatter would. `directives` go after the widths.
fn of_rows(rows: &[Fields<'_>], reset: &str, directives: &[String]) -> String {
    let widest = |field: usize| rows.iter().map(|row| row[field].chars().count()).max();
    let [inputs, sources, targets, outputs] = [0, 1, 2, 3].map(|field| widest(field).unwrap_or(0));
    let states = rows.iter().flat_map(|row| [row[1], row[2]]);
    let states: IndexSet<_, FxBuildHasher> =
        states.filter(|name| !ParsedLine::is_wildcard(name)).collect();

    let mut text = format!(".i {inputs}\n.o {outputs}\n");
    text.extend(directives.iter().flat_map(|directive| [directive.as_str(), "\n"]));
    text += &format!(".p {}\n.s {}\n.r {reset}\n", rows.len(), states.len());
    for [input, source, target, output] in rows {
        let [source, target] = [(source, sources), (target, targets)]
            .map(|(name, width)| crate::text::message_format::pad_right(name, width));
        text += &format!("{input} {source} {target} {output}\n");
    }
    text + ".e\n"
}

/// A field ends at a blank or a comment.
pub fn can_be_in_name(character: char) -> bool {
    !is_whitespace(character) && !character.is_control() && character != '#'
}

fn state_names(drawing: &Drawing) -> Vec<String> {
    let mut names = drawing.distinct_names(|name| {
        if name.is_empty() || ParsedLine::is_wildcard(name) {
            return format!("_{name}");
        }
        name.replace(|character| !can_be_in_name(character), "_")
    });
    let unspecified = drawing.states.iter().position(|name| name == "*");
    let is_left = |state: &usize| drawing.edges.iter().any(|edge| edge.from.index() == *state);
    if let Some(state) = unspecified.filter(|state| !is_left(state)) {
        names[state] = "*".into();
    }
    names
}

/// One side of every edge, as cubes of one width.
fn bits(
    drawing: &Drawing,
    side: &str,
    symbol: impl Fn(&Edge) -> &str,
) -> Result<Vec<Cube>, NotATable> {
    let first = symbol(&drawing.edges[0]);
    let cube = |text: &str| match Cube::parse(text).filter(|_| !text.is_empty()) {
        Some(cube) if text.len() == first.len() => Ok(cube),
        Some(_) => Err(format!("the {side}s `{first}` and `{text}` differ in width")),
        None => {
            Err(format!("the {side} `{}` is not a row of bits", message_format::truncate(text)))
        }
    };
    drawing.edges.iter().map(|edge| cube(symbol(edge)).map_err(NotATable)).collect()
}

/// Joins the cubes that differ in just one bit, for each bit in turn.
fn merged(cubes: Cubes, width: usize) -> Cubes {
    (0..width).rev().fold(cubes, |cubes, bit| {
        let widen = |&cube: &Cube| {
            let open = cube.without(bit);
            let is_paired = [false, true].iter().all(|&one| cubes.contains(&open.with(bit, one)));
            if is_paired { open } else { cube }
        };
        cubes.iter().map(widen).collect()
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::fsm::{Drawing, Edge, MachineFile, State};
    use crate::task::Task;
    use crate::text::TextFile;

    fn drawing(states: &[&str], edges: &[(usize, &str, &str, usize)]) -> Drawing {
        let edges = edges.iter().map(|&(from, input, output, to)| Edge {
            from: State::new(from),
            input: input.into(),
            output: output.into(),
            to: State::new(to),
        });
        let states = states.iter().map(|&name| name.into()).collect();
        Drawing { states, initial: State::new(0), edges: edges.collect() }
    }

    fn expanded(text: &str, also: &[&str]) -> Drawing {
        let loaded = MachineFile::new(TextFile::new("m.kiss2", text)).load(also, &Task::default());
        Drawing::from(&loaded.unwrap().machine)
    }

    #[test]
    fn an_expanded_table_gets_its_cubes_back() {
        let table = ".i 3\n.o 2\n.p 4\n.s 2\n.r a\n-0- a bb 1-\n-11 a * 00\n--0 bb a 01\n101 bb bb 01\n.e\n";
        let written = expanded(table, &[]).to_kiss2().unwrap();
        assert_eq!(written.replace("  ", " "), table);
    }

    #[test]
    fn a_wide_table_also_takes_the_vectors_asked_for() {
        let also = ["1010101010101", "0000000000000", "1", "-010101010101", "thirteen long"];
        let edges = expanded("------------- a a 0\n", &also).edges;
        let inputs: Vec<_> = edges.iter().map(|edge| &edge.input).collect();
        assert_eq!(inputs, ["0000000000000", "1010101010101"]);
    }

    #[test]
    fn names_become_legal_and_distinct_and_nondeterminism_is_declared() {
        let states = ["a b", "a_b", "ANY", "a#b"];
        let drawing = drawing(&states, &[(0, "0", "1", 1), (0, "0", "1", 2), (2, "1", "0", 3)]);
        expect![[r#"
            # nondeterministic
            .i 1
            .o 1
            .p 3
            .s 4
            .r a_b_2
            0 a_b_2 a_b   1
            0 a_b_2 _ANY  1
            1 _ANY  a_b_3 0
            .e
        "#]]
        .assert_eq(&drawing.to_kiss2().unwrap());
    }

    #[test]
    fn what_is_not_bits_is_refused() {
        let refusal = |edges| drawing(&["a"], edges).to_kiss2().unwrap_err().to_string();
        assert!(refusal(&[(0, "coin", "1", 0)]).contains("the input `coin` is not a row of bits"));
        assert!(
            refusal(&[(0, "0", "1", 0), (0, "1", "10", 0)])
                .contains("`1` and `10` differ in width")
        );
        assert!(refusal(&[]).contains("has no transitions"));
    }
}
