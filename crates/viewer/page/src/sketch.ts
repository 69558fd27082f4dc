// What is drawn on the floor and written over it, whichever camera is in use.
import type { Body, Point } from "./data";
import { spoken } from "./dom";
import type { Labels } from "./labels";
import { ACCENT, ALERT, INK, type Palette, tally } from "./palette";
import { latest } from "./sorted";
import { describe, isEvent, type Shown } from "./things";
import type { View } from "./view";

/** Draws on the floor of the level in view, in metres. Colours are `#rrggbb` or `#rrggbbaa`. */
export interface Ink {
  line(points: Point[], pixels: number, colour: string): void;
  /** Every edge must be in sight of the first point. */
  fan(points: Point[], colour: string): void;
}

/** The pixel of a point at a height above the floor, and the pixels to the metre there, if it is in view. */
export type Locate = (at: Point, height: number) => [pixel: Point, scale: number] | undefined;

/** Seconds for which words stay up, and a major happening is ringed. */
const [SPEECH_SECONDS, RING_SECONDS] = [3, 6];
/** Pixels to the metre from which people get captions, and the most in view that get the same one. */
const [CAPTION_SCALE, MOST_ALIKE] = [14, 12];
/** Metres: how far a person sees, where nothing tells what is in the way, and the length of a gaze line. */
const [SIGHT, GAZE] = [25, 2.5];
const MOST_GAZES = 3000;
const SECTOR = "#d99a00";

