import instantiate from "./treeherd.js";

/** A `WebAssembly.Module`. Only the DOM's types have that name, and a project for Node lacks them. */
type Module = object;

/** The package's wasm file, or where it is. */
export type WasmSource = URL | string | Response | ArrayBuffer | ArrayBufferView | Module;

let loading: Promise<unknown> | undefined;
/** @internal */
export let isLoaded = false;

/**
 * Loads the wasm file, by default from beside this script. Await it before anything else. It can be
 * called again, which does nothing unless it failed.
 */
export async function init(source?: WasmSource): Promise<void> {
  // A second instance would take the place of the first, and of all the crowds in it.
  loading ??= instantiate({
    module_or_path: source ?? new URL("treeherd_bg.wasm", import.meta.url),
  }).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  await loading;
  isLoaded = true;
}
