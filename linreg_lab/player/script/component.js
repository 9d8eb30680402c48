// The player as a Streamlit component. Streamlit calls this again, on the same node, for new data.

import { parseScene } from "./format.js";
import { Player } from "./player.js";

/** @import { Memory } from "./player.js" */
/** @import { Scene } from "./scene.js" */

const MOST_KEPT = 24; // scenes; stage.py counts on fewer
const ASKING_MS = 500;

/** @type {Promise<Plotly> | undefined} */ let plotly;
/** @type {Record<string, Memory>} */ const memories = {};
/** @type {Map<string, Scene>} by id, with the latest last */ const scenes = new Map();
/** @type {string[]} the marks of events that the server has yet to answer */ let unanswered = [];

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

/**
 * Take a scene from what was sent, or from those that were sent before.
 * @param {string} id
 * @param {string} json
 */
function sceneOf(id, json) {
  const scene = scenes.get(id) ?? (json && parseScene(json));
  scenes.delete(id);
  if (scene) scenes.set(id, scene);
  for (const old of [...scenes.keys()].slice(0, -MOST_KEPT)) scenes.delete(old);
  return scenes.get(id);
}

/**
 * A click can cut short the run that carries a request, so it is repeated while the app is idle.
 * @param {PlayerRoot} root
 * @param {() => void} ask
 */
function askUntilSent(root, ask) {
  ask();
  root.asking = setInterval(() => {
    if (!root.isConnected) clearInterval(root.asking);
    else if (document.querySelector('[data-test-script-state="notRunning"]')) ask();
  }, ASKING_MS);
}

/** @param {Component} component */
export async function mount({ data, parentElement, setTriggerValue }) {
  const root = /** @type {PlayerRoot} */ (parentElement.querySelector(".linreg-player"));
  const scene = sceneOf(data.id, data.scene);
  clearInterval(root.asking);
  if (!scene) return askUntilSent(root, () => setTriggerValue("missed", Math.random()));
  const wanted = [data.name, data.file, data.id, data.runs, data.heard, data.hidesAnswers].join();
  if (root.player && root.wanted === wanted) return; // it plays on undisturbed
  root.wanted = wanted;
  const loaded = await loadPlotly(data.plotly).catch(() => null);
  if (!loaded) root.textContent = data.failure;
  if (!loaded || !root.isConnected || root.wanted !== wanted) return;

  const isOvertaken = unanswered.slice(0, -1).includes(data.heard); // by a later α
  if (isOvertaken && root.player?.id === data.id) return;
  if (scene.dial) unanswered = [];
  root.classList.toggle("hides-answers", data.hidesAnswers);
  root.player ??= new Player(root, loaded, scene);
  memories[data.name] ??= { preferences: {}, runs: [] };
  if (root.player.memory !== memories[data.name]) root.player.signature = ""; // a lesson begins
  root.player.memory = memories[data.name];
  root.player.file = data.file;
  root.player.send = (event) => {
    const mark = String(Math.random());
    if ("alpha" in event) unanswered.push(mark);
    setTriggerValue("event", { event, mark });
  };
  await root.player.load(scene, data.id, data.runs ? parseScene(data.runs) : null, data.runs);
  root.style.minHeight = "";
}
