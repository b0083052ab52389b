use expect_test::expect;

use crate::support::project::Project;

const MODEL: &str = "[Parameter]\nOS (enum) : Linux, macOS\nZoom (enum) : 1.50, 2.0\nGuest (bool) : true, false\n\
                     [Constraint]\nC1: OS = \"macOS\" => Guest\n";

fn unconstrained(parameters: usize, values: &str) -> Project {
    let lines: String =
        (0..parameters).map(|index| format!("p{index} (int) : {values}\n")).collect();
    Project::new(&[("m.acts", &format!("[Parameter]\n{lines}"))])
}

#[test]
fn the_same_seed_gives_the_same_suite() {
    let project = unconstrained(12, "1, 2, 3");
    let suite =
        |seed| project.run(&format!("model generate m.acts --seed {seed}")).assert_success().stdout;
    let first = suite(1);
    assert_eq!(first, suite(1));
    assert_ne!(first, suite(2));
}

#[test]
fn a_time_limit_ends_at_the_lower_bound() {
    let outcome =
        unconstrained(4, "1, 2, 3").run("model generate m.acts --time-limit 3600").assert_success();
    assert_eq!(outcome.stderr, "Generated 9 tests of strength 2; no suite is smaller.\n");
}

#[test]
fn values_stay_text_and_auxiliaries_stay_out() {
    let model =
        "[Parameter]\na (enum) : #1, say \"hi\"\nb (enum) : 007\n[Auxiliar]\nz (enum) : T, F\n";
    let project = Project::new(&[("m.acts", model)]);
    let suite = project.run("model generate m.acts").assert_success().stdout;
    assert_eq!(suite, "a,b\n\"#1\",007\n\"say \"\"hi\"\"\",007\n");
    project.write("suite.csv", suite);
    project.run("model coverage m.acts suite.csv").assert_success();
    let json = project.run("model generate m.acts --format json").json();
    assert_eq!(json["tests"][1], serde_json::json!(["say \"hi\"", "007"]));
}

#[test]
fn a_model_in_xml_gives_the_same_suite() {
    let project = Project::new(&[("m.acts", MODEL)]);
    project.run("model convert m.acts --to xml -o m.xml").assert_success();
    assert_eq!(
        project.run("model generate m.xml").assert_success().stdout,
        project.run("model generate m.acts").stdout
    );
}

#[test]
fn what_cannot_be_generated_says_why() {
    let project = Project::new(&[
        ("conflict.acts", &format!("{MODEL}C2: OS = \"macOS\"\nC3: !Guest\n")),
        ("typo.acts", &format!("{MODEL}Gust\n")),
        ("seeded.acts", &format!("{MODEL}[Test Set]\nmacOS, *, false\n")),
    ]);
    project.run("model generate conflict.acts").assert_refused(
        "conflict.acts: line 6: no test can meet this constraint together with `C2` and `C3`",
    );
    project.run("model generate typo.acts").assert_refused("line 7: there is no parameter `Gust`");
    project.run("model generate seeded.acts").assert_refused("line 8: this test breaks `C1`");
    project.run("model generate seeded.acts --from-scratch").assert_success();
    project
        .run("model generate seeded.acts --strength 7")
        .assert_refused("a strength is from 1 to 6");
    unconstrained(100, "1, 2, 3")
        .run("model generate m.acts --strength 6")
        .assert_refused("it has 869006199600 tuples");
}

#[test]
fn a_suite_is_measured_however_it_was_saved() {
    let project = Project::new(&[("m.acts", MODEL)]);
    let report = |suite: &[u8]| {
        project.write("suite.csv", suite);
        project.run("model coverage m.acts suite.csv").assert_status(1).stdout
    };
    let clean = report(b"# By hand\n\nOS,Zoom,Guest\nLinux,1.50,true\nLinux,2.0,false\nmacOS,*,true\nmacOS,2.0,false\nLinus,2.0,true\n");
    expect![[r#"
        Suite: 5 tests
        suite.csv:7: this test breaks `C1`
        suite.csv:8: this test has `Linus`, which is no value of `OS`; did you mean `Linux`?
        Covered: 7 of 11 valid pairs (63.6%)
        Missing: 4
          OS = macOS, Zoom = 1.50
          OS = macOS, Zoom = 2.0
          Zoom = 1.50, Guest = false
          Zoom = 2.0, Guest = true
        Forbidden: 1
          OS = macOS, Guest = false
    "#]]
    .assert_eq(&clean);

    let saved = "\u{feff}Tests by OS;;\r\n;;\r\nguest; os ;ZOOM\r\nTRUE;linux;1,5\r\nFALSE;Linux;2\r\nTRUE;macOS;\r\nFALSE;macOS;2\r\nTRUE;Linus;2\r\n;;\r\n";
    assert_eq!(report(saved.as_bytes()), clean);
    let unicode_text: Vec<_> =
        saved.replace(';', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(report(&unicode_text), clean);

    project.write("suite.csv", "Linux,2.0,true\n");
    project.run("model coverage m.acts suite.csv").assert_refused("no header of parameters' names");
}

#[test]
fn respelt_values_are_read_back_and_unseen_differences_are_named() {
    let model = "[Parameter]\ncity (enum) : New York, Zürich\nrate (enum) : 5, 5%\nb (boolean) : true, false\n";
    let project = Project::new(&[("m.acts", model)]);
    let report = |suite: &[u8]| {
        project.write("suite.csv", [b"city;rate;b\n", suite].concat());
        project.run("model coverage m.acts suite.csv").stdout
    };
    assert_eq!(
        report("Zürich;5,00 %;WAHR\nNew York;5,0;FALSCH\n".as_bytes()),
        report("Zürich;5%;true\nNew York;5;false\n".as_bytes())
    );
    assert!(report(b"Z\xfcrich;5;true").contains("(with a byte that is not UTF-8)"));
    assert!(report(b"New\xc2\xa0York;5;true").contains("(with a no-break space)"));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_the_best_suite() {
    let project = unconstrained(30, "1, 2, 3");
    // The search's threads show that there is a suite.
    let script = "env --default-signal=INT \"$0\" model generate m.acts --time-limit 3600 -o suite.csv & \
                  until grep -qsx search /proc/$!/task/*/comm; do sleep 0.01; done; kill -INT $!; wait $!";
    let mut shell = std::process::Command::new("sh");
    assert!(
        shell
            .args(["-c", script, crate::support::FAULTSMITH])
            .current_dir(project.root())
            .status()
            .unwrap()
            .success()
    );
    project.run("model coverage m.acts suite.csv").assert_success();
}
