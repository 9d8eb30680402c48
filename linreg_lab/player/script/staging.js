// Puts runs into a scene: their curves, their axes, and for a single run its path and its figures.

import { rangesOf, startsSteeply } from "./axes.js";
import { formatRate } from "./format.js";
import { inner, PlainRun, project, spread } from "./modes.js";

/** @import { Ranges } from "./axes.js" */
/** @import { Chart, Cost, Curve, Modes, DrawnRate, Readout, Runs, Scene } from "./scene.js" */
/** @import { Timeline } from "./timeline.js" */
/** @typedef {Omit<Chart, "cost"> & { cost: (Cost & Ranges) | null }} FramedChart */
/**
 * @typedef {object} Single the one run of a scene that has a readout
 * @property {number} alpha
 * @property {Curve} curve
 * @property {PlainRun | null} plain
 * @property {Runs["frames"]} frames
 */
/** @typedef {Omit<Scene, "charts"> & { charts: FramedChart[], single: Single | null }} Staged */
/** @typedef {{ curve: Curve, alpha: number, units: string, scale: number }} Earlier */

const [POINTS, POINTS_WHILE_DRAGGING] = [600, 240];
const SOLID = 7; // as in scene.py
const NO_RUNS = { rates: [], curves: [], frames: null, alpha: null, isAuto: true, panels: [] };
/** @type {WeakMap<Modes, Map<string, Curve>>} */ const evaluated = new WeakMap();

/**
 * The curves of the last few rates are kept, so that a drag in a race computes only its own.
 * @param {Modes} modes
 * @param {number} floor
 * @param {DrawnRate} rate
 * @param {number} points
 * @returns {Curve}
 */
function curveAt(modes, floor, { alpha, colour, dashed }, points) {
  const kept = evaluated.get(modes) ?? new Map();
  const key = `${alpha} ${colour} ${points}`;
  let curve = kept.get(key);
  if (!curve) {
    const run = new PlainRun(modes, alpha);
    const steps = spread(run.last, points);
    const excess = steps.map((k) => run.excess(k));
    const look = { label: `α = ${formatRate(alpha)}`, colour, dashed, isGhost: false, turn: null };
    curve = {
      steps,
      excess,
      costs: excess.map((e) => floor + e),
      diverges: !run.isStable,
      ...look,
    };
  }
  kept.delete(key);
  evaluated.set(modes, kept.set(key, curve));
  if (kept.size > 32) kept.delete(kept.keys().next().value);
  return curve;
}

/**
 * Give the runs as they will be once the server has heard of a new α.
 * @param {Scene} scene
 * @param {Runs} runs
 * @param {number} alpha
 * @returns {Runs}
 */
export function withRate({ dial }, runs, alpha) {
  if (!dial?.adds) {
    const curves = alpha === runs.alpha ? runs.curves : [];
    return { ...runs, alpha, curves, rates: [{ ...runs.rates[0], alpha }] };
  }
  if (runs.rates.some((rate) => rate.alpha === alpha)) return runs;
  let free = 0;
  while (runs.rates.some(({ colour }) => colour === `series-${free}`)) free += 1;
  const added = { alpha, colour: `series-${free}`, dashed: free >= SOLID };
  return { ...runs, rates: [...runs.rates, added].sort((a, b) => a.alpha - b.alpha) };
}

/**
 * @param {Scene} scene
 * @param {Runs | null} runs
 * @returns {Staged}
 */
export function stage(scene, runs, isDragging = false) {
  const { modes, dial, readout } = scene;
  const { rates, curves: sent, panels } = runs ?? NO_RUNS;
  const [first] = scene.charts;
  if (!first) return { ...scene, charts: [], single: null };
  const points = isDragging ? POINTS_WHILE_DRAGGING : POINTS;
  /** @type {(rate: DrawnRate) => Curve[]} */
  const evaluate = (rate) =>
    modes && first.cost ? [curveAt(modes, first.cost.floor, rate, points)] : [];
  const computed = rates.flatMap(evaluate);
  const curves = readout ? [...sent, ...computed] : [...first.curves, ...computed, ...sent];

  // While α is dragged, the axes hold still, and suit both ends of the slider.
  const ends = isDragging && dial ? [dial.low, dial.zones[dial.zones.length - 1].high] : [];
  const framed = ends.length
    ? ends.flatMap((alpha) => evaluate({ alpha, colour: "", dashed: false }))
    : curves;
  const followsBlowUp = Boolean(first.cost?.followsBlowUp) && !isDragging;
  const cost = first.cost && {
    ...first.cost,
    ...rangesOf(framed, { ...first.cost, followsBlowUp }),
  };
  const axes = { ...scene.axes };
  if (followsBlowUp && axes.cost === "linear" && curves.some((curve) => curve.diverges))
    axes.cost = "log";
  if (cost && isDragging) axes.logTime = cost.last > (modes?.iterations ? 2000 : 50);
  if (cost && axes.cost === "excess") axes.logTime ??= cost.last > 50;
  axes.logTime ??= framed.some((curve) => cost && startsSteeply(curve, cost.last));

  const charts = /** @type {FramedChart[]} */ ([
    { ...first, cost, curves },
    ...scene.charts.slice(1),
  ]);
  const staged = { ...scene, axes, charts, single: null };
  if (!runs) return staged;
  const steps = Float64Array.from(
    new Set([0, ...curves.flatMap((each) => [...each.steps])]),
  ).sort();
  const timed = { ...staged, steps, table: runs.table };
  if (readout) return withSingle(timed, runs, readout);
  if (panels.length !== curves.length) return timed;
  return { ...timed, arrangement: "panels", charts: inPanels(charts[0], panels) };
}

