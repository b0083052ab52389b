// ACTS and Extended ACTS models.
//
// The grammar accepts unfinished lines: a missing part is an absent field, and whatever cannot
// continue a line is one `unexpected` node. So an error never spreads past its line, and the
// language server can say exactly what it expected.

import { BLANK, blank, newline } from "../text.js";

/** Text without the characters in `stops`, trimmed of blanks, and not starting with `notFirst`. */
function trimmed(stops, notFirst = "") {
  const edge = `${stops}${BLANK}\\r\\n`;
  return new RegExp(`[^${edge}${notFirst}]([^${stops}\\r\\n]*[^${edge}])?`);
}

function header(name) {
  return token(prec(1, new RegExp(`\\[[ \\t]*${name}[ \\t]*\\]`, "i")));
}

/** Each section's header, and the rule for its lines. */
const SECTIONS = {
  system: [header("system"), "_system_line"],
  parameter: [header("parameter"), "_parameter_line"],
  auxiliary: [header("auxiliar"), "_parameter_line"],
  relation: [header("relation"), "_relation_line"],
  constraint: [header("constraint"), "_constraint_line"],
  test: [header("test[ \\t]*set"), "_test_line"],
  unknown: [token(prec(-1, /\[[^\r\n]*/)), "_system_line"],
};

function finishedLines($, line) {
  return repeat(seq(optional(line), $._newline));
}

/** Two rules a section, because the last line of the last section may lack its newline. */
function sectionRules() {
  const rules = {};
  for (const [name, [title, line]] of Object.entries(SECTIONS)) {
    const head = ($) => seq(alias(title, $.header), optional($.unexpected));
    const body = ($) => seq($._newline, finishedLines($, $[line]));
    rules[`${name}_section`] = ($) => seq(head($), body($));
    rules[`last_${name}_section`] = ($) => seq(head($), optional(seq(body($), optional($[line]))));
  }
  return rules;
}

function line($, item) {
  return choice($.comment, $.unexpected, seq(item, optional($.unexpected)));
}

const OPERATORS = [
  [1, "=>"],
  [2, "||"],
  [3, "&&"],
  [5, choice("=", "==", "!=", "<", "<=", ">", ">=")],
  [6, choice("+", "-")],
  [7, choice("*", "/", "%")],
];
const NOT = 4;

export default grammar({
  name: "acts",

  extras: () => [blank],

  rules: {
    model: ($) => {
      const names = Object.keys(SECTIONS).map((name) => `${name}_section`);
      const sections = seq(
        repeat(choice(...names.map((name) => $[name]))),
        choice(...names.map((name) => alias($[`last_${name}`], $[name]))),
      );
      return seq(finishedLines($, $._system_line), optional(choice($._system_line, sections)));
    },

    ...sectionRules(),

    _system_line: ($) => choice($.comment, $.text),
    _parameter_line: ($) => line($, $.parameter),
    _relation_line: ($) => line($, $.relation),
    _constraint_line: ($) => line($, $.constraint),
    _test_line: ($) => choice($.comment, $.test_row),

    parameter: ($) =>
      seq(
        $.name,
        optional(seq("(", optional($.type), optional(")"))),
        optional(seq(":", repeat(choice($.base_choice, $.value, ",", ";")))),
      ),

    relation: ($) => choice(seq($.label, optional($._members)), $._members),
    _members: ($) => seq("(", repeat(choice($.member, ",")), optional(")")),

    constraint: ($) => choice(seq($.label, optional($._expression)), $._expression),

    _expression: ($) => choice($.number, $.word, $.string, $.group, $.negation, $.binary),
    group: ($) => prec.right(seq("(", optional($._expression), optional(")"))),
    negation: ($) => prec.right(NOT, seq("!", optional($._expression))),
    binary: ($) =>
      choice(
        ...OPERATORS.map(([level, operator]) =>
          prec.left(level, seq($._expression, operator, optional($._expression))),
        ),
      ),

    test_row: ($) => repeat1(choice($.cell, ",")),

    comment: () => token(prec(2, /--[^\r\n]*/)),
    text: () => trimmed("", "\\["),
    name: () => trimmed("(:", "\\["),
    type: () => /[\p{L}\p{N}_]+/,
    base_choice: () => /\[[^,;\r\n]*\]/,
    value: () => trimmed(",;"),
    label: () => /[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. \t-]*:/,
    member: () => trimmed(",()"),
    number: () => /-?[0-9]+/,
    word: () => /(-[0-9]|[\p{L}\p{M}\p{N}_.$])[\p{L}\p{M}\p{N}_.$]*/,
    string: () => /"[^"\r\n]*"?/,
    cell: () => trimmed(","),
    // Its first character is a token of its own, so that any valid token is preferred.
    unexpected: () =>
      seq(token(prec(-2, new RegExp(`[^${BLANK}\\r\\n]`))), optional(token.immediate(/[^\r\n]+/))),
    _newline: () => newline,
  },
});
