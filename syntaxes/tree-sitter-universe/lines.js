// The lines of a universe, which a fault matrix repeats.
//
// The first token decides what a line is: `-F[a]` is an option at the start, and a word after
// another word.

import { BLANK, newline, nonBlank } from "../text.js";

const VARIABLE = /\$(\{[A-Za-z0-9_]+\}|[A-Za-z_][A-Za-z0-9_]*)/;

/** An option's letter and opening bracket are one token, since `-P` alone is a word of shell text. */
function option($, letters, content) {
  const opening = token(prec(1, new RegExp(`-[${letters}][ \\t]*\\[`)));
  return seq(alias(opening, $.opening), optional(content), optional(alias(inBrackets("]"), "]")));
}

/** Outranks whatever may follow an option, so that an unclosed option runs to the end of its line. */
function inBrackets(pattern) {
  return token.immediate(prec(2, pattern));
}

export const lineRules = {
  _line: ($) => choice($.setting, $.mts_test, $.shell_test),

  setting: ($) =>
    choice(
      seq(alias(token(prec(1, "CLASSPATH=")), $.assignment), optional($.value)),
      seq("setenv", optional(seq(alias($._field, $.name), optional($.value)))),
    ),

  mts_test: ($) => seq($.option, repeat(choice($.option, alias($._field, $.unexpected)))),
  option: ($) =>
    choice(
      option($, "P", $.arguments),
      option($, "IOF", $._files),
      option($, "SXsxD", $.script),
      option($, "CA", $.comment),
      alias("-B", $.flag),
    ),

  arguments: ($) => $._command,
  script: ($) => $._command,
  comment: () => inBrackets(/([^\]\r\n]|\\\])+/),
  _command: ($) => repeat1(choice($._piece, inBrackets(/\|/))),
  _files: ($) => repeat1(choice(alias($._path, $.file), alias(inBrackets("|"), "|"))),
  _path: ($) => prec.right(repeat1($._piece)),
  _piece: ($) => choice(inBrackets(/[^\]|$\\\r\n]+|[$\\]/), $.escape, alias(inBrackets(VARIABLE), $.variable)),
  escape: () => inBrackets("\\]"),

  shell_test: ($) => repeat1(choice($.redirection, $.number, $.string, $.variable, $.word)),
  redirection: ($) =>
    choice(
      prec.right(seq($.operator, optional(alias($.word, $.file)))),
      alias(/[0-9]?[<>]&[0-9]/, $.operator),
    ),

  operator: () => /[0-9]?(<|>>?)/,
  // Before `word`, because the earlier of two equally long tokens wins.
  number: () => /-?[0-9]+/,
  string: () => /"([^"\\\r\n]|\\[^\r\n])*["\\]?|'[^'\r\n]*'?/,
  variable: () => VARIABLE,
  word: () => new RegExp(`([^<>"'$\\\\${BLANK}\\r\\n]|\\\\[^\\r\\n]?)+|\\$`),
  value: () => new RegExp(`[^${BLANK}\\r\\n][^\\r\\n]*`),
  _field: () => nonBlank(),
  _newline: () => newline,
};