/**
 * @param {FramedChart} chart
 * @param {string[]} titles
 */
function inPanels(chart, titles) {
  return chart.curves.map((curve, i) => ({
    ...chart,
    title: titles[i],
    height: 190,
    cost: chart.cost && { ...chart.cost, floorLabel: "" },
    curves: [curve.diverges ? curve : { ...curve, label: "" }],
  }));
}

/**
 * @param {Staged} staged
 * @param {Runs} runs
 * @param {Readout} readout
 * @returns {Staged}
 */
function withSingle(staged, { alpha, frames }, { thetas }) {
  const [cost, contours] = /** @type {FramedChart[]} */ (staged.charts);
  const own = cost.curves[cost.curves.length - 1];
  const plain = staged.modes && new PlainRun(staged.modes, alpha ?? 0);
  const amounts = frames?.amounts ?? Array.from(own.steps, (k) => plain?.amounts(k) ?? own.steps);
  const [x, y] = [thetas.start.length - 2, thetas.start.length - 1].map((j) =>
    Float64Array.from(amounts, (each) => thetas.start[j] + inner(thetas.ways[j], each)),
  );
  const named = `α = ${formatRate(alpha ?? 0)}`;
  const isAlone = cost.curves.length === 1 && !own.diverges; // α stands just above
  const curves = [...cost.curves.slice(0, -1), { ...own, label: isAlone ? "" : named }];
  const path = { steps: own.steps, x, y, colour: "series-1" };
  return {
    ...staged,
    steps: own.steps,
    charts: [
      { ...cost, curves },
      { ...contours, paths: [path] },
    ],
    single: { alpha: alpha ?? 0, curve: own, plain, frames },
  };
}

/**
 * Remember a single run, and draw the one before it in grey, if that has its J in the same terms.
 * @param {Staged} staged
 * @param {Earlier[]} memory the last run that was shown, and the one before
 * @returns {Staged}
 */
export function withEarlier(staged, memory) {
  const { single, readout, text, charts } = staged;
  if (!single || !readout) return staged;
  const [{ curve, alpha }, { units, targetScale }, [last]] = [single, readout, memory];
  const isSame = last?.alpha === alpha && String(last.curve.costs) === String(curve.costs);
  if (!isSame) memory.splice(0, 2, { curve, alpha, units, scale: targetScale }, last);
  const before = memory[1];
  if (before?.units !== units) return staged;
  /** @param {number} value */
  const converted = (value) => Math.min(value * (before.scale / targetScale) ** 2, 1e300);
  const ghost = {
    ...before.curve,
    costs: before.curve.costs.map(converted),
    excess: before.curve.excess.map(converted),
    label: before.alpha === alpha ? text.before : `${text.before}: α = ${formatRate(before.alpha)}`,
    ...{ colour: "ghost", isGhost: true, diverges: false },
  };
  const own = { ...curve, label: `α = ${formatRate(alpha)}` };
  const curves = [ghost, ...charts[0].curves.slice(0, -1), own];
  return { ...staged, charts: [{ ...charts[0], curves }, ...charts.slice(1)] };
}

/** A single run at one iteration. */
export class State {
  /**
   * @param {Single} single
   * @param {Readout} readout
   * @param {number} floor
   * @param {Timeline} timeline
   */
  constructor(single, readout, floor, { iteration, index }) {
    const { plain, frames, curve } = single;
    this.single = single;
    this.readout = readout;
    this.iteration = iteration;
    this.index = index;
    this.cost = plain ? floor + plain.excess(iteration) : curve.costs[index];
    this.amounts = plain?.amounts(iteration) ?? frames?.amounts[index] ?? new Float64Array();
    this.thetas = project(readout.thetas, this.amounts).slice(0, -2);
    this.estimates = this.inMoney(project(readout.estimates, this.amounts));
  }

  /** @param {Float64Array} fitted */
  inMoney(fitted) {
    return this.readout.isLogTarget ? fitted.map((h) => Math.exp(Math.min(h, 600))) : fitted;
  }

  get meanError() {
    const { prices } = this.readout;
    return prices.reduce((sum, y, i) => sum + Math.abs(this.estimates[i] - y), 0) / prices.length;
  }

  /** The gradient, and what the next step subtracts, for the parameters that are shown. */
  get nextStep() {
    const { plain, frames, alpha } = this.single;
    const gradients = plain?.gradients(this.iteration, this.readout.thetas.ways.slice(0, -2));
    return {
      gradients: gradients ?? [...(frames?.gradients[this.index] ?? [])],
      moves: gradients?.map((each) => alpha * each) ?? [...(frames?.moves[this.index] ?? [])],
    };
  }
}
