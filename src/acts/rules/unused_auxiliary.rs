use crate::acts::Model;
use crate::diagnostic::{DiagnosticSink, rule};

rule! {
    /// No constraint names an auxiliary.
    ///
    /// An auxiliary is in no test, so this one has no effect.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Auxiliar]
    /// Apple (boolean) : true, false
    /// [Constraint]
    /// C1: Browser = Safari => OS = macOS
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, macOS
    /// Browser (enum) : Firefox, Safari
    /// [Auxiliar]
    /// Apple (boolean) : true, false
    /// [Constraint]
    /// C1: Browser = Safari => Apple = true
    /// C2: Apple = true => OS = macOS
    /// ```
    RULE = "unused-auxiliary", Hint
}

pub(super) fn check(model: &Model, sink: &mut DiagnosticSink) {
    let mut auxiliaries =
        model.declarations().filter(|declaration| declaration.parameter.is_auxiliary).peekable();
    if auxiliaries.peek().is_none() {
        return;
    }
    let mut used = rustc_hash::FxHashSet::default();
    for (_, parsed) in model.lines_of(crate::acts::syntax::Section::Constraint) {
        parsed.visit_names(|name| {
            used.extend(model.declarations_of(name).map(|declaration| declaration.line));
        });
    }
    for auxiliary in auxiliaries.filter(|auxiliary| !used.contains(&auxiliary.line)) {
        sink.report(
            &RULE,
            model.file().at(auxiliary.name_span()),
            format!("no constraint names `{}`", auxiliary.name()),
        );
    }
}
