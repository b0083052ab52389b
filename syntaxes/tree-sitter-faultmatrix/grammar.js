// SIR fault matrices: two counts, a copy of the universe, then each test's result on each version.
//
// The first test label ends the universe, whose lines may look like cells. After it, anything
// that is not a label or a cell is one `unexpected` word, so an error never spreads.

import { blank, lines } from "../text.js";
import { lineRules } from "../tree-sitter-universe/lines.js";

export default grammar({
  name: "faultmatrix",

  extras: () => [blank],

  rules: {
    matrix: ($) => seq(lines($, choice($.count, $._line)), repeat($.test)),

    count: ($) =>
      seq($.number, choice("listversions", "listtests"), repeat(alias($._field, $.unexpected))),

    test: ($) =>
      seq(
        $.test_label,
        repeat(choice($.version_label, $.found, $.missed, alias($._field, $.unexpected), $._newline)),
      ),

    test_label: () => token(prec(1, /unitest[0-9]+:/)),
    version_label: () => token(prec(1, /v[0-9]+:/)),
    found: () => "1",
    missed: () => "0",

    ...lineRules,
  },
});
