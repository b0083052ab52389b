//! The length of the default suites, and the time of the whole command, beside other tools' results.

mod support;

use support::machines::{PAIR, corpus, derive, geometric_mean, mean, sizes, write_pair};
use support::project::Project;
use support::{Cells, known, median, observe, percentile};

const PAIRS: u64 = 50;

fn main() {
    alone();
    random_pairs();
    benchmark_pairs();
    large();
}

fn alone() {
    let (project, mut ratios) = (corpus("bench"), Vec::new());
    println!(
        "| Machine | K | Best peer | Ours | Ratio | Peer's s | Our s |\n|---|---|---|---|---|---|---|"
    );
    for row in known("complete-suites.tsv") {
        let (name, extra, peer) = (&row["machine"], &row["extra_states"], &row["shortest_length"]);
        let run = || derive(&project, &format!("{name}.dot --extra-states {extra}")).unwrap();
        let (length, seconds) = (run().0, median((0..5).map(|_| run().1).collect()) / 1000.0);
        let ratio = length / peer.parse::<f64>().unwrap();
        println!(
            "| {name} | {extra} | {peer} | {length} | {ratio:.2} | {} | {seconds:.2} |",
            row["cpu_s"]
        );
        ratios.push(ratio);
    }
    println!("\nGeometric mean: {:.3}\n", geometric_mean(&ratios));
}

fn random_pairs() {
    let (project, mut ratios, mut times) = (Project::new(&[]), Vec::new(), Vec::new());
    for (index, row) in (0..).zip(known("context-random.tsv")) {
        let lengths = (0..PAIRS).map(|pair| {
            write_pair(&project, 1_000 * index + pair, sizes(&row));
            let (length, time) = derive(&project, PAIR).unwrap();
            times.push(time);
            length
        });
        ratios.push(mean(lengths) / row["baseline_mean"].parse::<f64>().unwrap());
    }
    let [least, most] = [0, 100].map(|percent| percentile(ratios.clone(), percent));
    println!(
        "Random pairs, share of the baseline: {:.3}, from {least:.2} to {most:.2}",
        geometric_mean(&ratios)
    );
    println!(
        "Each takes {:.0} ms at the median, and at most {:.0} ms\n",
        median(times.clone()),
        percentile(times, 100)
    );
}

fn benchmark_pairs() {
    let project = corpus("kiss2");
    println!("| Head | Tail | Baseline | Ours | ms |\n|---|---|---|---|---|");
    for row in known("context-benchmarks.tsv") {
        let (head, tail) = (&row["head"], &row["tail"]);
        let (length, time) =
            derive(&project, &format!("{head}.kiss2 --context {tail}.kiss2")).unwrap();
        println!("| {head} | {tail} | {} | {length} | {time:.0} |", row["baseline_median"]);
    }
}

fn large() {
    let project = Project::new(&[]);
    let times = (0..10).map(|seed| {
        write_pair(&project, seed, [64, 8, 32, 4, 2]);
        derive(&project, PAIR).unwrap().1
    });
    println!(
        "\nA 64 × 8 head with a 32 × 4 tail: at most {:.2} s",
        percentile(times.collect(), 100) / 1000.0
    );

    for outputs in [2, 10] {
        project.write("large.dot", Cells::random(0, 10_000, 10, outputs).dot());
        let (outcome, seconds, megabytes) = observe(&project, "fsm derive large.dot -o suite.txt");
        outcome.assert_success();
        println!("10,000 states, 10 inputs, {outputs} outputs: {seconds:.2} s, {megabytes:.0} MB");
    }
}
