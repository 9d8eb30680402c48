// Plain descent at any α, in closed form. It follows linreg_core, whose results test it.

/** @import { Modes, Projection } from "./scene.js" */

const HORIZON = 1e15; // the longest run
const BOUNCING_ITERATIONS = 200; // shown of a run that neither settles nor blows up

export class PlainRun {
  /**
   * @param {Modes} modes
   * @param {number} alpha
   */
  constructor(modes, alpha) {
    this.modes = modes;
    this.alpha = alpha;
    this.rates = modes.curvatures.map((curvature) => alpha * curvature);
    // Each is log |1 − αλ|, by log1p so that a tiny αλ is not lost.
    this.shrinks = this.rates.map((rate) =>
      Math.max(-1e3, Math.min(1e3, Math.log1p(rate > 1 ? rate - 2 : -rate))),
    );
    this.isStable = alpha < modes.stableBelow;
    this.needed = this.isStable ? firstAt((k) => this.excess(k) <= modes.tolerance) : null;
    this.last = this.end();
  }

  /** The iteration at which the stop rule ends the run. */
  end() {
    const { iterations, epsilon, blowUp, overflow, blowsUpAbove } = this.modes;
    const ends = [iterations];
    if (this.alpha > blowsUpAbove) ends.push(firstAt((k) => !(this.excess(k) <= blowUp)));
    if (epsilon !== null) ends.push(firstAt((k) => k > 0 && !(this.fall(k) >= epsilon)));
    else if (iterations === null) ends.push(this.needed);
    const reached = ends.filter((k) => k !== null);
    if (!reached.length) return this.isStable ? HORIZON : BOUNCING_ITERATIONS;
    const last = Math.min(...reached);
    return this.excess(last) <= overflow ? last : last - 1;
  }

  /**
   * J − J* after k steps.
   * @param {number} k
   */
  excess(k) {
    const { errors } = this.modes;
    let sum = 0;
    for (let i = 0; i < errors.length; i++)
      if (errors[i]) sum += errors[i] * errors[i] * Math.exp(2 * k * this.shrinks[i]);
    return sum / 2;
  }

  /**
   * How far J falls in the step that leads to iteration k.
   * @param {number} k
   */
  fall(k) {
    const left = this.left(k - 1);
    return this.rates.reduce((sum, rate, i) => sum + left[i] ** 2 * rate * (2 - rate), 0) / 2;
  }

  /**
   * The error that remains along each axis.
   * @param {number} k
   */
  left(k) {
    return this.modes.errors.map((error, i) => {
      const sign = this.rates[i] > 1 && k % 2 ? -1 : 1;
      return error && sign * error * Math.exp(k * this.shrinks[i]);
    });
  }

  /**
   * How far θ has come along each axis.
   * @param {number} k
   */
  amounts(k) {
    const { errors } = this.modes;
    const amounts = new Float64Array(errors.length);
    for (let i = 0; i < errors.length; i++) {
      const shrink = k * this.shrinks[i];
      const covered = this.rates[i] > 1 && k % 2 ? 1 + Math.exp(shrink) : -Math.expm1(shrink);
      if (errors[i]) amounts[i] = errors[i] * covered;
    }
    return amounts;
  }

  /**
   * The gradient of J for some parameters.
   * @param {number} k
   * @param {Float64Array[]} ways
   */
  gradients(k, ways) {
    const slopes = this.left(k).map((left, i) => -left * this.modes.curvatures[i]);
    return ways.map((way) => inner(way, slopes));
  }
}

/**
 * Find by bisection the first iteration at which something holds, given that it then stays so.
 * @param {(k: number) => boolean} holds
 */
function firstAt(holds) {
  let [low, high] = [-1, [2 ** 6, 2 ** 12, 2 ** 24].find(holds) ?? HORIZON + 1];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (holds(middle)) high = middle;
    else low = middle;
  }
  return high > HORIZON ? null : high;
}

/**
 * Choose at most so many iterations up to `last`, dense on a linear and on a logarithmic axis.
 * @param {number} last
 * @param {number} points
 */
export function spread(last, points) {
  if (last < points) return Float64Array.from({ length: last + 1 }, (_, k) => k);
  const third = Math.floor(points / 3);
  const steps = new Set([last]);
  for (let i = 0; i < third; i++) {
    steps.add(i).add(Math.round(third * (last / third) ** (i / third)));
    steps.add(Math.round((last * i) / third));
  }
  return Float64Array.from(steps).sort();
}

/**
 * @param {Float64Array} one
 * @param {Float64Array} other
 */
export function inner(one, other) {
  let sum = 0;
  for (let i = 0; i < one.length; i++) sum += one[i] * other[i];
  return sum;
}

/**
 * @param {Projection} projection
 * @param {Float64Array} amounts
 */
export const project = ({ start, ways, scale }, amounts) =>
  start.map((value, j) => value + scale * inner(ways[j], amounts));
