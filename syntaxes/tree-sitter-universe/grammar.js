// SIR universes. A line is a test, as mts options or as shell text, or sets a variable.
//
// The grammar accepts unfinished lines, so an error never spreads past its line.

import { blank, lines } from "../text.js";
import { lineRules } from "./lines.js";

export default grammar({
  name: "universe",

  extras: () => [blank],

  rules: {
    universe: ($) => lines($, $._line),

    ...lineRules,
  },
});
