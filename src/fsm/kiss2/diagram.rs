//! Functions from input vectors to numbers, as reduced ordered decision diagrams.
//!
//! Equal functions are the same diagram, so they compare in one step, and 27 input bits need no
//! table of 2^27 entries.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::fsm::cube::Cube;
use crate::task::Cancelled;

const MAX_NODES: usize = 2_000_000;
const MAX_STEPS: usize = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Diagram(u32);

/// The nodes of many diagrams.
#[derive(Default)]
pub struct Forest {
    nodes: IndexSet<Node, FxBuildHasher>,
    steps: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum Unfinished {
    #[error("the table's input cubes overlap in too many ways to be analysed")]
    TooIntricate,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Leaf(usize),
    /// A bit, and what follows when it is 0 and 1.
    Branch(u8, [Diagram; 2]),
}

impl Forest {
    pub fn constant(&mut self, value: usize) -> Diagram {
        self.intern(Node::Leaf(value))
    }

    /// `value` inside the cube, and 0 outside.
    pub fn within(&mut self, cube: Cube, width: usize, value: usize) -> Diagram {
        let (outside, inside) = (self.constant(0), self.constant(value));
        (0..width).rev().fold(inside, |inside, bit| match cube.bit(bit) {
            None => inside,
            Some(false) => self.branch(bit as u8, [inside, outside]),
            Some(true) => self.branch(bit as u8, [outside, inside]),
        })
    }

    /// The function that gives `merge` of what `a` and `b` give.
    pub fn combine(
        &mut self,
        [a, b]: [Diagram; 2],
        mut merge: impl FnMut(usize, usize) -> usize,
    ) -> Result<Diagram, Unfinished> {
        self.combine_with([a, b], &mut merge, &mut FxHashMap::default())
    }

    pub fn value_at(&self, mut diagram: Diagram, vector: Cube) -> usize {
        loop {
            match self.node(diagram) {
                Node::Leaf(value) => return value,
                Node::Branch(bit, next) => {
                    diagram = next[usize::from(vector.bit(bit.into()) == Some(true))];
                }
            }
        }
    }

    /// Each value that the function takes, with a cube on which it does.
    pub fn examples(&self, diagram: Diagram) -> Vec<(usize, Cube)> {
        let (mut examples, mut seen) = (Vec::new(), FxHashSet::default());
        let mut stack = vec![(diagram, Cube::default())];
        while let Some((diagram, cube)) = stack.pop() {
            match self.node(diagram) {
                _ if !seen.insert(diagram) => {}
                Node::Leaf(value) => examples.push((value, cube)),
                Node::Branch(bit, [zero, one]) => {
                    stack.extend([
                        (one, cube.with(bit.into(), true)),
                        (zero, cube.with(bit.into(), false)),
                    ]);
                }
            }
        }
        examples
    }

    fn combine_with(
        &mut self,
        pair: [Diagram; 2],
        merge: &mut dyn FnMut(usize, usize) -> usize,
        done: &mut FxHashMap<[Diagram; 2], Diagram>,
    ) -> Result<Diagram, Unfinished> {
        let nodes = pair.map(|diagram| self.node(diagram));
        let bit = match nodes {
            [Node::Leaf(a), Node::Leaf(b)] => return Ok(self.constant(merge(a, b))),
            [Node::Branch(a, _), Node::Branch(b, _)] => a.min(b),
            [Node::Branch(bit, _), _] | [_, Node::Branch(bit, _)] => bit,
        };
        if let Some(&result) = done.get(&pair) {
            return Ok(result);
        }
        self.steps += 1;
        if self.nodes.len() + done.len() > MAX_NODES || self.steps > MAX_STEPS {
            return Err(Unfinished::TooIntricate);
        }
        let cofactors = |value: usize| {
            [0, 1].map(|side| match nodes[side] {
                Node::Branch(own, next) if own == bit => next[value],
                _ => pair[side],
            })
        };
        let zero = self.combine_with(cofactors(0), merge, done)?;
        let one = self.combine_with(cofactors(1), merge, done)?;
        let result = self.branch(bit, [zero, one]);
        done.insert(pair, result);
        Ok(result)
    }

    fn branch(&mut self, bit: u8, next: [Diagram; 2]) -> Diagram {
        if next[0] == next[1] { next[0] } else { self.intern(Node::Branch(bit, next)) }
    }

    fn intern(&mut self, node: Node) -> Diagram {
        Diagram(self.nodes.insert_full(node).0 as u32)
    }

    fn node(&self, diagram: Diagram) -> Node {
        self.nodes[diagram.0 as usize]
    }
}
