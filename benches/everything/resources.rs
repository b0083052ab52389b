//! What the server takes to start, and while it stays.

use std::time::Duration;

use crate::Figure;
use crate::files::place;
use crate::keystrokes::{PYTHON, Typist};
use crate::support::client::Client;
use crate::support::project::Project;
use crate::support::{median, megabytes, milliseconds};

const FILES: [&str; 5] =
    ["model.acts", "v/main.c", "kiss2/machine.kiss2", "dot/machine.dot", "runs/fault-matrix"];

pub fn measure(project: &Project, lines: usize) -> Vec<Figure> {
    let mut figures = Vec::new();
    for file in [PYTHON.file].into_iter().chain(FILES) {
        let mut typist = Typist::new(project, place(file, 50, ""), Some("\n"));
        typist.strike(10);
        await_rest(&typist.client);
        let [resting, peak] =
            ["VmRSS", "VmHWM"].map(|key| megabytes(typist.client.process_id(), key).unwrap());
        let name = if file == PYTHON.file { "`ruff server`" } else { file };
        figures.push((
            format!("Memory at rest and at its peak, {name}"),
            format!("{resting:.0}, {peak:.0} MB"),
        ));
    }
    figures.extend(among_unrelated_files(lines));
    if lines <= 1_000 {
        figures.extend(FILES.map(|file| over_many_edits(project, file)));
    }
    figures
}

/// There are as many files as the others have lines.
fn among_unrelated_files(count: usize) -> [Figure; 3] {
    let project = Project::from_examples();
    let path = project.path("faults/leap.c");
    let start = || {
        let mut started = None;
        let initialize = milliseconds(|| started = Some(Client::start(&[project.root()])));
        let mut client = started.unwrap();
        let first_findings = milliseconds(|| {
            client.open(&path);
            client.wait_for_current_diagnostics(&path);
        });
        (initialize, first_findings)
    };
    let alone = median((0..11).map(|_| start().1).collect());
    (0..count).for_each(|n| project.write(format!("other/{}/{n}.txt", n / 100), "A note.\n"));
    let (initialize, among): (Vec<_>, Vec<_>) = (0..11).map(|_| start()).unzip();

    let client = Client::start(&[project.root()]);
    await_rest(&client);
    [
        ("Start to the reply to `initialize`".into(), format!("{:.1} ms", median(initialize))),
        (
            "First findings among that many unrelated files, and without".into(),
            format!("{:.1} ms, {alone:.1} ms", median(among)),
        ),
        (
            "Ticks of CPU in 3 idle seconds".into(),
            ticks_in(&client, Duration::from_secs(3)).to_string(),
        ),
    ]
}

/// Each edit brings a name that is new.
fn over_many_edits(project: &Project, file: &'static str) -> Figure {
    let place = place(file, 50, "0");
    let ([line, column], path) = (place.find(project), project.path(file));
    let mut client = place.opened(project);
    let mut after = |edits: std::ops::Range<usize>| {
        for edit in edits {
            let replaced = if edit == 0 { 0 } else { 6 };
            client.edit(&path, [line, column, line, column + replaced], &format!("{edit:06}"));
            client.wait_for_current_diagnostics(&path);
            client.log.clear();
        }
        await_rest(&client);
        megabytes(client.process_id(), "VmRSS").unwrap()
    };
    let [early, late] = [after(0..10_000), after(10_000..110_000)];
    (format!("Memory before and after 100,000 edits, {file}"), format!("{early:.1}, {late:.1} MB"))
}

fn await_rest(client: &Client) {
    while ticks_in(client, Duration::from_millis(500)) > 0 {}
}

fn ticks_in(client: &Client, time: Duration) -> u64 {
    let so_far = || -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", client.process_id())).unwrap();
        stat.split_whitespace().skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    };
    let before = so_far();
    std::thread::sleep(time);
    so_far() - before
}
