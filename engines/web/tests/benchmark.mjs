// Times the `hunter` of benches/, with inputs that are drawn alike but are not the same numbers.

import { readFileSync } from "node:fs";
import { Crowd, init, Program } from "treeherd";

const [AGENTS, FRAMES, LEG] = [100_000, 2_000, 51];

await init();
const tree = new URL("../../csharp/Benchmark/hunter.bt", import.meta.url);
const crowd = new Crowd(Program.compile(readFileSync(tree, "utf8")));
crowd.spawnMany(AGENTS);
const homes = Float32Array.from({ length: 2 * AGENTS }, () => 1000 * Math.random());
const places = homes.map((home) => home + 30 * Math.random());
const steps = homes.map(() => Math.random() - 0.5);
crowd.setColumn("home", homes);

const player = [400, 500];
const times = new Float64Array(FRAMES);
for (let frame = 0; frame < FRAMES; frame++) {
  const direction = Math.floor(frame / LEG) % 2 ? -1 : 1;
  for (let at = 0; at < places.length; at++) places[at] += direction * steps[at];
  player[0] += direction;

  const start = performance.now();
  crowd.setColumn("place", places);
  crowd.setShared("player", player);
  crowd.tick(16);
  times[frame] = performance.now() - start;
}
console.log(`${Math.round(1000 * times.sort()[FRAMES / 2])} µs a frame, at the median`);
