//! Diagnostics in SARIF 2.1.0, within the limits of GitHub's code scanning.

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::region::{Region, get_text};
use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::text::{Location, uri};
use crate::workspace::Workspace;

const ROOT_ID: &str = "SRCROOT";
/// GitHub rejects a run with more results than this.
const MAX_RESULTS: usize = 25_000;
/// GitHub shows no more locations of a result than this, the primary one included.
const MAX_LOCATIONS: usize = 100;
const MAX_DESCRIPTION_BYTES: usize = 1024;

/// Creates the log, with paths relative to `root`. Past the limit, the most severe results stay.
pub fn create_log(workspace: &Workspace, diagnostics: &[Diagnostic], root: &Path) -> Value {
    let mut included: Vec<_> = diagnostics.iter().collect();
    if included.len() > MAX_RESULTS {
        included.sort_by_key(|diagnostic| diagnostic.severity);
        included.truncate(MAX_RESULTS);
    }
    let root_uri = format_uri(root).trim_end_matches('/').to_owned() + "/";
    let rules: IndexMap<_, _> =
        included.iter().map(|diagnostic| (diagnostic.rule.code, diagnostic.rule)).collect();

    let mut occurrence_counts = HashMap::new();
    let results = included.iter().map(|diagnostic| {
        let Diagnostic { rule, location, .. } = diagnostic;
        let related = diagnostic.related.iter().take(MAX_LOCATIONS - 1).enumerate().map(|(id, related)| {
            json!({
                "id": id,
                "message": create_message(&related.message),
                "physicalLocation": create_location(workspace, &related.location, &root_uri),
            })
        });
        // The fingerprint lets GitHub follow an alert when its line moves.
        let line_hash = xxh3_64(get_text(workspace, location).line(location.span.start.line).trim().as_bytes());
        let occurrence = occurrence_counts.entry((&location.path, rule.code, line_hash)).or_insert(0);
        *occurrence += 1;
        json!({
            "ruleId": rule.code,
            "ruleIndex": rules.get_index_of(rule.code),
            "level": get_level(diagnostic.severity),
            "message": create_message(&diagnostic.message),
            "locations": [{ "physicalLocation": create_location(workspace, location, &root_uri) }],
            "relatedLocations": related.collect::<Vec<_>>(),
            "partialFingerprints": { "primaryLocationLineHash": format!("{line_hash:016x}:{occurrence}") },
        })
    });
    let results: Vec<_> = results.collect();
    let notifications = describe_truncation(diagnostics.len())
        .map(|text| json!({ "level": "warning", "message": create_message(&text) }));
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "Faultsmith",
                "version": env!("CARGO_PKG_VERSION"),
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.values().map(|rule| describe_rule(rule)).collect::<Vec<_>>(),
            } },
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": Vec::from_iter(notifications),
            }],
            "originalUriBaseIds": { ROOT_ID: { "uri": root_uri } },
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

/// Returns the warning for a log of `diagnostic_count` diagnostics, if that is past the limit.
pub fn describe_truncation(diagnostic_count: usize) -> Option<String> {
    (diagnostic_count > MAX_RESULTS).then(|| {
        format!(
            "The SARIF log holds the {MAX_RESULTS} most severe of {diagnostic_count} diagnostics, \
             which is GitHub's limit; `--format json` lists all."
        )
    })
}

fn describe_rule(rule: &Rule) -> Value {
    let explanation = rule.explanation();
    let prose = explanation.split("\nBad:").next().unwrap_or_default().trim();
    json!({
        "id": rule.code,
        "name": rule.code,
        "shortDescription": { "text": rule.summary() },
        "fullDescription": { "text": prose[..prose.floor_char_boundary(MAX_DESCRIPTION_BYTES)] },
        "help": { "text": explanation, "markdown": explanation },
        "defaultConfiguration": { "level": get_level(rule.severity) },
    })
}

fn get_level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "note",
    }
}

/// Even in plain text, SARIF reads `[text](target)` as a link and `{0}` as a placeholder.
fn create_message(text: &str) -> Value {
    json!({ "text": text.replace("](", "\\](").replace('{', "{{").replace('}', "}}") })
}

fn format_uri(path: &Path) -> String {
    uri::from_path(path).map_or_default(String::from)
}

fn create_location(workspace: &Workspace, location: &Location, root_uri: &str) -> Value {
    let uri = format_uri(&location.path);
    let artifact = match uri.strip_prefix(root_uri) {
        Some(relative) => json!({ "uri": relative.replace(':', "%3A"), "uriBaseId": ROOT_ID }),
        None => json!({ "uri": uri }),
    };
    let Region { line, column, end_line, end_column } = Region::new(workspace, location);
    json!({
        "artifactLocation": artifact,
        "region": { "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column },
    })
}
