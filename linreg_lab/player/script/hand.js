// A line that the viewer moves by hand, with its errors, its J and its point on the contours.

import { element, formatNumber } from "./format.js";

/** @import { Picture } from "./chart.js" */
/** @import { Layer } from "./layers.js" */
/** @import { Player } from "./player.js" */
/** @import { Hand } from "./scene.js" */

const ENDS = [-1.2, 2]; // where the line is held, in standard deviations

/**
 * J and its gradient, on the houses themselves.
 * @param {Pick<Hand, "x" | "y" | "shift" | "scale">} houses
 * @param {number[]} theta
 */
export function costAt({ x, y, shift, scale }, theta) {
  let [cost, first, second] = [0, 0, 0];
  x.forEach((value, i) => {
    const z = (value - shift) / scale;
    const error = theta[0] + theta[1] * z - y[i];
    [cost, first, second] = [cost + error ** 2, first + error, second + error * z];
  });
  return { cost: cost / (2 * x.length), gradient: [first / x.length, second / x.length] };
}

export class HeldLine {
  cost = element("b");
  point = element("span");
  slopes = element("span");
  ends = ENDS; // the one that is held comes first

  /**
   * @param {Player} player
   * @param {Hand} spec
   */
  constructor(player, spec) {
    this.player = player;
    this.spec = spec;
    this.trail = [[...spec.start]];
    const reach = Math.max(...spec.y);
    this.sliders = spec.names.map((_name, j) => {
      const input = element("input", { type: "range", min: j ? -reach / 3 : 0, step: 1000 });
      input.max = String(j ? reach / 3 : reach);
      input.oninput = () => this.move(this.theta.with(j, input.valueAsNumber));
      return input;
    });
    const step = element("button", { type: "button", onclick: () => this.step() }, spec.step);
    const again = { type: "button", class: "plain", onclick: () => this.move([...spec.start]) };
    const restart = element("button", again, spec.restart);
    this.node = element(
      "div",
      { class: "hand" },
      element(
        "p",
        {},
        this.point,
        this.cost,
        ` (${spec.bestLabel}: ${formatNumber(spec.best, 4)})`,
      ),
      ...this.sliders.map((input, j) => element("label", {}, spec.names[j], input)),
      ...(spec.step ? [step, restart, this.slopes] : []),
    );
    this.show();
  }

  get theta() {
    return this.trail[this.trail.length - 1];
  }

  /** @param {number} z */
  heightAt(z) {
    return this.theta[0] + this.theta[1] * z;
  }

  show() {
    const { cost, gradient } = costAt(this.spec, this.theta);
    /** @param {number[]} pair */
    const written = (pair) => `(${pair.map((each) => formatNumber(each, 4)).join("; ")})`;
    this.cost.textContent = `J = ${formatNumber(cost, 4)}`;
    this.point.textContent = this.spec.showsTheta ? `θ = ${written(this.theta)} → ` : "";
    this.slopes.textContent = `${this.spec.gradient} = ${written(gradient)}`;
    this.sliders.forEach((input, j) => {
      input.valueAsNumber = this.theta[j];
    });
  }

  /** @param {number[]} theta */
  move(theta) {
    this.trail = [theta];
    this.show();
    this.player.draw();
  }

  /** Where a step of descent leads. */
  get next() {
    const { gradient } = costAt(this.spec, this.theta);
    return this.theta.map((value, j) => value - this.spec.alpha * gradient[j]);
  }

  step() {
    this.trail.push(this.next);
    this.show();
    this.player.draw();
  }

  /**
   * The nearer end is held until the next press, wherever the pointer goes.
   * @param {number[]} point
   */
  grab([x]) {
    const z = (x - this.spec.shift) / this.spec.scale;
    this.ends = z < (ENDS[0] + ENDS[1]) / 2 ? ENDS : ENDS.toReversed();
  }

  /**
   * On the houses, the end that is held follows the pointer. On the contours, θ itself does.
   * @param {Picture} picture
   * @param {number[]} point
   */
  drag(picture, [x, y]) {
    if (picture !== this.player.pictures[0]) return this.move([x, y]);
    const [held, other] = this.ends;
    const slope = (y - this.heightAt(other)) / (held - other);
    this.move([y - slope * held, slope]);
  }

  /**
   * @param {Picture} picture
   * @returns {Layer[]}
   */
  layers(picture) {
    const { x, y, shift, scale } = this.spec;
    /** @type {(x: number[], y: number[], colour: string, more?: Partial<Layer>) => Layer} */
    const line = (x, y, colour, more) => ({ x, y, colour, count: x.length, ...more });
    if (picture !== this.player.pictures[0]) {
      const [across, up] = [0, 1].map((j) => this.trail.map((theta) => theta[j]));
      const [x, y] = [0, 1].map((j) => [this.theta[j], this.next[j]]);
      const ahead = this.spec.step ? [line(x, y, "series-2", { dashed: true, hasHead: true })] : [];
      return [...ahead, line(across, up, "series-1", { hasHead: true })];
    }
    /** @type {(zs: number[], more?: Partial<Layer>) => Layer} */
    const along = (zs, more) =>
      line(
        zs.map((z) => shift + z * scale),
        zs.map((z) => this.heightAt(z)),
        "series-0",
        more,
      );
    const errors = Array.from(x, (at, i) =>
      line([at, at], [y[i], this.heightAt((at - shift) / scale)], "series-1", { width: 1 }),
    );
    return [...errors, along([-9, 9], { width: 3 }), ...ENDS.map((z) => along([z], { grip: 10 }))];
  }
}
