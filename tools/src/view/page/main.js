// Starts the viewer, and connects the controls to it.

/** A page without one is fed by a script that extends it. @type {RecordingData | null} */
const embedded = JSON.parse(byId("recording").textContent ?? "");
const viewer = new Viewer(embedded === null);

const stepBy = (/** @type {number} */ frames) => () => viewer.seek(viewer.frame + frames);

const BUTTONS = {
  "show-agent": () => viewer.showView({ isCrowd: false }),
  "show-crowd": () => viewer.showView({ isCrowd: true }),
  "frame-before": stepBy(-1),
  "frame-after": stepBy(1),
  "wake-before": () => viewer.skipToWake(-1),
  "wake-after": () => viewer.skipToWake(1),
  "abort-before": () => viewer.skipToAbort(-1),
  "abort-after": () => viewer.skipToAbort(1),
  "change-before": () => viewer.skipToChange(-1),
  "change-after": () => viewer.skipToChange(1),
  latest: () => (viewer.isLatest ? viewer.seek(viewer.frame) : viewer.showLatest()),
  deselect: () => viewer.tree.select(undefined),
  "fold-idle": () => (viewer.foldsIdle.checked ? viewer.show() : viewer.tree.fold(() => false)),
  follow: () => viewer.follow(),
  "fold-subtrees": () => viewer.tree.fold((row) => row.data.subtree),
  "unfold-all": () => viewer.tree.fold(() => false),
};
for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);

/** The keys that work anywhere but in a field. @type {Record<string, () => void>} */
const SHORTCUTS = {
  ArrowLeft: stepBy(-1),
  ArrowRight: stepBy(1),
  ",": stepBy(-1),
  ".": stepBy(1),
  "Shift+ArrowLeft": BUTTONS["wake-before"],
  "Shift+ArrowRight": BUTTONS["wake-after"],
  A: BUTTONS["abort-before"],
  a: BUTTONS["abort-after"],
  p: BUTTONS["change-before"],
  n: BUTTONS["change-after"],
  "[": () => viewer.skipToMark(-1),
  "]": () => viewer.skipToMark(1),
  Home: stepBy(-Infinity),
  End: stepBy(Infinity),
  Escape: BUTTONS.deselect,
};
document.onkeydown = (event) => {
  const closesHelp = event.key === "Escape" && document.querySelector(":popover-open");
  if (!isField(event.target) && !closesHelp) dispatch(event, SHORTCUTS);
};

byId("overview").onkeydown = (event) =>
  dispatch(event, {
    ArrowDown: stepBy(-1),
    ArrowUp: stepBy(1),
    PageDown: stepBy(-CLOSE_UP),
    PageUp: stepBy(CLOSE_UP),
  });

window.onhashchange = () => viewer.open(readAddress());
if (embedded) viewer.load(embedded);
else setText(byId("notice"), "Waiting for a recording.");
