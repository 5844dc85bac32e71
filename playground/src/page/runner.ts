import type { Answer, Build, Request } from "../game/protocol.ts";

/** A game that has not answered in this time is stopped. */
const PATIENCE_SECONDS = 8;

/** Runs the game in a worker, so that no tree can freeze the page. */
export class Runner {
  readonly #wasm: WebAssembly.Module;
  readonly #onAnswer: (answer: Answer) => void;
  #worker: Worker | undefined;
  #unanswered = 0;
  #watchdog = 0;

  constructor(wasm: WebAssembly.Module, onAnswer: (answer: Answer) => void) {
    this.#wasm = wasm;
    this.#onAnswer = onAnswer;
  }

  get isRunning() {
    return this.#worker !== undefined;
  }

  get isIdle() {
    return this.isRunning && this.#unanswered === 0;
  }

  /** Begins a new game. */
  start(build: Build, skipMs: number) {
    if (!this.#worker) {
      this.#worker = new Worker("worker.js");
      this.#worker.onmessage = ({ data }: MessageEvent<Answer>) => this.#receive(data);
      this.#worker.onerror = () => this.#receive({ failure: "worker.js could not be run" });
      this.send({ type: "init", wasm: this.#wasm });
    }
    this.send({ type: "start", build, skipMs });
  }

  /** Does nothing unless a game is running. */
  send(request: Request) {
    if (!this.#worker) return;
    this.#worker.postMessage(request);
    if (this.#unanswered++ === 0) this.#watch();
  }

  #receive(answer: Answer) {
    clearTimeout(this.#watchdog);
    if (answer.failure !== undefined) {
      this.#worker?.terminate();
      this.#worker = undefined;
      this.#unanswered = 0;
    } else if (--this.#unanswered > 0) {
      this.#watch();
    }
    this.#onAnswer(answer);
  }

  #watch() {
    const failure = `one frame took more than ${PATIENCE_SECONDS} seconds`;
    this.#watchdog = window.setTimeout(() => this.#receive({ failure }), 1000 * PATIENCE_SECONDS);
  }
}
