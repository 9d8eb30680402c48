// The player as a Streamlit component. Streamlit calls this again, on the same node, for new data.

import { parseScene } from "./format.js";
import { show } from "./player.js";

/** @import { Event, Track } from "./scene.js" */

/** @type {Promise<Plotly> | undefined} */ let plotly;
/** @type {Record<string, object>} */ const preferences = {};
/** @type {{ id: string, track: Track } | undefined} the latest */ let kept;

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

/** @param {PlayerRoot} root */
function layTrack(root) {
  root.player?.slider?.lay(kept && kept.id === root.dataset.track ? kept.track : null);
}

/**
 * The slider's runs are the same for every α, so they come after the scene, and once.
 * @param {{ data: { id: string, json: string }, setTriggerValue: Function }} component
 */
export function keepTrack({ data, setTriggerValue }) {
  if (kept?.id === data.id) return;
  if (!data.json) return setTriggerValue("missed", true);
  kept = { id: data.id, track: parseScene(data.json) };
  for (const root of document.querySelectorAll("div.linreg-player"))
    layTrack(/** @type {PlayerRoot} */ (root));
}

/** @param {Component} component */
export async function mount({ data, parentElement, setTriggerValue }) {
  const root = /** @type {PlayerRoot} */ (parentElement.querySelector(".linreg-player"));
  root.classList.toggle("hides-answers", data.hidesAnswers);
  root.dataset.wanted = data.id;
  preferences[data.name] ??= {};
  const loaded = await loadPlotly(data.plotly).catch(() => null);
  if (!loaded) root.textContent = data.failure;
  if (!loaded || !root.isConnected || root.dataset.wanted !== data.id) return;
  /** @type {(event: Event) => void} */
  const send = (event) => setTriggerValue("event", event);
  const shown = show(root, loaded, data.scene, data.id, {
    preferences: preferences[data.name],
    send,
  });
  root.dataset.track = data.track;
  layTrack(root);
  await shown;
  root.style.minHeight = "";
}
