//! Clean synthetic files of a given length.

use std::fmt::Write;

use faultsmith::matrix::Matrix;

/// A fixed sequence of numbers that look random.
pub struct Numbers(pub u64);

impl Numbers {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

/// A fifth of the lines declare parameters, and the rest are clauses of three literals.
pub fn model(lines: usize) -> String {
    let (parameters, mut numbers) = (lines / 5, Numbers(1));
    let mut text = String::from("[Parameter]\n");
    (0..parameters)
        .for_each(|p| writeln!(text, "option{p} (enum) : none, low, medium, high").unwrap());
    text += "[Constraint]\n";
    for label in parameters + 2..lines {
        let [a, b, c] = [(); 3].map(|()| numbers.below(parameters));
        writeln!(text, "C{label}: option{a} != low || option{b} = high || option{c} != medium")
            .unwrap();
    }
    text
}

/// A complete machine with four rows for each state.
pub fn machine(lines: usize) -> String {
    let (states, mut numbers) = (lines / 4, Numbers(2));
    let mut text = String::new();
    for state in 0..states {
        for input in 0..4 {
            let target = if input == 0 { (state + 1) % states } else { numbers.below(states) };
            writeln!(text, "{input:02b}- s{state} s{target} {:04b}", numbers.below(16)).unwrap();
        }
    }
    text
}

/// The same [`machine`], in DOT.
pub fn graph(lines: usize) -> String {
    let mut text = String::from("digraph {\n  __start0 -> s0;\n");
    for row in machine(lines).lines() {
        let [input, source, target, output] = row.split(' ').collect::<Vec<_>>()[..] else {
            unreachable!("a row has four fields");
        };
        writeln!(text, "  {source} -> {target} [label=\"{input} / {output}\"];").unwrap();
    }
    text + "}\n"
}

/// Functions of ten lines, with a fault in every tenth, and the two lists.
pub fn seeded_version(lines: usize) -> [(&'static str, String); 3] {
    let (mut source, mut header, mut record) =
        (String::from("#include \"FaultSeeds.h\"\n"), String::new(), String::new());
    for function in 0..lines / 10 {
        let order = function / 10 + 1;
        let is_seeded = function % 10 == 0;
        if is_seeded {
            writeln!(header, "/* #define F_AB_{order} */").unwrap();
            writeln!(record, "F_AB_{order} {order} main.c").unwrap();
        }
        source += &c_function(function, is_seeded.then(|| format!("F_AB_{order}")).as_deref());
    }
    [("main.c", source), ("FaultSeeds.h", header), ("FaultSeeds.org", record)]
}

pub fn c_function(number: usize, fault: Option<&str>) -> String {
    let tested = fault.unwrap_or("HAVE_FAST_SUM");
    format!(
        "/* Adds up table {number}, which must not be empty. */\n\
         int sum{number}(const int *table, int length) {{\n    int total = log_call(\"sum{number}\");\n\
         #ifndef {tested}\n    while (length-- > 0) total += table[length];\n\
         #else\n    while (--length > {number}) total += table[length];\n#endif\n    return total;\n}}\n"
    )
}

/// In mts's options.
pub fn universe(lines: usize) -> String {
    (0..lines)
        .map(|n| format!("-P[-c '{n} {}'] -I[in{}.txt] -C[case {n}]\n", n % 13, n % 100))
        .collect()
}

/// A twentieth of the cells are 1.
pub fn matrix(tests: usize, faults: usize) -> String {
    let (mut matrix, mut numbers) = (Matrix::new(tests, faults), Numbers(3));
    (0..tests * faults / 20).for_each(|_| matrix.set(numbers.below(tests), numbers.below(faults)));
    matrix.to_sir(&universe(tests))
}

pub fn python(lines: usize) -> String {
    let function = |n| {
        format!(
            "def sum{n}(table, length):\n    total = table[0] + {n}\n    return total * length\n\n\n"
        )
    };
    (0..lines / 5).map(function).collect()
}
