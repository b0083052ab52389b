// What every grammar takes for a blank, the end of a line and a stretch of text.

/** For use in a character class. It includes the byte order mark. */
export const BLANK = " \\t\\f\\v\\u00A0\\uFEFF";

export const blank = new RegExp(`[${BLANK}]`);

export const newline = /\r\n|\r|\n/;

/** Text up to the next blank or character in `stops`. */
export function nonBlank(stops = "") {
  return new RegExp(`[^${stops}${BLANK}\\r\\n]+`);
}

/** Lines that may be empty. The last may lack its newline. */
export function lines($, line) {
  return seq(optional(line), repeat(seq($._newline, optional(line))));
}
