// The player as a Streamlit component. Streamlit calls this again, on the same node, for new data.

import { show } from "./player.js";

/** @param {string} src */
function loadPlotly(src) {
  window.linregPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      window.linregPlotly = undefined;
      reject();
    };
    document.head.append(script);
  });
  return window.linregPlotly;
}

/** @param {Component} component */
export default function mount({ data, parentElement, setTriggerValue }) {
  const root = /** @type {PlayerRoot} */ (parentElement.querySelector(".linreg-player"));
  if (!root.player) root.style.minHeight = `${data.height}px`;
  root.classList.toggle("hides-answers", data.hidesAnswers);
  window.linregPreferences ??= {};
  window.linregPreferences[data.name] ??= {};
  const preferences = window.linregPreferences[data.name];
  loadPlotly(data.plotly).then(
    async (plotly) => {
      if (!root.isConnected) return;
      await show(root, plotly, data.scene, data.id, {
        preferences,
        send: (event) => setTriggerValue("event", event),
      });
      root.style.minHeight = "";
    },
    () => {
      root.textContent = data.failure;
    },
  );
  return () => {
    root.player?.destroy();
    root.player = undefined;
  };
}
