import type { Text } from "@codemirror/state";
import { Analysis } from "treeherd";
import { sourcesOf } from "../texts/examples.ts";

let latest: { doc: Text; analysis: Analysis } | undefined;

/** What the compiler makes of a document. It is valid until another is asked about. */
export function analysisOf(doc: Text) {
  if (latest?.doc !== doc) {
    const analysis = new Analysis(sourcesOf(doc.toString()));
    latest?.analysis.free();
    latest = { doc, analysis };
  }
  return latest.analysis;
}
