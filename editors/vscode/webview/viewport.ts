// Scrolls and zooms the picture, and remembers both for each tree.

const MIN_ZOOM = 0.05;
const MAX_ZOOM = 4;
/** A tree is first shown whole, unless its text would then be smaller than this. */
const READABLE_ZOOM = 0.7;

interface View {
  zoom: number;
  left: number;
  top: number;
}

export class Viewport {
  readonly #canvas: HTMLElement;
  readonly #readout: HTMLElement;
  readonly #views = new Map<string, View>();
  #shown: { tree: string; svg: SVGSVGElement } | undefined;
  #zoom = 1;

  constructor(canvas: HTMLElement, readout: HTMLElement) {
    this.#canvas = canvas;
    this.#readout = readout;
    // A pinch also arrives as the wheel with Ctrl.
    const onWheel = (event: WheelEvent) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const { left, top } = canvas.getBoundingClientRect();
      this.zoomBy(2 ** (-event.deltaY / 400), event.clientX - left, event.clientY - top);
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }

  show(tree: string, svg: SVGSVGElement): void {
    if (this.#shown) {
      const { scrollLeft: left, scrollTop: top } = this.#canvas;
      this.#views.set(this.#shown.tree, { zoom: this.#zoom, left, top });
    }
    this.#shown = { tree, svg };
    this.#canvas.replaceChildren(svg);
    const zoom = Math.max(this.#fittingZoom(), READABLE_ZOOM);
    this.#apply(this.#views.get(tree) ?? { zoom, left: 0, top: 0 });
  }

  /** Scrolls to the first of these, unless one of them is in view. */
  reveal(nodes: Element[]): void {
    const view = this.#canvas.getBoundingClientRect();
    const isInView = (node: Element) => {
      const { left, right, top, bottom } = node.getBoundingClientRect();
      return left >= view.left && right <= view.right && top >= view.top && bottom <= view.bottom;
    };
    if (!nodes.some(isInView)) nodes[0]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Keeps the point at `x` and `y` of the canvas where it is. */
  zoomBy(factor: number, x = this.#canvas.clientWidth / 2, y = this.#canvas.clientHeight / 2) {
    const zoom = Math.min(Math.max(this.#zoom * factor, MIN_ZOOM), MAX_ZOOM);
    const growth = zoom / this.#zoom;
    const { scrollLeft, scrollTop } = this.#canvas;
    this.#apply({ zoom, left: (scrollLeft + x) * growth - x, top: (scrollTop + y) * growth - y });
  }

  fit(): void {
    this.#apply({ zoom: Math.max(this.#fittingZoom(), MIN_ZOOM), left: 0, top: 0 });
  }

  #fittingZoom(): number {
    if (!this.#shown) return 1;
    const { width, height } = this.#shown.svg.viewBox.baseVal;
    return Math.min(this.#canvas.offsetWidth / width, this.#canvas.offsetHeight / height, 1);
  }

  #apply({ zoom, left, top }: View): void {
    if (!this.#shown) return;
    const { svg } = this.#shown;
    this.#zoom = zoom;
    this.#readout.textContent = `${Math.round(zoom * 100)}%`;
    svg.setAttribute("width", `${Math.floor(svg.viewBox.baseVal.width * zoom)}`);
    svg.setAttribute("height", `${Math.floor(svg.viewBox.baseVal.height * zoom)}`);
    this.#canvas.scrollTo(left, top);
  }
}
