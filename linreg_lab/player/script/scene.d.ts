// Written by `python -m scripts.contract`, from scene.py.

export type Json = Record<string, any>;
export type Event = Pick | Press | Point | Slide;

export interface Modes {
  curvatures: Float64Array;
  errors: Float64Array;
  tolerance: number;
  blowUp: number;
  overflow: number;
  stableBelow: number;
  blowsUpAbove: number;
  iterations: number | null;
  epsilon: number | null;
}

export interface Projection {
  start: Float64Array;
  ways: Float64Array[];
  scale: number;
}

export interface DrawnRate {
  alpha: number;
  colour: string;
  dashed: boolean;
}

export interface Frames {
  amounts: Float64Array[];
  gradients: Float64Array[];
  moves: Float64Array[];
}

export interface Readout {
  names: string[];
  more: string;
  thetas: Projection;
  sizes: Float64Array;
  estimates: Projection;
  prices: Float64Array;
  lines: Float64Array;
  isLogTarget: boolean;
  errorLabel: string;
  rule: string;
  header: string[];
  units: string;
  targetScale: number;
}

export interface Zone {
  high: number;
  grade: string;
  label: string;
  remark: string;
  tone: string;
}

export interface Dial {
  name: string;
  label: string;
  low: number;
  zones: Zone[];
  unstable: string;
  adds: boolean;
  auto: string;
  autoHelp: string;
}

export interface Grid {
  header: string[];
  rows: string[][];
  labels: number;
  classes: string[][];
}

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
}

export interface Path {
  steps: Float64Array;
  x: Float64Array;
  y: Float64Array;
  colour: string;
}

export interface Predictions {
  x: Float64Array;
  line: Projection | null;
}

export interface Cost {
  floor: number;
  floorLabel: string;
  tolerance: number;
  followsBlowUp: boolean;
}

export interface Chart {
  name: string;
  title: string;
  alt: string;
  layout: Json;
  data: Json[];
  height: number;
  cost: Cost | null;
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
  action: "train" | "scale" | "method" | "unpin" | "remove" | "plot" | "use";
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
  buttons: Button[];
  classes: string[];
  links: (Button | null)[];
}

export interface RunTable {
  caption: string;
  header: string[];
  rows: Row[];
  labels: number;
}

export interface Runs {
  rates: DrawnRate[];
  curves: Curve[];
  frames: Frames | null;
  alpha: number | null;
  isAuto: boolean;
  panels: string[];
  table: RunTable | null;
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
  logAxis: string;
  excessAxis: string;
  resetZoom: string;
  saveAs: string;
  path: string;
  fit: string;
  counter: string;
  step: string;
  skip: string;
  diverges: string;
  before: string;
  converged: string;
  takesOne: string;
  takes: string;
  never: string;
  stops: string;
}

export interface Axes {
  cost: "linear" | "log" | "excess";
  logTime: boolean | null;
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
  showsTheta: boolean;
  step: string;
  restart: string;
  gradient: string;
}

export interface Scene {
  charts: Chart[];
  arrangement: "single" | "pair" | "panels" | "screen" | "banner" | "beside";
  steps: Float64Array | null;
  axes: Axes;
  seconds: number;
  isInTurns: boolean;
  modes: Modes | null;
  readout: Readout | null;
  table: RunTable | null;
  dial: Dial | null;
  fitChart: Chart | null;
  showsFit: boolean;
  hand: Hand | null;
  isTableFirst: boolean;
  caption: string;
  text: PlayerText;
}

export interface Variant {
  label: string;
  verdict: string;
  meanwhile: string;
  tone: string;
  scene: string;
  runs: string;
}

export interface Sheet {
  label: string;
  note: string;
  question: string;
  variants: Variant[];
}

export interface Handout {
  sheets: Sheet[];
  file: string;
  hidesAnswers: boolean;
  sheetLabel: string;
  variantLabel: string;
  reveal: string;
  plotly: string;
}

export interface Report {
  scenes: Scene[];
  plotly: string;
}

export interface Mount {
  name: string;
  file: string;
  id: string;
  scene: string;
  runs: string;
  height: number;
  module: string;
  plotly: string;
  heard: string;
  failure: string;
  hidesAnswers: boolean;
}
