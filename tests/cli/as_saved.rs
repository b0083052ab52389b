//! Each reader gives the clean file's result for a file as people really save it.

use crate::support::project::Project;

/// A file, a comment with accents for it, words of its format, and a command that shows what was read.
const READERS: [(&str, &str, &[&str], &str); 14] = [
    ("models/checkout.acts", "-- é", &["[Parameter]", "(enum)", "true"], GENERATE),
    ("m.xml", "<!-- é -->", &[], "model generate m.xml"),
    ("suite.csv", "", &["Browser", "Linux"], "model coverage models/checkout.acts suite.csv"),
    ("faults/FaultSeeds.h", "/* é */", &[], LIST),
    ("faults/FaultSeeds.org", "# é", &[], "check faults --format short"),
    ("faults/leap.c", "/* é */", &[], LIST),
    ("machines/turnstile.kiss2", "# é", &[".i ", ".r "], "fsm derive machines/turnstile.kiss2"),
    ("machines/door.dot", "// é", &["digraph"], "fsm derive machines/door.dot"),
    ("suite.txt", "# é", &[], "fsm coverage machines/door.dot suite.txt --faults transfer"),
    ("steps.csv", "", &["input"], "fsm coverage machines/door.dot steps.csv"),
    ("suite.json", "", &[], "fsm coverage machines/door.dot suite.json"),
    ("n.blif", "# é", &[".names"], "fsm derive m.kiss2 --faults stuck-at --netlist n.blif"),
    ("fault-matrix", "", &["listtests", "unitest"], "matrix prioritize fault-matrix"),
    ("faultsmith.toml", "# é", &[], "check models --format short"),
];
const GENERATE: &str = "model generate models/checkout.acts";
const LIST: &str = "fault list -C faults";

fn project() -> Project {
    let project = Project::from_examples();
    project.write("m.kiss2", "0 a a 0\n1 a a 1\n");
    project.write("n.blif", ".inputs x\n.outputs y\n.names x y\n1 1\n");
    let cells = "unitest0:\nv1:\n 0\nunitest1:\nv1:\n 1\n";
    project.write("fault-matrix", format!(" 1 listversions\n 2 listtests\na\nb\n{cells}"));
    project.write("faultsmith.toml", "[rules]\nnon-cnf-constraint = 'hint'\n");
    project.write("faults/FaultSeeds.org", "F_AB_1 1 leap.c\nF_AB_2 3 leap.c\n");
    for command in [
        "model convert models/checkout.acts --to xml -o m.xml",
        "model generate models/checkout.acts -o suite.csv",
        "fsm derive machines/door.dot -o suite.txt",
        "fsm derive machines/door.dot --format csv -o steps.csv",
        "fsm derive machines/door.dot --format json -o suite.json",
    ] {
        project.run(command).assert_success();
    }
    project
}

fn forms(clean: &str, comment: &str, words: &[&str]) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let commented = format!("{clean}{comment}\n");
    let shouted = words.iter().fold(clean.to_owned(), |text, word| {
        assert!(text.contains(word), "{word}");
        text.replace(word, &word.to_uppercase())
    });
    // A blank inside quotes or a cell is the user's own, and no one retypes XML's declaration.
    let tabbed = clean.split_inclusive('\n').map(|line| match line.split_once(['"', ',', '?']) {
        Some((start, _)) => start.replace(' ', "\t") + &line[start.len()..],
        None => line.replace(' ', "\t"),
    });
    vec![
        ("CRLF", clean.replace('\n', "\r\n").into()),
        ("a byte order mark", format!("\u{feff}{clean}").into()),
        ("UTF-16", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("Latin-1", commented.chars().map(|character| character as u8).collect()),
        ("accents", commented.into()),
        ("tabs", tabbed.collect::<String>().into()),
        ("capitals", shouted.into()),
        ("trailing blanks", clean.replace('\n', " \t\n").into()),
        ("no last line end", clean.trim_end().into()),
    ]
}

#[test]
fn every_form_of_every_file_gives_the_clean_result() {
    let (project, mut misread) = (project(), Vec::new());
    for (name, comment, words, command) in READERS {
        let (clean, expected) = (project.read(name), project.run(command));
        assert!(expected.status < 2 && !expected.stdout.is_empty(), "{name}: {}", expected.stderr);
        for (form, bytes) in forms(&clean, comment, words) {
            project.write(name, bytes);
            let outcome = project.run(command);
            let printed = outcome.stdout.to_lowercase();
            if (outcome.status, printed) != (expected.status, expected.stdout.to_lowercase()) {
                misread
                    .push(format!("{name} with {form}: {:.200}{}", outcome.stdout, outcome.stderr));
            }
        }
        project.write(name, clean);
    }
    assert!(misread.is_empty(), "{misread:#?}");
}
