// The fault record, FaultSeeds.org: an id, an order number, a file, then perhaps marks such as `DUP`.
//
// The grammar accepts unfinished lines, so an error never spreads past its line. Only its column
// says what a field is.

import { blank, lines, newline, nonBlank } from "../text.js";

export default grammar({
  name: "faultseeds",

  extras: () => [blank],

  rules: {
    record: ($) => lines($, choice($.comment, seq($.fault, optional($.comment)))),

    fault: ($) => seq(alias($._field, $.id), optional($._place)),
    _place: ($) => seq(choice($.order, alias($._field, $.unexpected)), optional($._file_and_marks)),
    _file_and_marks: ($) => seq(alias($._field, $.file), repeat(alias($._field, $.mark))),

    // Before `_field`, because the earlier of two equally long tokens wins.
    order: () => /[0-9]+/,
    comment: () => token(prec(1, /#[^\r\n]*/)),
    _field: () => nonBlank(),
    _newline: () => newline,
  },
});
