import type { Text } from "@codemirror/state";
import { Analysis } from "treeherd";
import { sourcesOf } from "../texts/examples.ts";

/** The compiler runs on the page's thread at each edit, so a longer text would freeze the page. */
export const MOST_CHARACTERS = 500_000;

export const isTooLong = (doc: Text) => doc.length > MOST_CHARACTERS;

let latest: { doc: Text; analysis: Analysis } | undefined;

/** What the compiler makes of a document. It is valid until another is asked about. */
export function analysisOf(doc: Text) {
  if (latest?.doc !== doc) {
    const analysis = new Analysis(sourcesOf(isTooLong(doc) ? "" : doc.toString()));
    latest?.analysis.free();
    latest = { doc, analysis };
  }
  return latest.analysis;
}
