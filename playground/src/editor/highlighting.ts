import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, Direction, EditorView } from "@codemirror/view";
import { analysisOf } from "./analysis.ts";

const setColours = StateEffect.define<DecorationSet>();
/** Without this, a right-to-left name or string would turn the commas and numbers after it round. */
const ISOLATED = { attributes: { dir: "ltr" }, bidiIsolate: Direction.LTR };

/** The colours of the text. Between compilations, they move with it. */
export const highlighting = StateField.define<DecorationSet>({
  create: ({ doc }) => recolour(doc).value,
  update: (colours, { effects, changes }) =>
    effects.find((effect) => effect.is(setColours))?.value ?? colours.map(changes),
  provide: (field) => [
    EditorView.decorations.from(field),
    EditorView.bidiIsolatedRanges.from(field),
  ],
});

/** An effect that colours `doc` by the compiler's tokens. */
export function recolour(doc: Text) {
  const marks = analysisOf(doc)
    .tokens()
    .filter(({ from, to }) => from < to)
    .map(({ from, to, kind }) => {
      const bidi = /\P{ASCII}/u.test(doc.sliceString(from, to)) ? ISOLATED : {};
      return Decoration.mark({ class: `token-${kind}`, inclusiveEnd: true, ...bidi }).range(
        from,
        to,
      );
    });
  return setColours.of(Decoration.set(marks));
}
