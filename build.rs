//! Compiles the committed tree-sitter parsers: linked in for the server, and as shared libraries that
//! `faultsmith setup` hands to editors.

use std::fs;
use std::path::{Path, PathBuf};

const PARSED_BY_THE_SERVER: [&str; 2] = ["acts", "kiss2"];

fn main() {
    let [package, out] = ["CARGO_MANIFEST_DIR", "OUT_DIR"]
        .map(|name| PathBuf::from(std::env::var_os(name).expect("cargo sets it")));
    let mut table = String::new();
    for name in ["acts", "kiss2", "faultseeds", "universe", "faultmatrix"] {
        let grammar = package.join(format!("syntaxes/tree-sitter-{name}"));
        let (sources, library) = (grammar.join("src"), out.join(format!("{name}.so")));
        println!("cargo::rerun-if-changed={}", sources.display());
        let mut build = cc::Build::new();
        build.std("c11").include(&sources).warnings(false);
        link_shared(&build, &sources.join("parser.c"), &library);
        if PARSED_BY_THE_SERVER.contains(&name) {
            build.file(sources.join("parser.c")).compile(&format!("tree-sitter-{name}"));
        }
        let queries = grammar.join("queries/highlights.scm");
        #[expect(clippy::unnecessary_debug_formatting, reason = "these are string literals")]
        let (library, queries) = (format!("{library:?}"), format!("{queries:?}"));
        table += &format!(
            "Grammar {{ name: {name:?}, library: include_bytes!({library}), \
             highlights: include_str!({queries}) }},\n"
        );
    }
    fs::write(out.join("grammars.rs"), format!("&[{table}]")).expect("OUT_DIR is writable");
}

fn link_shared(build: &cc::Build, source: &Path, library: &Path) {
    let mut build = build.clone();
    // With `crt-static`, `cc` passes `-static` to GCC unless this flag is set, and that conflicts
    // with `-shared`. `static_crt` affects only MSVC.
    #[expect(deprecated, reason = "no other option turns `-static` off")]
    build.static_flag(false);
    let compiler = build.debug(false).opt_level(2).static_crt(false).get_compiler();
    let mut command = compiler.to_command();
    command.current_dir(library.parent().expect("it is in OUT_DIR")).arg(source);
    if compiler.is_like_msvc() {
        command.args(["/LD", "/Fe:"]);
    } else {
        command.args(["-shared", "-o"]);
    }
    let status = command.arg(library).status().expect("the C compiler starts");
    assert!(status.success(), "cannot compile {}", source.display());
}
