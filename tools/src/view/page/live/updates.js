/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** Asks for one update after another, so a slow page only gets fewer. */
class Updates {
  /** The least time between two updates. After a slow one, it is as long as that took. */
  static GAP_MS = 100;

  constructor() {
    /** The change of the latest recording that was loaded. */
    this.loaded = 0;
    /** The first frame of the latest recording that was not. @type {string | undefined} */
    this.withheld = undefined;
    /** The id of the latest focus that has been gone to. */
    this.focused = 0;
    /** The `begun` of the crowd that has been given an agent to show. */
    this.peopled = 0;
    /** What the game was last told about counting. */
    this.counting = "";
    this.isStopped = false;
  }

  /** Whether a newer recording would no longer have the frame that the user has gone to. */
  get isHeld() {
    const [first, frame] = [this.withheld, viewer.wantedFrame];
    return first !== undefined && frame !== undefined && BigInt(frame) < BigInt(first);
  }

  async run() {
    this.isStopped = false;
    try {
      for (;;) {
        const [began, held] = [performance.now(), this.isHeld];
        const seen = {
          change: String(game.change),
          recording: String(this.loaded),
          held: String(held),
        };
        const update = JSON.parse(await (await fromServer("update", seen)).text());
        // A click is lost if its target moves between the press and the release.
        while (document.querySelector("button:active, a:active")) await sleep(Updates.GAP_MS);
        this.take(update.game, update.recording, held);
        const took = game.pace === "running" ? performance.now() - began : 0;
        await sleep(Math.max(Updates.GAP_MS, took));
      }
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.isStopped = true;
      Object.assign(game, { pace: "disconnected", problem: error.message });
      this.show();
    }
  }

  /** @param {Game} news @param {RecordingData | null} data @param {boolean} wasHeld */
  take(news, data, wasHeld) {
    const before = { ...game };
    Object.assign(game, news);
    const isFirst = before.change === 0;
    // A page that is reloaded stays where it was.
    if (isFirst && readAddress().slot !== undefined) this.focused = game.focus?.id ?? 0;
    const focus = game.focus?.id === this.focused ? null : game.focus;
    if (!isFirst && game.begun !== before.begun) {
      say("");
      viewer.showLatest();
    }

    if (focus || this.loaded < game.begun) this.withheld = undefined;
    else if (data) this.withheld = data.firstFrame;
    if (data && !this.isHeld) {
      this.loaded = game.change;
      viewer.load(data);
    }
    // If the page was held, the focus waits for the next update, which has its frame.
    if (focus && !wasHeld) this.goTo(focus);
    if (!focus) this.findAgent();
    reportLost(before.breakpoints);
    this.show();
  }

  /** @param {Focus} focus */
  goTo({ id, slot, text, hit }) {
    [this.focused, this.peopled] = [id, game.begun];
    // First, since a long message leaves less room for the tree.
    say(!hit && game.pace === "paused" ? `${text} Step to see it.` : text);
    viewer.choose(slot);
    viewer.goTo(hit?.frame);
    if (hit && hit.node !== null && frameName(viewer.frame) === hit.frame)
      viewer.tree.revealNode(hit.node);
  }

  /** Once for each crowd, as soon as it has agents and its tree has come. */
  findAgent() {
    if (this.loaded < game.begun) return;
    const crowd = game.crowds.find((it) => it.name === game.chosen);
    if (this.peopled === game.begun || !crowd?.agents || game.pace === "disconnected") return;
    const isFirst = this.peopled === 0;
    this.peopled = game.begun;
    const kept = game.watched.find((slot) => slot === viewer.slot) ?? game.watched.at(-1);
    const wanted = (isFirst ? readAddress().slot : undefined) ?? kept;
    attempt(() =>
      watchFirst(wanted).catch((error) =>
        isFirst ? Promise.reject(error) : watchFirst(undefined),
      ),
    );
  }

  show() {
    document.body.classList.toggle("superseded", this.loaded < game.begun);
    showBar();
    showBreakpoints();
    // Counting the crowd costs the game a little, so it is done only while that is on show.
    const counting = `${game.begun} ${viewer.wantsCrowd}`;
    if (counting !== this.counting && game.chosen !== null && game.pace !== "disconnected") {
      this.counting = counting;
      attempt(() => askGame({ do: "count", on: viewer.wantsCrowd }));
    }
  }
}

const updates = new Updates();
viewer.addEventListener("show", () => updates.show());
byId("reconnect").onclick = () => {
  if (updates.isStopped) updates.run();
  else attempt(() => fromServer("reconnect", {}, { method: "POST" }));
};
updates.run();
