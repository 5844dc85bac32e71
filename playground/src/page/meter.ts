import type { Work } from "../game/protocol.ts";
import { setText } from "./dom.ts";

/** The figures are means over this time, so that they can be read. */
const PERIOD_MS = 500;
/** Units wait for a few frames after every reload, while the budget grows. */
const USUAL_DELAY_FRAMES = 10;

/** The figures under the field, and the line that says when the trees are in trouble. */
export class Meter {
  #since = -Infinity;
  #sums = { frames: 0, ms: 0, ticks: 0 };
  /** For how many frames in a row units have waited. */
  #delayedFrames = 0;
  #fault: string | undefined;

  /** Forgets the troubles of a program that has been replaced. */
  clearTrouble() {
    this.#delayedFrames = 0;
    this.#fault = undefined;
    setText("trouble", "");
  }

  /** Counts a frame. One that was stepped is shown by itself, at once. */
  add(work: Work, drawingMs: number, isStep: boolean) {
    const now = performance.now();
    if (isStep) this.#reset(now);
    const sums = this.#sums;
    sums.frames++;
    sums.ms += work.ms + drawingMs;
    sums.ticks += work.ticks;
    this.#delayedFrames = work.waiting > 0 ? this.#delayedFrames + 1 : 0;
    this.#fault ??= work.fault;
    if (!isStep && now - this.#since < PERIOD_MS) return;

    const mean = (sum: number) => Math.round(sum / sums.frames);
    setText("units", work.units.toLocaleString("en"));
    setText("frame-ms", (sums.ms / sums.frames).toFixed(1));
    setText("ticks", mean(sums.ticks).toLocaleString("en"));
    setText("rate", String(isStep ? 0 : Math.round((1000 * sums.frames) / (now - this.#since))));
    const waiting = work.waiting.toLocaleString("en");
    const delay = `The trees are slow, so ${waiting} units wait for a turn.`;
    const isDelayed = this.#delayedFrames > USUAL_DELAY_FRAMES;
    setText("trouble", this.#fault ? `A tree has a fault: ${this.#fault}` : isDelayed ? delay : "");
    this.#reset(now);
  }

  #reset(now: number) {
    this.#since = now;
    this.#sums = { frames: 0, ms: 0, ticks: 0 };
  }
}
