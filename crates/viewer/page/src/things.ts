// Objects: where they lie or who has them, and the states that they are in.
import type { Camera } from "./camera";
import type { Point, Thing, ThingChange } from "./data";
import type { Labels } from "./labels";
import { latest } from "./sorted";
import type { View } from "./view";

/** Pixels to the metre from which carried things are drawn, and from which things are named. */
const [CARRIED_SCALE, NAMED_SCALE] = [14, 22];
/** Metres ahead of and to the left of whoever carries it, and between one carried thing and the next. */
const [HAND_AHEAD, HAND_LEFT, HAND_STEP] = [0.2, -0.3, 0.12];
/** More than this many of one kind in view go unnamed, unless their state has changed. */
const MOST_NAMED = 6;
/** Metres. Anything smaller is named only from twice as near. */
const SMALL = 0.3;

export interface Shown {
  thing: Thing;
  now: ThingChange;
  at: Point;
  heading: number;
}

/** An event that befalls a place is among the objects, as wide as the ground that it closes. */
export function isEvent({ thing }: Shown): boolean {
  return thing.kind === "event";
}

/** The things at those points of a level for which `sees` holds, give or take a margin in metres. */
export function thingsAt(
  { run, time, camera }: View,
  sees: (level: number, at: Point, margin: number) => boolean,
): Shown[] {
  const inHand = new Map<string, number>();
  return run.scene.objects.flatMap((thing) => {
    const now = thing.changes[latest(thing.changes, time)];
    if (!now || now.gone) return [];
    if (now.holder === "") {
      const seen = sees(now.level, now.position, Math.max(...thing.size));
      return seen ? [{ thing, now, at: now.position, heading: now.heading }] : [];
    }
    const person = camera.scale >= CARRIED_SCALE ? run.byName.get(now.holder) : undefined;
    const body = person === undefined ? undefined : run.bodyAt(person, time);
    if (!body || !sees(body.look.level, [body.x, body.y], 1)) return [];
    const others = inHand.get(now.holder) ?? 0;
    inHand.set(now.holder, others + 1);
    const [cos, sin, ahead] = [Math.cos(body.heading), Math.sin(body.heading), HAND_AHEAD - others * HAND_STEP];
    const at: Point = [body.x + ahead * cos - HAND_LEFT * sin, body.y + ahead * sin + HAND_LEFT * cos];
    return [{ thing, now: { ...now, level: body.look.level }, at, heading: body.heading }];
  });
}

/** Each kind keeps one hue. */
export function hue(kind: string): number {
  let sum = 0;
  for (let at = 0; at < kind.length; at++) sum = (sum * 31 + kind.charCodeAt(at)) % 360;
  return sum;
}

/** Two states show without words: what is open, and what has not arrived, is only an outline. */
export function isFaint({ state }: ThingChange): boolean {
  return /(^| )(open=true|arrived=false)( |$)/.test(state);
}

/** Draws, in metres, either the things that are carried or those that are not. */
export function drawThings(context: CanvasRenderingContext2D, shown: Shown[], carried: boolean, scale: number): void {
  for (const { thing, now, at, heading } of shown) {
    if ((now.holder !== "") !== carried) continue;
    const [depth, width] = [Math.max(thing.size[0], 2 / scale), Math.max(thing.size[1], 2 / scale)];
    const faint = isFaint(now);
    context.save();
    context.translate(...at);
    context.rotate(heading);
    context.beginPath();
    context.roundRect(-depth / 2, -width / 2, depth, width, Math.min(depth, width) / 6);
    context.fillStyle = `hsl(${hue(thing.kind)} 42% 72% / ${faint ? 0.15 : 1})`;
    context.fill();
    [context.strokeStyle, context.lineWidth] = [`hsl(${hue(thing.kind)} 40% 34%)`, 1 / scale];
    if (faint) context.setLineDash([3 / scale, 3 / scale]);
    context.stroke();
    context.restore();
  }
}

/** What is true of it, and whatever else has changed since the start. */
export function describe({ thing, now }: Shown): string[] {
  const first = new Set(thing.changes[0]?.state.split(" "));
  return now.state.split(" ").flatMap((entry) => {
    const [name = "", value = "false"] = entry.replaceAll("_", " ").split("=");
    if (value === "true") return [name];
    return value === "false" || first.has(entry) ? [] : [`${name} ${value}`];
  });
}

export function nameThings(labels: Labels, shown: Shown[], camera: Camera): void {
  const counts = new Map<string, number>();
  for (const { thing } of shown) counts.set(thing.kind, (counts.get(thing.kind) ?? 0) + 1);
  for (const item of shown) {
    const { thing, now, at } = item;
    const extent = Math.max(...thing.size);
    const near = camera.scale >= NAMED_SCALE * (extent < SMALL ? 2 : 1) || extent * camera.scale > 100;
    if (now.holder !== "" || !near) continue;
    const states = describe(item);
    if ((counts.get(thing.kind) ?? 0) > MOST_NAMED && states.length === 0 && extent * camera.scale <= 100) continue;
    const [x, y] = camera.toScreen(...at);
    const [cos, sin] = [Math.abs(Math.cos(item.heading)), Math.abs(Math.sin(item.heading))];
    const half = ((thing.size[0] * sin + thing.size[1] * cos) / 2) * camera.scale;
    const text = [thing.name.replaceAll("_", " "), ...states].join(" · ");
    const colour = `hsl(${hue(thing.kind)} 40% 30%)`;
    [-half - 9, half + 9].some((offset) => labels.caption(text, [x, y + offset], colour));
  }
}
