//! What the tests so far show about any implementation that passes them.
//!
//! A node stands for the input sequences that are proved to reach one state of the implementation.
//! Each state of the machine has a *proved* node, that of its access sequence. A transition that is
//! not proved yet leads from there into a tree of *open* nodes. Proving it folds that tree into its
//! target's, so what was seen after either sequence counts for both.

use smallvec::SmallVec;

use crate::fsm::machine::index_type;
use crate::fsm::sequences::Test;
use crate::fsm::{Input, Machine, State};

index_type!(Node, TestId);

pub struct Evidence<'a> {
    machine: &'a Machine,
    /// The proved nodes come first, numbered as their states are.
    nodes: Vec<Data>,
    /// The children of the proved nodes, by the machine's cells.
    proved_children: Vec<Option<Node>>,
    unused: Vec<Node>,
}

struct Data {
    state: State,
    children: SmallVec<(Input, Node), 2>,
    /// The tests that end here, and can be continued.
    ends: SmallVec<TestId, 2>,
    /// Whether it is known to be apart from the proved node of every other state.
    is_identified: bool,
}

impl Node {
    pub fn proved(state: State) -> Self {
        Self::new(state.index())
    }
}

impl<'a> Evidence<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let nodes = machine.states().map(|state| Data { is_identified: true, ..Data::new(state) });
        let proved_children = vec![None; machine.cell_count()];
        Self { machine, nodes: nodes.collect(), proved_children, unused: Vec::new() }
    }

    pub fn is_proved(&self, node: Node) -> bool {
        node.index() < self.machine.states().len()
    }

    pub fn state(&self, node: Node) -> State {
        self.nodes[node.index()].state
    }

    #[inline]
    pub fn child(&self, node: Node, input: Input) -> Option<Node> {
        if self.is_proved(node) {
            return self.proved_children[self.machine.cell(State::new(node.index()), input)];
        }
        self.open_children(node).iter().find(|child| child.0 == input).map(|child| child.1)
    }

    /// Empty for a proved node.
    fn open_children(&self, node: Node) -> &[(Input, Node)] {
        &self.nodes[node.index()].children
    }

    /// The inputs from an open node to each end of a test.
    pub fn ends_after(&self, open: Node) -> Vec<Test> {
        let (mut ends, mut stack) = (Vec::new(), vec![(open, Vec::new())]);
        while let Some((node, inputs)) = stack.pop() {
            let children = self.open_children(node).iter();
            stack.extend(children.map(|&(input, child)| (child, [&inputs[..], &[input]].concat())));
            ends.extend(self.has_end(node).then_some(inputs));
        }
        ends
    }

    pub fn is_identified(&self, node: Node) -> bool {
        self.nodes[node.index()].is_identified
    }

    pub fn mark_identified(&mut self, node: Node) {
        self.nodes[node.index()].is_identified = true;
    }

    pub fn has_end(&self, node: Node) -> bool {
        !self.nodes[node.index()].ends.is_empty()
    }

    pub fn take_end(&mut self, node: Node) -> Option<TestId> {
        self.nodes[node.index()].ends.pop()
    }

    /// Notes that a test goes on from a node.
    pub fn record(&mut self, test: TestId, from: Node, inputs: &[Input]) {
        let end = inputs.iter().fold(from, |node, &input| {
            self.child(node, input).unwrap_or_else(|| self.add_child(node, input))
        });
        self.nodes[end.index()].ends.push(test);
    }

    /// Takes a transition as proved, and folds what was seen after it into its target.
    pub fn prove(&mut self, source: State, input: Input, target: State) {
        let target = Node::proved(target);
        let open = self.proved_children[self.machine.cell(source, input)].replace(target);
        let mut folds = Vec::from_iter(open.map(|open| (target, open)));
        while let Some((into, from)) = folds.pop() {
            let state = self.state(from);
            let gone = std::mem::replace(&mut self.nodes[from.index()], Data::new(state));
            self.unused.push(from);
            self.nodes[into.index()].ends.extend(gone.ends);
            self.nodes[into.index()].is_identified |= gone.is_identified;
            for (input, child) in gone.children {
                match self.child(into, input) {
                    Some(own) => folds.push((own, child)),
                    None => self.link(into, input, child),
                }
            }
        }
    }

    /// Whether some sequence that was seen after both tells an open node from another.
    pub fn are_apart(&self, open: Node, other: Node) -> bool {
        let mut pairs = SmallVec::<_, 16>::from([(open, other)]);
        while let Some((own, other)) = pairs.pop() {
            for &(input, child) in self.open_children(own) {
                let Some(next) = self.child(other, input) else { continue };
                if self.outputs_differ(own, other, input) {
                    return true;
                }
                if self.state(child) != self.state(next) {
                    pairs.push((child, next));
                }
            }
        }
        false
    }

    /// Whether `inputs` would tell `state` from a rival, by what has been seen after the rival.
    pub fn would_separate(&self, state: State, inputs: &[Input], mut rival: Node) -> bool {
        for (&input, own) in inputs.iter().zip(self.machine.run(state, inputs)) {
            let Some(next) = self.child(rival, input) else { return false };
            let theirs = self.machine.step(self.state(rival), input);
            if theirs.is_some_and(|theirs| self.machine.outputs_differ(own.output, theirs.output)) {
                return true;
            }
            rival = next;
        }
        false
    }

    fn outputs_differ(&self, a: Node, b: Node, input: Input) -> bool {
        let [a, b] = [a, b].map(|node| self.machine.step(self.state(node), input));
        a.zip(b).is_some_and(|(a, b)| self.machine.outputs_differ(a.output, b.output))
    }

    fn add_child(&mut self, parent: Node, input: Input) -> Node {
        let step = self.machine.step(self.state(parent), input).expect("tests are specified");
        let child = self.unused.pop().unwrap_or_else(|| {
            self.nodes.push(Data::new(step.target));
            Node::new(self.nodes.len() - 1)
        });
        self.nodes[child.index()].state = step.target;
        self.link(parent, input, child);
        child
    }

    fn link(&mut self, parent: Node, input: Input, child: Node) {
        if self.is_proved(parent) {
            let cell = self.machine.cell(self.state(parent), input);
            self.proved_children[cell] = Some(child);
        } else {
            self.nodes[parent.index()].children.push((input, child));
        }
    }
}

impl Data {
    fn new(state: State) -> Self {
        Self { state, children: SmallVec::new(), ends: SmallVec::new(), is_identified: false }
    }
}
