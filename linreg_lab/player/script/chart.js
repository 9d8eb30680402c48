// One chart: plotly draws the axes, whatever stands still, hover and zoom; a canvas, the rest.

import { costLayout, styled } from "./axes.js";
import { fileName, imageOf } from "./figure.js";
import { element, formatRate, themed } from "./format.js";
import { hoverTraces, layersAt } from "./layers.js";
import { paint } from "./paint.js";

/** @import { Player } from "./player.js" */
/** @import { FramedChart } from "./staging.js" */

const REACH = 14; // pixels, of a hover and of a click

export class Picture {
  /**
   * @param {Player} player
   * @param {FramedChart} spec
   */
  constructor(player, spec) {
    this.player = player;
    this.spec = spec;
    this.revision = "";
    this.title = element("span", { class: "title" });
    this.reset = element("button", { type: "button", hidden: "", onclick: () => this.resetZoom() });
    this.saveTitle = element("span");
    this.formats = ["PNG", "SVG"].map((format) =>
      element("button", { type: "button", onclick: () => this.savePicture(format) }, format),
    );
    this.save = element("span", { class: "formats" }, this.saveTitle, ...this.formats);
    this.switch = element("button", { type: "button" });
    this.switch.onclick = () => player.prefer({ showsFit: !this.spec.fit });
    this.canvas = element("canvas");
    this.plot = /** @type {Plot} */ (
      /** @type {HTMLElement} */ (element("div", { class: "plot" }))
    );
    this.plot.onclick = (event) => this.pick(event);
    this.plot.onpointerdown = (event) => this.grab(event);
    this.plot.onpointermove = (event) => this.drag(event);
    this.plot.onpointerenter = () => this.syncHover();
    this.stage = element("div", { class: "stage", role: "img" }, this.canvas, this.plot);
    this.node = element(
      "div",
      { class: "chart" },
      element("div", { class: "head" }, this.title, this.reset, this.switch),
      this.stage,
    );
    this.zooms = 0;
    this.picture = "";
    this.data = spec.data;
    this.unzooms = 1; // plotly keeps a zoom until this changes
  }

  /** @param {FramedChart} spec */
  describe(spec) {
    const { text, fitChart, charts, steps } = this.player.scene;
    const isSame = this.player.isDragging && this.title.textContent === spec.title;
    this.spec = spec;
    if (isSame) return; // a drag changes no words, and writing them costs a layout in each frame
    this.switch.hidden = !fitChart || spec === charts[0];
    this.switch.textContent = spec.fit ? text.path : text.fit;
    this.saveTitle.textContent = steps ? spec.title : "";
    if (!steps) this.title.parentElement?.append(this.save); // or it is in the bar's menu
    this.title.textContent = this.title.title = spec.title;
    this.reset.textContent = text.resetZoom;
    for (const button of this.formats) {
      const saveAs = text.saveAs.replace("{format}", button.textContent ?? "");
      button.setAttribute("aria-label", `${saveAs}: ${spec.title}`);
    }
    this.stage.setAttribute("aria-label", spec.alt);
    this.stage.style.height = `var(--fitting, ${spec.height}px)`;
    this.node.classList.toggle("pickable", spec.isPickable);
  }

  async render() {
    const { plotly, theme, scene, axes, signature } = this.player;
    const isNarrow = this.stage.clientWidth < 340;
    const cost = this.spec.cost && costLayout(this.spec.cost, axes, scene.text, isNarrow);
    const layout = styled({ ...this.spec.layout, ...cost });
    if (cost) {
      // Finding the margins would make plotly draw the chart twice more for each new α.
      layout.xaxis.automargin = layout.yaxis.automargin = false;
      layout.margin = { l: 74, r: 16, t: 6, b: 46 };
    }
    const revision = [
      signature,
      this.spec.name,
      this.player.isDragging,
      axes.cost,
      axes.logTime,
      this.zooms,
    ].join();
    if (revision !== this.revision && !this.reset.hidden) this.unzooms += 1;
    if (revision !== this.revision) this.reset.hidden = true;
    this.revision = revision;
    const whole = {
      margin: { l: 10, r: 12, t: 6, b: 10 },
      showlegend: false,
      hovermode: "closest",
      hoverdistance: REACH,
      hoverlabel: { bgcolor: "paper", font: { color: "ink" } },
      dragmode: scene.hand || matchMedia("(pointer: coarse)").matches ? false : "zoom", // or a thumb cannot scroll
      ...layout,
      font: { family: theme.font, size: 13, color: "ink" },
      paper_bgcolor: "clear",
      plot_bgcolor: "clear",
      width: this.stage.clientWidth,
      height: this.stage.clientHeight,
      uirevision: this.unzooms,
    };
    const config = {
      displayModeBar: false,
      showSendToCloud: false,
      showTips: false,
      doubleClick: false, // plotly's own would go back to the axes that it first drew
    };
    // The houses stay as they are when α changes, and drawing them again would delay the new curve.
    const picture = JSON.stringify([whole, theme.ink]);
    const isSame = picture === this.picture && this.spec.data === this.data;
    [this.picture, this.data] = [picture, this.spec.data];
    if (isSame) return this.draw();
    const isNew = !this.plot.layout;
    const drawn = plotly.react(
      this.plot,
      themed(this.traces(), theme),
      themed(whole, theme),
      config,
    );
    if (isNew) {
      for (const event of ["plotly_afterplot", "plotly_relayouting"])
        this.plot.on(event, () => this.draw());
      this.plot.on("plotly_relayout", (changes) => {
        if (Object.keys(changes).length) this.reset.hidden = false;
      });
      this.plot.on("plotly_doubleclick", () => setTimeout(() => this.resetZoom()));
    }
    await drawn;
    this.draw();
  }

