// The things of a scene file that the editor places: how each is made, named, found on the plan and moved.
import { boundsOf } from "../camera";
import type { Point } from "../data";
import type { Fields, Outline, SceneChange } from "./api";

export const TOOLS = { select: "Select", exit: "Exit", area: "Area", crowd: "Crowd", object: "Object", event: "Event" };
export type Tool = keyof typeof TOOLS;

export interface Item {
  list: string;
  index: number;
  fields: Fields;
}

/** What a new item is given. Points are in the plan's own metres. */
export interface Placing {
  from: Point;
  to: Point;
  level: string;
  hasExits: boolean;
  objectKind: string;
  eventKind: { name: string; personal: boolean };
}

/** Metres across an area that is made by a click. */
const USUAL_SIDE = { exit: 2, area: 4, crowd: 6, event: 6 };
/** People to the square metre in a new crowd, and the most. */
const [CROWDING, MOST_PEOPLE] = [0.5, 500];
const PAIR = /(-?[\d.]+(?:e[-+]?\d+)?)\s+(-?[\d.]+(?:e[-+]?\d+)?)/gi;

export function itemsOf({ file }: Outline, list: string): Item[] {
  const all = file[list];
  return Array.isArray(all) ? all.map((fields: Fields, index) => ({ list, index, fields })) : [];
}

export function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(", ");
  return typeof value === "string" ? value : value === undefined ? "" : JSON.stringify(value);
}

export function titleOf({ fields }: Item): string {
  return textOf(fields.name ?? fields.kind);
}

function pointKey({ list }: Item): string {
  return list === "event" ? "position" : "at";
}

/** The corners of its area, or its one point, or nothing. */
export function pointsOf(item: Item): Point[] {
  const [{ area }, point] = [item.fields, item.fields[pointKey(item)]];
  if (typeof area === "string") return [...area.matchAll(PAIR)].map(([, x, y]) => [Number(x), Number(y)]);
  return Array.isArray(point) && point.length === 2 ? [point.map(Number) as Point] : [];
}

/** The smallest of the items that are within `reach` metres of a point. */
export function itemAt(items: Item[], [x, y]: Point, reach: number): Item | undefined {
  const sized = items.flatMap((item) => {
    const box = boundsOf([pointsOf(item)]);
    const holds =
      box && x >= box.min[0] - reach && x <= box.max[0] + reach && y >= box.min[1] - reach && y <= box.max[1] + reach;
    return holds ? [{ item, size: (box.max[0] - box.min[0]) * (box.max[1] - box.min[1]) }] : [];
  });
  return sized.sort((a, b) => a.size - b.size)[0]?.item;
}

function rounded(metres: number): number {
  return Math.round(100 * metres) / 100;
}

export function moved(item: Item, [dx, dy]: Point): SceneChange {
  const [{ list, index, fields }, [[x, y] = [0, 0]]] = [item, pointsOf(item)];
  const shifted = (_: string, x: string, y: string) => `${rounded(Number(x) + dx)} ${rounded(Number(y) + dy)}`;
  const changed =
    typeof fields.area === "string"
      ? { area: fields.area.replace(PAIR, shifted) }
      : { [pointKey(item)]: [rounded(x + dx), rounded(y + dy)] };
  return { do: "set", list, index, fields: changed };
}

export function rectangle([left, low]: Point, [right, high]: Point): Point[] {
  return [
    [left, low],
    [right, low],
    [right, high],
    [left, high],
    [left, low],
  ];
}

/** The last of the changes adds the item itself. `taken` are the names in use. */
export function added(
  tool: Exclude<Tool, "select">,
  { from, to, level, hasExits, objectKind, eventKind }: Placing,
  taken: string[],
): SceneChange[] {
  let number = 1;
  while (taken.some((known) => known === `${tool}-${number}` || known === `${tool}-${number} area`)) number++;
  const [name, add] = [
    `${tool}-${number}`,
    (list: string, fields: Fields): SceneChange => ({ do: "add", list, fields }),
  ];
  if (tool === "object") return [add("object", { kind: objectKind, level, at: to })];
  if (tool === "event" && !eventKind.personal)
    return [add("event", { name, kind: eventKind.name, at: 10, level, position: to })];
  const isClick = Math.min(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])) < 0.3;
  const [start, end] = [-1, 1].map((sign, at) =>
    isClick ? to.map((it) => rounded(it + (sign * USUAL_SIDE[tool]) / 2)) : [from, to][at],
  ) as [Point, Point];
  const area = `POLYGON ((${rectangle(start, end)
    .map((corner) => corner.join(" "))
    .join(", ")}))`;
  if (tool === "exit" || tool === "area")
    return [add("place", { name, ...(tool === "exit" ? { kind: "exit" } : {}), level, area })];
  const place = add("place", { name: `${name} area`, level, area });
  if (tool === "event") return [place, add("event", { name, kind: eventKind.name, at: 10, place: `${name} area` })];
  const count = Math.min(MOST_PEOPLE, Math.ceil(CROWDING * Math.abs((end[0] - start[0]) * (end[1] - start[1]))));
  return [place, add("crowd", { name, count, from: `${name} area`, ...(hasExits ? { goal: "exits" } : {}) })];
}
