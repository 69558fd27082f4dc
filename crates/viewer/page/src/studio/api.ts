// What the studio's server is asked, and what it answers. It mirrors the studio crate.
import type { Bars, Happening, Point, Scene } from "../data";

export interface Problem {
  file: string;
  line: number | null;
  cause: string;
  excerpt: string;
  hint: string;
}

export interface Setting {
  edition: number;
  scene: Scene;
  eventKinds: { name: string; personal: boolean }[];
  ensembles: string[];
  events: string[];
  objectKinds: string[];
}

export interface State {
  project: {
    folder: string;
    isCopy: boolean;
    hasScene: boolean;
    unsaved: string[];
    conflicts: string[];
    canUndo: boolean;
    canRedo: boolean;
    problems: Problem[];
    notices: string[];
    networks: string[];
  };
  /** Whether a run folder was opened. */
  recorded: boolean;
  session: {
    takes: string[];
    take: number;
    inputs: { time: number; text: string; cues: number[] }[];
    happenings: Happening[];
    notice: string | null;
  } | null;
}

export interface Steering {
  towards?: number;
  to?: [level: string, at: Point];
  facing?: number;
  run?: boolean;
  gesture?: string;
}

export type Input =
  | { do: "trait"; person: string; name: string; value: number }
  | { do: "instruct"; text: string }
  | { do: "trigger"; event: string }
  | { do: "befall"; kind: string; person: string }
  | { do: "break"; kind: string; level: string; at: Point }
  | { do: "door"; door: string; open: boolean }
  | { do: "steer"; person: string; steering: Steering }
  | { do: "release"; person: string }
  | { do: "choose"; person: string; option: string }
  | { do: "solo"; person: string; model: string | null };

export type Command =
  | { do: "play"; playing: boolean }
  | { do: "speed"; speed: number }
  | { do: "seek" | "branch"; time: number }
  | { do: "give"; input: Input }
  | { do: "omit"; cues: number[] }
  | { do: "switch"; take: number }
  | { do: "rehearse"; person: string; model: string | null; time: number }
  | { do: "watch"; alternative: number };

export type Stretch = [from: number, to: number];

export interface Rules {
  survive: boolean;
  starvation: number;
  feedback: number;
}

export type Train =
  | { do: "give"; person: string; crowd: boolean; ensemble: string | null }
  | { do: "rate"; person: string; stretch: Stretch; value: number }
  | { do: "dislike"; person: string; stretch: Stretch }
  | { do: "prefer"; alternative: number }
  | { do: "forget"; ensemble: string; model: string; number: number }
  | { do: "hand_back"; person: string; imitator: string | null }
  | ({ do: "rules"; ensemble: string; model: string } & Rules);

export interface Decision {
  time: number;
  option: string | null;
  /** Those in control, the outermost first. */
  models: string[];
  alone: boolean;
}

export interface Training {
  ensemble: string;
  models: string[];
  soloist: string | null;
  options: { name: string; possible: boolean }[];
  /** How many options the player has chosen since taking over. */
  played: number;
  imitators: { model: string; network: string; choices: number; rules: Rules }[];
  decisions: Decision[];
  /** Each model's proposal and weight, in the decision that is in force. */
  weights: Bars[];
  ratingCount: number;
  ratings: { model: string; number: number; value: number; note: string; states: number }[];
  offer: { stretch: Stretch; alternatives: { model: string; decisions: Decision[] }[] } | null;
}

export interface Mind {
  person: number;
  storyMark: string;
  takenOver: boolean;
  training: Training | null;
  traits: { name: string; value?: number; range?: Point; word?: string }[];
  primed: string | null;
  response: [event: string, response: string] | null;
  goals: { name: string; behaviour: string; topic: string; urgency: number; set_aside: boolean; activity: string }[];
  actions: { what: string; purpose: string; since: number }[];
  seen: { person: number; metres: number; liking: number | null }[];
  seenCount: number;
  attending: { person: number; startled: boolean } | null;
  companions: number[];
  beliefs: { time: number; about: number | null; question: string; believed: string; truth: string; right: boolean }[];
  unstarted: { behaviour: string; goal: string; why: string; condition: string; time: number | null }[];
  sector: Point[];
  route: Point[];
}

export interface Case {
  evidence?: Record<string, string>;
  parameters?: Record<string, number>;
}

export interface NetworkNode {
  name: string;
  title: string;
  kind: "chance" | "decision" | "utility";
  states: string[];
  parents: string[];
  position: Point;
  bars: { length: number; figure: string; is_best_option: boolean }[];
  table: { given: string[]; columns: string[]; rows: { labels: string[]; cells: string[] }[] } | null;
}

export interface Network {
  title: string;
  file: string | null;
  nodes: NetworkNode[];
  parameters: { name: string; default: number }[];
  expectations: { title: string; case: Case; best: Record<string, string>; failures: string[] | null }[];
  impossible: string | null;
}

export type NetworkChange =
  | { do: "add"; name: string; kind: string; states: string[] }
  | { do: "remove"; node: string }
  | { do: "rename"; node: string; name: string }
  | { do: "title"; node: string; title: string }
  | { do: "states"; node: string; states: string[] }
  | { do: "link" | "unlink"; from: string; to: string }
  | { do: "cell"; node: string; row: number; column: number; text: string }
  | { do: "place"; positions: [string, Point][] }
  | { do: "parameter"; name: string; default: number }
  | { do: "expect"; title: string; case: Case; node: string | null }
  | { do: "unexpect"; index: number };

export type Fields = Record<string, unknown>;

export interface Outline {
  file: Fields;
  levels: { layers: { name: string; figures: number; role: string | null }[]; legend: string[] }[];
  plans: string[];
}

export type SceneChange =
  | { do: "add"; list: string; fields: Fields }
  | { do: "set"; list: string; index: number; fields: Fields }
  | { do: "remove"; list: string; index: number }
  | { do: "plan"; path: string; text: string | null; level: number | null }
  | { do: "layer"; level: number; layer: string; role: string | null };

export type Edit =
  | { do: "network"; name: string; change: NetworkChange }
  | { do: "scene"; changes: SceneChange[] }
  | { do: "undo" | "redo" | "save" | "discard" };

/** The server would not do it, and says why. */
export class Refusal extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems[0]?.cause);
  }
}

export async function post(name: string, body: unknown): Promise<Response> {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function ask<T>(name: string, body: unknown = null): Promise<T> {
  const answer = (await (await post(name, body)).json()) as T & { refused?: Problem[] };
  if (answer.refused) throw new Refusal(answer.refused);
  return answer;
}
