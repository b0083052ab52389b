import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { withoutMarkup } from "./colours.js";
import { LANGUAGES, read, sample } from "./languages.js";
import * as textmate from "./textmate.js";
import { assertParses, highlight, scratch, treeSitter } from "./tree-sitter.js";

const BOM = "\uFEFF";

for (const language of LANGUAGES) {
  const marked = sample(language);
  const text = withoutMarkup(marked);

  describe(`${language} in tree-sitter`, () => {
    it("has the parser that its grammar generates", () => {
      const output = join(scratch, `${language}-src`);
      treeSitter(language, "generate", "--output", output);
      for (const file of ["parser.c", "grammar.json", "node-types.json"]) {
        const current = readFileSync(join(output, file), "utf8") === read(`tree-sitter-${language}`, "src", file);
        assert.ok(current, `${file} is out of date: run \`npm run generate\``);
      }
    });

    it("gives the trees of its corpus", () => {
      assert.match(treeSitter(language, "test"), /successful parses: [1-9]/);
    });

    it("colours the sample", () => {
      assert.equal(highlight(language, text), marked);
    });

    it("colours it alike with a byte order mark, CRLF and no final newline", () => {
      const fromWindows = (text) => BOM + text.trimEnd().replaceAll("\n", "\r\n");
      assert.equal(highlight(language, fromWindows(text)), fromWindows(marked));
    });

    it("has no error wherever the file ends or a line breaks", () => {
      const cuts = Array.from(text, (_, at) => [text.slice(0, at), text.slice(at)]);
      assertParses(language, cuts.flatMap(([before, after]) => [before, `${before}\n${after}`]));
    });
  });

  describe(`${language} in TextMate`, () => {
    it("colours the sample", async () => {
      assert.equal(await textmate.highlight(language, text), marked);
    });
  });
}

it("a matrix's query ends with the universe's", () => {
  const query = (language) => read(`tree-sitter-${language}`, "queries", "highlights.scm");
  assert.ok(query("faultmatrix").endsWith(query("universe")));
});
