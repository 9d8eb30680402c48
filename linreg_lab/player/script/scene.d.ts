// Written by `python -m scripts.contract`, from scene.py.

export type Json = Record<string, any>;
export type Event = Pick | Press | Point | Slide;

export interface Curve {
  steps: Float64Array;
  costs: Float64Array;
  excess: Float64Array;
  label: string;
  colour: string;
  dashed: boolean;
  diverges: boolean;
  isGhost: boolean;
  turn: number | null;
  hover: string;
  exitLabel: string;
}

export interface Path {
  steps: Float64Array;
  x: Float64Array;
  y: Float64Array;
  colour: string;
}

export interface Predictions {
  x: Float64Array;
  rows: Float64Array[];
  thetas: Float64Array[];
  lines: Float64Array | null;
  isLogTarget: boolean;
  colour: string;
}

export interface CostAxes {
  last: number;
  linear: number[];
  log: number[];
  excess: number[];
  floor: number;
  floorLabel: string;
}

export interface Chart {
  name: string;
  title: string;
  alt: string;
  layout: Json;
  data: Json[];
  height: number;
  cost: CostAxes | null;
  curves: Curve[];
  paths: Path[];
  fit: Predictions | null;
  isPickable: boolean;
}

export interface Pick {
  chart: number;
  x: number;
  y: number;
}

export interface Press {
  action: "train" | "scale" | "method" | "unpin";
  value: string;
}

export interface Point {
  line: number;
}

export interface Slide {
  alpha: number | string | null;
}

export interface Button {
  label: string;
  sends: Press;
}

export interface Row {
  cells: string[];
  colour: string | null;
  dashed: boolean;
  isMarked: boolean;
  button: Button | null;
}

export interface RunTable {
  caption: string;
  header: string[];
  rows: Row[];
  labels: number;
}

export interface Readout {
  names: string[];
  more: string;
  figures: Float64Array[];
  rule: string;
  header: string[];
  arithmetic: Float64Array[];
}

export interface PlayerText {
  play: string;
  pause: string;
  restart: string;
  back: string;
  forward: string;
  position: string;
  view: string;
  speed: string;
  costAxis: string;
  logTime: string;
  iteration: string;
  logIteration: string;
  resetZoom: string;
  savePicture: string;
  path: string;
  fit: string;
  counter: string;
  step: string;
  skip: string;
}

export interface Axes {
  cost: "linear" | "log" | "excess";
  logTime: boolean;
}

export interface Notch {
  alpha: number;
  label: string;
  isRung: boolean;
  grade: string;
  gradeLabel: string;
  outcome: string;
  steps: Float64Array;
  excess: Float64Array;
  x: Float64Array;
  y: Float64Array;
  thetas: Float64Array[];
}

export interface Track {
  notches: Notch[];
  cost: CostAxes;
  axes: Axes;
}

export interface Dial {
  name: string;
  label: string;
  track: Track | null;
  alpha: number;
  reading: string;
  auto: string;
  autoHelp: string;
}

export interface Hand {
  x: Float64Array;
  y: Float64Array;
  shift: number;
  scale: number;
  start: Float64Array;
  alpha: number;
  names: string[];
  best: number;
  bestLabel: string;
  step: string;
}

export interface Scene {
  charts: Chart[];
  arrangement: "single" | "lead" | "pair" | "panels" | "screen" | "banner";
  steps: Float64Array | null;
  axes: Axes;
  seconds: number;
  isInTurns: boolean;
  readout: Readout | null;
  table: RunTable | null;
  dial: Dial | null;
  fitChart: Chart | null;
  showsFit: boolean;
  hand: Hand | null;
  text: PlayerText;
}

export interface Variant {
  label: string;
  verdict: string;
  meanwhile: string;
  tone: string;
  scene: string;
}

export interface Sheet {
  label: string;
  note: string;
  question: string;
  variants: Variant[];
}

export interface Handout {
  sheets: Sheet[];
  hidesAnswers: boolean;
  sheetLabel: string;
  variantLabel: string;
  reveal: string;
  plotly: string;
}

export interface Mount {
  name: string;
  scene: string;
  id: string;
  height: number;
  module: string;
  plotly: string;
  track: string;
  heard: number;
  failure: string;
  hidesAnswers: boolean;
}
