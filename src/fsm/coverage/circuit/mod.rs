//! A synchronous circuit, and the defects that it can have.

mod blif;
mod simulation;
mod two_level;

use itertools::Itertools;
pub use simulation::Simulation;
use smol_str::SmolStr;

use crate::fsm::Machine;
use crate::fsm::cube::Cube;
use crate::text::message_format;

/// A number of a wire. The inputs come first, then the latches' outputs, then each gate's.
type Wire = usize;

pub struct Circuit {
    names: Vec<SmolStr>,
    input_count: usize,
    /// What each one takes in, and its value after a reset.
    latches: Vec<(Wire, bool)>,
    /// Each reads only earlier wires.
    gates: Vec<Gate>,
    outputs: Vec<Wire>,
}

/// A sum of products.
struct Gate {
    pins: Vec<Wire>,
    /// Each lists pins, and the values that they must have.
    products: Vec<Vec<(usize, bool)>>,
    is_inverted: bool,
}

#[derive(Clone, Debug)]
pub enum Defect {
    None,
    Wire(Wire, bool),
    /// One branch of a wire that has several: a gate's own wire, and its pin.
    Pin(Wire, usize, bool),
    /// For each variable of the logic, the one that it gets.
    Permutation(Vec<Wire>),
}

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {reason}")]
pub struct NetlistError {
    line: usize,
    reason: String,
}

impl Circuit {
    /// Up to this many variables every permutation is tried, which makes 40,319.
    pub const MAX_PERMUTED: usize = 8;
    const MAX_LATCHES: usize = u64::BITS as usize;

    /// Each wire, and each branch of a wire that fans out, at 0 and at 1.
    pub(super) fn stuck_wires(&self) -> impl Iterator<Item = Defect> {
        let ends = self.outputs.iter().copied().chain(self.latches.iter().map(|latch| latch.0));
        let readers =
            self.gates.iter().flat_map(|gate| gate.pins.iter().copied()).chain(ends).counts();
        let pins = (self.variable_count()..).zip(&self.gates).flat_map(|(own, gate)| {
            gate.pins.iter().enumerate().map(move |(pin, &wire)| (own, pin, wire))
        });
        let branches = pins.filter(move |(.., wire)| readers[wire] > 1);
        let stems = (0..self.names.len())
            .flat_map(|wire| [false, true].map(|value| Defect::Wire(wire, value)));
        stems.chain(
            branches
                .flat_map(|(own, pin, _)| [false, true].map(|value| Defect::Pin(own, pin, value))),
        )
    }

    pub(super) fn is_fully_permuted(&self) -> bool {
        self.variable_count() <= Self::MAX_PERMUTED
    }

    pub(super) fn permutations(&self) -> Vec<Defect> {
        let (count, variables) = (self.variable_count(), 0..self.variable_count());
        if self.is_fully_permuted() {
            return variables.permutations(count).skip(1).map(Defect::Permutation).collect();
        }
        let swapped = |(a, b)| {
            let mut order: Vec<_> = (0..count).collect();
            order.swap(a, b);
            Defect::Permutation(order)
        };
        variables.flat_map(|a| (a + 1..count).map(move |b| (a, b))).map(swapped).collect()
    }

    pub(super) fn describe(&self, defect: &Defect) -> String {
        let name = |wire: Wire| &self.names[wire];
        match *defect {
            Defect::None => "no fault".into(),
            Defect::Wire(wire, value) => {
                format!("`{}` is stuck at {}", name(wire), u8::from(value))
            }
            Defect::Pin(own, pin, value) => {
                let wire = self.gates[own - self.variable_count()].pins[pin];
                format!(
                    "`{}` is stuck at {} where `{}` reads it",
                    name(wire),
                    u8::from(value),
                    name(own)
                )
            }
            Defect::Permutation(ref order) => {
                let moved = order.iter().enumerate().filter(|&(own, &got)| own != got);
                message_format::join_list(
                    moved.map(|(own, &got)| format!("`{}` gets `{}`", name(own), name(got))),
                    "and",
                )
            }
        }
    }

    /// The bits of each of a machine's inputs, if its inputs and outputs are this circuit's.
    pub(super) fn vectors_of(&self, machine: &Machine) -> Result<Vec<Cube>, String> {
        let bits = |symbol: &str, width: usize, side: &str| {
            let misfit = || {
                format!(
                    "it has {}, but the machine has the {side} `{symbol}`",
                    message_format::pluralize(width, &format!("{side} bit"))
                )
            };
            Cube::parse(symbol).filter(|_| symbol.len() == width).ok_or_else(misfit)
        };
        for output in machine.outputs() {
            if bits(machine.output_name(output), self.outputs.len(), "output")?
                != machine.output_bits(output)
            {
                return Err("the machine's symbols are names, not bits; write it as KISS2".into());
            }
        }
        machine
            .inputs()
            .map(|input| bits(machine.input_name(input), self.input_count, "input"))
            .collect()
    }

    pub(super) fn vector_count(&self) -> Option<usize> {
        1_usize.checked_shl(self.input_count as u32)
    }

    /// The inputs and the latches.
    fn variable_count(&self) -> usize {
        self.input_count + self.latches.len()
    }
}
