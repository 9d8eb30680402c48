// Plays a scene that Python has finished computing. The server is idle while it plays.

import { Chart } from "./chart.js";
import { Controls, listenForKeys } from "./controls.js";
import { element, parseScene, readTheme } from "./format.js";
import { Readout, table } from "./readout.js";
import { Timeline } from "./timeline.js";

const HOVER_SYNC_MS = 400;
const LONGEST_FRAME_MS = 250; // so that a stall, or a hidden tab, skips nothing

export class Player {
  constructor(root, plotly) {
    Object.assign(this, { root, plotly, charts: [], isPlaying: false, send: () => {} });
    this.preferences = {}; // the speed and axes, once the viewer has chosen them
    this.parts = Object.fromEntries(
      ["top", "charts", "below"].map((name) => [name, element("div", { class: name })]),
    );
    root.replaceChildren(...Object.values(this.parts));
    this.theme = readTheme(root);
    this.listeners = new AbortController();
    listenForKeys(this, this.listeners.signal);
    this.resizes = new ResizeObserver(() => this.refresh());
    this.resizes.observe(root);
    this.sightings = new IntersectionObserver((entries) => {
      this.isOutOfSight = !entries.at(-1).isIntersecting;
    });
    this.sightings.observe(this.parts.charts);
    this.themeWatch = setInterval(() => this.refresh(), 500); // a change of theme sends no event
  }

  async load(json, id) {
    if (id === this.scene?.id) return;
    const previousText = JSON.stringify(this.scene?.text);
    const scene = { ...parseScene(json), id };
    this.halt();
    this.scene = scene;
    this.timeline = scene.steps && new Timeline(scene.steps, scene.seconds, this.isLogPace);
    if (!this.timeline || previousText !== JSON.stringify(scene.text)) this.controls = null;
    if (this.timeline) this.controls ??= new Controls(this);
    if (this.parts.top.firstChild !== this.controls?.node)
      this.parts.top.replaceChildren(this.controls?.node ?? "");
    this.readout = scene.readout && new Readout(scene);
    const hasActions = scene.table?.rows.some((row) => row.action);
    this.table =
      scene.table && table(scene.table, hasActions ? (value) => this.send({ value }) : null);
    this.parts.below.replaceChildren(this.readout?.node ?? "", this.table ?? "");

    this.parts.charts.dataset.arrangement = scene.arrangement;
    for (const chart of this.charts.splice(scene.charts.length)) chart.remove();
    scene.charts.forEach((spec, i) => {
      this.charts[i] ??= new Chart(this);
      this.charts[i].describe(spec);
      if (!this.charts[i].node.parentNode) this.parts.charts.append(this.charts[i].node);
    });
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (this.timeline && isCalm) this.timeline.share = 1;
    await this.render();
    if (scene !== this.scene || this.listeners.signal.aborted) return;
    this.root.dataset.scene = id;
    if (scene.isInTurns && !this.preferences.wasShown) {
      this.preferences.wasShown = true; // a search is asked for by a button, and appears below it
      this.root.scrollIntoView({ block: "nearest" });
    }
    if (this.timeline && !isCalm) this.play();
    else this.draw();
  }

  get axes() {
    return { ...this.scene.axes, ...this.preferences };
  }

  get isLogPace() {
    return this.axes.logTime && !this.scene.isInTurns;
  }

  prefer(choice) {
    Object.assign(this.preferences, choice);
    this.timeline.isLog = this.isLogPace;
    if (!choice.speed) this.render().then(() => this.draw());
  }

  render() {
    this.width = this.root.clientWidth;
    this.controls?.reset();
    return Promise.all(this.charts.map((chart) => chart.render()));
  }

  refresh() {
    if (!this.scene || !this.root.clientWidth) return;
    const theme = readTheme(this.root);
    if (theme.ink === this.theme.ink && this.width === this.root.clientWidth) return;
    this.theme = theme;
    this.render();
  }

  draw() {
    for (const chart of this.charts) chart.draw();
    if (!this.timeline) return;
    const { timeline, isPlaying } = this;
    this.controls.show();
    this.readout?.show(timeline, !isPlaying);
    if (this.scene.isInTurns) {
      this.table.querySelectorAll("tbody tr").forEach((row, turn) => {
        row.style.visibility = timeline.moment >= turn + 0.75 ? "" : "hidden";
      });
    }
    Object.assign(this.root.dataset, {
      iteration: timeline.steps[timeline.index],
      playing: isPlaying,
    });
  }

  play() {
    if (this.timeline.isAtEnd) this.timeline.share = 0;
    this.isPlaying = true;
    let before = performance.now();
    let synced = before;
    const frame = () => {
      const now = performance.now();
      const seconds =
        (Math.min(now - before, LONGEST_FRAME_MS) / 1000) * (this.preferences.speed ?? 1);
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

  // Pause on a whole iteration, `by` further on.
  step(by) {
    this.halt();
    this.timeline.step(by);
    this.draw();
    this.syncHover();
    if (by) this.readout?.step.scrollIntoView({ block: "nearest" });
  }

  syncHover() {
    for (const chart of this.charts) if (chart.plot.matches(":hover")) chart.syncHover();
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

  seek(share) {
    this.timeline.share = share;
    this.step(0);
  }

  destroy() {
    this.halt();
    this.listeners.abort();
    this.resizes.disconnect();
    this.sightings.disconnect();
    clearInterval(this.themeWatch);
    for (const chart of this.charts.splice(0)) chart.remove();
  }
}
