// The hand-out: sheets of scenes in one file, with nothing behind them.

import { element, fill, formatRate, parseScene, unpack } from "./format.js";
import { Player } from "./player.js";

/** @import { Event, Handout } from "./scene.js" */

/**
 * @param {string} label
 * @param {HTMLSelectElement} select
 */
const labelled = (label, select) => element("label", {}, label, select);

/**
 * @param {HTMLSelectElement} select
 * @param {{ label: string }[]} items
 * @param {number} chosen counting from 1
 */
function offer(select, items, chosen) {
  select.replaceChildren(...items.map(({ label }) => element("option", {}, label)));
  select.selectedIndex = items[chosen - 1] ? chosen - 1 : 0;
  if (select.parentElement) select.parentElement.hidden = items.length < 2;
}

/** @param {string} packed */
export async function openPage(packed) {
  const host = /** @type {HTMLElement} */ (document.getElementById("sheets"));
  /** @type {Handout} */
  const handout = await unpack(packed);
  const [sheets, variants] = [element("select"), element("select")];
  const [note, verdict] = [element("p", { class: "notice answer" }), element("p")];
  const question = element("p", { class: "notice" });
  /** @type {PlayerRoot} */
  const root = element("div", { class: "linreg-player" });
  const reveal = element("button", { type: "button", onclick: answer }, handout.reveal);
  const choices = [labelled(handout.sheetLabel, sheets), labelled(handout.variantLabel, variants)];
  host.append(element("div", { class: "choices" }, ...choices, reveal));
  host.append(question, note, verdict, root);

  /** @param {boolean} isHidden */
  function hide(isHidden) {
    host.classList.toggle("hides-answers", isHidden);
    reveal.hidden = !isHidden;
  }

  function answer() {
    hide(false);
    root.player?.present();
  }

  /**
   * @param {string} text
   * @param {string} meanwhile
   * @param {string} tone
   */
  function judge(text, meanwhile, tone) {
    verdict.className = `notice verdict answer ${tone}`;
    verdict.textContent = text;
    verdict.dataset.meanwhile = meanwhile;
    verdict.hidden = !text;
  }

  /**
   * Do what a server would: give a new α its verdict, and refuse what is no number.
   * @param {Event} event
   */
  function send(event) {
    const { player } = root;
    if (!player?.slider || !("alpha" in event)) return;
    player.isAhead = false;
    if (typeof event.alpha === "number") {
      hide(handout.hidesAnswers);
      const said = `α = ${formatRate(event.alpha)} ${player.slider.forecast(event.alpha)}.`;
      const zone = player.slider.zoneOf(event.alpha);
      const { needed, last, isStable } = player.scene.single?.plain ?? {};
      const isCut = isStable && last !== undefined && last < (needed ?? Number.POSITIVE_INFINITY);
      const stops = isCut ? fill(player.loaded.text.stops, { n: last }) : "";
      const tone = isCut ? "warning" : (zone?.tone ?? "info");
      judge([said, stops, zone?.remark].filter(Boolean).join(" "), said, tone);
    }
    player.present();
  }

  function showVariant() {
    const [i, j] = [sheets.selectedIndex, variants.selectedIndex];
    const variant = handout.sheets[i].variants[j];
    const scene = parseScene(variant.scene);
    judge(variant.verdict, variant.meanwhile, variant.tone);
    hide(handout.hidesAnswers && !scene.hand);
    question.textContent = handout.sheets[i].question;
    question.hidden = !question.textContent;
    history.replaceState(null, "", `#${i + 1}-${j + 1}`); // for a reload, or a link to this sheet
    root.player ??= Object.assign(new Player(root, window.Plotly, scene), {
      send,
      file: handout.file,
    });
    root.player.memory.runs = [];
    root.player.load(scene, `${i}-${j}`, variant.runs ? parseScene(variant.runs) : null);
  }
  function showSheet(variant = 1) {
    const sheet = handout.sheets[sheets.selectedIndex];
    note.textContent = sheet.note;
    note.hidden = !sheet.note;
    offer(variants, sheet.variants, variant);
    showVariant();
  }
  const [sheet, variant] = location.hash.slice(1).split("-").map(Number);
  offer(sheets, handout.sheets, sheet);
  sheets.onchange = () => showSheet();
  variants.onchange = showVariant;
  showSheet(variant);
}
