//! Runs a circuit on 64 input vectors at once, and remembers the answers.

use rustc_hash::FxHashMap;

use super::{Circuit, Defect};
use crate::fsm::Input;
use crate::fsm::cube::Cube;

const LANES: usize = u64::BITS as usize;

pub struct Simulation<'a> {
    circuit: &'a Circuit,
    defect: &'a Defect,
    vectors: &'a [Cube],
    /// For a state and a block of vectors, the lanes of each latch's input and of each output.
    known: FxHashMap<(u64, usize), Vec<u64>>,
}

impl<'a> Simulation<'a> {
    pub fn new(circuit: &'a Circuit, defect: &'a Defect, vectors: &'a [Cube]) -> Self {
        Self { circuit, defect, vectors, known: FxHashMap::default() }
    }

    /// A state has a bit for each latch.
    pub fn reset_state(&self) -> u64 {
        pack(self.circuit.latches.iter().map(|latch| latch.1))
    }

    pub fn step(&mut self, state: u64, input: Input) -> (u64, Cube) {
        let (block, lane) = (input.index() / LANES, input.index() % LANES);
        let vectors = &self.vectors[block * LANES..self.vectors.len().min((block + 1) * LANES)];
        let lanes = self
            .known
            .entry((state, block))
            .or_insert_with(|| evaluate(self.circuit, self.defect, state, vectors));
        let (next, outputs) = lanes.split_at(self.circuit.latches.len());
        let is_one = |lanes: &u64| lanes >> lane & 1 == 1;
        let output = outputs
            .iter()
            .enumerate()
            .fold(Cube::default(), |cube, (bit, lanes)| cube.with(bit, is_one(lanes)));
        (pack(next.iter().map(is_one)), output)
    }
}

fn evaluate(circuit: &Circuit, defect: &Defect, state: u64, vectors: &[Cube]) -> Vec<u64> {
    let every_lane = |value: bool| u64::from(value).wrapping_neg();
    let variable = |wire: usize| match wire.checked_sub(circuit.input_count) {
        None => pack(vectors.iter().map(|vector| vector.bit(wire) == Some(true))),
        Some(latch) => every_lane(state >> latch & 1 == 1),
    };
    let mut wires = Vec::<u64>::with_capacity(circuit.names.len());
    for wire in 0..circuit.names.len() {
        let gate = wire.checked_sub(circuit.variable_count()).map(|index| &circuit.gates[index]);
        wires.push(match (defect, gate) {
            (&Defect::Wire(stuck, value), _) if stuck == wire => every_lane(value),
            (Defect::Permutation(order), None) => variable(order[wire]),
            (_, None) => variable(wire),
            (_, Some(gate)) => {
                let pin = |pin: usize| match *defect {
                    Defect::Pin(own, stuck, value) if (own, stuck) == (wire, pin) => {
                        every_lane(value)
                    }
                    _ => wires[gate.pins[pin]],
                };
                let product = |literals: &Vec<(usize, bool)>| {
                    let all = literals.iter().try_fold(u64::MAX, |all, &(index, value)| {
                        Some(all & (pin(index) ^ every_lane(!value))).filter(|&all| all != 0)
                    });
                    all.unwrap_or(0)
                };
                gate.products.iter().fold(0, |any, literals| any | product(literals))
                    ^ every_lane(gate.is_inverted)
            }
        });
    }
    let ends = circuit.latches.iter().map(|latch| latch.0).chain(circuit.outputs.iter().copied());
    ends.map(|wire| wires[wire]).collect()
}

fn pack(bits: impl Iterator<Item = bool>) -> u64 {
    bits.enumerate().fold(0, |word, (index, bit)| word | u64::from(bit) << index)
}
