import { bytes, guard, Owned, text } from "./owned.js";
import * as wasm from "./treeherd.js";

/** A `.btr` file, as `Crowd.recording` gives. It numbers agents by slot. */
export class Recording {
  /** The slots that were recorded. */
  readonly slots: readonly number[];
  readonly #raw: Owned<wasm.Recording>;

  constructor(file: Uint8Array | ArrayBuffer) {
    this.#raw = new Owned("recording", () => new wasm.Recording(bytes(file)));
    this.slots = Array.from(this.#raw.use((raw) => raw.slots()));
  }

  /** What `treeherd why` says of `frame`, or else of the last one. */
  why(slot: number, frame?: number): string {
    return this.#raw.use((raw) => raw.why(slot, frame));
  }

  /** What kept `action` from running in `frame`, or else in the last one. */
  whyNot(slot: number, action: string, frame?: number): string {
    return this.#raw.use((raw) => raw.why(slot, frame, text(action)));
  }

  /** The HTML that `treeherd view` writes. */
  page(): string {
    return this.#raw.use((raw) => raw.page());
  }

  /** For Treeherd's playground, and may change: the JSON that an `emptyPage` loads. */
  pageData(): string {
    return this.#raw.use((raw) => raw.page_data());
  }

  /** For Treeherd's playground, and may change: the page with no recording, and with additions. */
  static emptyPage(
    additions: { policy?: string; style?: string; markup?: string; script?: string } = {},
  ): string {
    const { policy = "", style = "", markup = "", script = "" } = additions;
    return guard(() =>
      wasm.Recording.empty_page(text(policy), text(style), text(markup), text(script)),
    );
  }

  /** Gives its memory back now, rather than when it is collected. */
  free(): void {
    this.#raw.free();
  }
}
