// The α slider. Python has sent a run for every notch, so dragging needs no server.

import { element, rewrite } from "./format.js";

/** @import { Player } from "./player.js" */
/** @import { Dial, Notch, Scene, Track } from "./scene.js" */

const AFTER_LAST_KEY_MS = 450;

export class Slider {
  /** @type {Notch | null} under the finger */ held = null;
  /** @type {number | null} and not yet answered */ sent = null;
  /** @type {Track | null} until it has come */ track = null;
  /** @type {number | null} of the track, dragged to before it came */ wanted = null;
  /** @type {Notch | null} the last that was let go */ chosen = null;
  isPressed = false;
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
    this.input.onpointerdown = () => {
      this.isPressed = true;
    };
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
      element("div", { class: "track", "aria-busy": "true" }, this.zones, this.input, this.ticks),
    );
  }

  /** @param {Dial} dial */
  describe(dial) {
    if (dial !== this.dial) this.sent = this.chosen = null;
    this.dial = dial;
    if (dial.track) this.lay(dial.track);
    Object.assign(this.auto, { textContent: dial.auto, title: dial.autoHelp, hidden: !dial.auto });
    rewrite(this.name, dial.name);
    this.input.setAttribute("aria-label", dial.label);
    if (this.held) return;
    this.placeThumb();
    if (this.value.value === this.said || document.activeElement !== this.value)
      this.say(dial.reading, "");
  }

  /** @param {Track | null} track */
  lay(track) {
    if (track === this.track) return;
    this.track = track;
    this.input.parentElement?.setAttribute("aria-busy", String(!track));
    if (!track) return;
    const last = track.notches.length - 1;
    /** @param {number} index */
    const at = (index) => `${(100 * Math.max(0, Math.min(index, last))) / last}%`;
    this.zones.replaceChildren(
      ...zonesOf(track.notches).map(({ from, to, notch }) => {
        const style = `left: ${at(from - 0.5)}; right: calc(100% - ${at(to + 0.5)})`;
        const zone = { style, "data-grade": notch.grade, title: notch.gradeLabel };
        return element("span", zone, element("i", {}, notch.gradeLabel));
      }),
    );
    this.ticks.replaceChildren(
      ...track.notches.flatMap((notch, index) => {
        return notch.isRung ? element("span", { style: `left: ${at(index)}` }, notch.label) : [];
      }),
    );
    this.input.max = String(last);
    if (this.wanted === null) return this.placeThumb();
    this.input.valueAsNumber = this.wanted * last;
    this.wanted = null;
    this.hold(Math.round(this.input.valueAsNumber));
    if (!this.isPressed) this.release();
  }

  placeThumb() {
    if (this.track && !this.held)
      this.input.valueAsNumber = positionOf(this.track.notches, this.dial.alpha);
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
    if (!this.track) this.wanted = this.input.valueAsNumber / Number(this.input.max || 100);
    const notch = this.track?.notches[index];
    if (!notch || notch === this.held) return;
    this.held = notch;
    this.say(notch.label, notch.outcome);
    this.player.preview(notch);
  }

  /**
   * Offline, where no scene will come for it, show a notch as if it had been dragged to.
   * @param {Notch} notch
   */
  take(notch) {
    this.input.valueAsNumber = this.track?.notches.indexOf(notch) ?? 0;
    this.say(notch.label, notch.outcome);
    this.player.preview(notch);
  }

  release() {
    const { held, dial, player } = this;
    [this.held, this.isPressed] = [null, false];
    if (!held) return;
    this.chosen = held;
    if (held.alpha === dial.alpha) player.load(player.loaded, player.id); // no new scene will come
    if (held.alpha !== (this.sent ?? dial.alpha)) player.send({ alpha: held.alpha });
    this.sent = held.alpha;
  }

  /**
   * Python reads what was typed. Offline, the nearest notch stands in.
   * @param {string} typed
   */
  enter(typed) {
    [this.said, this.sent, this.wanted] = [typed, Number.NaN, null];
    if (!this.dial.track) return this.player.send({ alpha: typed });
    const alpha = Number(typed.replace(",", "."));
    if (!(alpha > 0)) return this.say(this.chosen?.label ?? this.dial.reading, "");
    this.input.valueAsNumber = Math.round(positionOf(this.dial.track.notches, alpha));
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
    if (!this.track) return; // a step on the old track would mean nothing on the new
    this.input.valueAsNumber = to;
    this.hold(to);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.release(), AFTER_LAST_KEY_MS);
  }
}

/**
 * Where an α falls among the notches, counting from 0.
 * @param {Notch[]} notches
 * @param {number} alpha
 */
export function positionOf(notches, alpha) {
  const next = notches.findIndex((notch) => !(notch.alpha < alpha));
  if (next <= 0) return next ? notches.length - 1 : 0;
  const [low, high] = [notches[next - 1].alpha, notches[next].alpha];
  return next - Math.log(high / alpha) / Math.log(high / low);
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
 * @param {Track} track
 * @param {Notch} notch
 * @returns {Scene}
 */
export function withNotch(scene, { cost, axes }, { steps, excess, x, y, thetas, label }) {
  if (!scene.fitChart?.fit) return scene;
  const [costChart, pathChart] = scene.charts;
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
