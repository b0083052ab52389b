//! Reruns the four tables of Koufareva, Trenkaev and Yevtushenko, "Experimental comparison of test
//! derivation methods for an embedded FSM" (2003). Each cell has our figure, then the paper's.

mod support;

use serde_json::Value;
use support::known;
use support::machines::{PAIR, corpus, coverage, derive_in_time, mean, sizes, write_pair};
use support::project::Project;

/// The lengths for stuck-at faults and permutations, and a tour's coverage of each.
const TABLE_1: [(&str, [&str; 4]); 18] = [
    ("bbara", ["139", "1876", "95.6", "100"]),
    ("bbtas", ["124", "60", "74.2", "100"]),
    ("beecount", ["105", "26", "100", "100"]),
    ("dk14", ["97", "12", "100", "100"]),
    ("dk15", ["89", "10", "100", "100"]),
    ("dk17", ["99", "8", "97.5", "100"]),
    ("dk27", ["39", "9", "90", "100"]),
    ("dk512", ["105", "13", "89.5", "100"]),
    ("donfile", ["119", "522", "100", "97.2"]),
    ("ex2", ["19", "11", "99.2", "100"]),
    ("ex3", ["20", "10", "98.5", "100"]),
    ("ex5", ["33", "6", "93.6", "100"]),
    ("ex6", ["84", "-", "100", "-"]),
    ("ex7", ["22", "9", "96.5", "100"]),
    ("lion", ["38", "7", "100", "100"]),
    ("lion9", ["107", "13", "95.3", "100"]),
    ("mc", ["103", "16", "100", "100"]),
    ("modulo12", ["19", "76", "100", "85"]),
];

/// The sizes, the length of the head's tour, and its coverage.
const TABLE_2: [([usize; 5], u32, u32); 5] = [
    ([5, 4, 5, 4, 4], 51, 79),
    ([10, 4, 10, 4, 4], 115, 79),
    ([10, 7, 8, 5, 3], 210, 70),
    ([12, 5, 12, 6, 7], 177, 85),
    ([10, 10, 10, 10, 10], 270, 83),
];

/// The lengths by the mutation machine and by the embedded equivalent.
const TABLE_4: [[&str; 4]; 11] = [
    ["shiftreg", "dk27", "483", "67"],
    ["bbtas", "dk17", "597", "299"],
    ["bbara", "dk17", "2059", "1382"],
    ["dk27", "dk17", "280", "98"],
    ["donfile", "shiftreg", "86", "20"],
    ["dk16", "dk15", "1847", "511"],
    ["ex2", "ex3", "-", "1589"],
    ["ex3", "ex5", "-", "64"],
    ["ex5", "ex7", "-", "523"],
    ["ex2", "ex7", "-", "585"],
    ["lion", "dk27", "-", "99"],
];

fn main() {
    tours_of_circuits();
    tours_in_context();
    random_pairs();
    benchmark_pairs();
}

