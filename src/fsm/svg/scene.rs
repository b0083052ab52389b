//! Where a machine's states and arrows go.
//!
//! States are in the even columns, by their distance from the initial state, and labels in the odd
//! ones. An arrow has a slot in each column that it passes, so it never crosses a state or a label.

use std::collections::VecDeque;

use super::TooLarge;
use super::layout::{Layout, Slot};
use crate::fsm::Drawing;

const MAX_STATES: usize = 500;
const MAX_TRANSITIONS: usize = 10_000;
const MAX_SLOTS: usize = 100_000;

pub const FONT_SIZE: f64 = 12.0;
pub const LINE_HEIGHT: f64 = 15.0;
pub const PADDING: f64 = 6.0;
/// Of the arrow that points to the initial state.
pub const START_LENGTH: f64 = 28.0;
pub const STATE_RADIUS: f64 = 16.0;
/// Between the arrows on one side of a state.
const PORT_GAP: f64 = 9.0;

pub struct Scene {
    /// Its first slots are the states'.
    pub layout: Layout,
    pub arrows: Vec<Arrow>,
}

/// All the transitions from one state to another.
pub struct Arrow {
    pub lines: Vec<String>,
    /// The source's, the label's, any that it only passes, and the target's.
    pub slots: Vec<usize>,
    /// The heights at which it leaves its source and meets its target.
    pub ports: [f64; 2],
}

impl Scene {
    pub fn new(drawing: &Drawing) -> Result<Self, TooLarge> {
        for (size, limit, what) in [
            (drawing.states.len(), MAX_STATES, "states"),
            (drawing.edges.len(), MAX_TRANSITIONS, "transitions"),
        ] {
            if size > limit {
                return Err(TooLarge(format!("it has {size} {what}, and the limit is {limit}")));
            }
        }
        let mut scene = Self { layout: Layout::default(), arrows: Vec::new() };
        for (name, rank) in drawing.states.iter().zip(ranks(drawing)) {
            let width = (text_width(name) + 3.0 * PADDING).max(2.0 * STATE_RADIUS);
            scene.layout.add(Slot { column: 2 * rank, width, ..Slot::default() });
        }
        for edges in drawing.parallel_edges() {
            let lines = edges.iter().map(|edge| format!("{} / {}", edge.input, edge.output));
            scene.add_arrow(edges[0].from.index(), edges[0].to.index(), lines.collect());
            if scene.layout.slots.len() > MAX_SLOTS {
                return Err(TooLarge("too many of its transitions join distant states".into()));
            }
        }

        let mut sides = scene.ends_by_side(drawing.states.len());
        for (slot, [left, right]) in scene.layout.slots.iter_mut().zip(&sides) {
            let ports = left.len().max(right.len()) as f64;
            slot.extent = [(ports * PORT_GAP / 2.0 + PADDING).max(STATE_RADIUS); 2];
        }
        scene.layout.arrange(START_LENGTH);
        sides.iter_mut().flatten().for_each(|ends| scene.spread(ends));
        Ok(scene)
    }

    /// Whether it goes out to its label and turns back, since its states are in one column.
    pub fn is_turning(&self, arrow: &Arrow) -> bool {
        let column = |index: usize| self.layout.slots[arrow.slots[index]].column;
        column(0) == column(2)
    }

    fn add_arrow(&mut self, from: usize, to: usize, lines: Vec<String>) {
        let [start, end] = [from, to].map(|state| self.layout.slots[state].column);
        let width = lines.iter().map(|line| text_width(line)).fold(0.0, f64::max) + PADDING;
        let height = lines.len() as f64 * LINE_HEIGHT;
        // A label stands beside a turn. Otherwise it sits on its line, clear of the one above.
        let on_line = [height + PADDING, 0.0];
        let (columns, extent): (Vec<_>, _) = match start.cmp(&end) {
            std::cmp::Ordering::Equal => (vec![start + 1], [height / 2.0; 2]),
            std::cmp::Ordering::Less => ((start + 1..end).collect(), on_line),
            std::cmp::Ordering::Greater => ((end + 1..start).rev().collect(), on_line),
        };
        let mut slots =
            vec![from, self.layout.add(Slot { column: columns[0], width, extent, y: 0.0 })];
        slots.extend(
            columns[1..].iter().map(|&column| self.layout.add(Slot { column, ..Slot::default() })),
        );
        slots.push(to);
        slots.windows(2).for_each(|pair| self.layout.link(pair[0], pair[1]));
        self.arrows.push(Arrow { lines, slots, ports: [0.0; 2] });
    }

    /// For each state, the ends of arrows on its left and on its right.
    fn ends_by_side(&self, states: usize) -> Vec<[Vec<End>; 2]> {
        let mut sides = vec![[Vec::new(), Vec::new()]; states];
        for (arrow, Arrow { slots, .. }) in self.arrows.iter().enumerate() {
            let last = slots.len() - 1;
            for (port, state, next) in [(0, slots[0], slots[1]), (1, slots[last], slots[last - 1])]
            {
                let is_right = self.layout.slots[next].column > self.layout.slots[state].column;
                sides[state][usize::from(is_right)].push(End { arrow, port, state, next });
            }
        }
        sides
    }

    /// Gives each end on one side of a state its own height, in an order in which they do not cross.
    fn spread(&mut self, ends: &mut [End]) {
        let slots = &self.layout.slots;
        ends.sort_by(|a, b| slots[a.next].y.total_cmp(&slots[b.next].y));
        let middle = (ends.len() as f64 - 1.0) / 2.0;
        for (position, end) in ends.iter().enumerate() {
            let offset = (position as f64 - middle) * PORT_GAP;
            self.arrows[end.arrow].ports[end.port] = slots[end.state].y + offset;
        }
    }
}

/// Where an arrow meets a state.
#[derive(Clone, Copy)]
struct End {
    arrow: usize,
    /// 0 at its source, and 1 at its target.
    port: usize,
    state: usize,
    /// The arrow's slot beside the state.
    next: usize,
}

/// Each state's distance from the initial one, or from the first of its unreachable part.
///
/// A state that cannot be left goes after all that lead to it. Learned protocols fail into one from
/// everywhere, and those arrows then run forwards.
fn ranks(drawing: &Drawing) -> Vec<usize> {
    let count = drawing.states.len();
    let mut targets = vec![Vec::new(); count];
    for edge in drawing.edges.iter().filter(|edge| edge.from != edge.to) {
        targets[edge.from.index()].push(edge.to.index());
    }
    let mut ranks = vec![None; count];
    for root in [drawing.initial.index()].into_iter().chain(0..count) {
        let mut queue = VecDeque::from([(root, 0)]);
        while let Some((state, rank)) = queue.pop_front() {
            if ranks[state].is_none() {
                ranks[state] = Some(rank);
                queue.extend(targets[state].iter().map(|&target| (target, rank + 1)));
            }
        }
    }
    let mut ranks: Vec<_> = ranks.into_iter().flatten().collect();
    for (source, own) in targets.iter().enumerate() {
        for &sink in own.iter().filter(|&&t| targets[t].is_empty() && t != drawing.initial.index())
        {
            ranks[sink] = ranks[sink].max(ranks[source] + 1);
        }
    }
    ranks
}

/// In a monospaced font, where East Asian letters and emoji take two cells.
fn text_width(text: &str) -> f64 {
    let cells = text.chars().map(|character| if character < '\u{1100}' { 1.0 } else { 2.0 });
    cells.sum::<f64>() * FONT_SIZE * 0.61
}
