// The player's pure parts. Run with `node --test tests/player`.

import assert from "node:assert/strict";
import { test } from "node:test";

import { positionOf, zonesOf } from "../../linreg_lab/player/script/dial.js";
import { fill, formatNumber, parseScene } from "../../linreg_lab/player/script/format.js";
import { costAt } from "../../linreg_lab/player/script/hand.js";
import { iterationAxis, layersAt, widthOf } from "../../linreg_lab/player/script/layers.js";
import { labelFor, reached } from "../../linreg_lab/player/script/paint.js";
import { nextStep } from "../../linreg_lab/player/script/readout.js";
import { Timeline } from "../../linreg_lab/player/script/timeline.js";

test("a matrix travels as base64 and comes back as rows", () => {
  const float64 = Buffer.from(Float64Array.of(1, 2, 3, 4.5).buffer).toString("base64");
  const { rows } = parseScene(JSON.stringify({ rows: { float64, shape: [2, 2] } }));
  assert.deepEqual(rows, [Float64Array.of(1, 2), Float64Array.of(3, 4.5)]);
});

test("numbers are written as Python writes them", () => {
  const shown = [0, 1234567.8, -0.05317881, 9.9e-7, 1.5e20, 100].map((n) => formatNumber(n));
  assert.deepEqual(shown, ["0", "1,234,568", "−0.0531788", "9.9e-7", "1.5e20", "100"]);
});

test("a held line has the J and the gradient of its errors", () => {
  const houses = { x: [1, 5], y: [2, 10], shift: 3, scale: 2 }; // errors 1 and −3
  assert.deepEqual(costAt(houses, [5, 2]), { cost: 2.5, gradient: [-1, -2] });
});

test("counts are filled in with their thousands", () => {
  assert.equal(fill("{a} → {b}", { a: 9, b: 12345 }), "9 → 12,345");
});

test("the position on a timeline reads back as it was set, at either pace", () => {
  for (const isLog of [false, true]) {
    const timeline = new Timeline([0, 1, 10, 1000], 5, isLog);
    for (const share of [0, 0.03, 0.4, 1]) {
      timeline.share = share;
      assert.ok(Math.abs(timeline.share - share) < 1e-12);
    }
  }
});

test("stepping lands on recorded iterations and stops at the ends", () => {
  const timeline = new Timeline([0, 1, 10], 5, false);
  const visited = [-1, 1, 1, 1].map((by) => {
    timeline.step(by);
    return timeline.moment;
  });
  assert.deepEqual(visited, [0, 1, 10, 10]);
});

test("a curve is drawn part of the way to its next point", () => {
  assert.deepEqual(reached([0, 2, 10], 4), { count: 2, partial: 0.25 });
});

test("the fit is θ₀ + θ·x at the current frame, and undoes a logarithm", () => {
  const fit = {
    x: [7],
    rows: [[2, 3]],
    thetas: [
      [0, 0, 0],
      [1, 0.5, -1],
    ],
    isLogTarget: true,
  };
  const timeline = Object.assign(new Timeline([0, 1], 5, false), { moment: 1 });
  const [layer] = layersAt({ curves: [], paths: [], fit }, {}, timeline);
  assert.deepEqual(layer.y, [Math.exp(-1)]);
});

test("a line that leaves by the top keeps its label where it left", () => {
  const box = { left: 0, right: 100, top: 0, bottom: 100 };
  const layer = { label: "a", exitLabel: "a diverges", colour: "c" };
  const label = labelFor(
    layer,
    [
      [10, 50],
      [30, -50],
    ],
    box,
  );
  assert.deepEqual(label, { x: 20, y: 0, text: "a diverges", colour: "c" });
});

test("a logarithmic iteration axis still shows iteration 0", () => {
  assert.deepEqual(iterationAxis(1000, true).ticktext, ["0", "1", "10", "100", "1,000"]);
});

test("the table of a step says when → will skip", () => {
  const frame = { figures: [9, 1], arithmetic: [2, 0.2, 0.8] };
  const readout = {
    names: ["θ₀"],
    header: ["", "now", "gradient", "step", "next"],
    rule: "rule",
    figures: [frame.figures, frame.figures],
    arithmetic: [frame.arithmetic, frame.arithmetic],
  };
  const text = { step: "{from} → {to}", skip: "{n} at once, to {to}" };
  const [near, far] = [0, 1].map((index) => nextStep(readout, text, [686, 687, 691], index));
  assert.equal(near.caption, "686 → 687: rule");
  assert.equal(far.caption, "687 → 688: rule · 4 at once, to 691");
  assert.deepEqual(far.rows[0].cells, ["θ₀", "1", "2", "0.2", "0.8"]);
});

test("a curve that a later one would hide is drawn wider", () => {
  const steps = [0, 1, 2];
  const [under, apart, over] = [1, 2, 1.001].map((end) => ({ steps, costs: [9, 3, end] }));
  const widths = [under, apart, over].map((curve) => widthOf(curve, [under, apart, over]));
  assert.deepEqual(
    widths.map((width) => width > 3),
    [true, false, false],
  );
});

test("neighbouring notches of one grade are one zone", () => {
  const zones = zonesOf(["small", "small", "good", "large"].map((grade) => ({ grade })));
  assert.deepEqual(
    zones.map(({ from, to }) => `${from}-${to}`),
    ["0-1", "2-2", "3-3"],
  );
});

test("an α lies between its notches on a logarithmic scale, or at an end", () => {
  const notches = [0.01, 1, 2].map((alpha) => ({ alpha }));
  const found = [0.001, 0.01, 0.1, 1, 2, 50, Number.NaN].map((alpha) => positionOf(notches, alpha));
  assert.deepEqual(
    found.map((position) => Number(position.toFixed(9))),
    [0, 0, 0.5, 1, 2, 2, 0],
  );
});
