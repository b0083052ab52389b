//! Times reading a matrix, and building one beside the handbook's sequential loop.

mod support;

use std::process::Command;

use faultsmith::matrix::MatrixFile;
use faultsmith::text::disk;
use support::project::Project;
use support::{inputs, median, milliseconds};

const FAULTS: usize = 20;
const TESTS: usize = 1_000;

/// For each fault: cut the header down to it, build, run a script of the tests, and `cmp`.
const HANDBOOK: &str = r#"
mkdir source outputs original
cp v/* source
awk '{ print "source/main " $0 " > outputs/t" NR " 2>&1" }' universe > tests.sh
(cd source && : > FaultSeeds.h && cc -o main main.c) && sh tests.sh && mv outputs/* original
for id in $(cut -d' ' -f2 v/FaultSeeds.h); do
    (cd source && echo '#define' $id > FaultSeeds.h && cc -o main main.c) && sh tests.sh
    for test in $(seq "$(wc -l < universe)"); do
        cmp -s original/t$test outputs/t$test; printf %s $?
    done
done"#;

fn main() {
    reading();
    building();
}

fn reading() {
    println!("| Tests × faults | Bytes | `matrix report` ms |\n|---|---|---|");
    for tests in [1_608, 16_080] {
        let text = inputs::matrix(tests, 41).replace('\t', "       ");
        let project = Project::new(&[("fault-matrix", &text)]);
        let report = || drop(project.run("matrix report fault-matrix").assert_success());
        let time = median((0..15).map(|_| milliseconds(report)).collect());
        println!("| {tests} × 41 | {} | {time:.1} |", text.len());
    }
}

fn building() {
    let block = |n| format!("#ifdef F_{n}\n    if (sum % 97 == {n}) sum++;\n#endif\n");
    let source = format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include \"FaultSeeds.h\"\n\
         int main(int argc, char **argv) {{\n    int sum = atoi(argv[1]) * atoi(argv[2]);\n{}\
         printf(\"%d\\n\", sum);\n}}\n",
        (1..=FAULTS).map(block).collect::<String>()
    );
    let project = Project::new(&[
        ("v/main.c", &source),
        ("v/FaultSeeds.h", &(1..=FAULTS).map(|n| format!("//#define F_{n}\n")).collect::<String>()),
        ("universe", &(0..TESTS).map(|n| format!("{n} {}\n", n % 13)).collect::<String>()),
        (
            "faultsmith.toml",
            "[matrix]\nbuild = 'cc -o main main.c'\nprogram = 'main'\nuniverse = 'universe'\ncache = 'cache'",
        ),
    ]);
    let mut cells = Vec::new();
    let handbook = milliseconds(|| {
        cells = Command::new("sh")
            .args(["-c", HANDBOOK])
            .current_dir(project.root())
            .output()
            .unwrap()
            .stdout;
    });
    let [first, again] = [(); 2].map(|()| {
        milliseconds(|| drop(project.run("matrix run -C v -o fault-matrix").assert_success()))
    });

    let matrix = MatrixFile::new(disk::read(&project.path("fault-matrix")).unwrap()).matrix;
    let ours = matrix
        .columns()
        .iter()
        .flat_map(|found| (0..TESTS).map(|test| b'0' + u8::from(found[test])));
    assert!(ours.eq(cells), "the two matrices differ");
    println!(
        "\n| Cells | Handbook ms | `matrix run` ms | Ratio | Again ms |\n|---|---|---|---|---|"
    );
    println!(
        "| {} | {handbook:.0} | {first:.0} | {:.1} | {again:.0} |",
        FAULTS * TESTS,
        handbook / first
    );
}