  traces() {
    const { axes, scene } = this.player;
    const layers = this.spec.cost ? this.layers() : [];
    return [...this.spec.data, ...hoverTraces(layers, axes, scene.text)];
  }

  draw() {
    const layout = this.plot._fullLayout;
    if (!layout?.xaxis?._length) return;
    const [width, height] = [layout.width, layout.height].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (this.canvas.width !== width || this.canvas.height !== height)
      Object.assign(this.canvas, { width, height });
    this.canvas.style.width = `${layout.width}px`;
    const context = this.canvas.getContext("2d");
    if (!context) return;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, layout.width, layout.height);
    paint(context, layout, this.layers(), this.player.theme);
  }

  syncHover() {
    if (this.spec.curves.length && this.plot.layout && !this.plot._dragging) {
      this.player.plotly.react(
        this.plot,
        themed(this.traces(), this.player.theme),
        this.plot.layout,
      );
    }
  }

  resetZoom() {
    this.zooms += 1;
    this.render();
  }

  /**
   * The line of the house nearest to a place within the axes. plotly's own click event names only
   * what it last hovered over, which after a quick move is nothing, or another house.
   * @param {number} left
   * @param {number} top
   */
  houseAt(left, top) {
    const { xaxis, yaxis } = this.plot._fullLayout;
    const { data, fit } = this.spec;
    const houses = data.filter((trace) => trace.customdata && trace.mode);
    const { state } = this.player;
    if (fit && !fit.line && state)
      houses.push({ x: fit.x, y: state.estimates, customdata: state.readout.lines });
    let [line, nearest] = [0, REACH];
    for (const { x, y, customdata } of houses) {
      for (let i = 0; i < customdata.length; i++) {
        const distance = Math.hypot(xaxis.d2p(x[i]) - left, yaxis.d2p(y[i]) - top);
        if (distance < nearest) [line, nearest] = [customdata[i], distance];
      }
    }
    return line;
  }

  /**
   * Where the pointer is: in pixels from the axes' corner, and the nearest point within the axes.
   * @param {MouseEvent} event
   */
  locate(event) {
    const { xaxis, yaxis } = this.plot._fullLayout;
    const corner = this.plot.getBoundingClientRect();
    const left = event.clientX - corner.left - xaxis._offset;
    const top = event.clientY - corner.top - yaxis._offset;
    const shares = [left / xaxis._length, 1 - top / yaxis._length];
    const point = [xaxis, yaxis].map(
      ({ range: [from, to] }, j) => from + Math.min(Math.max(shares[j], 0), 1) * (to - from),
    );
    return { left, top, point, isInside: Math.min(...shares) >= 0 && Math.max(...shares) <= 1 };
  }

  /** @param {MouseEvent} event */
  pick(event) {
    const { left, top, point, isInside } = this.locate(event);
    const line = this.houseAt(left, top);
    if (line) this.player.send({ line });
    else if (this.spec.isPickable && isInside)
      this.player.send({ chart: this.player.pictures.indexOf(this), x: point[0], y: point[1] });
  }

  /**
   * After a press plotly covers the page, and its cover would take every move of the mouse.
   * @param {PointerEvent} event
   */
  grab(event) {
    const { hand } = this.player;
    if (!hand || event.button || !this.locate(event).isInside) return;
    this.plot.setPointerCapture(event.pointerId);
    hand.grab(this.locate(event).point);
    this.drag(event);
  }

  /** @param {PointerEvent} event */
  drag(event) {
    if (this.plot.hasPointerCapture(event.pointerId))
      this.player.hand?.drag(this, this.locate(event).point);
  }

  layers() {
    const { hand, axes, timeline, scene, state } = this.player;
    return hand ? hand.layers(this) : layersAt(this.spec, axes, timeline, scene.text, state);
  }

  /**
   * Download the chart, with its file, its settings and α both in the picture and in its name.
   * @param {string} label PNG or SVG
   */
  async savePicture(label) {
    const { plotly, scene, axes, runs, file } = this.player;
    const raced = runs?.table?.rows.map((row) => row.cells[0]).filter((name) => /^α/.test(name));
    const alphas = runs?.alpha ? `α = ${formatRate(runs.alpha)}` : (raced ?? []).join(", ");
    const settings = [scene.caption, alphas.replaceAll(", α =", ",")].filter(Boolean);
    const subtitle = [file, ...settings].join(" · ");
    const figure = { chart: this.spec, layers: this.layers(), axes, text: scene.text, subtitle };
    const format = label.toLowerCase();
    const shape = { format, width: 760, height: 480, scale: format === "png" ? 2 : 1 };
    const name = fileName([file.replace(/\.\w+$/, "").slice(0, 40), this.spec.title, ...settings]);
    const href = await imageOf(plotly, figure, shape);
    element("a", { href, download: `${name}.${format}` }).click();
  }

  remove() {
    this.save.remove();
    this.player.plotly.purge(this.plot);
    this.node.remove();
  }
}
