// Text and colours. Users' text only ever enters the page as text nodes.

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export function formatNumber(value, digits = 6) {
  const size = Math.abs(value);
  if (!Number.isFinite(size)) return "–"; // the step after a blow-up
  const text =
    size !== 0 && (size < 1e-4 || size >= 1e12)
      ? value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e")
      : formatter(size >= 10 ** digits ? 0 : digits).format(value + 0);
  return text.replace(/^-/, "−");
}

export const formatCount = (count) => formatter(0).format(count);

const formatters = new Map();

function formatter(digits) {
  const options = digits ? { maximumSignificantDigits: digits } : { maximumFractionDigits: 0 };
  if (!formatters.has(digits)) formatters.set(digits, new Intl.NumberFormat("en-US", options));
  return formatters.get(digits);
}

// The page's CSS holds the colours, so that they follow the light or dark theme.
export function readTheme(root) {
  const style = getComputedStyle(root);
  const [red, green, blue] = style.color.match(/[\d.]+/g).map(Number);
  root.dataset.theme = red + green + blue > 384 ? "dark" : "light";
  const colours = new Map();
  const colour = (name) => {
    if (!colours.has(name)) colours.set(name, style.getPropertyValue(`--${name}`).trim());
    return colours.get(name);
  };
  return { ink: style.color, font: style.fontFamily, colour };
}

// Arrays of floats travel as base64; a matrix becomes an array of rows.
export function parseScene(json) {
  return JSON.parse(json, (_key, value) => {
    if (value?.float64 === undefined) return value;
    const text = atob(value.float64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const flat = new Float64Array(bytes.buffer);
    const [rows, width] = value.shape;
    if (width === undefined) return flat;
    return Array.from({ length: rows }, (_, i) => flat.subarray(i * width, (i + 1) * width));
  });
}
