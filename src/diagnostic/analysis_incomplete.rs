use super::rule;

rule! {
    /// Background analysis exceeded its budget, so diagnostics may be missing.
    ///
    /// The message says which. A budget is an amount of work, not of time, so a file gets the same
    /// diagnostics on every machine. The reported diagnostics are still correct.
    ANALYSIS_INCOMPLETE = "analysis-incomplete", Info
}