export function arc([x, y]: Point, radius: number, from = 0, turn = 2 * Math.PI, steps = 28): Point[] {
  return Array.from({ length: steps + 1 }, (_, step) => {
    const angle = from + (turn * step) / steps;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

function ring(ink: Ink, at: Point, radius: number, colour: string, opacity = 1): void {
  const faded = (most: number) =>
    colour +
    Math.round(most * opacity)
      .toString(16)
      .padStart(2, "0");
  ink.fan(arc(at, radius), faded(32));
  ink.line(arc(at, radius), 2, faded(255));
}

function sketchSelected(ink: Ink, { run, time, level, overlays, insight, camera }: View, body: Body): void {
  const at: Point = [body.x, body.y];
  if (overlays.has("sector")) {
    const outline = [at, ...(insight?.sector.slice(1) ?? arc(at, SIGHT, body.gaze - Math.PI / 2, Math.PI))];
    ink.fan(outline, `${SECTOR}26`);
    ink.line([...outline, at], 1, `${SECTOR}b0`);
  }
  if (overlays.has("route")) {
    for (const piece of run.trail(body.person, level, -Infinity, time)) ink.line(piece, 2, ACCENT);
    const ahead = insight ? [[at, ...insight.route.slice(1)]] : run.trail(body.person, level, time, Infinity);
    for (const piece of ahead) ink.line(piece, 3, `${ACCENT}55`);
  }
  ring(ink, at, Math.max(0.5, 8 / camera.scale), ACCENT);
  ink.fan([at, ...arc(at, Math.max(3, 30 / camera.scale), body.gaze - 0.26, 0.52, 4)], `${ACCENT}1c`);
}

/** `bodies` are those on the level, and `visible` those of them in view. */
export function sketchFloor(
  ink: Ink,
  view: View,
  palette: Palette,
  bodies: Body[],
  visible: Body[],
  things: Shown[],
): void {
  const { run, camera, time, level, trails, selectedBody } = view;
  for (const body of trails > 0 ? bodies : []) {
    // Nobody runs faster than this many metres a second, so no other trail can reach the view.
    if (!camera.sees(body.x, body.y, 8 * trails + (view.cameraKind === "plan" ? 0 : camera.width))) continue;
    const colour = `${palette.colour(body.look.activity)}99`;
    for (const piece of run.trail(body.person, level, time - trails, time))
      ink.line(piece, camera.scale < CAPTION_SCALE ? 1 : 1.5, colour);
  }
  for (const { x, y, gaze } of view.overlays.has("gaze") ? visible.slice(0, MOST_GAZES) : []) {
    ink.line(
      [
        [x, y],
        [x + GAZE * Math.cos(gaze), y + GAZE * Math.sin(gaze)],
      ],
      1.2,
      `${INK}90`,
    );
  }
  for (const { thing, at } of things.filter((it) => isEvent(it) && it.now.level === level)) {
    ring(ink, at, Math.max(thing.size[0] / 2, 0.6, 9 / camera.scale), ALERT);
    ink.fan(arc(at, Math.max(0.4, 6 / camera.scale), Math.PI / 2, 2 * Math.PI, 3), ALERT);
  }
  for (const { person, x, y } of visible) {
    const corners = palette.badges.get(run.scene.people[person]?.role ?? "");
    if (corners) ink.line(arc([x, y], Math.max(0.52, 7 / camera.scale), Math.PI / 2, 2 * Math.PI, corners), 1.6, INK);
  }
  const { happenings } = run.scene;
  for (const happening of happenings.slice(latest(happenings, time - RING_SECONDS) + 1, latest(happenings, time) + 1)) {
    const age = Math.min(1, Math.max(0, time - happening.time) / RING_SECONDS);
    const radius = Math.max(1.2, 14 / camera.scale) * (1 + age);
    if (happening.major && happening.level === level) ring(ink, happening.position, radius, ALERT, 1 - age);
  }
  if (selectedBody?.look.level === level) sketchSelected(ink, view, selectedBody);
}

/** The newest words of each person who is speaking. */
export function speakers({ run, time }: View): Map<number | undefined, string> {
  const { speech } = run.scene;
  const recent = speech.slice(latest(speech, time - SPEECH_SECONDS) + 1, latest(speech, time) + 1);
  return new Map(recent.map((said) => [run.byName.get(said.person), said.words]));
}

/** Metres. */
export function heightOf({ look }: Body): number {
  return look.posture === "lying" ? 0.7 : look.posture === "standing" || look.posture === "staggering" ? 1.8 : 1.35;
}

/** Speech, names and events; and in words, what colours and badges say of people who are out of the ordinary. */
export function writeCaptions(
  labels: Labels,
  locate: Locate,
  view: View,
  palette: Palette,
  visible: Body[],
  things: Shown[],
): void {
  const { run, time, level, selected, hovered, cameraKind } = view;
  const [{ people }, flat] = [run.scene, cameraKind === "plan"];
  const bubble = (person: number | undefined, text: (body: Body) => string, fill: string, ink: string) => {
    const body = person === undefined ? undefined : run.bodyAt(person, time);
    const [pixel, scale = 0] = (body?.look.level === level && locate([body.x, body.y], heightOf(body))) || [];
    if (!body || !pixel) return;
    // On the plan it is behind them, so that it does not hide what they are facing.
    const offset = flat ? Math.max(5, 0.45 * scale) * (Math.sin(body.heading) > 0.3 ? 1 : -1) : -4;
    labels.bubble(text(body), pixel, offset, fill, ink);
  };
  const speaking = speakers(view);
  const name = (body: Body) => people[body.person]?.name ?? "";
  if (!speaking.has(selected) && cameraKind !== "eyes") bubble(selected, name, ACCENT, "white");
  if (hovered !== selected) bubble(hovered, (body) => `${name(body)} · ${body.look.activity}`, INK, "white");
  for (const [person, words] of speaking) bubble(person, () => words, "white", INK);
  for (const event of things.filter((it) => isEvent(it) && it.now.level === level)) {
    const [pixel] = locate(event.at, 2.6) ?? [];
    if (pixel) labels.bubble([spoken(event.thing.name), ...describe(event)].join(" · "), pixel, -10, ALERT, "white");
  }

  // Captions would show through the walls.
  if (cameraKind === "eyes") return;
  const unusual = visible.flatMap((body) => {
    const role = people[body.person]?.role ?? "";
    const words = [palette.badges.has(role) ? role : "", palette.isUsual(body.look.activity) ? "" : body.look.activity];
    const [at, scale = 0] = (words.some(Boolean) && locate([body.x, body.y], heightOf(body))) || [];
    return at && scale >= CAPTION_SCALE ? [{ body, text: words.filter(Boolean).join(" · "), at, scale }] : [];
  });
  const alike = tally(unusual.map(({ text }) => text));
  const captioned = unusual
    .filter(({ text }) => (alike.get(text) ?? 0) <= MOST_ALIKE)
    .sort((a, b) => b.scale - a.scale);
  for (const { body, at, scale } of flat ? captioned : [])
    labels.keepClear(at, (body.look.posture === "lying" ? 0.5 : 0.3) * scale);
  for (const { body, text, at, scale } of captioned) {
    const [gap, colour] = [0.52 * scale + 8, palette.colour(body.look.activity)];
    (flat ? [gap, -gap] : [-10]).some((offset) => labels.caption(text, [at[0], at[1] + offset], colour));
  }
}
