// What the page is fed, mirroring the crate's Rust types. Positions are metres from the scene's origin.

export type Point = [x: number, y: number];

export interface Scene {
  title: string;
  origin: Point;
  start: number;
  end: number;
  levels: { name: string; elevation: number; rings: Point[][] }[];
  places: Place[];
  people: { name: string; role: string; track_bytes: number }[];
  /** For each person, their figure and its size. */
  likenesses: [figure: number, size: number][];
  objects: Thing[];
  looks: Look[];
  happenings: Happening[];
  speech: { time: number; person: string; words: string }[];
  measures: Measure[];
  plot_times: number[];
  density_maps: DensityMap[];
  density_layers: { name: string; title: string; usual_most: number }[];
  thinning: string[];
  story_blocks: { people: number; bytes: number }[];
}

export interface Thing {
  name: string;
  kind: string;
  size: Point;
  /** In time order. It is not there before the first. */
  changes: ThingChange[];
}

export interface ThingChange {
  time: number;
  level: number;
  position: Point;
  heading: number;
  /** A name, or empty. */
  holder: string;
  gone: boolean;
  state: string;
}

export interface Place {
  name: string;
  kind: string;
  level: number;
  rings: Point[][];
  /** The middle line of a flight. */
  course: Point[];
  /** When a door shuts, opens, shuts again and so on. */
  turns_at: number[];
}

/** Whether it is a flight, a lift or a door. */
export function isFixture(place: Place): boolean {
  return place.kind !== "exit" && place.kind !== "area";
}

export interface Measure {
  name: string;
  result: string;
  mark: Mark | null;
  plots: Series[];
}

export interface Mark {
  levels: number[];
  rings: Point[][];
}

export interface Series {
  title: string;
  unit: string;
  decimals: number;
  values: (number | null)[];
}

export interface DensityMap {
  corner: Point;
  cell_metres: number;
  columns: number;
  layers: number[][];
}

export interface Look {
  level: number;
  posture: string;
  activity: string;
  /** Only a running scene tells it. */
  gesture?: string | null;
}

export interface Happening {
  time: number;
  text: string;
  major: boolean;
  person: string;
  level: number;
  position: Point;
}

export interface Story {
  about: string;
  traits: { name: string; value: number }[];
  entries: Entry[];
  omitted: string[];
}

export interface Entry {
  time: number;
  kind: "perception" | "decision" | "routine" | "action" | "note";
  text: string;
  reasoning?: Reasoning;
}

export interface Reasoning {
  network: string;
  beliefs: Bars[];
  options: Bars;
  remarks: string[];
}

export interface Bars {
  title: string;
  basis: string;
  bars: { label: string; text: string; length: number; chosen?: boolean }[];
}

/** Someone at one instant. Angles are absolute radians. */
export interface Body {
  person: number;
  x: number;
  y: number;
  heading: number;
  gaze: number;
  /** Metres a second. */
  speed: number;
  look: Look;
}

/** All that the views ask of a run, whatever it comes from. */
export interface Run {
  /** A running scene replaces it when its files change, and its lists as it goes. */
  scene: Scene;
  /** Each name's position in the scene's people. */
  byName: Map<string, number>;
  bodyAt(person: number, time: number): Body | undefined;
  bodiesAt(time: number): Body[];
  /** When someone first and last appears. */
  stay(person: number): [from: number, to: number];
  /** Their path between two times, in one piece for each visit to the level. */
  trail(person: number, level: number, from: number, to: number): Point[][];
  story(person: number): Promise<Story | undefined>;
}
