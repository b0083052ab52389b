use batsat::{BasicSolver, Lit, SolverInterface, lbool};

#[derive(Default)]
pub struct Formula(BasicSolver);

/// A literal for each value, of which exactly one holds.
pub type Choice = Vec<Lit>;

impl Formula {
    pub fn choice(&mut self, values: usize) -> Choice {
        let choice: Choice = (0..values).map(|_| self.flag()).collect();
        self.require(&choice);
        for (index, &first) in choice.iter().enumerate() {
            choice[..index].iter().for_each(|&second| self.require(&[!first, !second]));
        }
        choice
    }

    pub fn fixed(&mut self, values: usize, value: usize) -> Choice {
        let choice = self.choice(values);
        self.require(&[choice[value]]);
        choice
    }

    pub fn flag(&mut self) -> Lit {
        Lit::new(self.0.new_var_default(), true)
    }

    pub fn require(&mut self, any: &[Lit]) {
        self.0.add_clause_reuse(&mut any.to_vec());
    }

    /// In the last solution.
    pub fn chosen(&self, choice: &Choice) -> usize {
        choice.iter().position(|&literal| self.0.value_lit(literal) == lbool::TRUE).unwrap()
    }

    pub fn is_satisfiable(&mut self) -> bool {
        self.0.solve_limited(&[]) == lbool::TRUE
    }
}

pub fn pairs(first: usize, second: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..first).flat_map(move |a| (0..second).map(move |b| (a, b)))
}
