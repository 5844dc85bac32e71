// Diagnostics, completions and hovers, from the compiler's answers to CodeMirror's.

import { autocompletion, type CompletionContext, snippet } from "@codemirror/autocomplete";
import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { type EditorView, hoverTooltip } from "@codemirror/view";
import { counted, make, withCode } from "../page/dom.ts";
import { FILE } from "../texts/examples.ts";
import { analysisOf, isTooLong, MOST_CHARACTERS } from "./analysis.ts";

const paragraphs = (...texts: (string | null | undefined)[]) =>
  texts.flatMap((text) => (text ? [make("p", {}, ...withCode(text))] : []));

export function diagnosticsOf(doc: Text): Diagnostic[] {
  if (isTooLong(doc)) {
    const message = `the playground takes at most ${counted(MOST_CHARACTERS, "character")}`;
    return [{ from: 0, to: 0, severity: "error", message }];
  }
  return analysisOf(doc).diagnostics.map(
    ({ severity, message, help, location, related, fixes }) => {
      // A clash with world.bt may be reported there, with the user's side of it as related.
      const places = [location, ...related.map((it) => it.location)];
      const { from, to } = places.find((place) => place?.file === FILE) ?? { from: 0, to: 0 };
      const actions = fixes
        .filter(({ edits }) => edits.every(({ file }) => file === FILE))
        .map(({ title, edits }) => ({
          name: title,
          apply(view: EditorView) {
            // Its offsets are of no use once the text has changed.
            if (view.state.doc !== doc) return;
            view.dispatch({
              changes: edits.map(({ from, to, text }) => ({ from, to, insert: text })),
            });
            view.focus();
          },
        }));
      const renderMessage = () => make("div", {}, ...paragraphs(message, help));
      return { from, to, severity, message, renderMessage, actions };
    },
  );
}

function complete(context: CompletionContext) {
  const { state, pos, explicit } = context;
  if (isTooLong(state.doc)) return null;
  if (!explicit && !context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*\.?/u)) return null;
  const items = analysisOf(state.doc).completions(pos);
  const options = items.map(({ label, detail, documentation, parts }) => {
    const template = parts.map((part) =>
      "text" in part ? part.text.replace(/[{}]/g, "\\$&") : `\${${part.placeholder}}`,
    );
    return {
      label,
      detail,
      info: documentation ? () => make("div", {}, ...paragraphs(documentation)) : undefined,
      apply: snippet(template.join("")),
    };
  });
  return items[0] ? { from: items[0].from, options } : null;
}

export const completion = autocompletion({ override: [complete], icons: false });

export const hover = hoverTooltip(({ state }, offset) => {
  const found = analysisOf(state.doc).hover(offset);
  if (!found) return null;
  const code = found.code ? [make("pre", {}, found.code)] : [];
  const words = paragraphs(found.doc, ...found.paragraphs);
  const create = () => ({ dom: make("div", { className: "hover" }, ...code, ...words) });
  return { pos: found.from, end: found.to, create };
});
