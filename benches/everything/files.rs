//! A file of each kind, and places in them.

use std::ffi::OsStr;

use crate::support::client::{Client, capabilities};
use crate::support::project::Project;
use crate::support::{Cells, FAULTSMITH, inputs};

/// Before `anchor`, on the first line past a share of the file that has it.
#[derive(Clone, Copy)]
pub struct Place {
    pub file: &'static str,
    percent: usize,
    anchor: &'static str,
}

pub const fn place(file: &'static str, percent: usize, anchor: &'static str) -> Place {
    Place { file, percent, anchor }
}

impl Place {
    pub fn find(self, project: &Project) -> [usize; 2] {
        let text = project.read(self.file);
        let mut lines = text.lines().enumerate().skip(text.lines().count() * self.percent / 100);
        lines.find_map(|(number, line)| Some([number, line.find(self.anchor)?])).unwrap()
    }

    /// A server that has published the file's first findings.
    pub fn opened(self, project: &Project) -> Client {
        self.open_with(FAULTSMITH.as_ref(), project)
    }

    /// Does what [`Self::opened`] does, with the Faultsmith binary `program`.
    pub fn open_with(self, program: &OsStr, project: &Project) -> Client {
        let path = project.path(self.file);
        let mut client = if self.file == "main.py" {
            let mut ruff = std::process::Command::new("ruff");
            ruff.arg("server").stderr(std::process::Stdio::null());
            Client::launch(&mut ruff, &[project.root()], &capabilities())
        } else {
            Client::launch(std::process::Command::new(program).arg("lsp"), &[], &capabilities())
        };
        client.open(&path);
        client.wait_for_current_diagnostics(&path);
        client
    }
}

/// The lists have a line for each hundred of the source, and `tested.acts` a parameter.
pub fn project(lines: usize) -> Project {
    let project = Project::new(&[]);
    project.write("main.py", inputs::python(lines));
    project.write("model.acts", inputs::model(lines));
    project.write("tested.acts", inputs::model(lines / 20));
    project.write("shorter.acts", inputs::model(lines / 7));
    project.run("model convert shorter.acts --to xml -o model.xml").assert_success();
    project.write("kiss2/machine.kiss2", inputs::machine(lines));
    project.write("dot/machine.dot", inputs::graph(lines));
    project.write("head.dot", Cells::random(7, (lines / 100).isqrt() * 2, 4, 4).dot());
    project.write("tail.dot", Cells::random(8, (lines / 100).isqrt(), 4, 2).dot());
    project.write("runs/universe", inputs::universe(lines));
    project.write("runs/fault-matrix", inputs::matrix(lines / 42, 20));
    for (name, text) in inputs::seeded_version(lines) {
        ["v", "old"]
            .iter()
            .for_each(|directory| project.write(format!("{directory}/{name}"), &text));
    }
    project
}
