use super::rule;

rule! {
    /// A line is not in the format of its file.
    ///
    /// The message says what was expected. The other lines are still analysed.
    ///
    /// Bad:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) Linux, Windows
    /// ```
    ///
    /// Good:
    ///
    /// ```acts
    /// [Parameter]
    /// OS (enum) : Linux, Windows
    /// ```
    SYNTAX_ERROR = "syntax-error", Error
}
