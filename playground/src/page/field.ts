import { HEIGHT, type Point, WIDTH, within } from "../game/field.ts";
import type { Picture } from "../game/protocol.ts";
import { byId } from "./dom.ts";
import { Painter } from "./painter.ts";

/** How far an arrow key moves the ring, in metres. */
const STEPS: Partial<Record<string, Point>> = {
  ArrowLeft: [-3, 0],
  ArrowRight: [3, 0],
  ArrowUp: [0, 3],
  ArrowDown: [0, -3],
};

/** The picture of the crowd, with the ring and the mark that lie over it. */
export class Field {
  /** Where the user holds the ring. Without that it roams. */
  held: Point | undefined;

  readonly #canvas = byId("canvas", HTMLCanvasElement);
  readonly #painter = new Painter(this.#canvas);
  #picture: Picture | undefined;

  constructor(onPick: (point: Point) => void) {
    const canvas = this.#canvas;
    canvas.onpointermove = (event) => this.#hold(this.#pointOf(event));
    canvas.onpointerleave = canvas.onblur = () => {
      this.held = undefined;
    };
    canvas.onclick = (event) => onPick(this.#pointOf(event));
    canvas.onkeydown = (event) => {
      // With these, an arrow is the browser's Back or Forward.
      if (event.altKey || event.metaKey) return;
      const [x, y] = this.held ?? this.#picture?.pointer ?? [0, 0];
      const step = STEPS[event.key];
      if (step) this.#hold([within(x + step[0], WIDTH), within(y + step[1], HEIGHT)]);
      else if (event.key === "Enter" || event.key === " ") onPick([x, y]);
      else return;
      event.preventDefault();
    };
    const refit = () => {
      this.#painter.fit();
      if (this.#picture) this.show(this.#picture, { hasTrails: false });
    };
    new ResizeObserver(refit).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").onchange = refit;
  }

  show(picture: Picture, { hasTrails }: { hasTrails: boolean }) {
    this.#picture = picture;
    this.#painter.paint(picture.positions, picture.colours, hasTrails);
    place("ring", this.held ?? picture.pointer);
    place("mark", picture.mark);
  }

  #hold(point: Point) {
    this.held = point;
    place("ring", point);
  }

  #pointOf({ offsetX, offsetY }: MouseEvent): Point {
    const { clientWidth, clientHeight } = this.#canvas;
    return [(offsetX / clientWidth - 0.5) * WIDTH, (0.5 - offsetY / clientHeight) * HEIGHT];
  }
}

function place(id: "ring" | "mark", point: Point | undefined) {
  const element = byId(id, HTMLElement);
  element.hidden = !point;
  if (!point) return;
  const [left, top] = [0.5 + point[0] / WIDTH, 0.5 - point[1] / HEIGHT];
  element.style.translate = `${100 * left}cqw ${100 * top}cqh`;
}
