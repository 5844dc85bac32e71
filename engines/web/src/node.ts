// Node's entry: its `fetch` does not read files.

import { readFile } from "node:fs/promises";
import { init as initFrom, type WasmSource } from "./init.js";

export * from "./index.js";

export async function init(source?: WasmSource): Promise<void> {
  const where = source ?? new URL("treeherd_bg.wasm", import.meta.url);
  const isFile = (typeof where === "string" || where instanceof URL) && /^file:/.test(`${where}`);
  await initFrom(isFile ? await readFile(new URL(where)) : where);
}
