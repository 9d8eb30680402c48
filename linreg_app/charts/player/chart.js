// One chart: plotly draws the axes, whatever stands still, hover and zoom; a canvas, the rest.

import { element } from "./format.js";
import { costLayout, hoverTraces, layersAt } from "./layers.js";
import { paint } from "./paint.js";

export class Chart {
  constructor(player) {
    this.player = player;
    this.title = element("span", { class: "title" });
    this.reset = element("button", { type: "button", hidden: "", onclick: () => this.resetZoom() });
    this.save = element("button", { type: "button", onclick: () => this.savePicture() }, "PNG");
    this.canvas = element("canvas");
    this.plot = element("div", { class: "plot", onclick: (event) => this.pick(event) });
    this.plot.onpointerenter = () => this.syncHover();
    this.stage = element("div", { class: "stage", role: "img" }, this.canvas, this.plot);
    this.node = element(
      "div",
      { class: "chart" },
      element("div", { class: "head" }, this.title, this.reset, this.save),
      this.stage,
    );
    this.zooms = 0;
  }

  describe(spec) {
    const { text } = this.player.scene;
    this.spec = spec;
    this.title.textContent = this.title.title = spec.title;
    this.reset.textContent = text.resetZoom;
    this.save.setAttribute("aria-label", `${text.savePicture}: ${spec.title}`);
    this.stage.setAttribute("aria-label", spec.alt);
    this.stage.style.height = `${spec.height}px`;
    this.node.classList.toggle("pickable", spec.isPickable);
  }

  async render() {
    const { plotly, theme, scene, axes } = this.player;
    const layout = {
      ...this.spec.layout,
      ...(this.spec.cost && costLayout(this.spec, axes, scene.text)),
    };
    for (const name of ["xaxis", "yaxis"]) {
      layout[name] = { ...AXIS, ...layout[name], title: { standoff: 6, ...layout[name]?.title } };
    }
    const revision = [scene.id, axes.cost, axes.logTime, this.zooms].join();
    if (revision !== this.revision) this.reset.hidden = true;
    this.revision = revision;
    this.layout = {
      margin: { l: 10, r: 12, t: 6, b: 10 },
      showlegend: false,
      hovermode: "closest",
      hoverlabel: { bgcolor: "paper", font: { color: "ink" } },
      dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom", // or a thumb cannot scroll
      ...layout,
      font: { family: theme.font, size: 13, color: "ink" },
      paper_bgcolor: "clear",
      plot_bgcolor: "clear",
      width: this.stage.clientWidth,
      height: this.spec.height,
      uirevision: revision,
    };
    const config = {
      displayModeBar: false,
      showSendToCloud: false,
      showTips: false,
      doubleClick: !this.spec.isPickable && "reset",
    };
    const isNew = !this.plot.on;
    const drawn = plotly.react(
      this.plot,
      this.themed(this.traces()),
      this.themed(this.layout),
      config,
    );
    if (isNew) {
      for (const event of ["plotly_afterplot", "plotly_relayouting"])
        this.plot.on(event, () => this.draw());
      this.plot.on("plotly_relayout", () => {
        this.reset.hidden = false;
      });
    }
    await drawn;
    this.draw();
  }

  traces() {
    const { axes, timeline, scene } = this.player;
    return [
      ...this.spec.data,
      ...hoverTraces(layersAt(this.spec, axes, timeline), axes, scene.text),
    ];
  }

  // A copy in which colours named by role ("ink", "series-2") have their values.
  themed(value, key = "") {
    const { theme } = this.player;
    if (typeof value === "string" && key.endsWith("color"))
      return value === "ink" ? theme.ink : theme.colour(value);
    if (Array.isArray(value)) return value.map((item) => this.themed(item, key));
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, this.themed(item, name)]),
    );
  }

  draw() {
    const { axes, timeline, theme } = this.player;
    const layout = this.plot._fullLayout;
    if (!layout?.xaxis?._length) return;
    const [width, height] = [layout.width, layout.height].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (this.canvas.width !== width || this.canvas.height !== height)
      Object.assign(this.canvas, { width, height });
    this.canvas.style.width = `${layout.width}px`;
    const context = this.canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, layout.width, layout.height);
    paint(context, layout, layersAt(this.spec, axes, timeline), theme);
  }

  syncHover() {
    if (this.spec.curves.length && this.plot.layout && !this.plot._dragging) {
      this.player.plotly.react(this.plot, this.themed(this.traces()), this.plot.layout);
    }
  }

  resetZoom() {
    this.zooms += 1;
    this.render();
  }

  pick(event) {
    if (!this.spec.isPickable) return;
    const { xaxis, yaxis } = this.plot._fullLayout;
    const corner = this.plot.getBoundingClientRect();
    const across = (event.clientX - corner.left - xaxis._offset) / xaxis._length;
    const up = 1 - (event.clientY - corner.top - yaxis._offset) / yaxis._length;
    if (Math.min(across, up) < 0 || Math.max(across, up) > 1) return;
    const at = ({ range: [from, to] }, share) => from + share * (to - from);
    this.player.send({
      chart: this.player.charts.indexOf(this),
      x: at(xaxis, across),
      y: at(yaxis, up),
    });
  }

  async savePicture() {
    const { plotly, theme, axes, timeline } = this.player;
    const { width, height } = this.plot._fullLayout;
    const [scale, heading] = [2, 30];
    const picture = element("canvas", { width: width * scale, height: (height + heading) * scale });
    const still = element("img", {
      src: await plotly.toImage(this.plot, { format: "svg", width, height }),
    });
    await still.decode();
    const context = picture.getContext("2d");
    context.scale(scale, scale);
    context.fillStyle = theme.colour("paper");
    context.fillRect(0, 0, width, height + heading);
    context.fillStyle = theme.ink;
    context.font = `600 14px ${theme.font}`;
    context.fillText(this.spec.title, 10, 20);
    context.translate(0, heading);
    context.drawImage(still, 0, 0, width, height);
    paint(context, this.plot._fullLayout, layersAt(this.spec, axes, timeline), theme);
    element("a", {
      href: picture.toDataURL("image/png"),
      download: `${this.spec.name}.png`,
    }).click();
  }

  remove() {
    this.player.plotly.purge(this.plot);
    this.node.remove();
  }
}

const AXIS = {
  automargin: true,
  gridcolor: "grid",
  zeroline: false,
  exponentformat: "power",
  minexponent: 5,
  separatethousands: true,
  tickangle: 0,
};
