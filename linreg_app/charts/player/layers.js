// Turns a chart's curves, paths and fit into what should be on screen at one moment.

import { formatCount } from "./format.js";
import { onLogAxis, reached } from "./paint.js";
import { LOG_ZERO, momentAt } from "./timeline.js";

export function layersAt(spec, axes, timeline) {
  const moment = timeline?.moment ?? Number.POSITIVE_INFINITY;
  const curves = spec.curves
    .filter((curve) => curve.turn === null || curve.turn < moment)
    .map((curve) => ({
      ...curve,
      x: axes.logTime ? onLogAxis(curve.steps) : curve.steps,
      y: axes.cost === "excess" ? curve.excess : curve.costs,
      hasHead: !curve.isGhost,
      ...reached(curve.steps, momentOf(curve, moment, axes)),
    }));
  const paths = spec.paths.map((path) => ({
    ...path,
    hasHead: true,
    hasDots: true,
    ...reached(path.steps, moment),
  }));
  return [...curves, ...paths, ...(spec.fit ? [fitAt(spec.fit, timeline.index)] : [])];
}

// In a search the timeline counts tries, and each curve is drawn whole during its own turn.
function momentOf(curve, moment, axes) {
  if (curve.isGhost) return Number.POSITIVE_INFINITY;
  if (curve.turn === null) return moment;
  return momentAt((moment - curve.turn) * 1.3, curve.steps.at(-1), axes.logTime);
}

function fitAt(fit, index) {
  const theta = fit.thetas[index];
  const y = fit.rows.map((row) => {
    let prediction = theta[0];
    for (let j = 0; j < row.length; j++) prediction += theta[j + 1] * row[j];
    return fit.isLogTarget ? Math.exp(prediction) : prediction;
  });
  return { ...fit, y, count: y.length };
}

// Invisible copies of the curves drawn so far, which give plotly something to hover over.
export function hoverTraces(layers, axes, text) {
  const name = axes.cost === "excess" ? "J − J*" : "J";
  return layers
    .filter((layer) => layer.costs)
    .map((layer) => ({
      type: "scatter",
      mode: "lines",
      opacity: 0,
      x: layer.x.slice(0, layer.count),
      y: layer.y.slice(0, layer.count),
      text: Array.from(layer.steps.subarray(0, layer.count), formatCount),
      line: { color: layer.colour },
      hovertemplate: `${layer.hover}<br>${text.iteration} %{text}<br>${name} = %{y:,.8~g}<extra></extra>`,
    }));
}

export function costLayout(spec, axes, text) {
  const { last, ranges, floor } = spec.cost;
  const isLog = axes.cost !== "linear";
  const range = isLog ? ranges[axes.cost].map(Math.log10) : ranges.linear;
  const line = { type: "line", xref: "paper", x0: 0, x1: 1, y0: floor, y1: floor };
  const label = {
    text: `\u2003${spec.cost.floorLabel}`,
    textposition: "start",
    yanchor: "top",
    font: { size: 12 },
  };
  return {
    xaxis: {
      ...iterationAxis(last, axes.logTime),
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
      axes.cost === "excess" || floor < ranges[axes.cost][0]
        ? []
        : [{ ...line, label, line: { color: "floor", dash: "dot", width: 1.5 } }],
  };
}

function iterationAxis(last, isLog) {
  const end = Math.max(last, 1);
  if (!isLog)
    return { type: "linear", range: [-0.01 * end, 1.02 * end], ...(end < 8 && { dtick: 1 }) };
  const decades = Math.log10(end);
  const every = Math.ceil(decades / 6) || 1;
  const ticks = [];
  for (let power = 0; power <= decades; power += every) {
    for (const lead of decades < 2.3 ? [1, 2, 5] : [1]) {
      const short = power < 5 ? formatCount(lead * 10 ** power) : `10<sup>${power}</sup>`;
      ticks.push([lead * 10 ** power, short]);
    }
  }
  if (decades < 6) ticks.unshift([LOG_ZERO, "0"]);
  return {
    type: "log",
    range: [Math.log10(LOG_ZERO) - 0.02, decades + 0.02 * (decades + 1)],
    tickvals: ticks.map(([value]) => value),
    ticktext: ticks.map(([, label]) => label),
  };
}
