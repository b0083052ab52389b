//! The circuit that a state table spells out: an AND gate for each row, and an OR gate for each bit
//! of the next state and of the output. States are numbered in binary, in the order of their first
//! mention. What the table leaves open is 0.

use smol_str::format_smolstr;

use super::{Circuit, Gate};
use crate::fsm::kiss2::{Table, TableRow};
use crate::fsm::{State, StateGraph};

impl Circuit {
    pub fn of_table(table: &Table<'_>) -> Self {
        let (inputs, latches) =
            (table.input_width(), table.states().len().next_power_of_two().ilog2() as usize);
        let state_bit = |state: State, bit: usize| state.index() >> bit & 1 == 1;
        let first_row = inputs + latches;

        let and = |row: &TableRow| {
            let on_inputs =
                (0..inputs).filter_map(|bit| Some((bit, table.syntax(row).input.bit(bit)?)));
            let on_state =
                (0..latches).filter_map(|bit| Some((inputs + bit, state_bit(row.source?, bit))));
            let (pins, values): (Vec<_>, Vec<_>) = on_inputs.chain(on_state).unzip();
            Gate {
                pins,
                products: vec![values.into_iter().enumerate().collect()],
                is_inverted: false,
            }
        };
        let or = |sets_it: &dyn Fn(&TableRow) -> bool| {
            let rows = (first_row..).zip(table.transitions()).filter(|(_, row)| sets_it(row));
            let pins: Vec<_> = rows.map(|(wire, _)| wire).collect();
            Gate {
                products: (0..pins.len()).map(|pin| vec![(pin, true)]).collect(),
                pins,
                is_inverted: false,
            }
        };
        let next = (0..latches)
            .map(|bit| or(&|row| row.target.is_some_and(|target| state_bit(target, bit))));
        let outputs = (0..table.output_width())
            .map(|bit| or(&|row| table.syntax(row).output.bit(bit) == Some(true)));

        let numbered = |name: &'static str, count: usize| {
            (1..=count).map(move |number| format_smolstr!("{name} {number}"))
        };
        let names = numbered("input", inputs)
            .chain(numbered("state bit", latches))
            .chain(table.transitions().iter().map(|row| format_smolstr!("line {}", row.line + 1)))
            .chain(numbered("next state bit", latches))
            .chain(numbered("output", table.output_width()));
        let first_or = first_row + table.transitions().len();
        let reset_value = |bit| table.initial().is_some_and(|initial| state_bit(initial, bit));
        Self {
            names: names.collect(),
            input_count: inputs,
            latches: (0..latches).map(|bit| (first_or + bit, reset_value(bit))).collect(),
            gates: table.transitions().iter().map(and).chain(next).chain(outputs).collect(),
            outputs: (first_or + latches..).take(table.output_width()).collect(),
        }
    }
}
