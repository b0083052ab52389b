//! Reads a flat BLIF netlist: `.inputs`, `.outputs`, `.latch` and `.names`.

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::{Circuit, Gate, NetlistError, Wire};
use crate::fsm::cube::Cube;
use crate::text::message_format;

/// A name, and its line.
type Word<'a> = (&'a str, usize);

#[derive(Default)]
struct Netlist<'a> {
    inputs: Vec<Word<'a>>,
    outputs: Vec<Word<'a>>,
    /// The input, the output and the reset value.
    latches: Vec<(Word<'a>, Word<'a>, bool)>,
    clocks: Vec<&'a str>,
    /// The output, the inputs and the logic.
    covers: Vec<(Word<'a>, Vec<Word<'a>>, Gate)>,
}

impl Circuit {
    pub fn of_blif(text: &str) -> Result<Self, NetlistError> {
        let (mut netlist, mut is_in_table) = (Netlist::default(), false);
        for statement in statements(text) {
            match statement[0].0.to_ascii_lowercase().as_str() {
                ".start_kiss" => is_in_table = true,
                ".end_kiss" => is_in_table = false,
                _ if is_in_table => {}
                ".end" | ".exdc" => break,
                keyword => netlist
                    .read(keyword, &statement)
                    .map_err(|reason| error(statement[0], reason))?,
            }
        }
        netlist.into_circuit()
    }
}

/// The words of each line that has any. A `\` joins the next line.
fn statements(text: &str) -> Vec<Vec<Word<'_>>> {
    let (mut statements, mut words) = (Vec::new(), Vec::new());
    for (number, line) in (1..).zip(crate::text::lines(text).chain([""])) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        words.extend(line.trim_end_matches('\\').split_whitespace().map(|word| (word, number)));
        if !line.ends_with('\\') && !words.is_empty() {
            statements.push(std::mem::take(&mut words));
        }
    }
    statements
}

