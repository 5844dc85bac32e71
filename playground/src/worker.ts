// Runs the game, and answers the page's requests.

import { init, Program, type Report } from "treeherd";
import { carriedKeys, Game } from "./game/game.ts";
import type { Answer, Loaded, Request } from "./game/protocol.ts";
import { Watch } from "./game/watch.ts";

const SKIP_FRAME_MS = 100;

let game: Game;
let watch: Watch | undefined;
/** Settles when the requests so far have been answered. */
let queue = Promise.resolve();

self.onmessage = ({ data }: MessageEvent<Request>) => {
  queue = queue
    .then(() => answer(data))
    .catch((error): Answer => ({ failure: error instanceof Error ? error.message : String(error) }))
    .then((answer) => postMessage(answer));
};

async function answer(request: Request): Promise<Answer> {
  switch (request.type) {
    case "init":
      await init(request.wasm);
      return {};
    case "start": {
      replaceGame(new Game(Program.load(request.build.bytes)));
      game.namedKeys = request.build.namedKeys;
      skip(request.skipMs);
      const summary = `Every unit begins in \`${game.crowd.program.defaultTree}\`. Edit it as they go.`;
      const loaded = { summary, isLossless: true, changes: [], notes: game.contract.notes };
      return { loaded, ...frame(0), replay: null };
    }
    case "reload": {
      const loaded = reload(Program.load(request.build.bytes));
      game.namedKeys = request.build.namedKeys;
      return { loaded, picture: picture(), replay: watch ? undefined : null };
    }
    case "frame":
      return frame(request.ms, request.pointer, request.wantsReplay);
    case "pick": {
      const agent = game.bodies.nearestTo(request.point);
      watch = agent && new Watch(game, agent);
      // A frame in which no time passes gives the recording something to show, even in a pause.
      return frame(0, game.pointer, true);
    }
    case "replay":
      return { replay: watch?.replay() };
  }
}

function frame(ms: number, pointer?: Game["pointer"], wantsReplay = false): Answer {
  const work = game.advance(ms, pointer);
  return { work, picture: picture(), replay: watch?.afterFrame(wantsReplay) };
}

/** Runs for `ms`, and until the budget has let every unit begin, as far as a second's work allows. */
function skip(ms: number) {
  const deadline = performance.now() + 1000;
  for (let left = ms; performance.now() < deadline; left -= SKIP_FRAME_MS) {
    const { waiting } = game.advance(left > 0 ? SKIP_FRAME_MS : 0, undefined);
    if (left <= 0 && waiting === 0) return;
  }
}

function picture() {
  const { crowd, bodies, pointer } = game;
  const positions = bodies.positions.slice(0, 2 * crowd.slots);
  return { positions, colours: bodies.colours.slice(0, crowd.slots), pointer, mark: watch?.mark };
}

function replaceGame(next: Game) {
  const old: Game | undefined = game;
  old?.crowd.program.free();
  old?.crowd.free();
  [game, watch] = [next, undefined];
}

function reload(program: Program): Loaded {
  // A reload that runs out of memory leaves a crowd that cannot be asked for them.
  const { program: old, trees } = game.crowd;
  let report: Report;
  try {
    report = game.reload(program);
  } catch (error) {
    const gone = trees.find((tree) => !program.trees.includes(tree));
    if (gone === undefined) throw error;
    return beginAfresh(program, gone);
  }
  const { lossless, entries, text } = report;
  const notes = [...game.contract.notes];
  if (program.defaultTree !== old.defaultTree) {
    notes.push(
      `\`${program.defaultTree}\` is now the first tree. Restart to have all begin in it.`,
    );
  }
  old.free();
  const hasLostKeys = entries.some(
    ({ subject, fate }) => subject === "key" && (fate === "reset" || fate === "dropped"),
  );
  const kept = hasLostKeys
    ? "its place, and all else but this:"
    : "its place and keys, but not this:";
  const summary = `Reloaded. Every unit kept ${lossless ? "its place, its keys and its task." : kept}`;
  return { summary, isLossless: lossless, changes: text.split("\n").filter(Boolean), notes };
}

/** A crowd cannot be reloaded without its trees, as when one is renamed. */
function beginAfresh(program: Program, gone: string): Loaded {
  const next = new Game(program, game);
  const keys = carriedKeys(game.crowd.program, program, next.contract).map((key) => `\`${key}\``);
  replaceGame(next);
  const summary = `\`${gone}\` is gone, so every unit begins \`${program.defaultTree}\` afresh.`;
  const kept = `Each kept ${new Intl.ListFormat("en-GB").format(["its place", ...keys])}.`;
  return { summary, isLossless: false, changes: [kept], notes: next.contract.notes };
}
