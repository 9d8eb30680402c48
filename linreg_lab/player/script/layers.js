// Turns a chart's curves, paths and fit into what should be on screen at one moment.

import { formatCount } from "./format.js";
import { onLogAxis, reached } from "./paint.js";
import { LOG_ZERO, lastIndexAtOrBefore, momentAt } from "./timeline.js";

/** @import { Axes, Chart, CostAxes, Curve, Predictions, PlayerText } from "./scene.js" */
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
 * @returns {Layer[]}
 */
export function layersAt(spec, axes, timeline) {
  const { moment } = timeline;
  const curves = spec.curves
    .filter((curve) => curve.turn === null || curve.turn < moment)
    .map((curve) => ({
      curve,
      width: widthOf(curve, spec.curves),
      colour: curve.colour,
      dashed: curve.dashed,
      label: curve.label,
      exitLabel: curve.exitLabel,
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
  return [...curves, ...paths, ...(spec.fit ? [fitAt(spec.fit, timeline.index)] : [])];
}

/**
 * A curve is wider for each later one that would hide it, so that its edges show.
 * @param {Curve} curve
 * @param {Curve[]} all
 */
export function widthOf(curve, all) {
  /** @param {Curve} other */
  const hides = ({ steps, costs }) =>
    [0.01, 0.05, 0.2, 0.5, 1].every((share) => {
      const i = Math.floor(share * (curve.steps.length - 1));
      const beside = costs[lastIndexAtOrBefore(steps, curve.steps[i])];
      return Math.abs(beside - curve.costs[i]) <= 0.015 * curve.costs[i];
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
  return momentAt((moment - curve.turn) * 1.3, curve.steps[curve.steps.length - 1], axes.logTime);
}

/**
 * @param {Predictions} fit
 * @param {number} index
 */
function fitAt(fit, index) {
  const theta = fit.thetas[index] ?? fit.thetas[0];
  const y = fit.rows.map((row) => {
    let prediction = theta[0];
    for (let j = 0; j < row.length; j++) prediction += theta[j + 1] * row[j];
    return fit.isLogTarget ? Math.exp(prediction) : prediction;
  });
  return { x: fit.x, y, count: y.length, colour: fit.colour, isCloud: Boolean(fit.lines) };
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
          hovertemplate: `${curve.hover}<br>${text.iteration} %{text}<br>${name} = %{y:,.8~g}<extra></extra>`,
        }
      : [],
  );
}

/**
 * @param {CostAxes} cost
 * @param {Axes} axes
 * @param {PlayerText} text
 */
export function costLayout(cost, axes, text, isNarrow = false) {
  const { last, floor } = cost;
  const isLog = axes.cost !== "linear";
  const range = isLog ? cost[axes.cost].map(Math.log10) : cost.linear;
  const line = { type: "line", xref: "paper", x0: 0, x1: 1, y0: floor, y1: floor };
  const label = {
    text: `\u2003${cost.floorLabel}`,
    textposition: "start",
    yanchor: "top",
    font: { size: 12 },
  };
  return {
    xaxis: {
      ...iterationAxis(last, axes.logTime, isNarrow),
      title: { text: axes.logTime ? text.logIteration : text.iteration },
    },
    yaxis: {
      type: isLog ? "log" : "linear",
      range,
      ...(isLog &&
        range[1] - range[0] < 5 && {
          dtick: range[1] - range[0] < 2.2 ? "D2" : 1,
          minorloglabels: "complete",
        }),
      ...(isLog && range[1] - range[0] < 0.8 && { dtick: null }),
      ...(isLog && range[0] > -5 && range[1] < 6 && { tickformat: ",~g" }),
      title: { text: axes.cost === "excess" ? "J − J*" : "J(θ)" },
    },
    shapes:
      axes.cost === "excess" || floor < cost[axes.cost][0]
        ? []
        : [{ ...line, label, line: { color: "floor", dash: "dot", width: 1.5 } }],
  };
}

/**
 * @param {number} last
 * @param {boolean} isLog
 */
export function iterationAxis(last, isLog, isNarrow = false) {
  const end = Math.max(last, 1);
  if (!isLog)
    return {
      type: "linear",
      range: [-0.01 * end, 1.02 * end],
      ...(end < 8 ? { dtick: 1 } : isNarrow && { nticks: 3 }),
    };
  const decades = Math.log10(end);
  const every = Math.ceil(decades / (isNarrow ? 2.5 : 6)) || 1;
  /** @type {[number, string][]} */
  const ticks = [];
  for (let power = 0; power <= decades; power += every) {
    for (const lead of decades < 2.3 && !isNarrow ? [1, 2, 5] : [1]) {
      const short = power < 5 ? formatCount(lead * 10 ** power) : `10<sup>${power}</sup>`;
      ticks.push([lead * 10 ** power, short]);
    }
  }
  if (decades < (isNarrow ? 2 : 6)) ticks.unshift([LOG_ZERO, "0"]);
  return {
    type: "log",
    range: [Math.log10(LOG_ZERO) - 0.02, decades + 0.02 * (decades + 1)],
    tickvals: ticks.map(([value]) => value),
    ticktext: ticks.map(([, label]) => label),
  };
}
