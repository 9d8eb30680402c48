// The α slider. Python has sent a run for every notch, so dragging needs no server.

import { element, rewrite } from "./format.js";

/** @import { Player } from "./player.js" */
/** @import { Dial, Notch, Scene } from "./scene.js" */

const AFTER_LAST_KEY_MS = 450;
const REFUSED_AFTER_MS = 1200; // a refused α brings no new scene, so the field goes back by itself

export class Slider {
  /** @type {Notch | null} under the finger */ held = null;
  /** @type {number | null} and not yet answered */ sent = null;
  timer = 0;
  said = "";
  value = element("input", { type: "text", size: 7, spellcheck: "false", autocomplete: "off" });
  name = element("span");
  outcome = element("span", { class: "answer" });
  zones = element("div", { class: "zones answer" });
  ticks = element("div", { class: "ticks" });

  /**
   * @param {Player} player
   * @param {Dial} dial
   */
  constructor(player, dial) {
    this.player = player;
    this.dial = dial;
    this.input = element("input", { type: "range", min: 0, step: "any" });
    this.input.oninput = () => this.hold(Math.round(this.input.valueAsNumber));
    this.input.onchange = this.input.onpointerup = () => this.release();
    this.input.onkeydown = (event) => this.onKey(event);
    this.value.onchange = () => this.enter(this.value.value);
    this.auto = element("button", { type: "button", onclick: () => player.send({ alpha: null }) });
    this.node = element(
      "div",
      { class: "dial" },
      element(
        "div",
        { class: "reading" },
        element("label", {}, this.name, this.value),
        this.auto,
        this.outcome,
      ),
      element("div", { class: "track" }, this.zones, this.input, this.ticks),
    );
  }

  /** @param {Dial} dial */
  describe(dial) {
    if (dial !== this.dial) this.sent = null;
    this.dial = dial;
    const last = dial.notches.length - 1;
    /** @param {number} index */
    const at = (index) => `${(100 * Math.max(0, Math.min(index, last))) / last}%`;
    this.zones.replaceChildren(
      ...zonesOf(dial.notches).map(({ from, to, notch }) => {
        const style = `left: ${at(from - 0.5)}; right: calc(100% - ${at(to + 0.5)})`;
        const zone = { style, "data-grade": notch.grade, title: notch.gradeLabel };
        return element("span", zone, element("i", {}, notch.gradeLabel));
      }),
    );
    this.ticks.replaceChildren(
      ...dial.notches.flatMap((notch, index) => {
        return notch.isRung ? element("span", { style: `left: ${at(index)}` }, notch.label) : [];
      }),
    );
    Object.assign(this.auto, { textContent: dial.auto, title: dial.autoHelp, hidden: !dial.auto });
    this.name.textContent = dial.name;
    this.input.setAttribute("aria-label", dial.label);
    this.input.max = String(last);
    if (this.held) return;
    this.input.valueAsNumber = dial.position;
    if (this.value.value === this.said || document.activeElement !== this.value)
      this.say(dial.reading, "");
  }

  /**
   * @param {string} reading
   * @param {string} outcome
   */
  say(reading, outcome) {
    this.value.value = this.said = reading;
    rewrite(this.outcome, outcome);
    this.input.setAttribute("aria-valuetext", `α = ${reading}`);
  }

  /** @param {number} index */
  hold(index) {
    const notch = this.dial.notches[index];
    if (!notch || notch === this.held) return;
    this.held = notch;
    this.say(notch.label, notch.outcome);
    this.player.preview(notch);
  }

  release() {
    const { held, dial, player } = this;
    this.held = null;
    if (!held) return;
    if (held.alpha === dial.alpha) player.load(player.loaded, player.id); // no new scene will come
    if (held.alpha !== (this.sent ?? dial.alpha)) player.send({ alpha: held.alpha });
    this.sent = held.alpha;
  }

  /**
   * Python reads what was typed. Offline, the nearest notch stands in.
   * @param {string} typed
   */
  enter(typed) {
    [this.said, this.sent] = [typed, Number.NaN];
    if (!this.dial.isOffline) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.describe(this.dial), REFUSED_AFTER_MS);
      return this.player.send({ alpha: typed });
    }
    const gaps = this.dial.notches.map(({ alpha }) => Math.abs(Math.log(alpha / Number(typed))));
    this.input.valueAsNumber = Math.max(gaps.indexOf(Math.min(...gaps)), 0);
    this.hold(this.input.valueAsNumber);
    this.release();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const now = this.input.valueAsNumber;
    const [up, down] = [Math.floor(now + 1e-6) + 1, Math.ceil(now - 1e-6) - 1];
    const to = { ArrowRight: up, ArrowUp: up, ArrowLeft: down, ArrowDown: down }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    this.input.valueAsNumber = to;
    this.hold(to);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.release(), AFTER_LAST_KEY_MS);
  }
}

/** @param {Notch[]} notches */
export function zonesOf(notches) {
  /** @type {{ from: number, to: number, notch: Notch }[]} */
  const zones = [];
  notches.forEach((notch, index) => {
    const open = zones.at(-1);
    if (open?.notch.grade === notch.grade) open.to = index;
    else zones.push({ from: index, to: index, notch });
  });
  return zones;
}

/**
 * The scene with a notch's run in place of its own, on axes that suit every notch.
 * @param {Scene} scene
 * @param {Notch} notch
 * @returns {Scene}
 */
export function withNotch(scene, { steps, excess, x, y, thetas, label }) {
  if (!scene.dial || !scene.fitChart?.fit) return scene;
  const [costChart, pathChart] = scene.charts;
  const { cost, axes } = scene.dial;
  const named = { label: `α = ${label}`, hover: `α = ${label}`, exitLabel: `α = ${label} ↑` };
  const costs = excess.map((above) => cost.floor + above);
  const curve = {
    ...costChart.curves[costChart.curves.length - 1],
    ...named,
    steps,
    excess,
    costs,
  };
  return {
    ...scene,
    steps,
    axes,
    charts: [
      { ...costChart, cost, curves: [curve] },
      { ...pathChart, paths: [{ ...pathChart.paths[0], steps, x, y }] },
    ],
    fitChart: { ...scene.fitChart, fit: { ...scene.fitChart.fit, thetas } },
  };
}
