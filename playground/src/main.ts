// Starts the page, and connects the editor, the game and the panes.

import { init } from "treeherd";
import { type Compiled, Editor } from "./editor/editor.ts";
import type { Answer, Build } from "./game/protocol.ts";
import { byId, counted, make, say, setText, withCode } from "./page/dom.ts";
import { Field } from "./page/field.ts";
import { Meter } from "./page/meter.ts";
import { showReference } from "./page/reference.ts";
import { Runner } from "./page/runner.ts";
import { showLoaded, showStatus } from "./page/status.ts";
import { connectTabs, showTab } from "./page/tabs.ts";
import { Why } from "./page/why.ts";
import { Picker } from "./texts/picker.ts";

const STEP_MS = 1000 / 60;
/** After a longer gap, as when the tab was hidden, the game goes on from where it was. */
const LONGEST_FRAME_MS = 50;
/** A text that is opened in a pause is shown as it is after this time, since it begins as noise. */
const STILL_MS = 3000;

class Playground {
  readonly #runner: Runner;
  readonly #meter = new Meter();
  readonly #why = new Why();
  readonly #field = new Field((point) => {
    this.#runner.send({ type: "pick", point });
    showTab("why");
  });
  readonly #picker = new Picker((text) => {
    this.#isNewText = true;
    showTab("code");
    this.#editor.open(text);
  });
  readonly #editor = new Editor({
    onEdit: (text) => this.#picker.save(text),
    onCompile: (compiled) => this.#run(compiled),
  });
  /** The latest program that compiled. */
  #build: Build | undefined;
  /** Whether the open text has yet to run. It gets new units, where an edit keeps the old. */
  #isNewText = true;
  #isBroken = false;
  #isPaused = false;
  #lastFrameAt = 0;

  constructor(wasm: WebAssembly.Module) {
    this.#runner = new Runner(wasm, (answer) => this.#show(answer));
    const actions = {
      pause: () => this.#setPaused(!this.#isPaused),
      step: () => {
        this.#setPaused(true);
        this.#askForFrame(STEP_MS, true);
      },
      restart: () => this.#restart(),
      format: () => this.#editor.format(),
      dismiss: () => say(""),
    };
    for (const [id, action] of Object.entries(actions))
      byId(id, HTMLButtonElement).onclick = action;
    this.#setPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  async start() {
    await this.#picker.openAddress();
    requestAnimationFrame((now) => this.#animate(now));
  }

  #animate(now: number) {
    requestAnimationFrame((next) => this.#animate(next));
    if (this.#isPaused || !this.#runner.isIdle) return;
    const ms = Math.min(now - this.#lastFrameAt, LONGEST_FRAME_MS);
    this.#lastFrameAt = now;
    this.#askForFrame(ms, this.#why.wantsReplay(now));
  }

  #askForFrame(ms: number, wantsReplay: boolean) {
    this.#runner.send({ type: "frame", ms, pointer: this.#field.held, wantsReplay });
  }

  #setPaused(isPaused: boolean) {
    this.#isPaused = isPaused;
    setText("pause", isPaused ? "Play" : "Pause");
    if (!isPaused) return;
    setText("rate", "0");
    this.#runner.send({ type: "replay" });
  }

  #restart(skipMs = 0) {
    if (this.#build) this.#runner.start(this.#build, skipMs);
  }

  #run({ build, errors }: Compiled) {
    this.#isBroken = !build;
    if (!build) {
      const links = errors.map(({ message, line, reveal }) =>
        make("button", { onclick: reveal }, `Line ${line}: `, ...withCode(message)),
      );
      const outcome = this.#runner.isRunning ? "The last good tree runs on." : "Nothing runs yet.";
      return showStatus("error", `${counted(errors.length, "error")}. ${outcome}`, links);
    }
    this.#build = build;
    if (this.#isNewText || !this.#runner.isRunning) this.#restart(this.#isPaused ? STILL_MS : 0);
    else this.#runner.send({ type: "reload", build });
    this.#isNewText = false;
  }

  #show({ loaded, picture, work, replay, failure }: Answer) {
    if (failure !== undefined) {
      setText("rate", "0");
      setText("trouble", `The game has stopped: ${failure}. An edit or Restart begins it again.`);
      if (!this.#isBroken) showStatus("error", "The tree compiles, but the game has stopped.");
    }
    if (loaded) {
      this.#meter.clearTrouble();
      if (!this.#isBroken) showLoaded(loaded);
    }
    const begun = performance.now();
    if (picture) this.#field.show(picture, { hasTrails: !this.#isPaused && !loaded });
    if (work) this.#meter.add(work, performance.now() - begun, this.#isPaused);
    if (replay !== undefined) this.#why.show(replay ?? undefined);
  }
}

async function main() {
  // Not `compileStreaming`, which fails on a host that does not know the file's media type.
  const wasm = await WebAssembly.compile(await (await fetch("treeherd.wasm")).arrayBuffer());
  await init(wasm);
  connectTabs();
  showReference();
  await new Playground(wasm).start();
}

main().catch((error) => showStatus("error", `The playground could not start. ${error}`));
