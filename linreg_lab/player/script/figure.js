// A chart as a picture for a page: on white, at a fixed shape, and saying what it shows.

import { costLayout, styled } from "./axes.js";
import { element, forPlotly, readTheme, themed } from "./format.js";

/** @import { Layer } from "./layers.js" */
/** @import { Axes, Json, PlayerText } from "./scene.js" */
/** @import { FramedChart } from "./staging.js" */
/**
 * @typedef {object} Figure
 * @property {FramedChart} chart
 * @property {Layer[]} layers what the player paints, as far as it has come
 * @property {Axes} axes
 * @property {PlayerText} text
 * @property {string} subtitle
 */

/** The light theme's colours, whichever theme the page has. */
function onWhite() {
  const style = "color: #1f2733; --st-background-color: #fff; --st-font: Arial, sans-serif";
  const probe = document.body.appendChild(element("div", { class: "linreg-player", style }));
  return { theme: readTheme(probe), probe };
}

/**
 * @param {Layer} layer
 * @returns {Json}
 */
function asTrace({ x, y, count, colour, dashed, label, exitLabel, isCloud, hasDots }) {
  return {
    x: Array.from(x).slice(0, count),
    y: Array.from(y).slice(0, count),
    mode: isCloud ? "markers" : hasDots && count <= 60 ? "lines+markers" : "lines",
    line: { color: colour, width: 2, dash: dashed ? "dash" : "solid" },
    marker: { color: colour, size: count > 200 ? 4 : 6, opacity: 0.7 },
    name: forPlotly(exitLabel || label || ""),
    showlegend: Boolean(label),
  };
}

/**
 * Draw a figure, and give it as a data URL.
 * @param {Plotly} plotly
 * @param {Figure} figure
 * @param {{ format: string, width: number, height: number, scale?: number }} image
 */
export function imageOf(plotly, { chart, layers, axes, text, subtitle }, image) {
  const { theme, probe } = onWhite();
  const layout = {
    ...styled({ ...chart.layout, ...(chart.cost && costLayout(chart.cost, axes, text)) }),
    title: {
      text: `<b>${forPlotly(chart.title)}</b>`,
      font: { size: subtitle ? 16 : 13 },
      subtitle: { text: forPlotly(subtitle) },
      x: 0.01,
      xref: "container",
    },
    margin: { l: 10, r: 14, t: subtitle ? 66 : 30, b: 10 },
    showlegend: chart.layout.showlegend || layers.some((layer) => layer.label),
    font: { family: theme.font, size: 12, color: "ink" },
    paper_bgcolor: "paper",
    plot_bgcolor: "paper",
  };
  const still = chart.data.map((trace) => ({ showlegend: Boolean(trace.name), ...trace }));
  const whole = themed({ data: [...still, ...layers.map(asTrace)], layout }, theme);
  probe.remove();
  return plotly.toImage(whole, image);
}

/**
 * Join some words into a file's name.
 * @param {string[]} parts
 */
export const fileName = (parts) =>
  parts
    .join(" ")
    .replaceAll("α =", "alpha")
    .replace(/[^\p{L}\p{N}.-]+/gu, "_")
    .replace(/^[_.-]+|[_.]+$/g, "")
    .slice(0, 150);
