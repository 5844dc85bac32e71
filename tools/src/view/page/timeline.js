/** How many frames the close-up shows. */
const CLOSE_UP = 100;

/** Some lanes over a range of frames, with a cursor to drag. */
class Strip {
  /** @param {HTMLElement} element @param {Viewer} viewer */
  constructor(element, viewer) {
    this.names = make("div", "names");
    this.lanes = make("div");
    this.cursor = make("div", "cursor");
    /** @type {Lane[]} */
    this.drawn = [];
    /** The number of the first frame that is drawn, and how many are. */
    this.first = "0";
    this.length = 0;
    /** It is not drawn again during a drag, as new frames would move it under the pointer. */
    this.isHeld = false;
    const plot = make("div", "plot", this.lanes, this.cursor);
    element.append(this.names, plot);

    /** @param {PointerEvent} event */
    const point = (event) => {
      const { left, width } = plot.getBoundingClientRect();
      const offset = Math.floor(((event.clientX - left) / width) * this.length);
      const frame = frameNamed(this.first) + Math.max(0, Math.min(offset, this.length - 1));
      viewer.seek(Math.min(frame, frameCount - 1));
    };
    plot.onpointerdown = (event) => {
      plot.setPointerCapture(event.pointerId);
      this.isHeld = true;
      point(event);
    };
    plot.onpointermove = (event) => this.isHeld && point(event);
    plot.onpointerup = plot.onpointercancel = () => {
      this.isHeld = false;
      viewer.show();
    };
  }

  /** @param {Lane[]} lanes @param {number} from @param {number} to @param {number} frame */
  show(lanes, from, to, frame) {
    const [first, length] = [frameName(from), to - from];
    if (!this.isHeld && (lanes !== this.drawn || first !== this.first || length !== this.length)) {
      Object.assign(this, { drawn: lanes, first, length });
      const axis = make(
        "div",
        "axis",
        ...[from, to - 1].map((end) => make("span", "", frameName(end))),
      );
      this.names.replaceChildren(...lanes.map((lane) => make("span", "", lane.name)));
      this.lanes.replaceChildren(
        ...lanes.map((it) => it.draw(from, to)),
        axis,
        ...breaks(from, to),
      );
    }
    const offset = Math.min(frame - frameNamed(this.first), this.length - 1);
    const [left, width] = [offset, 1].map((frames) => percent(frames / this.length));
    setAttribute(this.cursor, "style", `left: ${left}; width: ${width}`);
  }
}

/** What the game did just before `frame`, such as `reload`. @param {number} frame */
function marksAt(frame) {
  const texts = recording.marks.filter((mark) => mark.frame === frame).map((mark) => mark.text);
  return [...new Set(texts)].join(", ");
}

/**
 * A line for each reload, load and rollback, named where there is room. A game may roll back in
 * every frame, so those that would touch are drawn as one.
 * @param {number} from
 * @param {number} to
 */
function breaks(from, to) {
  const LABEL_WIDTH = 0.12;
  const lines = [];
  let [drawn, named] = [-1, -1];
  for (const { frame } of recording.marks) {
    const share = (frame - from) / (to - from);
    if (frame < from || (frame >= to && to < frameCount) || share - drawn < MARK_WIDTH) continue;
    const [line, text] = [
      make("div", classes({ break: true, late: share > 1 - LABEL_WIDTH })),
      marksAt(frame),
    ];
    line.title = `${text}, before frame ${frameName(frame)}`;
    line.style.left = percent(share);
    drawn = share;
    if (share - named >= LABEL_WIDTH) {
      line.append(make("span", "", text));
      named = share;
    }
    lines.push(line);
  }
  return lines;
}

/** The whole recording, the frames nearby, and the frame's number and time. */
class Timeline {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.overview = new Strip(byId("overview"), viewer);
    this.closeUp = new Strip(byId("close-up"), viewer);
    this.input = /** @type {HTMLInputElement} */ (byId("frame"));
    this.input.onchange = () => {
      const digits = digitsOf(this.input.value);
      if (digits) viewer.seek(Math.min(frameNamed(digits), frameCount - 1));
    };
    this.input.onblur = () => viewer.show();
    // Leaving the field is what enters its number, and gives the keys back to the page.
    const leave = () => byId("overview").focus();
    const cancel = () => {
      this.input.value = frameName(viewer.frame);
      leave();
    };
    this.input.onkeydown = (event) => dispatch(event, { Enter: leave, Escape: cancel });
  }

  /** @param {Lane[]} lanes @param {string} remark */
  show(lanes, remark) {
    const { frame, isFed, isLatest } = this.viewer;
    byId("timeline").toggleAttribute("hidden", frameCount === 0);
    if (frameCount === 0) return;
    byId("close-up").toggleAttribute("hidden", frameCount <= CLOSE_UP && !isFed);
    byId("latest").toggleAttribute("hidden", !isFed);
    setAttribute(byId("latest"), "aria-pressed", isLatest);

    // It turns pages, 1 to 100 and so on, so that it stands still while one steps through them.
    const onPage = Number((BigInt(frameName(frame)) + BigInt(CLOSE_UP - 1)) % BigInt(CLOSE_UP));
    const from = isLatest ? frameCount - CLOSE_UP : frame - onPage;
    this.overview.show(lanes, 0, frameCount, frame);
    this.closeUp.show(lanes, Math.max(0, from), Math.min(from + CLOSE_UP, frameCount), frame);

    setAttribute(this.input, "size", Math.max(4, frameName(frameCount).length));
    if (document.activeElement !== this.input) this.input.value = frameName(frame);
    const micros = recording.steps.slice(0, frame + 1).reduce((sum, step) => sum + step);
    const after = marksAt(frame) && `after a ${marksAt(frame)}`;
    const moment = [
      `of ${frameName(frameCount - 1)}`,
      after,
      `${(micros / 1e6).toFixed(3)} s`,
      remark,
    ];
    setText(byId("moment"), moment.filter(Boolean).join(" · "));
    setAttribute(byId("overview"), "aria-valuemax", frameCount - 1);
    setAttribute(byId("overview"), "aria-valuenow", frame);
    setAttribute(byId("overview"), "aria-valuetext", `${frameName(frame)}, ${remark}`);
  }
}
