import { type AgentId, Recording, slotOf } from "treeherd";
import type { Game } from "./game.ts";
import type { Replay } from "./protocol.ts";

/** Ten seconds. */
const FRAMES = 600;

/** The recording of the unit that the user has chosen. */
export class Watch {
  readonly #game: Game;
  readonly #agent: AgentId;
  readonly #choice = Math.random();
  /** How many frames have run since it died. Its actions are aborted in the first. */
  #framesDead = -1;

  constructor(game: Game, agent: AgentId) {
    [this.#game, this.#agent] = [game, agent];
    game.crowd.stopRecording();
    game.crowd.startRecording({ frames: FRAMES });
    game.crowd.recordAgent(agent);
  }

  /** Where the unit is, while it lives. */
  get mark() {
    const { crowd, bodies } = this.#game;
    return crowd.has(this.#agent) ? bodies.positionOf(slotOf(this.#agent)) : undefined;
  }

  /** To be called after each frame. Gives the last of the recording before the slot is used again. */
  afterFrame(wantsReplay: boolean) {
    if (!this.mark) this.#framesDead++;
    const isLast = this.#framesDead === 1;
    const replay = wantsReplay || isLast ? this.replay() : undefined;
    if (isLast) this.#game.crowd.stopRecording();
    return replay;
  }

  replay(): Replay | undefined {
    const bytes = this.#game.crowd.recording();
    if (!bytes) return undefined;
    const recording = new Recording(bytes);
    const data = recording.pageData();
    recording.free();
    return { choice: this.#choice, slot: slotOf(this.#agent), data, hasDied: !this.mark };
  }
}