impl<'a> Netlist<'a> {
    fn read(&mut self, keyword: &str, statement: &[Word<'a>]) -> Result<(), String> {
        match (keyword, &statement[1..]) {
            (".inputs", names) => self.inputs.extend(names),
            (".outputs", names) => self.outputs.extend(names),
            (".latch", &[from, to, (reset @ ("0" | "1"), _)]) => {
                self.latches.push((from, to, reset == "1"));
            }
            (".latch", &[from, to, _, (clock, _), (reset @ ("0" | "1"), _)]) => {
                self.latches.push((from, to, reset == "1"));
                self.clocks.push(clock);
            }
            (".latch", _) => {
                return Err("a latch needs an input, an output and a reset value of 0 or 1".into());
            }
            (".names", [pins @ .., own]) => {
                self.covers.push((
                    *own,
                    pins.to_vec(),
                    Gate { pins: Vec::new(), products: Vec::new(), is_inverted: false },
                ));
            }
            (".names", []) => return Err("expected the names of wires".into()),
            (".subckt" | ".gate" | ".mlatch" | ".search", _) => {
                return Err(format!(
                    "`{keyword}` is not supported; flatten the netlist to `.names` and `.latch`"
                ));
            }
            // The others name the model, or are about delays and state codes.
            _ if keyword.starts_with('.') => {}
            _ => return self.read_product(statement),
        }
        Ok(())
    }

    fn read_product(&mut self, row: &[Word<'a>]) -> Result<(), String> {
        let (_, pins, gate) =
            self.covers.last_mut().ok_or("expected a directive, such as `.names`")?;
        let (pattern, value) = match *row {
            [(value, _)] => ("", value),
            [(pattern, _), (value, _)] => (pattern, value),
            _ => ("", ""),
        };
        if pattern.len() != pins.len()
            || !pattern.bytes().all(|bit| b"01-".contains(&bit))
            || !["0", "1"].contains(&value)
        {
            return Err(format!(
                "expected {} of `0`, `1` and `-`, then `0` or `1`",
                message_format::pluralize(pins.len(), "bit")
            ));
        }
        if std::mem::replace(&mut gate.is_inverted, value == "0") != (value == "0")
            && !gate.products.is_empty()
        {
            return Err("the rows of one `.names` must all end in the same value".into());
        }
        let literals = pattern.bytes().enumerate().filter(|&(_, bit)| bit != b'-');
        gate.products.push(literals.map(|(pin, bit)| (pin, bit == b'1')).collect());
        Ok(())
    }

    fn into_circuit(mut self) -> Result<Circuit, NetlistError> {
        if self.outputs.is_empty() && self.covers.is_empty() {
            return Err(error(("", 1), "expected a netlist, with `.outputs` and `.names`".into()));
        }
        self.inputs.retain(|input| !self.clocks.contains(&input.0));
        if self.latches.len() > Circuit::MAX_LATCHES || self.outputs.len() > Cube::MAX_WIDTH {
            let limits = format!(
                "a circuit may have {} latches and {} outputs",
                Circuit::MAX_LATCHES,
                Cube::MAX_WIDTH
            );
            return Err(error(("", 1), limits));
        }
        // Each name, and the cover that drives it.
        let mut drivers = IndexMap::new();
        let variables = self
            .inputs
            .iter()
            .chain(self.latches.iter().map(|latch| &latch.1))
            .map(|&word| (word, None));
        for (word, cover) in variables
            .chain(self.covers.iter().enumerate().map(|(index, cover)| (cover.0, Some(index))))
        {
            let Entry::Vacant(entry) = drivers.entry(word.0) else {
                return Err(error(word, format!("`{}` is driven twice", word.0)));
            };
            entry.insert(cover);
        }
        let order = self.in_order(&drivers)?;
        let variables = drivers.iter().filter(|driver| driver.1.is_none()).map(|driver| *driver.0);
        let wires: indexmap::IndexSet<_> =
            variables.chain(order.iter().map(|&cover| self.covers[cover].0.0)).collect();
        let wire = |word: &Word<'_>| -> Result<Wire, _> {
            wires.get_index_of(word.0).ok_or_else(|| undriven(*word))
        };

        let gates = order.into_iter().map(|cover| {
            let (_, pins, gate) = &mut self.covers[cover];
            let pins = pins.iter().map(wire).collect::<Result<_, _>>()?;
            Ok(Gate {
                pins,
                products: std::mem::take(&mut gate.products),
                is_inverted: gate.is_inverted,
            })
        });
        Ok(Circuit {
            gates: gates.collect::<Result<_, _>>()?,
            input_count: self.inputs.len(),
            latches: self
                .latches
                .iter()
                .map(|(from, _, reset)| Ok((wire(from)?, *reset)))
                .collect::<Result<_, _>>()?,
            outputs: self.outputs.iter().map(wire).collect::<Result<_, _>>()?,
            names: wires.iter().map(|&name| name.into()).collect(),
        })
    }

    /// The covers, each after those that it reads.
    fn in_order(
        &self,
        drivers: &IndexMap<&str, Option<usize>>,
    ) -> Result<Vec<usize>, NetlistError> {
        let (mut waiting_for, mut readers) =
            (vec![0; self.covers.len()], vec![Vec::new(); self.covers.len()]);
        for (reader, (_, pins, _)) in self.covers.iter().enumerate() {
            for pin in pins {
                if let Some(cover) = *drivers.get(pin.0).ok_or_else(|| undriven(*pin))? {
                    waiting_for[reader] += 1;
                    readers[cover].push(reader);
                }
            }
        }
        let mut order: Vec<_> =
            (0..self.covers.len()).filter(|&cover| waiting_for[cover] == 0).collect();
        for next in 0..self.covers.len() {
            let Some(&cover) = order.get(next) else {
                let own =
                    self.covers[waiting_for.iter().position(|&count| count > 0).unwrap_or(0)].0;
                return Err(error(own, format!("`{}` depends on a loop that has no latch", own.0)));
            };
            for &reader in &readers[cover] {
                waiting_for[reader] -= 1;
                order.extend((waiting_for[reader] == 0).then_some(reader));
            }
        }
        Ok(order)
    }
}

fn undriven(word: Word<'_>) -> NetlistError {
    error(word, format!("nothing drives `{}`", word.0))
}

fn error((_, line): Word<'_>, reason: String) -> NetlistError {
    NetlistError { line, reason }
}

#[cfg(test)]
mod tests {
    use super::Circuit;

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, message) in [
            (".inputs a \\\r\n b\r\n.names a c y\r\n11 1", "line 3: nothing drives `c`"),
            (".outputs y", "line 1: nothing drives `y`"),
            (".inputs a\n.names a\n", "line 2: `a` is driven twice"),
            (".names x y\n1 1\n.names y x\n1 1", "line 1: `y` depends on a loop that has no latch"),
            (".names x y\n11 1", "line 2: expected 1 bit of `0`, `1` and `-`, then `0` or `1`"),
            (
                ".names x y\n1 1\n0 0",
                "line 3: the rows of one `.names` must all end in the same value",
            ),
            (
                ".latch x y 3",
                "line 1: a latch needs an input, an output and a reset value of 0 or 1",
            ),
        ] {
            assert_eq!(Circuit::of_blif(text).err().unwrap().to_string(), message);
        }
    }
}
