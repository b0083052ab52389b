//! Times the solver's findings on the corpus of models, through the protocol. `FAULTSMITH_CORPUS` is
//! as for the corpus tests.

mod support;

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use support::client::Client;
use support::{median, milliseconds, percentile, reference};

/// It makes one new value dead, so its finding shows when a whole analysis has finished.
const PROBE: &str = "\n[Parameter]\nprobe (int) : 0, 1\n[Constraint]\nprobe = 0";
const XML_PROBE: &str = r#"<Parameters><Parameter name="probe" type="0">
<values><value>0</value><value>1</value></values></Parameter></Parameters>
<Constraints><Constraint text="probe = 0"/></Constraints>"#;

fn main() {
    let directory = reference::get_directory("FAULTSMITH_CORPUS").join("corpus/models");
    let files = ignore::Walk::new(&directory).flatten().map(ignore::DirEntry::into_path);
    let texts = files.filter_map(|path| {
        Some((
            std::fs::read_to_string(&path)
                .ok()
                .filter(|text| text.contains("[Parameter]") || text.contains("<Parameters"))?,
            path,
        ))
    });
    let times: Vec<_> =
        texts.map(|(text, path)| until_solved(&mut opened(&path, &text), &path, &text)).collect();
    let within = times.iter().filter(|&&time| time <= 50.0).count();
    println!("Keystroke to solver findings: {within} of {} models within 50 ms", times.len());
    println!(
        "Median {:.0} ms, 95th percentile {:.0} ms",
        median(times.clone()),
        percentile(times, 95)
    );
    largest(&directory.join("cithub/coreboot.txt"));
}

fn opened(path: &Path, text: &str) -> Client {
    let mut client = Client::start(&[]);
    client.open_with_text(path, text);
    client.wait_for_current_diagnostics(path);
    client
}

fn until_solved(client: &mut Client, path: &Path, text: &str) -> f64 {
    let (line, column, probe) = match text.rsplit_once("</System>") {
        Some((before, _)) => {
            (before.matches('\n').count(), before.rsplit('\n').next().unwrap().len(), XML_PROBE)
        }
        None => (text.lines().count() + 1, 0, PROBE),
    };
    let is_probe = |found: &Value| {
        found["code"] == "dead-value" && found["message"].as_str().unwrap().contains("`probe`")
    };
    milliseconds(|| {
        client.edit(path, [line, column, line, column], probe);
        client.wait_for_diagnostics(path, |shown| shown.iter().any(is_probe));
    })
}

fn largest(path: &Path) {
    let text = std::fs::read_to_string(path).unwrap();
    let mut client = Client::start(&[]);
    let opening = milliseconds(|| {
        client.open_with_text(path, &text);
        client.wait_for_current_diagnostics(path);
    });
    let solved = until_solved(&mut client, path, &text);

    // Each keystroke starts the solver again, so it is running during all of these.
    let line = text.lines().position(|line| line.contains("||")).unwrap();
    let [mut arrivals, mut keystrokes, mut hovers, mut completions]: [Vec<f64>; 4] =
        Default::default();
    for (place, typed) in
        [([line, 0, line, 0], " "), ([line, 0, line, 1], "")].into_iter().cycle().take(40)
    {
        std::thread::sleep(Duration::from_millis(100));
        let typed_at = Instant::now();
        keystrokes.push(milliseconds(|| {
            client.edit(path, place, typed);
            client.wait_for_current_diagnostics(path);
        }));
        arrivals.push((client.arrival - typed_at).as_secs_f64() * 1000.0);
        std::thread::sleep(Duration::from_millis(100));
        for (method, times) in
            [("textDocument/hover", &mut hovers), ("textDocument/completion", &mut completions)]
        {
            times.push(milliseconds(|| {
                assert!(!client.request_at(method, path, [line, 2], json!({})).is_null());
            }));
        }
    }
    let peak = support::megabytes(client.process_id(), "VmHWM").unwrap_or_default();
    println!(
        "coreboot: opening {opening:.0} ms, solver findings {solved:.0} ms, peak memory {peak:.0} MB"
    );
    println!(
        "Medians: keystroke {:.2} ms ({:.2} ms once decoded), hover {:.2} ms, completion {:.2} ms",
        median(arrivals),
        median(keystrokes),
        median(hovers),
        median(completions)
    );
}
