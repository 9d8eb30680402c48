// Plays a scene with its runs. The server is idle while it plays.

import { Picture } from "./chart.js";
import { Controls, listenForKeys } from "./controls.js";
import { Slider } from "./dial.js";
import { element, readTheme } from "./format.js";
import { HeldLine } from "./hand.js";
import { asQuestion } from "./question.js";
import { Figures, table } from "./readout.js";
import { State, stage, withEarlier, withRate } from "./staging.js";
import { Timeline } from "./timeline.js";

/** @import { Axes, Event, Runs, Scene } from "./scene.js" */
/** @import { Earlier, Staged } from "./staging.js" */
/**
 * @typedef {object} Memory what outlasts a player, as when the visitor comes back to its page
 * @property {Partial<Axes> & { speed?: string, showsFit?: boolean, wasShown?: boolean }} preferences
 * @property {Earlier[]} runs the last one shown, and the one before
 */

const [BAR, FIGURES, LEAST_HEIGHT] = [44, 62, 200]; // pixels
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
  /** @type {Memory} */ memory = { preferences: {}, runs: [] };
  /** @type {Runs | null} with any α that the server has yet to answer */ runs = null;
  /** @type {State | null} */ state = null;
  /** @type {(event: Event) => void} */ send = () => {};
  /** @type {Controls | null} */ controls = null;
  /** @type {Figures | null} */ figures = null;
  /** @type {HTMLElement | null} */ table = null;
  /** @type {Slider | null} */ slider = null;
  /** @type {HeldLine | null} */ hand = null;
  file = "";
  id = ""; // of the scene
  signature = ""; // of the scene and its runs, which start again when this changes
  isDragging = false;
  isAhead = false; // of the server, whose verdict is then for another α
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
    this.loaded = scene;
    /** @type {Staged} */
    this.scene = { ...scene, charts: [], single: null };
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

  get preferences() {
    return this.memory.preferences;
  }

  /**
   * @param {Scene} scene
   * @param {string} id
   * @param {Runs | null} runs
   * @param {string} sentRuns they as they came, to tell them from others
   */
  async load(scene, id, runs, sentRuns = "") {
    const isRetold = JSON.stringify(this.loaded.text) !== JSON.stringify(scene.text);
    if (isRetold) this.controls = null;
    if (scene !== this.loaded || !this.id) {
      this.hand = scene.hand && new HeldLine(this, scene.hand);
      this.figures = scene.readout && new Figures(scene.readout, scene.text);
    }
    if (this.slider && !scene.dial) tellPage("");
    this.slider = scene.dial && (this.slider ?? new Slider(this));
    [this.loaded, this.id, this.runs, this.isAhead] = [scene, id, runs, false];
    const held = this.slider?.held; // it was taken up again meanwhile
    if (held && scene.modes) return this.preview(held, true);
    await this.present(scene.modes ? "" : sentRuns);
  }

  /**
   * Show the runs, and play them unless they are playing already.
   * @param {string} sentRuns
   */
  async present(sentRuns = "") {
    const { loaded, runs, timeline } = this;
    const alphas = runs?.rates.map((rate) => rate.alpha);
    const signature = [this.id, this.isHidden, alphas, sentRuns].join();
    const isNew = signature !== this.signature || this.isDragging;
    [this.signature, this.isDragging] = [signature, false];
    this.put(withEarlier(stage(loaded, runs), this.memory.runs));
    if (isNew) this.halt();
    if (isNew ? isCalm() : timeline.isAtEnd) this.timeline.share = 1;
    else if (!isNew) this.timeline.moment = Math.min(timeline.moment, this.timeline.last);
    this.arrange();
    const rendered = this.render();
    this.draw();
    await rendered;
    if (signature !== this.signature || this.listeners.signal.aborted) return;
    this.root.dataset.scene = signature.slice(0, 200);
    if (!isNew || this.isDragging) return;
    if (loaded.isInTurns && !this.preferences.wasShown) {
      this.preferences.wasShown = true; // a search is asked for by a button, and appears below it
      this.root.scrollIntoView({ block: "nearest" });
    }
    this.start();
  }

  /** @param {Staged} staged */
  put(staged) {
    const scene = this.isHidden ? asQuestion(staged) : staged;
    this.scene = scene;
    const hasEvery = Boolean(scene.single?.plain);
    this.timeline = new Timeline(scene.steps ?? [0], scene.seconds, this.isLogPace, hasEvery);
    for (const picture of this.pictures.splice(scene.charts.length)) picture.remove();
    this.charts.dataset.arrangement = scene.arrangement;
    this.describe();
  }

  /** The slider takes the top, and the buttons then go below the charts. */
  arrange() {
    const { scene, runs } = this;
    this.controls = scene.steps && (this.controls ?? new Controls(this));
    if (scene.dial) this.slider?.describe(scene.dial, runs?.alpha ?? null, runs?.isAuto ?? true);
    holdOnly(this.top, (this.hand ?? this.slider ?? this.controls)?.node);
    holdOnly(this.under, this.slider ? this.controls?.node : undefined);
    const scrolled = this.table?.scrollTop ?? 0;
    this.table = scene.table && table(scene.table, (press) => this.send(press));
    holdOnly(this.below, this.table ?? (scene.steps ? this.figures?.node : undefined));
    this.table?.scrollTo(0, scrolled);
    this.root.classList.toggle("table-first", scene.isTableFirst);
    this.root.dataset.kind = scene.hand ? "hand" : scene.steps ? "run" : "still";
  }

  /**
   * Play a new α at once if the modes allow that, and tell the server.
   * @param {number | string | null} alpha text for Python to read, or null for its own choice
   */
  choose(alpha) {
    this.isAhead = true;
    if (typeof alpha === "number" && this.runs && this.loaded.modes) {
      this.runs = withRate(this.loaded, this.runs, alpha);
      this.present();
    } else this.draw();
    this.send({ alpha });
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
    const last = (this.preferences.showsFit ?? showsFit) && fitChart && { ...fitChart, cost: null };
    (last ? [...charts.slice(0, -1), last] : charts).forEach((chart, i) => {
      this.pictures[i] ??= new Picture(this, chart);
      this.pictures[i].describe(chart);
      if (!this.pictures[i].node.parentNode) this.charts.append(this.pictures[i].node);
    });
  }

  /**
   * Show the whole run of an α that is being dragged. Only the first needs plotly, for the axes.
   * @param {number} alpha
   */
  preview(alpha, isFirst = !this.isDragging) {
    if (!this.runs || !this.loaded.modes || this.isHidden) return;
    this.halt();
    this.isDragging = true;
    const runs = { ...withRate(this.loaded, this.runs, alpha), panels: [] };
    this.put(stage(this.loaded, runs, true));
    this.timeline.share = 1;
    if (isFirst) this.render();
    this.draw();
  }

  /** @returns {Axes} */
  get axes() {
    return { ...this.scene.axes, ...(this.isHidden ? {} : this.preferences) };
  }

  get isLogPace() {
    return Boolean(this.axes.logTime) && !this.scene.isInTurns;
  }

  /** @param {Memory["preferences"]} choice */
  prefer(choice) {
    Object.assign(this.preferences, choice);
    this.timeline.isLog = this.isLogPace;
    this.describe();
    if (!choice.speed) this.render().then(() => this.draw());
  }

  get currentSize() {
    return `${this.root.clientWidth} ${this.pictures[0]?.stage.clientHeight}`;
  }

  /** The first screen's charts take the height that notices leave, above the playback row and J. */
  fitHeight() {
    const page = this.root.closest('[data-testid="stMain"]') ?? document.documentElement;
    const top = (this.pictures[0]?.stage.getBoundingClientRect().top ?? 0) + page.scrollTop;
    const isFitted = this.scene.arrangement === "screen" && this.root.clientWidth > 576;
    const free = innerHeight - top - BAR - (this.scene.readout ? FIGURES : 0);
    const height = Math.min(Math.max(Math.floor(free), LEAST_HEIGHT), 600);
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
    const { timeline, isPlaying, isDragging } = this;
    const { single, readout, charts } = this.scene;
    this.state =
      single && readout && new State(single, readout, charts[0].cost?.floor ?? 0, timeline);
    for (const picture of this.pictures) picture.draw();
    this.root.toggleAttribute("data-previewing", isDragging);
    const isStale = isDragging || this.isAhead;
    if (single) tellPage(isStale ? "previewing" : timeline.isAtEnd ? "" : "unfinished");
    if (!this.controls) return;
    this.controls.show();
    if (this.state) this.figures?.show(this.state, timeline, !isPlaying);
    if (this.scene.isInTurns) {
      this.table?.querySelectorAll("tr").forEach((row, i) => {
        row.style.visibility = timeline.moment >= i - 0.25 ? "" : "hidden";
      });
    }
    this.root.dataset.iteration = String(timeline.iteration);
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
