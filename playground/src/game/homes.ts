import type { Point } from "./field.ts";

const FORKS = 5;

const spread = () => Math.random() + Math.random() - 1;

/** A random point of a picture of a tree: it climbs from the root, and stops on a limb or in leaves. */
export function randomHome(): Point {
  const isLeaf = Math.random() < 0.8;
  const lastFork = isLeaf ? FORKS : Math.floor(Math.random() ** 1.3 * FORKS);
  let [x, y, angle, length, width] = [0, -44, 0, 27, 3.6];
  for (let fork = 0; ; fork++) {
    const along = fork === lastFork && !isLeaf ? length * Math.random() : length;
    x += Math.sin(angle) * along;
    y += Math.cos(angle) * along;
    if (fork === lastFork) break;
    angle += (Math.random() < 0.5 ? -0.56 : 0.47) * (fork === 0 ? 1.15 : 1);
    length *= 0.72;
    width *= 0.62;
  }
  if (isLeaf) return [x + spread() * 9, y + spread() * 8];
  const across = spread() * width;
  return [x + Math.cos(angle) * across, y - Math.sin(angle) * across];
}
