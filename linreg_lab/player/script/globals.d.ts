// What the player keeps on the page, and the parts of plotly and Streamlit that it relies on.

import type { Player } from "./player.js";
import type { Event, Json, Mount } from "./scene.js";

declare global {
  interface PlotlyAxis {
    type: string;
    range: [number, number];
    _offset: number;
    _length: number;
    d2p(value: number | string): number; // in pixels from its start
  }
  interface PlotlyLayout {
    xaxis: PlotlyAxis;
    yaxis: PlotlyAxis;
    width: number;
    height: number;
  }
  interface Plot extends HTMLElement {
    on(event: string, listener: (data: Json) => void): void;
    layout?: Json;
    _fullLayout: PlotlyLayout;
    _dragging?: boolean;
  }
  interface Plotly {
    react(plot: Plot, data: Json[], layout: Json, config?: Json): Promise<unknown>;
    toImage(figure: Json, options: Json): Promise<string>;
    purge(plot: Plot): void;
  }
  interface PlayerRoot extends HTMLElement {
    player?: Player;
    wanted?: string;
    asking?: number;
  }
  interface Component {
    data: Mount;
    parentElement: HTMLElement;
    setTriggerValue(name: "event", value: { event: Event; mark: string }): void;
    setTriggerValue(name: "missed", value: number): void;
  }
  interface Window {
    Plotly: Plotly;
  }
}
