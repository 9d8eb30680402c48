// The numbers that move with the charts: J, θ, the next step's arithmetic, and a table of runs.

import { element, fill, formatNumber, rewrite } from "./format.js";

/** @import { Press, Readout, Row, RunTable, PlayerText } from "./scene.js" */
/** @import { Timeline } from "./timeline.js" */

export class Figures {
  /**
   * @param {Readout} readout
   * @param {PlayerText} text
   */
  constructor(readout, text) {
    this.readout = readout;
    this.text = text;
    const names = ["J", ...readout.names];
    this.values = names.map(() => element("b"));
    const figures = names.map((name, i) =>
      element("div", { title: name }, element("span", {}, name), this.values[i]),
    );
    if (readout.more) figures.push(element("div", {}, element("span", {}, readout.more)));
    this.step = element("div", { class: "step" });
    this.node = element("div", {}, element("div", { class: "readout" }, ...figures), this.step);
  }

  /**
   * @param {Timeline} timeline
   * @param {boolean} isPaused
   */
  show({ index, steps, isAtEnd }, isPaused) {
    this.values.forEach((node, i) => {
      const value = this.readout.figures[index][i];
      const text = formatNumber(value);
      rewrite(node, text.length > 11 ? value.toExponential(4).replace("+", "") : text);
    });
    if (isPaused && !isAtEnd)
      this.step.replaceChildren(table(nextStep(this.readout, this.text, steps, index)));
    else if (this.step.firstChild) this.step.replaceChildren();
  }
}

/**
 * A long run keeps only some of its iterations, and the caption says when → will skip.
 * @param {Readout} readout
 * @param {PlayerText} text
 * @param {ArrayLike<number>} steps
 * @param {number} index
 * @returns {RunTable}
 */
export function nextStep({ names, figures, arithmetic, header, rule }, text, steps, index) {
  const [from, next] = [steps[index], steps[index + 1]];
  const skip = next - from > 1 ? ` · ${fill(text.skip, { n: next - from, to: next })}` : "";
  const width = header.length - 2;
  const rows = names.map((name, j) => ({
    cells: [
      name,
      ...[figures[index][j + 1], ...arithmetic[index].slice(j * width, (j + 1) * width)].map(
        (value) => formatNumber(value),
      ),
    ],
    ...{ colour: null, dashed: false, isMarked: false, button: null },
  }));
  const caption = `${fill(text.step, { from, to: from + 1 })}: ${rule}${skip}`;
  return { caption, header, rows, labels: 1 };
}

/**
 * @param {RunTable} runs
 * @param {(press: Press) => void} [send]
 */
export function table({ caption, header, rows, labels }, send) {
  const hasButtons = rows.some((row) => row.button);
  /** @param {number} j */
  const kind = (j) => (j < labels ? "word" : "number");
  /** @param {Row} row */
  const line = ({ cells, colour, dashed, isMarked, button }) => {
    const nodes = cells.map((cell, j) =>
      element("td", { class: kind(j), "data-heading": header[j] }, cell),
    );
    if (colour) {
      const style = `border-top: 3px ${dashed ? "dashed" : "solid"} var(--${colour})`;
      nodes[0].prepend(element("i", { class: "swatch", style }));
    }
    if (hasButtons) nodes.push(element("td", { class: "number" }));
    if (button) {
      const named = { type: "button", "aria-label": `${button.label}: ${cells[0]}` };
      const onclick = () => send?.(button.sends);
      nodes.at(-1)?.append(element("button", { ...named, onclick }, button.label));
    }
    return element("tr", isMarked ? { class: "marked" } : {}, ...nodes);
  };
  const headings = (hasButtons ? [...header, ""] : header).map((name, j) =>
    name ? element("th", { scope: "col", class: kind(j) }, name) : element("td"),
  );
  const content = element(
    "table",
    {},
    element("caption", {}, caption),
    element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...rows.map(line)),
  );
  const group = { class: "grid", tabindex: "0", role: "group", "aria-label": caption };
  return element("div", group, content);
}
