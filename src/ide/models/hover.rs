use super::names::{self, Target};
use crate::acts::Model;
use crate::acts::logic::Problem;
use crate::acts::solver::{Goal, Prover};
use crate::acts::syntax::Section;
use crate::ide::{Hover, markdown};
use crate::task::Task;
use crate::text::{Position, message_format};

pub(super) fn compute_hover(model: &Model, position: Position) -> Option<Hover> {
    let span = model.file().text.content_span(position.line);
    let describe_constraint =
        || describe_forbidden_tests(model, position.line).filter(|_| span.contains(position));
    match names::find_mention_at(model, position) {
        Some(mention) => {
            let parts = [Some(describe_target(model, mention.target)), describe_constraint()];
            Some(Hover {
                span: mention.span,
                markdown: parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"),
            })
        }
        None => Some(Hover { span, markdown: describe_constraint()? }),
    }
}

fn describe_target(model: &Model, target: Target<'_>) -> String {
    let parameter = target.parameter;
    let mut lines: Vec<_> =
        names::find_mentions(model, target).iter().map(|mention| mention.span.start.line).collect();
    lines.dedup();
    let uses = [
        (Section::Constraint, "constraint"),
        (Section::Relation, "relation"),
        (Section::TestSet, "test row"),
    ]
    .map(|(section, noun)| {
        Some(lines.iter().filter(|&&line| model.section_at(line) == section).count())
            .filter(|&count| count > 0)
            .map(|count| message_format::pluralize(count, noun))
    });
    let uses = Some(message_format::join_list(uses.into_iter().flatten(), "and"))
        .filter(|uses| !uses.is_empty());
    let summary = match target.value.map(|index| parameter.parameter.values[index]) {
        Some(value) if value.is_invalid => "An invalid value".to_owned(),
        Some(value) if value.is_base_choice => "A base choice".to_owned(),
        Some(_) => "A value".to_owned(),
        None => format!(
            "{} with {}",
            if parameter.parameter.is_auxiliary { "An auxiliary" } else { "A parameter" },
            message_format::pluralize(parameter.values().len(), "value")
        ),
    };
    let declaration = model.file().text.line(parameter.line);
    format!(
        "{}\n\n{summary}, named in {}.",
        markdown::block("acts", declaration.trim()),
        uses.as_deref().unwrap_or("no constraint")
    )
}

fn describe_forbidden_tests(model: &Model, line: u32) -> Option<String> {
    let mut problem = Problem::empty(model);
    let holds = problem.add(line)?.holds;
    let goal = Goal { formula: Some(!holds), may_be_negative: true, ..Goal::default() };
    let task = Task::default();
    let mut prover = Prover::for_goal(&problem, &[], &goal, &task);
    if prover.refute(&goal, |_| false).ok()?.is_some() {
        return Some("This constraint forbids nothing.".into());
    }
    let example = prover.example(&problem.variables_of(holds));
    if example.is_empty() {
        return Some("This constraint forbids every test.".into());
    }
    Some(format!("This constraint forbids, for example, {}.", markdown::code(&example.join(", "))))
}
