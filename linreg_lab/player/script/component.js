// The player as a Streamlit component. Streamlit calls this again, on the same node, for new data.

import { parseScene } from "./format.js";
import { show } from "./player.js";

/** @import { Event, Notch } from "./scene.js" */

/** @type {Promise<Plotly> | undefined} */ let plotly;
/** @type {Record<string, object>} */ const preferences = {};
/** @type {Map<string, { given: Promise<Notch[]>, give: (notches: Notch[]) => void }>} */
const notches = new Map();
const MOST_KEPT = 4;

/** @param {string} src */
function loadPlotly(src) {
  plotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      plotly = undefined;
      reject();
    };
    document.head.append(script);
  });
  return plotly;
}

/** @param {string} id */
function notchesOf(id) {
  const kept = notches.get(id) ?? { given: Promise.resolve([]), give() {} };
  if (!notches.delete(id)) kept.given = new Promise((give) => Object.assign(kept, { give }));
  notches.set(id, kept);
  for (const old of [...notches.keys()].slice(0, -MOST_KEPT)) notches.delete(old);
  return kept;
}

/**
 * The slider's runs are the same for every α, so they come apart from the scene, and once.
 * @param {{ data: { id: string, json: string } }} component
 */
export function keepNotches({ data }) {
  const kept = notchesOf(data.id);
  kept.give(parseScene(data.json));
}

/** @param {Component} component */
export async function mount({ data, parentElement, setTriggerValue }) {
  const root = /** @type {PlayerRoot} */ (parentElement.querySelector(".linreg-player"));
  root.classList.toggle("hides-answers", data.hidesAnswers);
  root.dataset.wanted = data.id;
  preferences[data.name] ??= {};
  const loaded = await loadPlotly(data.plotly).catch(() => null);
  const own = data.notches ? await notchesOf(data.notches).given : undefined;
  if (!loaded) root.textContent = data.failure;
  if (!loaded || !root.isConnected || root.dataset.wanted !== data.id) return;
  /** @type {(event: Event) => void} */
  const send = (event) => setTriggerValue("event", event);
  await show(root, loaded, data.scene, data.id, { preferences: preferences[data.name], send }, own);
  root.style.minHeight = "";
}
