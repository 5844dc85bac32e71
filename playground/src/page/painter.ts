import { at, COLOURS, HEIGHT, VACANT, WIDTH } from "../game/field.ts";

/** The widest picture, in pixels. A wider one is stretched, since each pixel costs in each frame. */
const MOST_PIXELS = 1200;
const OPAQUE = 0xff000000;

const reducesMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Draws units as dots with short trails, in a buffer of pixels over the canvas's own background. */
export class Painter {
  readonly #canvas: HTMLCanvasElement;
  #image = new ImageData(1, 1);
  #palette = new Uint32Array();

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
    this.fit();
  }

  /** Takes up the canvas's size and the theme's colours. */
  fit() {
    const canvas = this.#canvas;
    const pixels = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.width = Math.max(WIDTH, Math.min(pixels, MOST_PIXELS));
    canvas.height = Math.round((canvas.width * HEIGHT) / WIDTH);
    this.#image = new ImageData(canvas.width, canvas.height);
    const style = getComputedStyle(canvas);
    const bytes = COLOURS.flatMap((name) => {
      const rgb = Number.parseInt(style.getPropertyValue(`--${name.toLowerCase()}`).slice(1), 16);
      return [rgb >> 16, rgb >> 8, rgb, 255];
    });
    this.#palette = new Uint32Array(Uint8Array.from(bytes).buffer);
  }

  paint(positions: Float32Array, colours: Uint8Array, hasTrails: boolean) {
    const { width, height, data } = this.#image;
    const pixels = new Uint32Array(data.buffer);
    if (hasTrails && !reducesMotion.matches) {
      // Halves each alpha.
      for (let index = 0; index < pixels.length; index++) {
        const pixel = at(pixels, index);
        pixels[index] = (pixel & ~OPAQUE) | ((pixel >>> 1) & OPAQUE);
      }
    } else {
      pixels.fill(0);
    }
    const dot = Math.max(1, Math.round(width / 420));
    const [scaleX, scaleY] = [(width - dot) / WIDTH, (height - dot) / HEIGHT];
    for (let slot = 0; slot < colours.length; slot++) {
      if (colours[slot] === VACANT) continue;
      const colour = at(this.#palette, at(colours, slot));
      const left = Math.round((at(positions, 2 * slot) + WIDTH / 2) * scaleX);
      const top = Math.round((HEIGHT / 2 - at(positions, 2 * slot + 1)) * scaleY);
      for (let y = top; y < top + dot; y++) {
        for (let x = left; x < left + dot; x++) pixels[y * width + x] = colour;
      }
    }
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
  }
}
