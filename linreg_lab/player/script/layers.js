// Turns a chart's curves, paths and fit into what should be on screen at one moment.

import { formatCount, forPlotly } from "./format.js";
import { project } from "./modes.js";
import { onLogAxis, reached } from "./paint.js";
import { lastIndexAtOrBefore, momentAt } from "./timeline.js";

/** @import { Axes, Chart, Curve, PlayerText } from "./scene.js" */
/** @import { State } from "./staging.js" */
/** @import { Timeline } from "./timeline.js" */
/**
 * @typedef {object} Layer
 * @property {ArrayLike<number>} x
 * @property {ArrayLike<number>} y
 * @property {number} count of the points that have been reached
 * @property {string} colour
 * @property {number} [partial]
 * @property {number} [width]
 * @property {boolean} [dashed]
 * @property {boolean} [hasHead]
 * @property {boolean} [hasDots]
 * @property {number} [grip] the radius of a handle at its head
 * @property {boolean} [isCloud]
 * @property {string} [label]
 * @property {string} [exitLabel]
 * @property {Curve} [curve]
 */

/**
 * @param {Chart} spec
 * @param {Axes} axes
 * @param {Timeline} timeline
 * @param {PlayerText} text
 * @param {State | null} state of a single run
 * @returns {Layer[]}
 */
export function layersAt(spec, axes, timeline, text, state) {
  const { moment } = timeline;
  const curves = spec.curves
    .filter((curve) => curve.turn === null || curve.turn < moment)
    .map((curve) => ({
      curve,
      width: widthOf(curve, spec.curves, axes.cost),
      colour: curve.colour,
      dashed: curve.dashed,
      label: curve.label,
      exitLabel: curve.diverges ? text.diverges.replace("{label}", () => curve.label) : "",
      x: axes.logTime ? onLogAxis(curve.steps) : curve.steps,
      y: axes.cost === "excess" ? curve.excess : curve.costs,
      hasHead: !curve.isGhost,
      ...reached(curve.steps, momentOf(curve, moment, axes)),
    }));
  const paths = spec.paths.map((path) => ({
    x: path.x,
    y: path.y,
    colour: path.colour,
    hasHead: true,
    width: 1.8,
    hasDots: true,
    ...reached(path.steps, moment),
  }));
  return [...curves, ...paths, ...(spec.fit && state ? [fitAt(spec.fit, state)] : [])];
}

/**
 * A curve is wider for each later one that would hide it, so that its edges show.
 * @param {Curve} curve
 * @param {Curve[]} all
 * @param {Axes["cost"]} axis
 */
export function widthOf(curve, all, axis) {
  const drawn = axis === "excess" ? "excess" : "costs";
  /** @param {Curve} other */
  const hides = (other) =>
    [0.01, 0.05, 0.2, 0.5, 1].every((share) => {
      const i = Math.floor(share * (curve.steps.length - 1));
      const beside = other[drawn][lastIndexAtOrBefore(other.steps, curve.steps[i])];
      return Math.abs(beside - curve[drawn][i]) <= 0.015 * curve[drawn][i];
    });
  return 2.4 + 3.2 * Math.min(all.slice(all.indexOf(curve) + 1).filter(hides).length, 4);
}

/**
 * In a search the timeline counts tries, and each curve is drawn whole during its own turn.
 * @param {Curve} curve
 * @param {number} moment
 * @param {Axes} axes
 */
function momentOf(curve, moment, axes) {
  if (curve.isGhost) return Number.POSITIVE_INFINITY;
  if (curve.turn === null) return moment;
  return momentAt(
    (moment - curve.turn) * 1.3,
    curve.steps[curve.steps.length - 1],
    Boolean(axes.logTime),
  );
}

/**
 * @param {NonNullable<Chart["fit"]>} fit
 * @param {State} state
 */
function fitAt({ x, line }, state) {
  const y = line ? state.inMoney(project(line, state.amounts)) : state.estimates;
  return { x, y, count: y.length, colour: "series-0", isCloud: !line };
}

/**
 * Invisible copies of the curves drawn so far, which give plotly something to hover over.
 * @param {Layer[]} layers
 * @param {Axes} axes
 * @param {PlayerText} text
 */
export function hoverTraces(layers, axes, text) {
  const name = axes.cost === "excess" ? "J − J*" : "J";
  return layers.flatMap(({ curve, x, y, count }) =>
    curve
      ? {
          type: "scatter",
          mode: "lines",
          opacity: 0,
          x: Array.from(x).slice(0, count),
          y: Array.from(y).slice(0, count),
          text: Array.from(curve.steps.subarray(0, count), (step) => formatCount(step)),
          line: { color: curve.colour },
          hovertemplate: `${forPlotly(curve.label)}<br>${text.iteration} %{text}<br>${name} = %{y:,.8~g}<extra></extra>`,
        }
      : [],
  );
}
