// Right-to-left text in left-to-right lines. Left alone, it takes the punctuation and the numbers
// around it along, so that `Say(a: "שלום", b: 3)` shows its arguments out of order.

const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const NAME_LETTER = String.raw`[\p{L}\p{M}\p{N}_\u200c\u200d]`;
/** A string in quotes, or a name. One from XML can be several right-to-left words. */
const STRING_OR_NAME = new RegExp(
  String.raw`("(?:\\.|[^"\\])*"|(?:${NAME_LETTER}|(?<=${RIGHT_TO_LEFT.source}) (?=${RIGHT_TO_LEFT.source}))+)`,
  "u",
);

/**
 * `text` in pieces, of which those that read from right to left have been through `isolate`.
 * @template T
 * @param {string} text
 * @param {(piece: string) => T} isolate
 * @returns {(string | T)[]}
 */
function byDirection(text, isolate) {
  if (!RIGHT_TO_LEFT.test(text)) return [text];
  return text.split(STRING_OR_NAME).map((it) => (RIGHT_TO_LEFT.test(it) ? isolate(it) : it));
}

/** The children of an element that shows `text`. @param {string} text @returns {(Node | string)[]} */
function isolated(text) {
  return byDirection(text, (textContent) =>
    Object.assign(document.createElement("bdi"), { textContent }),
  );
}

/** The same for a title or an option, which cannot hold elements. @param {string} text */
function isolatedText(text) {
  return byDirection(text, (piece) => `\u2068${piece}\u2069`).join("");
}

/** A line of code, and below it a line of prose. @param {string} code */
function tooltip(code, prose = "") {
  return `${isolatedText(code)}\n${prose}`.trim();
}
