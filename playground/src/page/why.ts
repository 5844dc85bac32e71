import type { Replay } from "../game/protocol.ts";
import { byId, setText } from "./dom.ts";
import { isShown } from "./tabs.ts";

/** How often the replay page is given the recording anew. */
const PERIOD_MS = 300;

/** The Why tab, which holds the replay page in a frame. */
export class Why {
  readonly #frame = byId("replay", HTMLIFrameElement);
  #latest: Replay | undefined;
  #askedAt = 0;

  constructor() {
    this.#frame.onload = () => this.#post();
    this.show(undefined);
  }

  /** Whether to ask for the recording with this frame. */
  wantsReplay(now: number) {
    if (!isShown("why") || now - this.#askedAt < PERIOD_MS) return false;
    this.#askedAt = now;
    return true;
  }

  show(replay: Replay | undefined) {
    this.#latest = replay;
    this.#frame.hidden = !replay;
    byId("why-hint", HTMLElement).hidden = !!replay;
    setText("why-note", replay?.hasDied ? "This unit has died. Its last seconds are below." : "");
    if (replay && !this.#frame.src) this.#frame.src = "replay.html";
    else this.#post();
  }

  #post() {
    if (this.#latest) this.#frame.contentWindow?.postMessage(this.#latest, location.origin);
  }
}
