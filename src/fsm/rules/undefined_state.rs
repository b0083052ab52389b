use crate::diagnostic::{DiagnosticSink, rule};
use crate::fsm::StateGraph;
use crate::fsm::kiss2::Table;

rule! {
    /// `.r` names a state that is in no row.
    ///
    /// Every test starts in that state. The fix offers the nearest name.
    ///
    /// Bad:
    ///
    /// ```kiss2
    /// .r idel
    /// - idle idle 0
    /// ```
    ///
    /// Good:
    ///
    /// ```kiss2
    /// .r idle
    /// - idle idle 0
    /// ```
    RULE = "undefined-state", Error
}

pub(super) fn check(table: &Table<'_>, sink: &mut DiagnosticSink) {
    let Some(reset) = table.reset().filter(|_| table.initial().is_none()) else {
        return;
    };
    let message = format!("the reset state `{}` is in no row", reset.argument);
    sink.report(&RULE, table.file().at(reset.span), message)
        .fixes(|| super::respellings(table, &reset.argument, reset.span));
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn no_state_is_called_unreachable_because_of_it() {
        check(
            "//- m.kiss2\n.r st1\n   ^^^ undefined-state: the reset state `st1` is in no row\n- st0 st0 0\n",
        );
    }

    #[test]
    fn offers_the_nearest_state() {
        check_fix(
            "Change to `st0`",
            "//- m.kiss2\n.r st$01\n- st0 st0 0\n",
            "//- m.kiss2\n.r st0\n- st0 st0 0\n",
        );
    }
}
