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
  const question = element("p", { class: "notice" });
  /** @type {PlayerRoot} */
  const root = element("div", { class: "linreg-player" });
  const reveal = element("button", { type: "button", onclick: answer }, handout.reveal);
  const choices = [labelled(handout.sheetLabel, sheets), labelled(handout.variantLabel, variants)];
  host.append(element("div", { class: "choices" }, ...choices, reveal));
  host.append(question, note, verdict, root);

  /**
   * The player is loaded again, at the α that its slider has.
   * @param {boolean} isHidden
   */
  async function hide(isHidden) {
    const wasHidden = host.classList.contains("hides-answers");
    host.classList.toggle("hides-answers", isHidden);
    reveal.hidden = !isHidden;
    const { player } = root;
    if (!player || wasHidden === isHidden) return;
    await player.load(player.loaded, player.id);
    if (player.slider?.chosen) player.slider.take(player.slider.chosen);
  }

  async function answer() {
    await hide(false);
    root.player?.start();
  }

  async function send() {
    await hide(handout.hidesAnswers);
    if (root.player?.notch) root.player.start();
  }

  function showVariant() {
    const [i, j] = [sheets.selectedIndex, variants.selectedIndex];
    const variant = handout.sheets[i].variants[j];
    verdict.className = `notice verdict answer ${variant.tone}`;
    verdict.textContent = variant.verdict;
    verdict.dataset.meanwhile = variant.meanwhile;
    verdict.hidden = !variant.verdict;
    const isHidden = handout.hidesAnswers && !variant.scene.includes('"hand":{');
    host.classList.toggle("hides-answers", isHidden);
    reveal.hidden = !isHidden;
    question.textContent = handout.sheets[i].question;
    question.hidden = !question.textContent;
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
