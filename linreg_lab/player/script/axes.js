// The axes of a chart of J against the iteration.

import { formatCount } from "./format.js";
import { LOG_ZERO, lastIndexAtOrBefore } from "./timeline.js";

/** @import { Axes, Cost, Curve, Json, PlayerText } from "./scene.js" */
/** @typedef {{ last: number, linear: number[], log: number[], excess: number[] }} Ranges */

/**
 * Fit a range to some curves, for each way of showing J.
 * @param {Curve[]} curves
 * @param {Pick<Cost, "floor" | "followsBlowUp">} cost
 * @returns {Ranges}
 */
export function rangesOf(curves, { floor, followsBlowUp }) {
  /** @param {Curve} curve */
  const leaves = (curve) => curve.diverges && !followsBlowUp;
  const peaks = curves.map((curve) => (leaves(curve) ? curve.costs[0] : Math.max(...curve.costs)));
  const highest = Math.max(...peaks, floor, 1e-290);
  const least = Math.min(floor, ...curves.map((curve) => Math.min(...curve.costs)));
  const lowest = Math.max(least, highest * 1e-12);
  const nearest = Math.min(highest, ...curves.map((curve) => Math.min(...curve.excess)));
  const decades = Math.max(Math.log10(highest / lowest), 0.1);
  const hasExit = curves.some(leaves);
  return {
    last: Math.max(1, ...curves.map((curve) => curve.steps[curve.steps.length - 1])),
    linear: [-0.08 * highest, highest * (hasExit ? 1.35 : 1.06)],
    log: [lowest / 10 ** (0.1 * decades), highest * 10 ** (decades * (hasExit ? 0.25 : 0.05))],
    excess: [Math.max(nearest, highest * 1e-16) / 10, highest * (hasExit ? 100 : 2)],
  };
}

/**
 * Whether 90% of a curve's fall lies in the first 5% of the axis, which would draw just an L.
 * @param {Curve} curve
 * @param {number} last
 */
export function startsSteeply({ costs, steps, diverges }, last) {
  const fall = costs[0] - Math.min(...costs);
  const early = costs[0] - costs[lastIndexAtOrBefore(steps, last / 20)];
  return !diverges && last > 20 && fall > 0 && early >= 0.9 * fall;
}

/**
 * @param {Cost & Ranges} cost
 * @param {Axes} axes
 * @param {PlayerText} text
 */
export function costLayout(cost, axes, text, isNarrow = false) {
  const isLog = axes.cost !== "linear";
  const range = isLog ? cost[axes.cost].map(Math.log10) : cost.linear;
  const [floor, name] =
    axes.cost === "excess" ? [cost.tolerance, text.converged] : [cost.floor, cost.floorLabel];
  const line = { type: "line", xref: "paper", x0: 0, x1: 1, y0: floor, y1: floor };
  const label = {
    text: `\u2003${cost.floorLabel && name}`,
    textposition: "start",
    yanchor: "top",
    font: { size: 12 },
  };
  return {
    xaxis: {
      ...iterationAxis(cost.last, Boolean(axes.logTime), isNarrow),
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
      ...(isLog && range[1] - range[0] >= 5 && { nticks: 8, minexponent: 3 }),
      ...(isLog && range[1] - range[0] < 0.8 && { dtick: null }),
      ...(isLog && range[0] > -5 && range[1] < 6 && { tickformat: ",~g" }),
      title: { text: axes.cost === "excess" ? text.excessAxis : isLog ? text.logAxis : "J(θ)" },
    },
    shapes:
      floor < cost[axes.cost][0]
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

const AXIS = {
  automargin: true,
  gridcolor: "grid",
  zeroline: false,
  exponentformat: "power",
  minexponent: 7,
  separatethousands: true,
  tickangle: 0,
};

/**
 * Give a layout's axes the look that all charts share.
 * @param {Json} layout
 * @returns {Json}
 */
export function styled(layout) {
  const [xaxis, yaxis] = [layout.xaxis, layout.yaxis].map((axis) => ({
    ...AXIS,
    ...axis,
    title: { standoff: 6, ...axis?.title },
  }));
  return { ...layout, xaxis, yaxis };
}
