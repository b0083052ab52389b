// The languages, found by their folders, so that a new one cannot go untested.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

export const LANGUAGES = readdirSync(ROOT).flatMap((name) => name.match(/^tree-sitter-(.+)/)?.[1] ?? []);

export function read(...path) {
  return readFileSync(join(ROOT, ...path), "utf8");
}

/** A text that is marked up with every colour it should have. */
export function sample(language) {
  return read("test", "samples", `${language}.txt`);
}