fn header(title: &str, columns: &[&str]) {
    println!("\n## {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn length(project: &Project, arguments: &str) -> String {
    derive_in_time(project, arguments).map_or("-".into(), |(length, _)| length.to_string())
}

/// Of the faults that a test can find, and of all.
fn percentages(coverage: &Value) -> [Option<f64>; 2] {
    let [survivors, masked] =
        ["survivors", "masked"].map(|key| coverage[key].as_array().unwrap().len() as f64);
    let found = coverage["found"].as_f64().unwrap();
    [survivors, survivors + masked]
        .map(|missed| (found + missed > 0.0).then(|| 100.0 * found / (found + missed)))
}

fn tours_of_circuits() {
    header(
        "Table 1",
        &[
            "Machine",
            "Stuck-at suite",
            "Permutation suite",
            "Tour",
            "Tour's stuck-at %",
            "Tour's permutation %",
        ],
    );
    let (project, netlists, tours) = (corpus("kiss2"), corpus("blif"), known("tours.tsv"));
    for (name, paper) in TABLE_1 {
        project.write("circuit.blif", netlists.bytes(&format!("{name}.blif")));
        let machine = format!("{name}.kiss2");
        let faults = ["stuck-at", "input-permutation"]
            .map(|kind| format!("--faults {kind} --netlist circuit.blif"));
        let [stuck, permuted] =
            faults.each_ref().map(|faults| length(&project, &format!("{machine} {faults}")));
        let tour = length(&project, &format!("{machine} --method tour"));
        let share = |faults: &String| {
            percentages(&coverage(&project, &machine, faults))[0]
                .map_or("-".into(), |it| format!("{it:.1}"))
        };
        let [stuck_share, permuted_share] = faults.each_ref().map(share);
        let paper_tour = &tours.iter().find(|row| row["machine"] == name).unwrap()["paper_length"];
        println!(
            "| {name} | {stuck} ({}) | {permuted} ({}) | {tour} ({paper_tour}) | {stuck_share} ({}) | {permuted_share} ({}) |",
            paper[0], paper[1], paper[2], paper[3],
        );
    }
}

fn tours_in_context() {
    header("Table 2", &["Head", "Tail", "Tour", "% of all faults", "% of unmasked faults"]);
    let project = Project::new(&[]);
    for (sizes @ [states, inputs, tail_states, signals, outputs], paper_length, paper_share) in
        TABLE_2
    {
        let run = |seed| {
            write_pair(&project, seed, sizes);
            let (length, _) = derive_in_time(&project, &format!("{PAIR} --method tour")).unwrap();
            (length, percentages(&coverage(&project, PAIR, "")))
        };
        let runs: Vec<_> = (0..100).map(run).collect();
        let [unmasked, all] = [0, 1].map(|which| mean(runs.iter().filter_map(|run| run.1[which])));
        println!(
            "| {states} × {inputs} × {signals} | {tail_states} × {signals} × {outputs} | {:.0} ({paper_length}) | {all:.1} ({paper_share}) | {unmasked:.1} |",
            mean(runs.iter().map(|run| run.0)),
        );
    }
}

fn random_pairs() {
    header(
        "Table 3",
        &[
            "Head",
            "Tail",
            "Enumeration",
            "Mutation machine",
            "Embedded equivalent",
            "W-method",
            "`complete`",
        ],
    );
    let project = Project::new(&[]);
    for row in known("context-random.tsv") {
        let cell = |method: &str| {
            let lengths = (0..10).map(|seed| {
                write_pair(&project, seed, sizes(&row));
                derive_in_time(&project, &format!("{PAIR} --method {method}"))
                    .map(|(length, _)| length)
            });
            lengths
                .collect::<Option<Vec<_>>>()
                .map_or("-".into(), |all| format!("{:.0}", mean(all)))
        };
        let columns =
            ["enumeration", "mutation_machine", "embedded_equivalent", "w_method"].map(|column| {
                let method = column.trim_end_matches("_method").replace('_', "-");
                format!("{} ({})", cell(&method), row[&format!("paper_{column}")])
            });
        let [states, inputs, tail_states, signals, _] = sizes(&row);
        println!(
            "| {states} × {inputs} | {tail_states} × {signals} | {} | {} |",
            columns.join(" | "),
            cell("complete")
        );
    }
}

fn benchmark_pairs() {
    header("Table 4", &["Head", "Tail", "Mutation machine", "Embedded equivalent", "`complete`"]);
    let project = corpus("kiss2");
    for [head, tail, paper_mutation, paper_embedded] in TABLE_4 {
        // A head must say what the tail gets, so each `-` of an output becomes 0.
        let table = project.read(&format!("{head}.kiss2"));
        let rows = table.lines().map(|row| match row.trim_end().rsplit_once(' ') {
            Some((start, output)) => format!("{start} {}\n", output.replace('-', "0")),
            None => format!("{row}\n"),
        });
        project.write("head.kiss2", rows.collect::<String>());
        let [mutation, embedded, complete] =
            ["mutation-machine", "embedded-equivalent", "complete"].map(|method| {
                length(&project, &format!("head.kiss2 --context {tail}.kiss2 --method {method}"))
            });
        println!(
            "| {head} | {tail} | {mutation} ({paper_mutation}) | {embedded} ({paper_embedded}) | {complete} |"
        );
    }
}
