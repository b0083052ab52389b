// Runs a TextMate grammar in the engine that VS Code uses.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { colourOfScope, markUp } from "./colours.js";
import { read } from "./languages.js";

const wasm = readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm"));

const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(wasm).then(() => oniguruma),
  loadGrammar: async (scope) => JSON.parse(read("textmate", `${scope.replace("source.", "")}.tmLanguage.json`)),
});

/** The text, marked up as the grammar colours it. An inner scope wins over an outer one. */
export async function highlight(language, text) {
  const grammar = await registry.loadGrammar(`source.${language}`);
  let state = textmate.INITIAL;
  const markUpLine = (line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    const colours = new Array(line.length);
    for (const { scopes, startIndex, endIndex } of tokens) {
      const scope = scopes.findLast((scope) => !/^(source|meta)\./.test(scope));
      colours.fill(scope && colourOfScope(scope), startIndex, endIndex);
    }
    return markUp(line, colours);
  };
  return text.split("\n").map(markUpLine).join("\n");
}
