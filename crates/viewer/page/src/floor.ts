// Floors, walls and named places.
import { boundsOf, type Camera, roundLength } from "./camera";
import { isFixture, type Point, type Scene } from "./data";
import type { Labels } from "./labels";

const COLOURS = { outside: "#ccd3dc", floor: "#fbfaf7", grid: "#1d26330f", wall: "#39455a" };
const EXIT = { fill: "#2f9e5b38", edge: "#2f9e5b", text: "#1b6e3c" };
const AREA = { fill: "#b8975a12", edge: "#b8975a66", text: "#86703f" };
/** An area narrower than this on screen goes unnamed. */
const NAMED_PIXELS = 40;

export function pathOf(lines: Point[][], closed: boolean): Path2D {
  const path = new Path2D();
  for (const line of lines) {
    line.forEach(([x, y], at) => (at === 0 ? path.moveTo(x, y) : path.lineTo(x, y)));
    if (closed && line[0]) path.lineTo(...line[0]);
  }
  return path;
}

export class Floor {
  /** The floor with its flights and lifts. Holes wind against outlines, so the non-zero rule joins them all. */
  readonly underfoot: Path2D;
  private readonly outline: Path2D;
  private readonly places;

  constructor(scene: Scene, level: number) {
    this.outline = pathOf(scene.levels[level]?.rings ?? [], true);
    const here = scene.places.filter((place) => place.level === level);
    this.underfoot = pathOf(
      here.filter(isFixture).flatMap((place) => place.rings),
      true,
    );
    this.underfoot.addPath(this.outline);
    this.places = here
      .filter((place) => !isFixture(place))
      .map(({ name, kind, rings }) => ({
        name: name.replaceAll("_", " "),
        style: kind === "exit" ? EXIT : AREA,
        path: pathOf(rings, true),
        bounds: boundsOf(rings.slice(0, 1)),
      }));
  }

  /** `context` draws in metres. */
  draw(context: CanvasRenderingContext2D, camera: Camera): void {
    const pixel = 1 / camera.scale;
    const [[left, top], [right, bottom]] = [camera.toPlan([0, 0]), camera.toPlan(camera.size)];
    context.fillStyle = COLOURS.outside;
    context.fillRect(left, bottom, right - left, top - bottom);
    // The floor covers the inner half of this stroke, so walls take no room from where people walk.
    context.strokeStyle = COLOURS.wall;
    context.lineWidth = Math.min(12 * pixel, Math.max(2.2 * pixel, 0.4));
    context.stroke(this.outline);
    context.fillStyle = COLOURS.floor;
    context.fill(this.outline, "evenodd");

    context.save();
    context.clip(this.outline, "evenodd");
    const step = Math.max(1, roundLength(110 * pixel));
    context.fillStyle = COLOURS.grid;
    for (let x = Math.ceil(left / step) * step; x < right; x += step) context.fillRect(x, bottom, pixel, top - bottom);
    for (let y = Math.ceil(bottom / step) * step; y < top; y += step) context.fillRect(left, y, right - left, pixel);
    context.lineWidth = pixel;
    for (const { path, style } of this.places) {
      [context.fillStyle, context.strokeStyle] = [style.fill, style.edge];
      context.fill(path, "evenodd");
      context.stroke(path);
    }
    context.restore();
  }

  /** `locate` gives the pixel of a point of this floor, and the pixels to the metre there, if it is in view. */
  namePlaces(labels: Labels, locate: (at: Point) => [Point, number] | undefined): void {
    for (const { name, style, bounds } of this.places) {
      if (!bounds) continue;
      const { min, max } = bounds;
      const [pixel, scale = 0] = locate([(min[0] + max[0]) / 2, (min[1] + max[1]) / 2]) ?? [];
      if (!pixel || (style === AREA && Math.max(max[0] - min[0], max[1] - min[1]) * scale < NAMED_PIXELS)) continue;
      const text = style === EXIT && !/exit/i.test(name) ? `exit: ${name}` : name;
      labels.caption(text.toUpperCase(), pixel, style.text);
    }
  }
}
