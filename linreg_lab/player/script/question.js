// A scene with its answer taken out, for a class that is to guess first.

/** @import { FramedChart, Staged } from "./staging.js" */

/**
 * Only the start is left, on axes that are the same however the run goes.
 * @param {Staged} scene
 * @returns {Staged}
 */
export function asQuestion(scene) {
  const charts = scene.fitChart
    ? [scene.charts[0], { ...scene.fitChart, cost: null }]
    : scene.charts;
  return {
    ...scene,
    charts: charts.map(withoutAnswer),
    fitChart: null,
    steps: null,
    table: null,
    axes: { cost: "linear", logTime: false },
  };
}

/**
 * A trace or an annotation that is named "answer" goes too.
 * @param {FramedChart} chart
 * @returns {FramedChart}
 */
function withoutAnswer(chart) {
  const curves = chart.curves
    .filter((curve) => !curve.isGhost)
    .map((curve) => ({ ...curve, label: "", steps: curve.steps.slice(0, 1) }));
  const start = Math.max(...curves.map((curve) => curve.costs[0]));
  const range = [-0.08 * start, 1.35 * start];
  /** @param {{ meta?: string, name?: string }} part */
  const isKept = ({ meta, name }) => (meta ?? name) !== "answer";
  return {
    ...chart,
    alt: chart.title,
    curves,
    cost: chart.cost && { ...chart.cost, last: 10, linear: range },
    data: chart.data.filter(isKept),
    layout: { ...chart.layout, annotations: (chart.layout.annotations ?? []).filter(isKept) },
  };
}
