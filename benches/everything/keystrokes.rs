//! An edit until its diagnostics arrive, beside `ruff server` on a Python file of the same length.

use std::path::PathBuf;
use std::time::Duration;

use crate::Figure;
use crate::files::{Place, place};
use crate::support::client::Client;
use crate::support::project::Project;
use crate::support::{median, milliseconds};

const KEYSTROKES: usize = 20;
/// Even a fast typist pauses, and a server that has slept answers more slowly.
const PAUSE: Duration = Duration::from_millis(40);

pub const PYTHON: Place = place("main.py", 50, " * length");
const KISS2: &str = "kiss2/machine.kiss2";
const DOT: &str = "dot/machine.dot";
const XML_PARAMETER: &str =
    "<Parameter name='new' type='0'>\n<values>\n<value>1</value>\n</values>\n</Parameter>\n";

/// What is typed and then deleted again. Nothing stands for a paste of the next twenty lines.
const TYPINGS: [(&str, Place, Option<&str>); 28] = [
    ("Model, a constraint", place("model.acts", 50, " != low"), Some("x")),
    ("Model, a declaration", place("model.acts", 10, " (enum)"), Some("x")),
    ("Model, a new line", place("model.acts", 10, "option"), Some("\n")),
    ("Model, a paste", place("model.acts", 60, "C"), None),
    ("XML model, a constraint", place("model.xml", 90, " != "), Some("x")),
    ("XML model, a declaration", place("model.xml", 10, "\" type"), Some("x")),
    ("XML model, a new line", place("model.xml", 90, "<Constraint "), Some("\n")),
    ("XML model, an open tag", place("model.xml", 90, "<Constraint "), Some("<")),
    ("XML model, an open element", place("model.xml", 10, "<Parameter "), Some("<Parameter>")),
    ("XML model, a paste", place("model.xml", 10, "<Parameter "), Some(XML_PARAMETER)),
    ("C source, a statement", place("v/main.c", 50, " += table"), Some("x")),
    ("C source, a new line", place("v/main.c", 50, "    return"), Some("\n")),
    ("C source, a new block", place("v/main.c", 90, "    return"), Some("#ifdef F_AB_0\n#endif\n")),
    ("C source, a paste", place("v/main.c", 30, "/* Adds"), None),
    ("Header, an id", place("v/FaultSeeds.h", 50, " */"), Some("0000")),
    ("Record, an order number", place("v/FaultSeeds.org", 50, " main.c"), Some("1")),
    ("KISS2, a target", place(KISS2, 50, " 0"), Some("x")),
    ("KISS2, a new line", place(KISS2, 50, "00-"), Some("\n")),
    ("KISS2, a paste", place(KISS2, 50, "00-"), None),
    ("DOT, a target", place(DOT, 50, " [label"), Some("x")),
    ("DOT, a new line", place(DOT, 50, "[label"), Some("\n")),
    ("DOT, an open quote", place(DOT, 50, "];"), Some("\"")),
    ("DOT, a paste", place(DOT, 50, "  s"), None),
    ("Matrix, a cell", place("runs/fault-matrix", 50, "0"), Some("1")),
    ("Matrix, a new line", place("runs/fault-matrix", 50, "v"), Some("\n")),
    ("Universe, a test", place("runs/universe", 50, "] -I"), Some("'")),
    ("Universe, a new line", place("runs/universe", 50, "-P"), Some("\n")),
    ("Universe, a paste", place("runs/universe", 50, "-P"), None),
];

pub fn measure(project: &Project, _: usize) -> Vec<Figure> {
    let mut peer_times = Vec::new();
    let mut medians = Vec::new();
    for (index, (_, place, typed)) in TYPINGS.into_iter().enumerate() {
        // Taking turns spreads the machine's noise, and no solver of ours runs meanwhile.
        if index % 9 == 0 {
            peer_times.extend(Typist::new(project, PYTHON, Some("x")).strike(KEYSTROKES));
        }
        medians.push(median(Typist::new(project, place, typed).strike(KEYSTROKES)));
    }
    let peer = median(peer_times);
    let ours = TYPINGS.iter().zip(medians).map(|((name, ..), time)| {
        ((*name).to_owned(), format!("{time:.2} ms ({:.2})", time / peer))
    });
    [("`ruff server`, a name in Python".into(), format!("{peer:.2} ms"))]
        .into_iter()
        .chain(ours)
        .collect()
}

/// Compares each edit with the same edit in the binary that `FAULTSMITH_BASELINE` names. The two
/// servers take turns, one edit and its undo at a time.
pub fn compare_with_baseline(project: &Project, _: usize) -> Vec<Figure> {
    let Some(baseline) = std::env::var_os("FAULTSMITH_BASELINE") else { return Vec::new() };
    let mut figures = Vec::new();
    let mut log_ratio_sum = 0.0;
    for (name, location, typed) in TYPINGS {
        let mut typists = [(); 2].map(|()| Typist::new(project, location, typed));
        typists[1].client = location.open_with(&baseline, project);
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..KEYSTROKES / 2 {
            for (typist, times) in typists.iter_mut().zip(&mut times) {
                times.extend(typist.strike(2));
            }
        }
        let [time, baseline_time] = times.map(median);
        log_ratio_sum += (time / baseline_time).ln();
        figures.push((name.to_owned(), format!("{time:.2} ms ({:.2})", time / baseline_time)));
    }
    let mean_ratio = (log_ratio_sum / TYPINGS.len() as f64).exp();
    figures.push(("Geometric mean of the ratios".into(), format!("{mean_ratio:.2}")));
    figures
}

pub struct Typist {
    pub client: Client,
    pub path: PathBuf,
    edits: [([usize; 4], String); 2],
    strokes: usize,
}

impl Typist {
    pub fn new(project: &Project, place: Place, typed: Option<&str>) -> Self {
        let ([line, column], text) = (place.find(project), project.read(place.file));
        let pasted = || text.split_inclusive('\n').skip(line).take(20).collect();
        let typed: String = typed.map_or_else(pasted, Into::into);
        let [last_line, end] = match typed.matches('\n').count() {
            0 => [line, column + typed.len()],
            count => [line + count, 0],
        };
        let edits = [
            ([line, column, line, column], typed),
            ([line, column, last_line, end], String::new()),
        ];
        Self { client: place.opened(project), path: project.path(place.file), edits, strokes: 0 }
    }

    /// Makes or undoes the edit, and waits for its findings.
    pub fn edit(&mut self) {
        let (place, text) = &self.edits[self.strokes % 2];
        self.client.edit(&self.path, *place, text);
        self.client.wait_for_current_diagnostics(&self.path);
        self.strokes += 1;
    }

    pub fn strike(&mut self, count: usize) -> Vec<f64> {
        let stroke = |_| {
            // What the server says next, about other files, must not count against a keystroke.
            std::thread::sleep(PAUSE);
            self.client.read_pending_messages();
            milliseconds(|| self.edit())
        };
        (0..count).map(stroke).collect()
    }
}
