// The player as a Streamlit component. Streamlit calls this again, on the same node, for new data.

import { Player } from "./player.js";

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

export default function mount({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".linreg-player");
  if (!root.player) root.style.minHeight = `${data.height}px`;
  window.linregPreferences ??= {};
  window.linregPreferences[data.name] ??= {};
  loadPlotly(data.plotly).then(
    async (plotly) => {
      if (!root.isConnected) return;
      root.player ??= new Player(root, plotly);
      root.player.preferences = window.linregPreferences[data.name];
      root.player.send = (event) => setTriggerValue("event", event);
      await root.player.load(data.scene, data.id);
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
