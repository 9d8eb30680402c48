// The bar of buttons above the charts, and the keys that do the same.

import { element, fill, rewrite } from "./format.js";

/** @import { Player } from "./player.js" */
/** @import { Axes } from "./scene.js" */

const ICONS = {
  restart: "M4 4h2.5v12H4zM16 4v12l-8.5-6z",
  back: "M13 4l1.5 1.5L10 10l4.5 4.5L13 16l-6-6z",
  forward: "M7 4L5.5 5.5 10 10l-4.5 4.5L7 16l6-6z",
  play: "M6 3.5v13L16.5 10z",
  pause: "M5 4h3.5v12H5zM11.5 4H15v12h-3.5z",
};
const SCRUB_POSITIONS = 1000;

/**
 * @param {HTMLButtonElement} button
 * @param {keyof ICONS} icon
 * @param {string} label
 */
function setIcon(button, icon, label) {
  button.innerHTML = `<svg viewBox="0 0 20 20" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  button.title = label;
  button.setAttribute("aria-label", label);
  return button;
}

/**
 * @param {string} label
 * @param {Record<string, string>} options
 * @param {(value: string) => void} onChange
 */
function choice(label, options, onChange) {
  const items = Object.entries(options).map(([value, name]) => element("option", { value }, name));
  const select = element("select", { "aria-label": label, title: label }, ...items);
  select.onchange = () => onChange(select.value);
  return select;
}

export class Controls {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.wasPlaying = false;
    const { text } = player.scene;
    /**
     * @param {keyof ICONS} icon
     * @param {() => void} onclick
     */
    const button = (icon, onclick) =>
      setIcon(element("button", { type: "button", class: "icon", onclick }), icon, text[icon]);
    this.toggle = button("play", () => player.toggle());
    this.toggle.classList.add("main");
    this.scrubber = element("input", {
      type: "range",
      min: 0,
      max: SCRUB_POSITIONS,
      "aria-label": text.position,
    });
    this.scrubber.oninput = () => player.seek(this.scrubber.valueAsNumber / SCRUB_POSITIONS);
    this.counter = element("span", { class: "counter" });
    this.speed = choice(
      text.speed,
      { 0.1: "0.1×", 0.3: "0.3×", "1.0": "1×", "3.0": "3×" },
      (speed) => player.prefer({ speed }),
    );
    this.cost = choice(
      text.costAxis,
      { linear: "J", log: "log J", excess: "log(J − J*)" },
      (cost) => player.prefer({ cost: /** @type {Axes["cost"]} */ (cost) }),
    );
    this.logTime = element("input", { type: "checkbox" });
    this.logTime.onchange = () => player.prefer({ logTime: this.logTime.checked });
    this.stepping = element(
      "span",
      { class: "stepping" },
      button("restart", () => player.restart()),
      button("back", () => player.step(-1)),
      button("forward", () => player.step(1)),
    );
    this.saves = element("div", { class: "saves" });
    const menu = element(
      "details",
      { class: "views" },
      element("summary", {}, text.view),
      element(
        "div",
        {},
        element("label", {}, text.speed, this.speed),
        element("label", {}, text.costAxis, this.cost),
        element("label", {}, this.logTime, text.logTime),
        this.saves,
      ),
    );
    document.addEventListener(
      "pointerdown",
      ({ target }) => {
        menu.open &&= menu.contains(/** @type {Node} */ (target));
      },
      { signal: player.listeners.signal },
    );
    this.node = element(
      "div",
      { class: "bar" },
      this.toggle,
      this.scrubber,
      this.counter,
      this.stepping,
      menu,
    );
  }

  // After a new scene or a new preference.
  reset() {
    const { scene, axes, timeline, preferences } = this.player;
    this.cost.parentElement?.toggleAttribute("hidden", !scene.charts.some((chart) => chart.cost));
    this.saves.replaceChildren(...this.player.pictures.map((picture) => picture.save));
    this.cost.value = axes.cost;
    this.speed.value = preferences.speed ?? "1.0";
    this.logTime.checked = Boolean(axes.logTime);
    this.counter.style.minWidth = `${fill(scene.text.counter, { n: timeline.last }).length * 0.9}ch`;
  }

  show() {
    const { scene, timeline, isPlaying } = this.player;
    const counted = fill(scene.text.counter, { n: timeline.iteration });
    rewrite(this.counter, counted);
    this.scrubber.valueAsNumber = timeline.share * SCRUB_POSITIONS;
    if (isPlaying !== this.wasPlaying) {
      const icon = isPlaying ? "pause" : "play";
      setIcon(this.toggle, icon, scene.text[icon]);
    }
    this.stepping.classList.toggle("idle", isPlaying || timeline.isAtEnd);
    if (!isPlaying) this.scrubber.setAttribute("aria-valuetext", counted);
    this.wasPlaying = isPlaying;
  }
}

/**
 * Keys go to the player last touched, else the first on the page. A control reached with Tab keeps
 * the keys that it needs; one that was merely clicked does not.
 * @param {Player} player
 * @param {AbortSignal} signal
 */
export function listenForKeys(player, signal) {
  let isTabbing = false;
  /** @param {UIEvent} event */
  const claim = ({ target }) => {
    if (!player.controls || !(target instanceof Node) || !player.root.contains(target)) return;
    for (const other of document.querySelectorAll(".linreg-player"))
      other.classList.toggle("has-keys", other === player.root);
  };
  /** @param {PointerEvent} event */
  const onPointer = (event) => {
    isTabbing = false;
    claim(event);
  };
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    isTabbing ||= event.key === "Tab";
    claim(event);
    const owner =
      document.querySelector(".linreg-player.has-keys") ??
      document.querySelector(".linreg-player:has(.bar)");
    const action = {
      " ": () => player.toggle(),
      ArrowRight: () => player.step(1),
      ArrowLeft: () => player.step(-1),
      Home: () => player.restart(),
    }[event.key];
    if (!player.controls) return;
    if (!action || owner !== player.root || event.ctrlKey || event.metaKey || event.altKey) return;
    const { target, key } = event;
    if (target instanceof Element && keepsKey(target, key, isTabbing, player.root)) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  document.addEventListener("pointerdown", onPointer, { signal, capture: true });
  document.addEventListener("keydown", onKey, { signal, capture: true });
}

/**
 * @param {Element} target
 * @param {string} key
 * @param {boolean} isTabbing
 * @param {Element} root
 */
function keepsKey(target, key, isTabbing, root) {
  const fields =
    "input:not([type=range], [type=checkbox], [type=radio]), textarea, select, [contenteditable=true]";
  if (target.closest(`${fields}, [role=listbox], [role=menu], [role=dialog], canvas`)) return true;
  if (target.matches(".dial [type=range]")) return key !== " ";
  if (!isTabbing) return false;
  if (key === " ")
    return target.matches("button, summary, [type=checkbox], [type=radio], [role=tab]");
  return (
    target.matches(".grid") ||
    (!root.contains(target) &&
      Boolean(
        target.closest("[role=radiogroup], [role=tablist], [role=toolbar], [role=slider], input"),
      ))
  );
}
