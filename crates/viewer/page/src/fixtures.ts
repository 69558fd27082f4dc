// The flights, lifts and doors of a level.
import { type Bounds, boundsOf, type Camera } from "./camera";
import { type Body, isFixture, type Place, type Point, type Scene } from "./data";
import { pathOf } from "./floor";
import type { Labels } from "./labels";
import { ALERT } from "./palette";

const [EDGE, TEXT, OPEN_DOOR] = ["#6f819b", "#465a78", "#2f9e5b"];
/** The fill, and the metres between the lines across. */
const STYLES = new Map([
  ["stair", { fill: "#e4e9f1", spacing: 0.3 }],
  ["escalator", { fill: "#d6e6f7", spacing: 0.4 }],
  ["ramp", { fill: "#eceff3", spacing: 1.5 }],
  ["lift", { fill: "#e3dff3", spacing: 0 }],
]);
/** Lines across a flight are at least this far apart on screen. */
const TREAD_PIXELS = 4;
/** A fixture smaller than this on screen goes unnamed, and shows only its own level's people. */
const NAMED_PIXELS = 24;
const FAINT = 0.35;

/** The same flight or lift on each of its levels, starting with the one that a flight starts from. */
export function stopsOf(place: Place, places: Place[]): Place[] {
  return places.filter((other) => other.name === place.name && other.kind === place.kind);
}

/** Its name, with its kind unless that says it, and where it leads from its level. */
export function captionOf(place: Place, { places, levels }: Pick<Scene, "places" | "levels">): string {
  const elevation = (level: number) => levels[level]?.elevation ?? 0;
  const stops = stopsOf(place, places).map(({ level }) => level);
  const leads = (arrow: string, side: number) => {
    const ends = stops.filter((it) => it !== place.level && Math.sign(elevation(it) - elevation(place.level)) === side);
    return ends.length === 0 ? "" : ` ${arrow} ${ends.map((level) => levels[level]?.name).join(", ")}`;
  };
  const name = place.name.replaceAll("_", " ");
  const title = name.toLowerCase().includes(place.kind) ? name : `${place.kind}: ${name}`;
  const [start = place.level] = stops;
  if (place.kind === "escalator" && start !== place.level) return `${title} from ${levels[start]?.name ?? ""}`;
  return title + leads("↑", 1) + leads("↓", -1) + leads("→", 0);
}

export function edgesOf(line: Point[]): [Point, Point][] {
  return line.slice(1).map((to, at) => [line[at] ?? to, to]);
}

/** Square metres; above 0 for a ring that runs counter-clockwise. */
export function areaOf(ring: Point[]): number {
  return edgesOf(ring).reduce((sum, [a, b]) => sum + (a[0] * b[1] - a[1] * b[0]) / 2, 0);
}

/** Lines across a flight, as wide as its area over its length. */
export function treads({ course, rings }: Place, spacing: number): Point[][] {
  const area = rings.reduce((sum, ring) => sum + areaOf(ring), 0);
  const legs = edgesOf(course).map(([from, to]) => ({
    from,
    to,
    length: Math.hypot(to[0] - from[0], to[1] - from[1]),
  }));
  const reach = area / legs.reduce((sum, leg) => sum + leg.length, 0) / 2;
  return legs.flatMap(({ from: [x, y], to, length }) => {
    const [dx, dy] = [(to[0] - x) / length, (to[1] - y) / length];
    return Array.from({ length: Math.ceil(length / spacing) }, (_, at) => at * spacing).map((along) =>
      [-reach, reach].map((across): Point => [x + along * dx - across * dy, y + along * dy + across * dx]),
    );
  });
}

function cross({ min, max }: Bounds): Point[][] {
  return [
    [min, max],
    [
      [min[0], max[1]],
      [max[0], min[1]],
    ],
  ];
}

export function isShut(door: Place, time: number): boolean {
  return door.turns_at.filter((turn) => turn <= time).length % 2 === 1;
}

export class Fixtures {
  private readonly all;

  constructor(scene: Scene, level: number) {
    const places = scene.places.filter((place) => place.level === level && isFixture(place));
    this.all = places.flatMap((place) => {
      const bounds = boundsOf(place.rings);
      if (!bounds) return [];
      const { min, max } = bounds;
      const middle: Point = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
      const size = Math.max(max[0] - min[0], max[1] - min[1]);
      const beyond =
        place.course.length > 0 ? stopsOf(place, scene.places).find((it) => it !== place)?.level : undefined;
      return [
        { place, beyond, bounds, middle, size, path: pathOf(place.rings, true), caption: captionOf(place, scene) },
      ];
    });
  }

  /** `context` draws in metres. A flight may lie beyond the floor, so nothing is clipped to that. */
  draw(context: CanvasRenderingContext2D, camera: Camera, time: number): void {
    const pixel = 1 / camera.scale;
    for (const { place, bounds, middle, size, path } of this.all) {
      if (!camera.sees(...middle, size)) continue;
      const style = STYLES.get(place.kind);
      context.save();
      if (style) {
        [context.fillStyle, context.strokeStyle, context.lineWidth] = [style.fill, EDGE, 1.2 * pixel];
        context.fill(path, "evenodd");
        context.stroke(path);
        context.clip(path, "evenodd");
        const spacing = Math.max(style.spacing, TREAD_PIXELS * pixel);
        context.lineWidth = 0.6 * pixel;
        context.stroke(pathOf(place.course.length > 0 ? treads(place, spacing) : cross(bounds), false));
      } else {
        const shut = isShut(place, time);
        [context.fillStyle, context.strokeStyle] = shut ? [ALERT, ALERT] : [`${OPEN_DOOR}30`, OPEN_DOOR];
        context.lineWidth = (shut ? 3 : 1) * pixel;
        context.setLineDash(shut ? [] : [3 * pixel, 3 * pixel]);
        context.fill(path);
        context.stroke(path);
      }
      context.restore();
    }
  }

  /** Those on the far half of a flight count as on its other level. `draw` shows them faintly, cut to the flight. */
  drawFarHalves(
    context: CanvasRenderingContext2D,
    camera: Camera,
    everyone: Body[],
    draw: (bodies: Body[]) => void,
  ): void {
    for (const { beyond, bounds, middle, size, path } of this.all) {
      if (beyond === undefined || size * camera.scale < NAMED_PIXELS || !camera.sees(...middle, size)) continue;
      const { min, max } = bounds;
      context.save();
      context.clip(path, "evenodd");
      context.globalAlpha = FAINT;
      draw(
        everyone.filter(
          ({ x, y, look }) => look.level === beyond && x > min[0] && x < max[0] && y > min[1] && y < max[1],
        ),
      );
      context.restore();
    }
  }

  name(labels: Labels, camera: Camera, time: number): void {
    for (const { place, bounds, middle, size, caption } of this.all) {
      const shut = isShut(place, time);
      if ((size * camera.scale < NAMED_PIXELS && !shut) || !camera.sees(...middle)) continue;
      const [[x, top], [, bottom]] = [camera.toScreen(middle[0], bounds.max[1]), camera.toScreen(0, bounds.min[1])];
      const [text, colour] = shut ? [`${caption} (shut)`, ALERT] : [caption, TEXT];
      [top - 9, bottom + 10].some((y) => labels.caption(text, [x, y], colour));
    }
  }
}
