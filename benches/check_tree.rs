//! Times `faultsmith check` on a seeded version of 3,000 files, beside `grep -r '#if'`.

mod support;

use std::process::Command;

use support::project::Project;
use support::{FAULTSMITH, inputs, median, milliseconds};

const FILES: usize = 3_000;
const RUNS: usize = 15;

fn main() {
    println!("| Files | `grep` ms | `check` ms | Ratio |\n|---|---|---|---|");
    for (lines, has_conditionals) in [(100, true), (500, true), (500, false)] {
        let project = Project::new(&[]);
        let (mut header, mut record) = (String::new(), String::new());
        for file in 0..FILES {
            let name = format!("module{}/file{file}.c", file / 50);
            let fault = (file % 100 == 0).then(|| format!("F_AB_{file}"));
            let functions =
                (0..lines / 10).map(|n| inputs::c_function(n, fault.as_deref().filter(|_| n == 1)));
            let functions = functions.map(|code| {
                if has_conditionals || fault.is_some() { code } else { code.replace('#', "// ") }
            });
            project.write(
                &name,
                functions.fold("#include \"../FaultSeeds.h\"\n".to_owned(), |all, one| all + &one),
            );
            if let Some(id) = fault {
                header += &format!("//#define {id}\n");
                record += &format!("{id} 1 {name}\n");
            }
        }
        project.write("FaultSeeds.h", header);
        project.write("FaultSeeds.org", record);

        // Output is captured, since grep stops at its first match when it writes to /dev/null.
        let time = |program: &str, arguments: &[&str]| {
            let mut command = Command::new(program);
            command.current_dir(project.root()).args(arguments);
            milliseconds(|| assert!(command.output().unwrap().status.success()))
        };
        let runs = (0..RUNS)
            .map(|_| (time("grep", &["-r", "#if", "."]), time(FAULTSMITH, &["check", "--strict"])));
        let (grep, check): (Vec<_>, Vec<_>) = runs.unzip();
        let (grep, check) = (median(grep), median(check));
        let kind = if has_conditionals { "a conditional in every 10" } else { "no conditionals" };
        println!("| {lines} lines, {kind} | {grep:.0} | {check:.0} | {:.2} |", check / grep);
    }
}
