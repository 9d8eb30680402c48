// The report's figures. Each is drawn once, as a picture that scales with the page.

import { imageOf } from "./figure.js";
import { unpack } from "./format.js";
import { layersAt } from "./layers.js";
import { stage } from "./staging.js";
import { Timeline } from "./timeline.js";

/** @import { Report } from "./scene.js" */

const WIDTH = 740; // pixels, which the figures of a row share

/** @param {string} packed */
export async function openPage(packed) {
  /** @type {Report} */
  const { scenes } = await unpack(packed);
  const atEnd = Object.assign(new Timeline([0], 1, false), { moment: Number.POSITIVE_INFINITY });
  for (const [i, image] of [...document.images].entries()) {
    const { charts, axes, text } = stage(scenes[i], null);
    const layers = layersAt(charts[0], axes, atEnd, text, null);
    const width = WIDTH / (image.parentElement?.childElementCount ?? 1);
    const shape = { format: "svg", width, height: Math.min(charts[0].height, 270) };
    const figure = { chart: charts[0], layers, axes, text, subtitle: "" };
    image.src = await imageOf(window.Plotly, figure, shape);
  }
  document.body.dataset.drawn = "";
}
