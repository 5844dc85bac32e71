// Every call of wasm goes through this file.

import { isLoaded } from "./init.js";

/** A call was refused. Unless the message says otherwise, its objects can still be used. */
export class TreeherdError extends Error {
  override name = "TreeherdError";
}

/** Whether `error` has cut a call of wasm short. Firefox's stack overflow is an `InternalError`. */
function isTrap(error: unknown): boolean {
  return error instanceof Error && /^(Runtime|Range|Internal)Error$/.test(error.name);
}

/** @internal */
export function guard<R>(work: () => R): R {
  if (!isLoaded) throw new TreeherdError("Treeherd is not loaded: await `init()` first");
  try {
    return work();
  } catch (cause) {
    if (typeof cause === "string") throw new TreeherdError(cause);
    if (!isTrap(cause)) throw cause;
    throw new TreeherdError("Treeherd has run out of memory or stack, or has a bug", { cause });
  }
}

/** @internal An object in wasm's memory. */
export class Owned<T extends { free(): void }> {
  readonly #noun: string;
  readonly #raw: T;
  #state: "idle" | "busy" | "freed" | "broken" = "idle";

  constructor(noun: string, make: () => T) {
    this.#noun = noun;
    this.#raw = guard(make);
  }

  use<R>(work: (raw: T) => R): R {
    if (this.#state !== "idle") {
      const why = {
        busy: "is in the middle of another call: in a handler, use the `call` that it is given",
        freed: "has been freed",
        broken: "cannot be used, since an earlier call was cut short",
      };
      throw new TreeherdError(`this ${this.#noun} ${why[this.#state]}`);
    }
    this.#state = "busy";
    try {
      const result = guard(() => work(this.#raw));
      this.#state = "idle";
      return result;
    } catch (error) {
      this.#state = error instanceof TreeherdError && error.cause ? "broken" : "idle";
      throw error;
    }
  }

  free(): void {
    if (this.#state === "freed" || this.#state === "broken") return;
    this.use((raw) => raw.free());
    this.#state = "freed";
  }
}

// wasm-bindgen trusts its callers' types, and plain JavaScript can pass anything.

/** @internal */
export function text(value: string): string {
  if (typeof value === "string") return value;
  throw new TreeherdError(`expected a string, not ${typeof value}`);
}

/** @internal */
export function optionalText(value: string | undefined): string | undefined {
  return value === undefined ? value : text(value);
}

/** @internal Options, or a host. Taking a string or a number apart would give only defaults. */
export function record<T extends object>(value: T): T {
  if (typeof value === "object" && value && !Array.isArray(value)) return value;
  throw new TreeherdError("expected an object with named fields");
}

/** @internal `Array.from` would take one id for none, and one name for its letters. */
export function array<T extends ArrayLike<unknown>>(value: T): T {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return value;
  throw new TreeherdError("expected an array");
}

/** @internal Wasm's own test passes a proxy of one, whose methods would then throw through wasm. */
export function typedArray<T>(value: T): T {
  if (ArrayBuffer.isView(value)) return value;
  throw new TreeherdError("expected a typed array");
}

/** @internal */
export function texts(values: readonly string[]): string[] {
  return Array.from(array(values), text);
}

/** @internal */
export function bytes(value: Uint8Array | ArrayBuffer): Uint8Array {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (value instanceof Uint8Array) return typedArray(value);
  throw new TreeherdError("expected a Uint8Array or an ArrayBuffer");
}

/** @internal */
export function instance<T>(value: T, of: { name: string; prototype: T }): T {
  if (Object.prototype.isPrototypeOf.call(of.prototype, value as object)) return value;
  throw new TreeherdError(`expected a ${of.name}`);
}
