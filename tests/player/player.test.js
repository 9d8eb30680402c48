// The player's pure parts. test_script.py runs this, with vectors that numpy has computed.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { iterationAxis } from "../../linreg_lab/player/script/axes.js";
import { Track } from "../../linreg_lab/player/script/dial.js";
import { fileName } from "../../linreg_lab/player/script/figure.js";
import { fill, formatNumber, parseScene } from "../../linreg_lab/player/script/format.js";
import { costAt } from "../../linreg_lab/player/script/hand.js";
import { widthOf } from "../../linreg_lab/player/script/layers.js";
import { labelFor, reached } from "../../linreg_lab/player/script/paint.js";
import { stepTable } from "../../linreg_lab/player/script/readout.js";
import { State, stage, withEarlier, withRate } from "../../linreg_lab/player/script/staging.js";
import { Timeline } from "../../linreg_lab/player/script/timeline.js";
import { csvCell } from "../../linreg_lab/ui/static/tables.js";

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

test("a curve that a later one would hide is drawn wider", () => {
  const steps = [0, 1, 2];
  const [under, apart, over] = [1, 2, 1.001].map((end) => ({ steps, costs: [9, 3, end] }));
  const widths = [under, apart, over].map((curve) => widthOf(curve, [under, apart, over]));
  assert.deepEqual(
    widths.map((width) => width > 3),
    [true, false, false],
  );
});

test("the slider gives a narrow zone room, and round rates all along it", () => {
  const track = new Track(0.001, [0.1, 0.9998, 1, 2]);
  assert.ok(track.placeOf(1) - track.placeOf(0.9998) > 0.08);
  for (let place = 0; place <= 1; place += 0.01) {
    const alpha = track.alphaAt(place);
    assert.ok(Math.abs(track.placeOf(alpha) - place) < 0.007, `${alpha}`);
    assert.ok(alpha > 0.99 || alpha === Number(alpha.toPrecision(2)), `${alpha}`);
  }
});

const vectors = parseScene(readFileSync(process.env.VECTORS, "utf8"));

function assertClose(found, expected, share) {
  const size = Math.max(...expected.map(Math.abs));
  expected.forEach((value, j) => {
    assert.ok(Math.abs(found[j] - value) <= share * size, `${found[j]} is not ${value}`);
  });
}

function stateAt({ scene, runs }, k) {
  const { single, steps, charts } = stage(scene, runs);
  const timeline = Object.assign(new Timeline(steps, 1, false, Boolean(single.plain)), {
    moment: k,
  });
  return new State(single, scene.readout, charts[0].cost.floor, timeline);
}

for (const vector of vectors) {
  test(`the player's run is numpy's: ${vector.name}`, () => {
    const { single, steps } = stage(vector.scene, vector.runs);
    assertClose([steps.at(-1)], [vector.last], 1e-9);
    if (single.plain) assertClose([single.plain.needed], [vector.needed], 1e-9);
    vector.steps.forEach((k, i) => {
      const state = stateAt(vector, k);
      assertClose([state.cost], [vector.costs[i]], 1e-8);
      assertClose(state.thetas, vector.thetas[i], 1e-8);
      assertClose(state.nextStep.moves, vector.moves[i], 1e-5);
      assertClose([state.meanError], [vector.meanErrors[i]], 1e-2);
    });
  });
}

const stable = vectors.find(({ scene, needed }) => scene.modes && needed);

test("the table of a step says when → will skip", () => {
  const [near, far] = [2, 5].map((next) => stepTable(stateAt(stable, 1), stable.scene.text, next));
  assert.equal(near.caption, "Step 1 → 2: θ := θ − α × gradient");
  assert.match(far.caption, /skips 4 steps, to 5/);
});

test("a diverging run in a race does not squash the others", () => {
  const [chart] = stable.scene.charts;
  const charts = [{ ...chart, cost: { ...chart.cost, followsBlowUp: false } }];
  const race = { ...stable.scene, charts, readout: null, dial: { adds: true } };
  const [{ cost, curves }] = stage(race, withRate(race, stable.runs, 1e3)).charts;
  assert.deepEqual(
    curves.map((curve) => curve.diverges),
    [false, true],
  );
  assert.ok(cost.linear[1] < 1.5 * curves[0].costs[0]);
});

test("the run before follows the target's scale, and is not drawn for other prices", () => {
  const curvesAfter = (changes) => {
    const memory = [];
    const staged = stage(stable.scene, stable.runs);
    withEarlier(staged, memory);
    const readout = { ...staged.readout, ...changes };
    const next = stage({ ...stable.scene, readout }, withRate(stable.scene, stable.runs, 1e-9));
    return withEarlier(next, memory).charts[0].curves;
  };
  const [ghost, own] = curvesAfter({ targetScale: 2 * stable.scene.readout.targetScale });
  assertClose([ghost.costs[0]], [own.costs[0] / 4], 1e-12);
  assert.equal(curvesAfter({ units: "others" }).length, 1);
});

test("a table's figures are saved as numbers, and its words never as formulas", () => {
  assert.equal(csvCell("−1,234.5", true), "-1234.5");
  assert.equal(csvCell("+77 to +100", true), `"'+77 to +100"`);
  assert.equal(csvCell('=a;@"b"', false), `"'=a;'@""b"""`);
});

test("a picture's name has its words and no path", () => {
  assert.equal(fileName(["../a/b", "Cost J(θ)", "α = 0.3"]), "a_b_Cost_J_θ_alpha_0.3");
});
