import type { Loaded } from "../game/protocol.ts";
import { byId, make, withCode } from "./dom.ts";

type Tone = "good" | "warning" | "error";

/** Says under the editor what came of the latest text. */
export function showStatus(tone: Tone, summary: string, lines: (string | Node)[] = []) {
  const status = byId("status", HTMLElement);
  const items = lines.map((line) =>
    make("li", {}, ...(typeof line === "string" ? withCode(line) : [line])),
  );
  status.className = tone;
  status.replaceChildren(make("p", {}, ...withCode(summary)), make("ul", {}, ...items));
}

export function showLoaded({ summary, isLossless, changes, notes }: Loaded) {
  showStatus(isLossless && notes.length === 0 ? "good" : "warning", summary, [
    ...notes,
    ...changes,
  ]);
}
