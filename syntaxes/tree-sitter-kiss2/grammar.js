// KISS2 state tables.
//
// The grammar accepts unfinished lines, so an error never spreads past its line. Only its column
// says what a field is: state names may look like cubes.

import { BLANK, blank, lines, newline } from "../text.js";

const FIELD = `[^#${BLANK}\\r\\n]`;

export default grammar({
  name: "kiss2",

  extras: () => [blank],

  rules: {
    table: ($) => lines($, $._line),

    _line: ($) => choice($.comment, seq(choice($.directive, $.row), optional($.comment))),

    directive: ($) => seq($.keyword, repeat(alias($._field, $.argument))),

    row: ($) =>
      seq(
        $.input,
        optional(
          seq(
            alias($._field, $.source),
            optional(
              seq(
                alias($._field, $.target),
                optional(seq(alias($._field, $.output), repeat(alias($._field, $.unexpected)))),
              ),
            ),
          ),
        ),
      ),

    keyword: () => new RegExp(`\\.${FIELD}*`),
    input: () => new RegExp(`[^.#${BLANK}\\r\\n]${FIELD}*`),
    _field: () => new RegExp(`${FIELD}+`),
    comment: () => /#[^\r\n]*/,
    _newline: () => newline,
  },
});
