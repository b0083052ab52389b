//! The program that `fuzz/run` builds. `FAULTSMITH_FUZZ` names the parser.
#![no_main]

mod editing;
#[path = "../src/lsp/framing.rs"]
mod framing;

use std::sync::LazyLock;

use faultsmith::acts::{Model, covering};
use faultsmith::fsm::coverage::Circuit;
use faultsmith::fsm::{MachineFile, WrittenSuite};
use faultsmith::task::Task;
use faultsmith::text::{TextFile, disk};

const MODEL: &str = include_str!("../examples/models/checkout.acts");
const MACHINE: &str = include_str!("../examples/machines/turnstile.kiss2");
const VERSION: [(&str, &str); 3] = [
    ("FaultSeeds.h", include_str!("../examples/faults/FaultSeeds.h")),
    ("FaultSeeds.org", include_str!("../examples/faults/FaultSeeds.org")),
    ("leap.c", include_str!("../examples/faults/leap.c")),
];

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("FAULTSMITH_FUZZ").unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = disk::decode(bytes);
    let is_odd = bytes.len() % 2 == 1;
    match PARSER.as_str() {
        "acts" => editing::work_on("m.acts", &text, &[]),
        "xml" => editing::work_on("m.xml", &text, &[]),
        "kiss2" => editing::work_on("m.kiss2", &text, &[]),
        "dot" => editing::work_on("m.dot", &text, &[]),
        "list" => editing::work_on(VERSION[usize::from(is_odd)].0, &text, &VERSION),
        "source" => editing::work_on(if is_odd { "leap.c" } else { "Leap.cpp" }, &text, &VERSION),
        "matrix" => editing::work_on("fault-matrix", &text, &VERSION),
        "universe" => {
            editing::work_on(if is_odd { "universe" } else { "universe.esc" }, &text, &[]);
        }
        "blif" => drop(Circuit::of_blif(&text)),
        "suite" => read_suite(&text),
        "table" => read_table(&text),
        "framing" => read_messages(bytes),
        other => panic!("there is no parser `{other}`"),
    }
});

fn read_suite(text: &str) {
    let Ok(suite) = WrittenSuite::parse(text) else { return };
    let file = MachineFile::new(TextFile::new(std::path::Path::new("m.kiss2"), MACHINE));
    if let Ok(loaded) = file.load(&suite.inputs(), &Task::default()) {
        drop(suite.tests(&loaded.machine));
    }
}

fn read_table(text: &str) {
    static TESTED: LazyLock<Model> =
        LazyLock::new(|| Model::new(TextFile::new(std::path::Path::new("m.acts"), MODEL), None));
    drop(covering::measure(&TESTED, text, "1".parse().unwrap(), &Task::default()));
}

fn read_messages(bytes: &[u8]) {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let mut repaired = framing::repair_messages(std::io::Cursor::new(bytes.to_vec()));
        tokio::io::copy(&mut repaired, &mut tokio::io::sink()).await.unwrap();
    });
}
