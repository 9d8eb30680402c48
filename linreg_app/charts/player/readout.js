// The numbers that move with the charts: J, θ, the next step's arithmetic, and a table of runs.

import { element, formatCount, formatNumber } from "./format.js";

export class Readout {
  constructor({ readout, text }) {
    Object.assign(this, { readout, text });
    const names = ["J", ...readout.names];
    this.values = names.map(() => element("b"));
    const figures = names.map((name, i) =>
      element("div", { title: name }, element("span", {}, name), this.values[i]),
    );
    if (readout.more) figures.push(element("div", {}, element("span", {}, readout.more)));
    this.step = element("div", { class: "step" });
    this.node = element("div", {}, element("div", { class: "readout" }, ...figures), this.step);
  }

  show(timeline, isPaused) {
    const { index } = timeline;
    const numbers = [this.readout.costs[index], ...this.readout.thetas[index]];
    this.values.forEach((node, i) => {
      node.textContent = formatNumber(numbers[i]);
    });
    if (isPaused && !timeline.isAtEnd)
      this.step.replaceChildren(this.nextStep(index, timeline.steps[index]));
    else if (this.step.firstChild) this.step.replaceChildren();
  }

  nextStep(index, iteration) {
    const { names, thetas, gradients, alpha } = this.readout;
    const rows = names.map((name, j) => {
      const [theta, gradient] = [thetas[index][j], gradients[index][j]];
      const figures = [theta, gradient, alpha * gradient, theta - alpha * gradient];
      return { cells: [name, ...figures.map((figure) => formatNumber(figure))] };
    });
    const header = [
      "",
      this.text.oldTheta,
      this.text.gradient,
      `${alpha} × ${this.text.gradient}`,
      this.text.newTheta,
    ];
    const caption = `${this.text.step} ${formatCount(iteration)} → ${formatCount(iteration + 1)}:  θ := θ − α × ${this.text.gradient}`;
    return table({ caption, header, rows, labels: 1 });
  }
}

export function table({ caption, header, rows, labels }, onAction) {
  const aligned = (j) => (j < labels ? {} : { class: "number" });
  const heading = (name, j) =>
    name ? element("th", { scope: "col", ...aligned(j) }, name) : element("td");
  const body = rows.map((row) => {
    const cells = row.cells.map((cell, j) => element("td", aligned(j), cell));
    if (row.colour) {
      const style = `border-top: 3px ${row.dashed ? "dashed" : "solid"} var(--${row.colour})`;
      cells[0].prepend(element("i", { class: "swatch", style }));
    }
    const { label, value } = row.action ?? {};
    const named = {
      type: "button",
      "aria-label": `${label}: ${row.cells[0]}`,
      onclick: () => onAction(value),
    };
    if (onAction)
      cells.push(element("td", { class: "number" }, label ? element("button", named, label) : ""));
    return element("tr", row.isMarked ? { class: "marked" } : {}, ...cells);
  });
  const head = element("tr", {}, ...[...header, ...(onAction ? [""] : [])].map(heading));
  const content = element(
    "table",
    {},
    element("caption", {}, caption),
    element("thead", {}, head),
    element("tbody", {}, ...body),
  );
  return element(
    "div",
    { class: "grid", tabindex: "0", role: "group", "aria-label": caption },
    content,
  );
}
