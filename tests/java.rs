//! The handbook's own example, from two seeders to a running program. Needs `javac` and `java`.

mod support;

use std::process::Command;

use support::project::Project;

const A: &str = "public class A {
    public static void main(String[] arguments) {
        int first = 1;
        int second = 2;
        System.out.println(first + \" \" + second + \" \" + B.rest());
    }
}
";
const B: &str = "class B {
    static String rest() {
        int third = 3;
        int fourth = 4;
        int fifth = 5;
        return third + \" \" + fourth + \" \" + fifth;
    }
}
";
const CATALOGUE: &str =
    "#define F_A_HD_1\n#define F_A_AK_1\n#define F_B_HD_1\n#define F_B_HD_2\n#define F_B_AK_1\n";
const RECORD: &str =
    "F_A_HD_1 1 A.cpp\nF_A_AK_1 2 A.cpp\nF_B_HD_1 1 B.cpp\nF_B_HD_2 2 B.cpp\nF_B_AK_1 3 B.cpp\n";
/// Each fault, the file that it is in, and the variable that it sets to 0.
const FAULTS: [(&str, &str, &str); 5] = [
    ("F_A_HD_1", "A", "first"),
    ("F_A_AK_1", "A", "second"),
    ("F_B_HD_1", "B", "third"),
    ("F_B_HD_2", "B", "fourth"),
    ("F_B_AK_1", "B", "fifth"),
];

fn output_of(project: &Project, directory: &str) -> String {
    let compiled = Command::new("javac")
        .current_dir(project.path(directory))
        .args(["-d", "../classes", "A.java", "B.java"])
        .status();
    assert!(compiled.unwrap().success());
    let output = Command::new("java")
        .current_dir(project.root())
        .args(["-cp", "classes", "A"])
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn expected_output(fault: usize) -> String {
    (0..5)
        .map(|index| if index == fault { 0 } else { index + 1 }.to_string())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The source as the handbook writes it, with its unquoted include.
fn by_hand(name: &str, java: &str) -> String {
    let mut source = format!("#include FaultSeeds.h\n{java}");
    for (id, _, variable) in FAULTS.iter().filter(|fault| fault.1 == name) {
        let line = java.lines().find(|line| line.contains(&format!("int {variable}"))).unwrap();
        source = source
            .replace(line, &format!("#ifdef {id}\nint {variable} = 0;\n#else\n{line}\n#endif"));
    }
    source
}

#[test]
fn the_handbooks_example_is_clean_and_each_of_its_faults_runs() {
    let project = Project::new(&[
        ("v1/A.java", A),
        ("v1/B.java", B),
        ("v1/A.cpp", &by_hand("A", A)),
        ("v1/B.cpp", &by_hand("B", B)),
        ("v1/FaultSeeds.h", CATALOGUE),
        ("v1/FaultSeeds.org", RECORD),
    ]);
    assert_eq!(project.run("check").assert_success().stdout, "");

    project.run("fault toggle F_B_HD_2 -C v1").assert_success();
    assert_eq!(output_of(&project, "v1"), expected_output(3));
    project.run("fault apply F_A_AK_1 -C v1 --equalize --out variant").assert_success();
    assert_eq!(output_of(&project, "variant"), expected_output(1));
}

#[test]
fn two_seeders_copies_are_joined_and_toggled() {
    let project =
        Project::new(&[("HD/A.java", A), ("HD/B.java", B), ("AK/A.java", A), ("AK/B.java", B)]);
    for (id, class, variable) in FAULTS {
        let (seeder, declaration) = (&id[4..6], format!("int {variable} = "));
        let line = 1 + project
            .read(&format!("{seeder}/{class}.java"))
            .lines()
            .position(|line| line.contains(&declaration))
            .unwrap();
        let output = project
            .run(&format!("fault seed {seeder}/{class}.java:{line} --initials {seeder}"))
            .assert_success();
        assert_eq!(output.stdout.trim(), id);
        let source = format!("{seeder}/{class}.cpp");
        project.write(
            &source,
            project.read(&source).replacen(&declaration, &format!("{declaration}0 * "), 1),
        );
    }

    project.run("fault join HD AK --out v1").assert_success();

    let sorted =
        |text: &str| text.lines().map(String::from).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(sorted(&project.read("v1/FaultSeeds.org")), sorted(RECORD));
    assert_eq!(project.run("check v1").assert_success().stdout, "");
    let joined = project.files();
    for (index, (id, ..)) in FAULTS.iter().enumerate() {
        project.run(&format!("fault toggle {id} -C v1")).assert_success();
        assert_eq!(output_of(&project, "v1"), expected_output(index));
    }
    project.run("fault off -C v1").assert_success();
    assert!(project.files().iter().filter(|(path, _)| !path.starts_with("classes")).eq(&joined));
}

#[test]
fn a_product_lines_features_are_resolved() {
    let source = by_hand("A", A)
        .replace("        System", "#ifdef LOUD\nfirst += 100;\n#endif\n        System");
    let project = Project::new(&[
        ("v1/A.cpp", &source),
        ("v1/B.java", B),
        ("v1/FaultSeeds.h", "F_A_HD_1 1 A.cpp\n"),
    ]);
    project.run("fault apply F_A_HD_1 -C v1 --define LOUD --out loud").assert_success();
    assert_eq!(output_of(&project, "loud"), "100 2 3 4 5");
    project
        .run("fault apply -C v1 --define LOAD --out loud")
        .assert_refused("did you mean `LOUD`?");
}

#[test]
fn a_matrix_of_java_faults_has_each_kind_of_detection_and_resumes() {
    let faults = [
        "if (word.equals(\"throw\")) throw new IllegalStateException();",
        "while (word.equals(\"hang\")) Thread.sleep(1000);",
        "while (word.equals(\"flood\")) System.out.println(\"y\".repeat(999));",
        "not Java",
        "\n\n",
    ];
    let blocks: String =
        (1..).zip(faults).map(|(n, code)| format!("#ifdef F_{n}\n{code}\n#endif\n")).collect();
    let source = format!(
        "public class A {{\npublic static void main(String[] words) throws Exception {{\n\
         String word = words[0];\n{blocks}\
         if (word.equals(\"time\")) System.out.println(System.nanoTime());\n\
         new Exception(word).printStackTrace();\n}}\n}}\n"
    );
    let project = Project::new(&[
        ("v/A.cpp", &source),
        ("v/FaultSeeds.h", &(1..=5).map(|n| format!("F_{n} {n} A.cpp\n")).collect::<String>()),
        ("v/universe", "CLASSPATH=../source\n-P[A throw]\n-P[A hang]\n-P[A flood]\n-P[A time]\n"),
        (
            "faultsmith.toml",
            "[matrix]\nbuild = 'javac A.java'\ncommand = 'java'\nmax-output = 1\ncache = 'cache'",
        ),
    ]);
    for summary in ["16 cells run", "0 cells run, 12 reused"] {
        let outcome = project.run("matrix run -o v/fault-matrix").assert_status(1);
        assert!(outcome.stderr.contains(summary), "{}", outcome.stderr);
        let saved: serde_json::Value =
            serde_json::from_str(&project.read("v/fault-matrix.columns.json")).unwrap();
        let expected = serde_json::json!([[{"output": [0]}, {"hang": [1]}, {"flood": [2]}, {}], {"3": "unstable"}, ["F_4"]]);
        let run = &saved["run"];
        assert_eq!(
            serde_json::json!([run["detections"], run["ignoredTests"], run["notBuilt"]]),
            expected
        );
    }
}
