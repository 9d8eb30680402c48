// Draws what moves, on a canvas over plotly's axes. A frame costs plotly nothing.

import { LOG_ZERO, lastIndexAtOrBefore } from "./timeline.js";

/** @import { Theme } from "./format.js" */
/** @import { Layer } from "./layers.js" */
/** @typedef {{ left: number, right: number, top: number, bottom: number }} Box */
/** @typedef {{ x: number, y: number, text: string, colour: string }} Label */
/**
 * @typedef {object} Canvas
 * @property {CanvasRenderingContext2D} context
 * @property {Box} box
 * @property {Theme} theme
 * @property {(value: number) => number} x
 * @property {(value: number) => number} y
 * @property {Label[]} labels
 */

const FAR = 1e5; // pixels; canvases misdraw lines that end much farther out

/**
 * @param {PlotlyAxis} axis
 * @param {boolean} flipped
 * @returns {(value: number) => number}
 */
function toPixels(axis, flipped) {
  const [from, to] = axis.range;
  return (value) => {
    const share = ((axis.type === "log" ? Math.log10(value) : value) - from) / (to - from);
    const pixel = axis._offset + axis._length * (flipped ? 1 - share : share);
    return Math.max(-FAR, Math.min(FAR, pixel));
  };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {PlotlyLayout} layout
 * @param {Layer[]} layers
 * @param {Theme} theme
 */
export function paint(context, { xaxis, yaxis }, layers, theme) {
  const [left, top] = [xaxis._offset, yaxis._offset];
  const box = { left, top, right: left + xaxis._length, bottom: top + yaxis._length };
  /** @type {Canvas} */
  const view = {
    context,
    box,
    theme,
    x: toPixels(xaxis, false),
    y: toPixels(yaxis, true),
    labels: [],
  };
  context.save();
  context.beginPath();
  context.rect(box.left - 5, box.top, xaxis._length + 10, yaxis._length + 4);
  context.clip();
  context.lineJoin = "round";
  for (const layer of layers) {
    context.strokeStyle = context.fillStyle = theme.colour(layer.colour);
    context.setLineDash(layer.dashed ? [7, 4] : []);
    (layer.isCloud ? paintCloud : paintLine)(view, layer);
  }
  context.restore();
  paintLabels(view);
}

/**
 * What of a curve or path has been reached, with the share of the next segment that is under way.
 * @param {ArrayLike<number>} steps
 * @param {number} moment
 */
export function reached(steps, moment) {
  const index = lastIndexAtOrBefore(steps, moment);
  const partial =
    index + 1 < steps.length ? (moment - steps[index]) / (steps[index + 1] - steps[index]) : 0;
  return { count: index + 1, partial };
}

/** @param {Float64Array} steps */
export const onLogAxis = (steps) => steps.map((step) => step || LOG_ZERO);

/**
 * A prediction that is off the chart stays at its edge, so that a blow-up leaves no empty picture.
 * @param {Canvas} canvas
 * @param {Layer} layer
 */
function paintCloud({ context, box, x, y }, layer) {
  const size = layer.count > 200 ? 3.5 : 7;
  for (let i = 0; i < layer.count; i++) {
    const [across, up] = [x(layer.x[i]), y(layer.y[i])];
    const held = Math.max(box.top + 2, Math.min(box.bottom, up));
    context.globalAlpha = layer.count > 200 ? 0.55 : 0.8;
    if (held !== up) context.fillRect(across - 1, held - 4, 2, 8);
    else if (size > 4) dot(context, across, up, size / 2);
    else context.fillRect(across - size / 2, up - size / 2, size, size);
  }
  context.globalAlpha = 1;
}

/**
 * @param {Canvas} canvas
 * @param {Layer} layer
 */
function paintLine({ context, box, x, y, labels }, layer) {
  const points = Array.from({ length: layer.count }, (_, i) => [x(layer.x[i]), y(layer.y[i])]);
  if (layer.hasDots || (layer.hasHead && layer.x.length <= 60)) {
    for (const point of points.slice(0, 60)) dot(context, point[0], point[1], 2.4);
  }
  const { partial } = layer;
  if (partial) {
    const [from, to] = [
      points[layer.count - 1],
      [x(layer.x[layer.count]), y(layer.y[layer.count])],
    ];
    points.push(from.map((start, axis) => start + (to[axis] - start) * partial));
  }
  context.lineWidth = layer.width ?? 2.4;
  context.beginPath();
  for (const point of points) context.lineTo(point[0], point[1]);
  context.stroke();
  const [across, up] = points[points.length - 1];
  if (layer.hasHead || layer.grip) dot(context, across, up, layer.grip ?? 4.5);
  const label = layer.label && labelFor(layer, points, box);
  if (label) labels.push(label);
}

/**
 * A label rides on the line's head, or stays where the line left the chart.
 * @param {Layer} layer
 * @param {number[][]} points
 * @param {Box} box
 * @returns {Label | null}
 */
export function labelFor(layer, points, box) {
  const index = points.findLastIndex(([x, y]) => y >= box.top && x <= box.right + 1);
  if (index < 0) return null;
  let [x, y] = points[index];
  const next = points[index + 1];
  const leftByTop = next && next[1] < box.top && next[0] <= box.right + 1;
  if (next) {
    const share = leftByTop ? (box.top - y) / (next[1] - y) : (box.right - x) / (next[0] - x);
    [x, y] = [x + (next[0] - x) * share, y + (next[1] - y) * share];
  }
  if (x < box.left - 1) return null;
  const text = leftByTop && layer.exitLabel ? layer.exitLabel : (layer.label ?? "");
  return { x, y: Math.max(box.top, Math.min(y, box.bottom)), text, colour: layer.colour };
}

/** @param {Canvas} canvas */
function paintLabels({ context, box, theme, labels }) {
  const height = 18;
  /** @type {{ left: number, right: number, top: number, width: number, label: Label }[]} */
  const placed = [];
  context.font = `600 13px ${theme.font}`;
  context.textBaseline = "middle";
  for (const label of labels.reverse().sort((a, b) => Math.round(b.y - a.y))) {
    const width = context.measureText(label.text).width + 12;
    const left = Math.max(box.left, Math.min(label.x + 6, box.right - width));
    /** @param {number} top */
    const isFree = (top) =>
      top >= box.top &&
      top + height <= box.bottom &&
      placed.every(
        (p) => Math.abs(p.top - top) >= height + 1 || p.left > left + width || p.right < left,
      );
    const first = Math.max(box.top, label.y - height - 5);
    const tries = Array.from(
      { length: 40 },
      (_, i) => first + (i % 2 ? -1 : 1) * ((i + 1) >> 1) * (height + 2),
    );
    const above = tries.filter((top) => top <= first);
    const top = [...above, ...tries].find(isFree) ?? first;
    placed.push({ left, right: left + width, top, width, label });
  }
  context.lineWidth = 1;
  for (const { left, top, width, label } of placed) {
    context.strokeStyle = theme.colour(label.colour);
    context.beginPath();
    context.moveTo(label.x, label.y);
    context.lineTo(Math.max(left, Math.min(label.x, left + width)), top + height / 2);
    context.stroke();
  }
  context.lineWidth = 1.5;
  for (const { left, top, width, label } of placed) {
    context.strokeStyle = theme.colour(label.colour);
    context.fillStyle = theme.colour("paper");
    context.beginPath();
    context.roundRect(left, top, width, height, 5);
    context.fill();
    context.stroke();
    context.fillStyle = theme.ink;
    context.fillText(label.text, left + 6, top + height / 2 + 1);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function dot(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}
