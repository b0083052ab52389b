use super::context::Context;
use super::outcome::Outcome;
use super::request::Request;
use crate::workspace::rules;

/// Explain a rule, or list all rules
#[derive(Debug, clap::Args)]
pub struct Explain {
    /// A rule's code, such as `order-mismatch`
    code: Option<String>,
}

impl Request for Explain {
    fn run(&self, _: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let Some(code) = &self.code else {
            let rows = rules::all().iter().map(|rule| {
                format!("{:<24} {:<8} {}\n", rule.code, rule.severity.name(), rule.summary())
            });
            return Ok(Outcome::from_text(rows.collect()));
        };
        let rule = rules::find(code)?;
        let title = format!("{} ({})", rule.code, rule.severity.name());
        Ok(Outcome::from_text(format!("{title}\n\n{}", rule.explanation())))
    }
}
