// The hand-out: sheets of scenes in one file, with nothing behind them.

import { element } from "./format.js";
import { show } from "./player.js";

/** @import { Handout } from "./scene.js" */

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

/** @param {string} packed JSON, gzipped and in base64 */
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

/**
 * @param {HTMLElement} host
 * @param {string} packed
 */
export async function openHandout(host, packed) {
  /** @type {Handout} */
  const handout = await unpack(packed);
  document.head.append(element("script", {}, handout.plotly));
  const [sheets, variants] = [element("select"), element("select")];
  const [note, verdict] = [element("p", { class: "notice answer" }), element("p")];
  /** @type {PlayerRoot} */
  const root = element("div", { class: "linreg-player" });
  const reveal = element("button", { type: "button", onclick: answer }, handout.reveal);
  const choices = [labelled(handout.sheetLabel, sheets), labelled(handout.variantLabel, variants)];
  host.append(element("div", { class: "choices" }, ...choices, reveal), note, verdict, root);

  /** @param {boolean} isHidden */
  function hide(isHidden) {
    host.classList.toggle("hides-answers", isHidden);
    reveal.hidden = !isHidden;
  }
  function answer() {
    hide(false);
    root.player?.start();
  }
  function send() {
    hide(handout.hidesAnswers);
    if (root.player?.notch) root.player.start();
  }
  function showVariant() {
    const [i, j] = [sheets.selectedIndex, variants.selectedIndex];
    const variant = handout.sheets[i].variants[j];
    verdict.className = `notice verdict answer ${variant.tone}`;
    verdict.textContent = variant.verdict;
    verdict.dataset.meanwhile = variant.meanwhile;
    verdict.hidden = !variant.verdict;
    hide(handout.hidesAnswers && !variant.scene.includes('"hand":{'));
    history.replaceState(null, "", `#${i + 1}-${j + 1}`); // for a reload, or a link to this sheet
    show(root, window.Plotly, variant.scene, `${i}-${j}`, { send });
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
