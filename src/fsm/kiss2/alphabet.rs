//! Which input vectors a suite uses.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Behaviour, Table};
use crate::fsm::StateGraph;
use crate::fsm::cube::Cube;

const MAX_EXHAUSTIVE_BITS: usize = 12;
const MAX_CLASSES: usize = 1 << MAX_EXHAUSTIVE_BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputChoice {
    EveryVector,
    /// One vector for each class of vectors that every state treats alike.
    OnePerClass,
    /// There are too many classes, so just enough vectors that each row has one.
    OnePerRow,
}

impl InputChoice {
    /// What a suite has to say about it.
    pub fn remark(self, vectors: usize) -> Option<String> {
        let choice = match self {
            Self::EveryVector => return None,
            Self::OnePerClass => "at least one for each class that the table treats alike",
            Self::OnePerRow => "at least one for each row, since the table has too many classes",
        };
        Some(format!(
            "the input has more than {MAX_EXHAUSTIVE_BITS} bits, so the guarantee is for \
             {vectors} input vectors: {choice}"
        ))
    }
}

/// The vectors of the table's width in `also` are always among those chosen.
pub(super) fn choose(
    table: &Table<'_>,
    behaviour: &mut Behaviour,
    also: &[&str],
) -> (Vec<Cube>, InputChoice) {
    let width = table.input_width();
    if width <= MAX_EXHAUSTIVE_BITS {
        let vectors = (0..1 << width).map(|number| Cube::of_number(number, width));
        return (vectors.collect(), InputChoice::EveryVector);
    }
    let also = also.iter().filter(|text| text.len() == width && !text.contains('-'));
    let also: Vec<_> = also.sorted_unstable().filter_map(|text| Cube::parse(text)).collect();
    let (cubes, choice) = match other_classes(behaviour, &also) {
        Some(cubes) => (cubes, InputChoice::OnePerClass),
        None => (row_cover(table), InputChoice::OnePerRow),
    };
    let cubes = cubes.into_iter().chain(also);
    let vectors: IndexSet<_, FxBuildHasher> = cubes.map(Cube::first_vector).collect();
    (vectors.into_iter().collect(), choice)
}

/// A cube of each class that has none of these vectors.
fn other_classes(behaviour: &mut Behaviour, vectors: &[Cube]) -> Option<Vec<Cube>> {
    let mut classes = behaviour.forest.constant(0);
    for &diagram in &behaviour.diagrams {
        let mut pairs = IndexSet::<_, FxBuildHasher>::default();
        let refine = |class, outcome| pairs.insert_full((class, outcome)).0;
        classes = behaviour.forest.combine([classes, diagram], refine).ok()?;
        if pairs.len() > MAX_CLASSES {
            return None;
        }
    }
    let taken: FxHashSet<_> =
        vectors.iter().map(|&it| behaviour.forest.value_at(classes, it)).collect();
    let examples = behaviour.forest.examples(classes).into_iter();
    Some(examples.filter(|(class, _)| !taken.contains(class)).map(|(_, cube)| cube).collect())
}

/// Rows share a vector where their cubes allow it.
fn row_cover(table: &Table<'_>) -> Vec<Cube> {
    let mut cover: Vec<Cube> = Vec::new();
    for input in table.transitions().iter().map(|row| table.syntax(row).input) {
        match cover.iter_mut().find(|cube| cube.overlaps(input)) {
            Some(cube) => *cube = cube.intersection(input),
            None => cover.push(input),
        }
    }
    cover
}
