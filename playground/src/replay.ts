// Runs inside the replay page, and gives it the recordings that the Why tab posts.

import type { Replay } from "./game/protocol.ts";

declare const viewer: EventTarget & {
  readonly isLatest: boolean;
  load(data: unknown): void;
  choose(slot: number): void;
  goTo(frame: undefined): void;
};

let choice: number | undefined;
let unseen: Replay | undefined;

/** While the user looks at the past, newer recordings wait, since they would push it out. */
function catchUp() {
  const replay = unseen;
  const isNewChoice = replay?.choice !== choice;
  if (!replay || !(viewer.isLatest || isNewChoice)) return;
  [unseen, choice] = [undefined, replay.choice];
  viewer.load(JSON.parse(replay.data));
  if (!isNewChoice) return;
  viewer.choose(replay.slot);
  viewer.goTo(undefined);
}

viewer.addEventListener("show", () => queueMicrotask(catchUp));
addEventListener("message", ({ source, origin, data }: MessageEvent<Replay>) => {
  if (source !== parent || origin !== location.origin) return;
  unseen = data;
  catchUp();
});
