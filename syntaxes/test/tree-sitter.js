// Runs the tree-sitter command on a language's committed parser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { colourOfCapture, markUp } from "./colours.js";
import { ROOT } from "./languages.js";

export const scratch = mkdtempSync(join(tmpdir(), "faultsmith-syntaxes-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

// The usual cache knows a parser by its name alone, so it may hold another checkout's.
const env = { ...process.env, TREE_SITTER_LIBDIR: scratch, NO_COLOR: "1" };

/** Gives the command's output, or fails with it. */
export function treeSitter(language, ...args) {
  const cwd = join(ROOT, `tree-sitter-${language}`);
  const { error, status, stdout, stderr } = spawnSync("tree-sitter", args, { cwd, env, encoding: "utf8" });
  assert.ifError(error);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

function save(text, index = 0) {
  const path = join(scratch, `${index}.txt`);
  writeFileSync(path, text);
  return path;
}

/** Fails if any of the texts has an error node or a missing one. */
export function assertParses(language, texts) {
  treeSitter(language, "parse", "--quiet", "--paths", save(texts.map(save).join("\n"), "paths"));
}

function captures(language, text) {
  const output = treeSitter(language, "query", "--captures", "queries/highlights.scm", save(text));
  const found = output.matchAll(/capture: \d+ - (\S+), start: \((\d+), (\d+)\), end: \(\d+, (\d+)\)/g);
  return Array.from(found, ([, name, row, start, end]) => ({ name, row: +row, start: +start, end: +end }));
}

/** Editors differ on which of two patterns wins a node, so there must be no contest. */
function assertUncontested(captures, line) {
  for (const { name, start, end } of captures) {
    const rival = captures.find((other) => other.start === start && other.end === end && other.name !== name);
    assert.ok(!rival, `@${name} and @${rival?.name} capture the same text in: ${line}`);
  }
}

/** The text, marked up as the highlight query colours it. An inner node wins over an outer one. */
export function highlight(language, text) {
  const widestFirst = captures(language, text).sort((a, b) => b.end - b.start - (a.end - a.start));
  const markUpLine = (line, row) => {
    const inLine = widestFirst.filter((capture) => capture.row === row);
    assertUncontested(inLine, line);
    const column = (bytes) => Buffer.from(line).subarray(0, bytes).toString().length;
    const colours = new Array(line.length);
    for (const { name, start, end } of inLine) colours.fill(colourOfCapture(name), column(start), column(end));
    return markUp(line, colours);
  };
  return text.split("\n").map(markUpLine).join("\n");
}
