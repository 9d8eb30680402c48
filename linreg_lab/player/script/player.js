// Plays a scene that Python has finished computing. The server is idle while it plays.

import { Picture } from "./chart.js";
import { Controls, listenForKeys } from "./controls.js";
import { Slider, withNotch } from "./dial.js";
import { element, parseScene, readTheme } from "./format.js";
import { HeldLine } from "./hand.js";
import { asQuestion } from "./question.js";
import { Figures, table } from "./readout.js";
import { Timeline } from "./timeline.js";

/** @import { Axes, Event, Notch, Scene } from "./scene.js" */
/** @typedef {Partial<Axes> & { speed?: string, showsFit?: boolean, wasShown?: boolean }} Preferences */

const [BAR, LEAST_HEIGHT] = [44, 200]; // pixels
const HOVER_SYNC_MS = 400;
const LONGEST_FRAME_MS = 250; // so that a stall, or a hidden tab, skips nothing

const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * A node that is already there is left alone, so that it keeps the focus.
 * @param {HTMLElement} parent
 * @param {HTMLElement} [child]
 */
function holdOnly(parent, child) {
  if (parent.firstChild !== child) parent.replaceChildren(child ?? "");
}

/**
 * The verdict, which lies outside the player, follows this.
 * @param {string} state
 */
function tellPage(state) {
  if (document.body.dataset.run !== state) document.body.dataset.run = state;
}

export class Player {
  /** @type {Picture[]} */ pictures = [];
  /** @type {Preferences} the speed and axes, once the viewer has chosen them */ preferences = {};
  /** @type {(event: Event) => void} */ send = () => {};
  /** @type {Controls | null} */ controls = null;
  /** @type {Figures | null} */ figures = null;
  /** @type {HTMLElement | null} */ table = null;
  /** @type {Slider | null} */ slider = null;
  /** @type {HeldLine | null} */ hand = null;
  /** @type {Notch | null} whose run is shown in place of the scene's own */ notch = null;
  id = "";
  isPlaying = false;
  isOutOfSight = false;
  frame = 0;
  size = "";
  top = element("div", { class: "top" });
  charts = element("div", { class: "charts" });
  under = element("div");
  below = element("div", { class: "below" });
  listeners = new AbortController();

  /**
   * @param {HTMLElement} root
   * @param {Plotly} plotly
   * @param {Scene} scene the first to be loaded
   */
  constructor(root, plotly, scene) {
    this.root = root;
    this.plotly = plotly;
    this.scene = this.loaded = scene;
    this.timeline = new Timeline([0], 1, false);
    root.replaceChildren(this.top, this.charts, this.under, this.below);
    this.theme = readTheme(root);
    listenForKeys(this, this.listeners.signal);
    this.resizes = new ResizeObserver(() => this.refresh());
    this.resizes.observe(root);
    this.sightings = new IntersectionObserver((entries) => {
      this.isOutOfSight = !entries[entries.length - 1].isIntersecting;
    });
    this.sightings.observe(this.charts);
    this.themeWatch = setInterval(() => this.refresh(), 500); // a change of theme sends no event
  }

  /**
   * @param {Scene} whole
   * @param {string} id
   */
  async load(whole, id) {
    const isRetold = JSON.stringify(this.scene.text) !== JSON.stringify(whole.text);
    const scene = this.isHidden ? asQuestion(whole) : whole;
    this.halt();
    this.scene = scene;
    this.loaded = whole;
    this.id = id;
    this.notch = null;
    this.timeline = new Timeline(scene.steps ?? [0], scene.seconds, this.isLogPace);
    if (!scene.steps || isRetold) this.controls = null;
    if (scene.steps) this.controls ??= new Controls(this);
    if (this.slider && !scene.dial) tellPage("");
    this.slider = scene.dial && (this.slider ?? new Slider(this, scene.dial));
    if (scene.dial) this.slider?.describe(scene.dial);
    // The slider takes the top, and the buttons then go below the charts.
    this.hand = scene.hand && new HeldLine(this, scene.hand);
    holdOnly(this.top, (this.hand ?? this.slider ?? this.controls)?.node);
    holdOnly(this.under, this.slider ? this.controls?.node : undefined);
    this.figures = scene.readout && new Figures(scene.readout, scene.text);
    this.table = scene.table && table(scene.table, (press) => this.send(press));
    this.below.replaceChildren(this.figures?.node ?? "", this.table ?? "");

    this.root.dataset.kind = scene.hand ? "hand" : scene.steps ? "run" : "still";
    this.charts.dataset.arrangement = scene.arrangement;
    for (const picture of this.pictures.splice(scene.charts.length)) picture.remove();
    this.describe();
    if (isCalm()) this.timeline.share = 1;
    if (this.slider?.held) this.preview(this.slider.held); // it was taken up again meanwhile
    const rendered = this.render();
    this.draw();
    await rendered;
    if (whole !== this.loaded || this.listeners.signal.aborted) return;
    this.root.dataset.scene = id;
    if (this.notch) return;
    if (scene.isInTurns && !this.preferences.wasShown) {
      this.preferences.wasShown = true; // a search is asked for by a button, and appears below it
      this.root.scrollIntoView({ block: "nearest" });
    }
    this.start();
  }

  get isHidden() {
    return Boolean(this.root.closest(".hides-answers"));
  }

  start() {
    if (this.scene.steps && !isCalm()) this.play();
    else this.draw();
  }

  describe() {
    const { charts, fitChart, showsFit } = this.scene;
    const last = (this.preferences.showsFit ?? showsFit) && fitChart;
    (last ? [...charts.slice(0, -1), last] : charts).forEach((chart, i) => {
      this.pictures[i] ??= new Picture(this, chart);
      this.pictures[i].describe(chart);
      if (!this.pictures[i].node.parentNode) this.charts.append(this.pictures[i].node);
    });
  }

