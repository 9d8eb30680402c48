// The numbers that move with the charts: J, θ, the next step's arithmetic, and a table of runs.

import { element, fill, formatNumber, formatRate, rewrite, scientific } from "./format.js";

/** @import { Press, Readout, Row, RunTable, PlayerText } from "./scene.js" */
/** @import { State } from "./staging.js" */
/** @import { Timeline } from "./timeline.js" */

export class Figures {
  /**
   * @param {Readout} readout
   * @param {PlayerText} text
   */
  constructor(readout, text) {
    this.readout = readout;
    this.text = text;
    const names = ["J", readout.errorLabel, ...readout.names];
    this.values = names.map(() => element("b"));
    const figures = names.map((name, i) =>
      element("div", { title: name }, element("span", {}, name), this.values[i]),
    );
    if (readout.more) figures.push(element("div", {}, element("span", {}, readout.more)));
    this.step = element("div", { class: "step" });
    this.node = element("div", {}, element("div", { class: "readout" }, ...figures), this.step);
  }

  /**
   * @param {State} state
   * @param {Timeline} timeline
   * @param {boolean} isPaused
   */
  show(state, timeline, isPaused) {
    const error = Number(state.meanError.toPrecision(3));
    const figures = [state.cost, error, ...withoutDust(state.thetas, this.readout.sizes)];
    this.values.forEach((node, i) => {
      const text = formatNumber(figures[i]);
      rewrite(node, text.length > 11 ? scientific(figures[i], 5) : text);
    });
    if (isPaused && !timeline.isAtEnd)
      this.step.replaceChildren(table(stepTable(state, this.text, timeline.next)));
    else if (this.step.firstChild) this.step.replaceChildren();
  }
}

/**
 * Zero each value whose effect is rounding error beside the others', such as 8e-17.
 * @param {ArrayLike<number>} values
 * @param {Float64Array} sizes the effect of a unit of each
 */
function withoutDust(values, sizes) {
  const effects = sizes.map((size, j) => Math.abs(values[j]) * size);
  const least = 1e-13 * Math.max(...effects);
  return Array.from(values, (value, j) => (effects[j] < least ? 0 : value));
}

/**
 * A long run in frames keeps only some of its iterations, and the caption says when → will skip.
 * @param {State} state
 * @param {PlayerText} text
 * @param {number} next
 * @returns {RunTable}
 */
export function stepTable({ readout, thetas, nextStep, iteration, single }, text, next) {
  const { names, sizes, header, rule } = readout;
  const perSize = sizes.map((size) => 1 / size);
  const moves = withoutDust(nextStep.moves, perSize);
  const after = thetas.map((theta, j) => theta - moves[j]);
  const columns = [
    withoutDust(thetas, sizes),
    withoutDust(nextStep.gradients, perSize),
    ...(header.length > 5 ? [moves.map((move) => move / single.alpha)] : []),
    moves,
    withoutDust(after, sizes),
  ];
  const rows = names.map((name, j) => ({
    cells: [name, ...columns.map((column) => formatNumber(column[j]))],
    ...{ colour: null, dashed: false, isMarked: false, buttons: [], classes: [], links: [] },
  }));
  const skipped = next - iteration;
  const skip = skipped > 1 ? ` · ${fill(text.skip, { n: skipped, to: next })}` : "";
  return {
    caption: `${fill(text.step, { from: iteration, to: iteration + 1 })}: ${rule}${skip}`,
    header: header.map((heading) => heading.replace("{alpha}", formatRate(single.alpha))),
    rows,
    labels: 1,
  };
}

/** @param {string} digits the height of each bar, from 0 to 9 */
const smallBars = (digits) =>
  [...digits].map((digit) => element("i", { style: `height: ${2 * Number(digit)}px` }));

/**
 * @param {RunTable} runs
 * @param {(press: Press) => void} [send]
 */
export function table({ caption, header, rows, labels }, send) {
  const hasButtons = rows.some((row) => row.buttons.length);
  /** @param {number} j */
  const kind = (j) => (j < labels ? "word" : "number");
  /** @param {Row} row */
  const line = ({ cells, colour, dashed, isMarked, buttons, classes, links }) => {
    const nodes = cells.map((cell, j) => {
      const [link, content] = [links[j], classes[j] === "bars" ? smallBars(cell) : [cell]];
      const look = { class: classes[j] || kind(j), "data-heading": header[j] };
      if (!link) return element("td", look, ...content);
      const named = { type: "button", title: link.label, onclick: () => send?.(link.sends) };
      const spoken = classes[j] === "tick" ? link.label : `${link.label}: ${cell}`;
      return element("td", look, element("button", { ...named, "aria-label": spoken }, ...content));
    });
    if (colour) {
      const style = `border-top: 3px ${dashed ? "dashed" : "solid"} var(--${colour})`;
      nodes[0].prepend(element("i", { class: "swatch", style }));
    }
    if (hasButtons) nodes.push(element("td", { class: "number buttons" }));
    for (const button of buttons) {
      const named = { type: "button", "aria-label": `${button.label}: ${cells[0]}` };
      const onclick = () => send?.(button.sends);
      nodes.at(-1)?.append(element("button", { ...named, onclick }, button.label));
    }
    return element("tr", isMarked ? { class: "marked" } : {}, ...nodes);
  };
  const headings = header.map((name, j) =>
    name
      ? element(
          "th",
          { scope: "col", class: rows[0]?.classes[j]?.includes("word") ? "word" : kind(j) },
          name,
        )
      : element("td"),
  );
  if (hasButtons) headings.push(element("td", { class: "buttons" }));
  const content = element(
    "table",
    {},
    element("caption", {}, caption, element("button", { type: "button", class: "save" }, "CSV")),
    element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...rows.map(line)),
  );
  const group = { class: "grid", tabindex: "0", role: "group", "aria-label": caption };
  return element("div", group, content);
}
