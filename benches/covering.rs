//! The size of generated suites beside other tools' results, and pairwise suites for every public model.

mod support;

use std::path::Path;

use support::project::{ProcessOutput, Project};
use support::{known, milliseconds, reference};

fn main() {
    let project = Project::from_directory(
        &reference::get_directory("FAULTSMITH_CORPUS").join("corpus/models"),
    );
    beside_peers(&project);
    whole_corpus(&project);
}

fn beside_peers(project: &Project) {
    println!(
        "| Model | t | PICT | ACTS | Default | s | TCA, FastCA | Their s | Limited | s | Published |\n|{}",
        "---|".repeat(11)
    );
    for row in
        known("covering-arrays.tsv").into_iter().filter(|row| project.path(&row["model"]).exists())
    {
        let model = format!("{} --strength {}", row["model"], row["strength"]);
        let generate = |options: &str| {
            let time = milliseconds(|| {
                drop(
                    project
                        .run(&format!("model generate {model} {options} -o suite.csv"))
                        .assert_success(),
                );
            });
            let tests = project
                .run(&format!("model coverage {model} suite.csv --format json"))
                .assert_success()
                .json()["tests"]
                .clone();
            format!("{tests} | {:.2}", time / 1000.0)
        };
        let peer = ["tca_rows", "fastca_rows"]
            .iter()
            .filter_map(|column| row[*column].parse::<u32>().ok())
            .min();
        let limit = row["search_cpu_s"].parse::<f64>().unwrap() / 2.0;
        println!(
            "| {} | {} | {} | {} | {} | {} | {} | {} | {} |",
            Path::new(&row["model"]).file_stem().unwrap().display(),
            row["strength"],
            row["pict_rows"],
            row["acts_rows_published"],
            generate(""),
            peer.map_or("fail".into(), |rows| rows.to_string()),
            row["search_cpu_s"],
            generate(&format!("--time-limit {limit}")),
            row["best_rows_published"],
        );
    }
}

/// Prints those that take over a second, or are refused.
fn whole_corpus(project: &Project) {
    let mut verified = 0;
    println!("\n| Model | Suite | s | MB |\n|---|---|---|---|");
    for name in project.files().into_keys().filter(|name| name.parent() != Some(Path::new(""))) {
        let (name, plain) = (name.display(), "model.txt");
        project.write(plain, project.bytes(&name.to_string()));
        let (ProcessOutput { status, stderr, .. }, seconds, megabytes) = support::observe(
            project,
            &format!("model generate {plain} --from-scratch -o suite.csv"),
        );
        if status == 0 {
            project.run(&format!("model coverage {plain} suite.csv")).assert_success();
            verified += 1;
        }
        if status != 0 || seconds > 1.0 {
            println!("| {name} | {} | {seconds:.1} | {megabytes:.0} |", stderr.trim());
        }
    }
    println!("\n{verified} suites are verified");
}
