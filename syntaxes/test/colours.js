// The colours that the samples name, and text marked up with them as `«colour text»`.

/** Each colour's tree-sitter capture and TextMate scope. Neovim and Helix both know every capture. */
const COLOURS = {
  base: ["string.special", "constant.character.base-choice"],
  comment: ["comment", "comment"],
  constant: ["constant.builtin", "constant.language"],
  escape: ["constant.character.escape", "constant.character.escape"],
  fault: ["function.macro", "entity.name.function.preprocessor"],
  found: ["diff.plus", "markup.bold"],
  heading: ["markup.heading", "markup.heading"],
  keyword: ["keyword", "keyword.control"],
  label: ["label", "entity.name.tag"],
  name: ["variable.parameter", "variable.parameter"],
  number: ["constant.numeric", "constant.numeric"],
  op: ["operator", "keyword.operator"],
  paren: ["punctuation.bracket", "punctuation.section"],
  path: ["string.special.path", "string.unquoted.path"],
  script: ["function", "entity.name.function.script"],
  sep: ["punctuation.delimiter", "punctuation.separator"],
  string: ["string", "string"],
  type: ["type", "entity.name.type"],
};

function find(name, fits) {
  const colour = Object.keys(COLOURS).find((colour) => fits(COLOURS[colour]));
  if (!colour) throw new Error(`${name} is none of the known colours`);
  return colour;
}

export function colourOfCapture(name) {
  return find(name, ([capture]) => capture === name);
}

/** The first that fits, so `path` comes before `string` in the table. */
export function colourOfScope(name) {
  return find(name, ([, scope]) => name.startsWith(`${scope}.`));
}

export function withoutMarkup(text) {
  return text.replace(/«\w+ |»/g, "");
}

/** Marks up a line, given a colour or nothing for each of its UTF-16 units. */
export function markUp(line, colours) {
  let marked = "";
  for (let start = 0, end = 1; start < line.length; end++) {
    if (end < line.length && colours[end] === colours[start]) continue;
    const text = line.slice(start, end);
    marked += colours[start] ? `«${colours[start]} ${text}»` : text;
    start = end;
  }
  return marked;
}