  /**
   * Only the first notch needs plotly, to change the axes. The rest are painted.
   * @param {Notch} notch
   */
  preview(notch) {
    if (!this.slider?.track || this.isHidden) return;
    const isFirst = !this.notch;
    this.halt();
    this.notch = notch;
    this.scene = withNotch(this.loaded, this.slider.track, notch);
    this.timeline = new Timeline(notch.steps, this.scene.seconds, this.isLogPace);
    this.timeline.share = 1;
    this.describe();
    if (isFirst) this.render();
    this.draw();
  }

  /** @returns {Axes} */
  get axes() {
    return { ...this.scene.axes, ...(this.isHidden ? {} : this.preferences) };
  }

  get isLogPace() {
    return this.axes.logTime && !this.scene.isInTurns;
  }

  /** @param {Preferences} choice */
  prefer(choice) {
    Object.assign(this.preferences, choice);
    this.timeline.isLog = this.isLogPace;
    this.describe();
    if (!choice.speed) this.render().then(() => this.draw());
  }

  get currentSize() {
    return `${this.root.clientWidth} ${this.pictures[0]?.stage.clientHeight}`;
  }

  /** The first screen's charts take the height that notices leave, above the playback row. */
  fitHeight() {
    const page = this.root.closest('[data-testid="stMain"]') ?? document.documentElement;
    const top = (this.pictures[0]?.stage.getBoundingClientRect().top ?? 0) + page.scrollTop;
    const isFitted = this.scene.arrangement === "screen" && this.root.clientWidth > 576;
    const height = Math.min(Math.max(Math.floor(innerHeight - top - BAR), LEAST_HEIGHT), 600);
    this.root.style.setProperty("--fitting", isFitted ? `${height}px` : null);
  }

  render() {
    this.fitHeight();
    this.size = this.currentSize;
    this.controls?.reset();
    return Promise.all(this.pictures.map((picture) => picture.render()));
  }

  refresh() {
    if (!this.id || !this.root.clientWidth) return;
    this.fitHeight();
    const theme = readTheme(this.root);
    if (theme.ink === this.theme.ink && this.size === this.currentSize) return;
    this.theme = theme;
    this.render();
  }

  draw() {
    for (const picture of this.pictures) picture.draw();
    const { timeline, isPlaying } = this;
    this.root.toggleAttribute("data-previewing", Boolean(this.notch));
    if (this.slider) tellPage(this.notch ? "previewing" : timeline.isAtEnd ? "" : "unfinished");
    if (!this.controls) return;
    this.controls.show();
    if (!this.notch) this.figures?.show(timeline, !isPlaying);
    if (this.scene.isInTurns) {
      this.table?.querySelectorAll("tr").forEach((row, i) => {
        row.style.visibility = timeline.moment >= i - 0.25 ? "" : "hidden";
      });
    }
    this.root.dataset.iteration = String(timeline.steps[timeline.index]);
    this.root.dataset.playing = String(isPlaying);
  }

  play() {
    if (this.timeline.isAtEnd) this.timeline.share = 0;
    this.isPlaying = true;
    let before = performance.now();
    let synced = before;
    const frame = () => {
      const now = performance.now();
      const speed = Number(this.preferences.speed ?? 1);
      const seconds = (Math.min(now - before, LONGEST_FRAME_MS) / 1000) * speed;
      const waits = this.isOutOfSight && this.timeline.moment === 0; // until it is scrolled to
      if (!waits) this.timeline.share += seconds / this.timeline.seconds;
      before = now;
      if (this.timeline.isAtEnd) return this.step(0);
      if (!waits) this.draw();
      if (now - synced > HOVER_SYNC_MS) {
        synced = now;
        this.syncHover();
      }
      this.frame = requestAnimationFrame(frame);
    };
    this.draw();
    this.frame = requestAnimationFrame(frame);
  }

  halt() {
    cancelAnimationFrame(this.frame);
    this.isPlaying = false;
  }

  /** @param {number} by pause on a whole iteration, this much further on */
  step(by) {
    this.halt();
    this.timeline.step(by);
    this.draw();
    this.syncHover();
    if (by) this.figures?.step.scrollIntoView({ block: "nearest" });
  }

  syncHover() {
    for (const picture of this.pictures) if (picture.plot.matches(":hover")) picture.syncHover();
  }

  toggle() {
    if (this.isPlaying) this.step(0);
    else this.play();
  }

  restart() {
    const isPaused = !this.isPlaying && !this.timeline.isAtEnd;
    this.seek(0);
    if (!isPaused) this.play();
  }

  /** @param {number} share */
  seek(share) {
    this.timeline.share = share;
    this.step(0);
  }

  destroy() {
    this.halt();
    if (this.slider) tellPage("");
    this.listeners.abort();
    this.resizes.disconnect();
    this.sightings.disconnect();
    clearInterval(this.themeWatch);
    for (const picture of this.pictures.splice(0)) picture.remove();
  }
}

/**
 * Play a scene in `root`. One that is already there plays on undisturbed.
 * @param {PlayerRoot} root
 * @param {Plotly} plotly
 * @param {string} json
 * @param {string} id
 * @param {Partial<Pick<Player, "preferences" | "send">>} [links]
 */
export async function show(root, plotly, json, id, links) {
  /** @type {Scene} */
  const scene = root.player?.id === id ? root.player.loaded : parseScene(json);
  root.player = Object.assign(root.player ?? new Player(root, plotly, scene), links);
  if (root.player.id !== id) await root.player.load(scene, id);
  else if (scene.dial && !root.player.notch) root.player.slider?.describe(scene.dial); // a refused α goes
}
