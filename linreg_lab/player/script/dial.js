// The α slider, and the field beside it. With a scene's modes, neither needs the server.

import { element, fill, formatRate, rewrite } from "./format.js";
import { PlainRun } from "./modes.js";

/** @import { Player } from "./player.js" */
/** @import { Dial, Zone } from "./scene.js" */

const AFTER_LAST_KEY_MS = 450;
const NARROWEST = 0.12; // of the track, for a zone: near the limit, a small change matters most
const KEY_STEP = 0.02; // of the track
const NEAR = 0.006; // of the track, within which a rounder α stands in for the one pointed at
const PRACTICALLY_NEVER = 1e10; // iterations

/** A logarithmic scale from α to a place between 0 and 1, stretched where a zone is narrow. */
export class Track {
  /**
   * @param {number} low
   * @param {number[]} highs where each zone ends
   */
  constructor(low, highs) {
    this.logs = [Math.min(low, highs[0] / 3), ...highs].map(Math.log);
    const whole = this.logs[highs.length] - this.logs[0];
    const widths = highs.map((_, i) =>
      Math.max((this.logs[i + 1] - this.logs[i]) / whole, NARROWEST),
    );
    const total = widths.reduce((sum, width) => sum + width);
    this.places = [0];
    for (const width of widths)
      this.places.push(this.places[this.places.length - 1] + width / total);
  }

  /** @param {number} alpha */
  placeOf(alpha) {
    return interpolate(Math.log(alpha), this.logs, this.places);
  }

  /**
   * Give the α with the fewest digits that lies at about this place.
   * @param {number} place
   */
  alphaAt(place) {
    const exact = Math.exp(interpolate(place, this.places, this.logs));
    const rounded = [1, 2, 3, 4, 5, 6].map((digits) => Number(exact.toPrecision(digits)));
    return rounded.find((alpha) => Math.abs(this.placeOf(alpha) - place) < NEAR) ?? rounded[5];
  }

  /** The rungs of the course's ladder that lie on it. */
  get rungs() {
    const [first, last] = [this.logs[0], this.logs[this.logs.length - 1]];
    const rungs = [];
    for (let power = Math.floor(first / Math.LN10); power <= last / Math.LN10; power++)
      rungs.push(Number(`1e${power}`), Number(`3e${power}`));
    return rungs.filter((rung) => Math.log(rung) >= first && Math.log(rung) <= last);
  }
}

/**
 * Follow straight lines between some points, and stay level beyond their ends.
 * @param {number} x
 * @param {number[]} xs in order
 * @param {number[]} ys
 */
function interpolate(x, xs, ys) {
  const next = xs.findIndex((each) => each >= x);
  if (next <= 0) return next ? ys[ys.length - 1] : ys[0];
  return (
    ys[next - 1] + ((ys[next] - ys[next - 1]) * (x - xs[next - 1])) / (xs[next] - xs[next - 1])
  );
}

export class Slider {
  /** @type {number | null} the α under the finger */ held = null;
  /** @type {Dial | null} */ dial = null;
  track = new Track(1, [2]);
  isBlind = false; // answers are hidden, so the track must not bend at the limit
  timer = 0;
  said = "";
  value = element("input", { type: "text", size: 7, spellcheck: "false", autocomplete: "off" });
  name = element("span");
  outcome = element("span", { class: "answer" });
  zones = element("div", { class: "zones answer" });
  ticks = element("div", { class: "ticks" });

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.input = element("input", { type: "range", min: 0, max: 1, step: "any" });
    this.input.oninput = () => this.hold(this.input.valueAsNumber);
    this.input.onchange = this.input.onpointerup = () => this.release();
    this.input.onkeydown = (event) => this.onKey(event);
    this.value.onchange = () => this.enter(this.value.value);
    this.auto = element("button", { type: "button", onclick: () => player.choose(null) });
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

  /**
   * @param {Dial} dial
   * @param {number | null} alpha of the one run, if there is just one
   * @param {boolean} isAuto
   */
  describe(dial, alpha, isAuto) {
    if (dial !== this.dial || this.isBlind !== this.player.isHidden) this.lay(dial);
    this.auto.hidden = isAuto || !dial.auto;
    if (this.held) return;
    this.input.valueAsNumber = alpha ? this.track.placeOf(alpha) : 0;
    if (this.value.value === this.said || document.activeElement !== this.value)
      this.say(alpha ? formatRate(alpha) : "", "");
  }

  /** @param {Dial} dial */
  lay(dial) {
    [this.dial, this.isBlind] = [dial, this.player.isHidden];
    const highs = dial.zones.map((zone) => zone.high);
    const track = new Track(dial.low, this.isBlind ? [2000 * dial.low] : highs);
    this.track = track;
    Object.assign(this.auto, { textContent: dial.auto, title: dial.autoHelp });
    rewrite(this.name, dial.name);
    this.input.setAttribute("aria-label", dial.label);
    this.zones.replaceChildren(
      ...(this.isBlind ? [] : dial.zones).map(({ grade, label }, i) => {
        const style = `left: ${100 * track.places[i]}%; right: ${100 * (1 - track.places[i + 1])}%`;
        return element(
          "span",
          { style, "data-grade": grade, title: label },
          element("i", {}, label),
        );
      }),
    );
    this.ticks.replaceChildren(
      ...track.rungs.map((rung) =>
        element("span", { style: `left: ${100 * track.placeOf(rung)}%` }, formatRate(rung)),
      ),
    );
  }

  /**
   * @param {string} reading
   * @param {string} outcome
   */
  say(reading, outcome) {
    this.value.value = this.said = reading;
    rewrite(this.outcome, outcome);
    this.input.setAttribute("aria-valuetext", reading && `α = ${reading}`);
  }

  /**
   * Say what the forecast is for an α, if the scene has the modes for that.
   * @param {number} alpha
   */
  forecast(alpha) {
    const { modes, text } = this.player.loaded;
    if (!modes || !this.dial) return "";
    const { isStable, needed } = new PlainRun(modes, alpha);
    if (!isStable) return this.dial.unstable;
    if (needed === null || needed >= PRACTICALLY_NEVER) return text.never;
    return needed === 1 ? text.takesOne : fill(text.takes, { n: needed });
  }

  /**
   * @param {number} alpha
   * @returns {Zone | undefined}
   */
  zoneOf(alpha) {
    return this.dial?.zones.find((zone) => alpha < zone.high) ?? this.dial?.zones.at(-1);
  }

  /** @param {number} place */
  hold(place) {
    const alpha = this.track.alphaAt(place);
    if (alpha === this.held) return;
    this.held = alpha;
    this.say(formatRate(alpha), this.forecast(alpha));
    this.player.preview(alpha);
  }

  release() {
    const { held } = this;
    this.held = null;
    if (held) this.player.choose(held);
  }

  /**
   * A plain number is drawn at once. Python reads whatever else was typed.
   * @param {string} typed
   */
  enter(typed) {
    this.said = typed;
    const isPlain = /^\s*(\d*\.?\d+|0,\d+)(e[-+]?\d+)?\s*$/i.test(typed);
    const alpha = Number(typed.replace(",", "."));
    this.player.choose(isPlain && alpha > 0 && Number.isFinite(alpha) ? alpha : typed);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const way = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    if (!way) return;
    event.preventDefault();
    this.input.valueAsNumber += way * KEY_STEP;
    this.hold(this.input.valueAsNumber);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.release(), AFTER_LAST_KEY_MS);
  }
}
