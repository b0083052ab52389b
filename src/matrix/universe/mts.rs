//! A line of mts options, such as `-P[-n 1] -I[words] -C[a comment]`.

use super::{Recipe, Script};
use crate::text::message_format;

const WITH_VALUE: &str = "PIOFSXsxCAD";

pub(super) fn looks_like(line: &str) -> bool {
    let line = line.trim_prefix("-B").trim_start();
    opening(line).is_some_and(|(letter, _)| WITH_VALUE.contains(letter))
}

/// With `quotes_all`, a backslash quotes any character, and otherwise only `]`.
pub(super) fn parse(line: &str, quotes_all: bool) -> Result<Recipe, String> {
    let (mut recipe, mut rest) = (Recipe::default(), line);
    while !rest.is_empty() {
        let after = if let Some((letter, inside)) = opening(rest) {
            let (value, after) = bracketed(inside, quotes_all)
                .ok_or_else(|| format!("`-{letter}[` has no closing `]`"))?;
            set(&mut recipe, letter, value.trim().to_owned())?;
            after
        } else if let Some(after) = rest.strip_prefix("-B") {
            recipe.in_background = true;
            after
        } else {
            let hint = if rest.contains(']') { "; inside one, write `]` as `\\]`" } else { "" };
            let found = message_format::truncate(rest);
            return Err(format!("expected an option such as `-P[…]`, not `{found}`{hint}"));
        };
        rest = after.trim_start();
    }
    Ok(recipe)
}

/// The option's letter, and what follows its `[`.
fn opening(text: &str) -> Option<(char, &str)> {
    let mut characters = text.strip_prefix('-')?.chars();
    Some((characters.next()?, characters.as_str().trim_start().strip_prefix('[')?))
}

fn bracketed(text: &str, quotes_all: bool) -> Option<(String, &str)> {
    let (mut value, mut characters) = (String::new(), text.chars());
    loop {
        match characters.next()? {
            ']' => return Some((value, characters.as_str())),
            '\\' if quotes_all || characters.as_str().starts_with(']') => {
                value.push(characters.next()?);
            }
            other => value.push(other),
        }
    }
}

fn set(recipe: &mut Recipe, letter: char, value: String) -> Result<(), String> {
    let once = |slot: &mut Option<String>, value| match slot.replace(value) {
        Some(_) => Err(format!("`-{letter}` stands twice")),
        None => Ok(()),
    };
    let script = |call| Script { call, is_sourced: letter.is_lowercase() };
    match letter {
        _ if !WITH_VALUE.contains(letter) => {
            return Err(format!("mts has no option `-{letter}[…]`"));
        }
        'C' | 'A' => {}
        _ if value.is_empty() => {}
        'P' if recipe.arguments.is_empty() => recipe.arguments = value,
        'P' => recipe.arguments += &format!(" {value}"),
        'I' => once(&mut recipe.input, value)?,
        'O' => once(&mut recipe.output, value)?,
        'D' => once(&mut recipe.driver, value)?,
        'S' | 's' => recipe.before.push(script(value)),
        'X' | 'x' => recipe.after.push(script(value)),
        _ => match value.split_once('|').map(|(from, to)| (from.trim(), to.trim())) {
            Some((from, to)) if !from.is_empty() && !to.is_empty() => {
                recipe.moves.push((from.into(), to.into()));
            }
            _ => return Err("expected two names in `-F`, as in `-F[out.c|t1.c]`".into()),
        },
    }
    Ok(())
}
