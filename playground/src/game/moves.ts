import type { AgentId } from "treeherd";
import { Gait, type Move } from "./bodies.ts";
import type { Point } from "./field.ts";

/** The parameters of all the actions of world.bt. Each has some of them. */
export interface Arguments {
  place: Point;
  from: Point;
  centre: Point;
  who: AgentId | null;
  speed: number;
  metres: number;
}

/** The move that each action of world.bt makes, for a unit at `position`. */
export const MOVES = new Map<string, (args: Arguments, position: Point) => Move>([
  ["MoveTo", ({ place, speed }) => ({ gait: Gait.Go, speed, place })],
  ["Chase", ({ who, speed }) => ({ gait: Gait.Chase, speed, prey: who ?? undefined })],
  ["Wander", ({ speed, metres }) => ({ gait: Gait.Wander, speed, metres })],
  ["Orbit", ({ centre, speed }) => ({ gait: Gait.Orbit, speed, place: centre })],
  [
    "Flee",
    ({ from, speed, metres }, [x, y]) => {
      const [dx, dy] = [x - from[0], y - from[1]];
      const angle = dx || dy ? Math.atan2(dy, dx) : Math.random() * 2 * Math.PI;
      const place = [x + Math.cos(angle) * metres, y + Math.sin(angle) * metres] as const;
      return { gait: Gait.Go, speed, place };
    },
  ],
]);
