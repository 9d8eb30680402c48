// Text and colours. Users' text only ever enters the page as text nodes.

/** @typedef {{ ink: string, font: string, colour: (name: string) => string }} Theme */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | (() => unknown)>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

/**
 * Write a number with an exponent and no trailing zeros, as in 1.26e9.
 * @param {number} value
 * @param {number} digits
 */
export const scientific = (value, digits) =>
  value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e");

export const formatCount = new Intl.NumberFormat("en-US").format;

/**
 * @param {string} sentence with places such as {n}
 * @param {Record<string, number>} counts
 */
export const fill = (sentence, counts) =>
  sentence.replace(/\{(\w+)\}/g, (_place, name) => formatCount(counts[name]));

/**
 * The page's CSS holds the colours, so that they follow the light or dark theme.
 * @param {HTMLElement} root
 * @returns {Theme}
 */
export function readTheme(root) {
  const style = getComputedStyle(root);
  const [red, green, blue] = (style.color.match(/[\d.]+/g) ?? []).map(Number);
  root.dataset.theme = red + green + blue > 384 ? "dark" : "light";
  const colours = new Map();
  /** @param {string} name */
  const colour = (name) => {
    if (!colours.has(name)) colours.set(name, style.getPropertyValue(`--${name}`).trim());
    return colours.get(name);
  };
  return { ink: style.color, font: style.fontFamily, colour };
}

/**
 * Arrays of floats travel as base64; a matrix becomes an array of rows.
 * @param {string} json
 * @returns {any}
 */
export function parseScene(json) {
  return JSON.parse(json, (_key, value) => {
    const encoded = value?.float64 ?? value?.float32;
    if (encoded === undefined) return value;
    const text = atob(encoded);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const flat = new Float64Array(value.float32 ? new Float32Array(bytes.buffer) : bytes.buffer);
    const [rows, width] = value.shape;
    if (width === undefined) return flat;
    return Array.from({ length: rows }, (_, i) => flat.subarray(i * width, (i + 1) * width));
  });
}

/**
 * As `formats.number` writes it.
 * @param {number} value
 */
export function formatNumber(value, digits = 6) {
  const size = Math.abs(value);
  if (!Number.isFinite(size)) return "–";
  let text = scientific(size, digits);
  if (size === 0 || (size >= 1e-4 && size < 1e12)) {
    const places = size && Math.max(digits - 1 - Math.floor(Math.log10(size)), 0);
    const [whole, part] = size.toFixed(places).split(".");
    text = formatCount(Number(whole)) + `.${part ?? ""}`.replace(/\.?0*$/, "");
  }
  return value < 0 ? `−${text}` : text;
}

/**
 * For text that changes in every frame. A new text node would make the page's `:has` rules restyle
 * every house in the chart.
 * @param {Element} node
 * @param {string} text
 */
export function rewrite(node, text) {
  if (node.firstChild) node.firstChild.nodeValue = text;
  else node.append(text);
}

/**
 * As `formats.shortest` writes it.
 * @param {number} alpha
 */
export const formatRate = (alpha) =>
  alpha < 1e-4 || alpha >= 1e16 ? alpha.toExponential().replace("+", "") : String(alpha);

/**
 * plotly interprets tags, and %{…} in hover templates.
 * @param {string} text
 */
export const forPlotly = (text) => text.replace(/[&<>%$]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/**
 * Copy a figure, giving the colours that are named by role ("ink", "series-2") their values.
 * @param {any} value
 * @param {Theme} theme
 * @returns {any}
 */
export function themed(value, theme, key = "") {
  if (typeof value === "string" && key.endsWith("color"))
    return value === "ink" ? theme.ink : theme.colour(value);
  if (Array.isArray(value)) return value.map((item) => themed(item, theme, key));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, themed(item, theme, name)]),
  );
}

/**
 * Read what an offline page holds, and load the plotly that is part of it.
 * @param {string} packed JSON, gzipped and in base64
 */
export async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const data = parseScene(await new Response(stream).text());
  document.head.append(element("script", {}, data.plotly));
  return data;
}
