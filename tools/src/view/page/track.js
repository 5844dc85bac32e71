/**
 * A value over time. Any frame is a binary search away, so nothing is replayed, and a frame looks
 * the same however it was reached.
 */
class Track {
  /** @param {Changes} changes */
  constructor(changes = []) {
    let frame = -1;
    const length = changes.length / 2;
    this.frames = Int32Array.from({ length }, (_, index) => (frame += changes[2 * index]));
    this.values = Int32Array.from({ length }, (_, index) => changes[2 * index + 1]);
  }

  /** Pieces of several tracks, end to end. @param {{track: Track, from: number, to: number}[]} pieces */
  static joined(pieces) {
    const changes = [];
    let [lastFrame, lastValue] = [-1, 0];
    for (const { track, from, to } of pieces) {
      for (const { from: frame, value } of track.stretches(from, to)) {
        if (value === lastValue && !track.changesIn(frame)) continue;
        changes.push(frame - lastFrame, value);
        [lastFrame, lastValue] = [frame, value];
      }
    }
    return new Track(changes);
  }

  /** How many changes there have been by the end of `frame`. @param {number} frame */
  countUntil(frame) {
    let [low, high] = [0, this.frames.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.frames[middle] <= frame) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The value at the end of `frame`, and when it was set. @param {number} frame */
  at(frame) {
    const index = this.countUntil(frame) - 1;
    if (index < 0) return { value: 0, since: -Infinity };
    return { value: this.values[index], since: this.frames[index] };
  }

  /**
   * The nearest other frame with a change, or an infinity if there is none.
   * @param {number} frame
   * @param {1 | -1} direction
   */
  beside(frame, direction) {
    if (direction < 0) return this.at(frame - 1).since;
    return this.frames[this.countUntil(frame)] ?? Infinity;
  }

  /** Whether it changed in `frame`. @param {number} frame */
  changesIn(frame) {
    return this.at(frame).since === frame;
  }

  /** The stretches of one value that make up `from..to`. @param {number} from @param {number} to */
  *stretches(from, to) {
    while (from < to) {
      const end = Math.min(to, this.beside(from, 1));
      yield { from, to: end, value: this.at(from).value };
      from = end;
    }
  }
}
