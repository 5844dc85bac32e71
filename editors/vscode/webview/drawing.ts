// The drawing's page: it shows the pictures that the panel sends, and reports clicks.

import type { FromPage, Picture, ToPage } from "../src/messages.ts";
import { parsePicture } from "./picture.ts";
import { Viewport } from "./viewport.ts";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const ZOOM_STEP = 1.25;

const panel = acquireVsCodeApi();
const canvas = element("canvas");
const picker = element("trees") as HTMLSelectElement;
const viewport = new Viewport(canvas, element("zoom"));
let marked: string[] = [];

function element(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

function show({ trees, tree, svg }: Picture): void {
  picker.replaceChildren(...trees.map((name) => new Option(name, name, false, name === tree)));
  viewport.show(tree, parsePicture(svg));
}

function mark(ids: string[]): void {
  for (const node of canvas.querySelectorAll<SVGElement>(".node")) {
    node.ariaCurrent = ids.includes(node.dataset.node ?? "") ? "true" : null;
  }
  // Typing within one node leaves the view where the user put it.
  if (`${ids}` !== `${marked}` && ids.length > 0) {
    viewport.reveal([...canvas.querySelectorAll("[aria-current]")]);
    marked = ids;
  }
}

function nodeAt({ target }: Event): string | undefined {
  return (target as Element).closest<SVGElement>(".node, .label")?.dataset.node;
}

function reveal(event: Event): void {
  const id = nodeAt(event);
  if (id !== undefined) panel.postMessage({ kind: "reveal", id });
}

addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  switch (data.kind) {
    case "picture":
      return show(data);
    case "mark":
      return mark(data.ids);
    case "stale":
      element("stale").textContent = data.reason;
      canvas.classList.toggle("stale", data.reason !== "");
  }
});

// A click on a node must not take the focus. VS Code learns of that by polling, sometimes after the
// source has been shown, and then makes the drawing the active editor while the cursor is in the text.
canvas.addEventListener("mousedown", (event) => nodeAt(event) && event.preventDefault());
canvas.addEventListener("click", reveal);
canvas.addEventListener("keydown", (event) => event.key === "Enter" && reveal(event));
picker.addEventListener("change", () => panel.postMessage({ kind: "pick", tree: picker.value }));
element("zoom-in").addEventListener("click", () => viewport.zoomBy(ZOOM_STEP));
element("zoom-out").addEventListener("click", () => viewport.zoomBy(1 / ZOOM_STEP));
element("fit").addEventListener("click", () => viewport.fit());
panel.postMessage({ kind: "ready" });
