// Where playback stands: a moment between iteration 0 and the last, at a linear or log pace.

// Iteration 0 has no logarithm, so a log axis draws it here.
export const LOG_ZERO = 0.5;

/**
 * @param {ArrayLike<number>} sorted
 * @param {number} value
 */
export function lastIndexAtOrBefore(sorted, value) {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * @param {number} share
 * @param {number} last
 * @param {boolean} isLog
 */
export function momentAt(share, last, isLog) {
  if (share >= 1) return last;
  if (!isLog) return share * last;
  const position = LOG_ZERO * (last / LOG_ZERO) ** share;
  return Math.min(last, position < 1 ? (position - LOG_ZERO) / (1 - LOG_ZERO) : position);
}

export class Timeline {
  /**
   * @param {ArrayLike<number>} steps
   * @param {number} seconds
   * @param {boolean} isLog
   * @param {boolean} hasEvery whether the iterations between `steps` can be shown too
   */
  constructor(steps, seconds, isLog, hasEvery = false) {
    this.hasEvery = hasEvery;
    this.steps = steps;
    this.seconds = seconds;
    this.isLog = isLog;
    this.moment = 0;
    this.last = steps[steps.length - 1];
  }

  get index() {
    return lastIndexAtOrBefore(this.steps, this.moment);
  }

  get iteration() {
    return this.hasEvery ? Math.floor(this.moment) : this.steps[this.index];
  }

  /** Where a step forward leads. */
  get next() {
    return this.hasEvery ? this.iteration + 1 : this.steps[this.index + 1];
  }

  get isAtEnd() {
    return this.moment >= this.last;
  }

  get share() {
    if (this.isAtEnd) return 1;
    if (!this.isLog) return this.moment / this.last;
    const position = this.moment < 1 ? LOG_ZERO + this.moment * (1 - LOG_ZERO) : this.moment;
    return Math.log(position / LOG_ZERO) / Math.log(this.last / LOG_ZERO);
  }

  set share(share) {
    this.moment = momentAt(share, this.last, this.isLog);
  }

  /**
   * Land on a recorded iteration: this one, or `by` later.
   * @param {number} by
   */
  step(by) {
    this.moment = this.hasEvery
      ? Math.max(0, Math.min(this.last, this.iteration + by))
      : this.steps[Math.max(0, Math.min(this.steps.length - 1, this.index + by))];
  }
}
