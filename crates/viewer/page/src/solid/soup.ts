// Coloured triangles, gathered for one draw call. Their light is worked out once, as they are added.
import { BufferAttribute, BufferGeometry, ShapeUtils, Vector2 } from "three";
import type { Point } from "../data";

export type Corner = [x: number, y: number, z: number];

const parsed = new Map<string, number[]>();

/** Red, green, blue and opacity from 0 to 1, of `#rrggbb` or `#rrggbbaa`. */
export function channels(colour: string): number[] {
  const known =
    parsed.get(colour) ?? [1, 3, 5, 7].map((at) => Number.parseInt(colour.slice(at, at + 2) || "ff", 16) / 255);
  parsed.set(colour, known);
  return known;
}

export class Soup {
  private readonly positions: number[] = [];
  private readonly colours: number[] = [];

  /** Every edge must be in sight of the first corner. `light` has a factor for each corner, or one for all. */
  face(corners: Corner[], colour: string, light = [1]): void {
    const [red = 0, green = 0, blue = 0, opacity = 1] = channels(colour);
    for (let next = 2; next < corners.length; next++) {
      for (const at of [0, next - 1, next]) {
        const lit = light[at] ?? light[0] ?? 1;
        this.positions.push(...(corners[at] ?? []));
        this.colours.push(red * lit, green * lit, blue * lit, opacity);
      }
    }
  }

  /** A level outline, less the holes that follow it. */
  cover([outline = [], ...holes]: Point[][], z: number, colour: string): void {
    const [outer = [], ...inner] = [outline, ...holes].map((ring) => ring.map((point) => new Vector2(...point)));
    const triangles = ShapeUtils.triangulateShape(outer, inner);
    const points = [outer, ...inner].flat();
    for (const triangle of triangles)
      this.face(
        triangle.map((at) => [points[at]?.x ?? 0, points[at]?.y ?? 0, z]),
        colour,
      );
  }

  /** An upright face, darker at its foot. */
  side(from: Point, to: Point, bottom: number, top: number, colour: string): void {
    const lit = 0.88 + 0.08 * Math.cos(2 * Math.atan2(to[1] - from[1], to[0] - from[0]) + 0.5);
    const corners: Corner[] = [
      [...from, bottom],
      [...to, bottom],
      [...to, top],
      [...from, top],
    ];
    this.face(corners, colour, [0.9 * lit, 0.9 * lit, lit, lit]);
  }

  /** `outline` is convex. */
  block(outline: Point[], bottom: number, top: number, colour: string, topColour = colour): void {
    outline.forEach((from, at) => this.side(from, outline[(at + 1) % outline.length] ?? from, bottom, top, colour));
    this.face(
      outline.map((point) => [...point, top]),
      topColour,
    );
  }

  /** With `textured`, a texture repeats every metre. */
  geometry(textured = false): BufferGeometry {
    const geometry = new BufferGeometry();
    geometry.setAttribute("position", new BufferAttribute(new Float32Array(this.positions), 3));
    geometry.setAttribute("color", new BufferAttribute(new Float32Array(this.colours), 4));
    if (textured)
      geometry.setAttribute(
        "uv",
        new BufferAttribute(new Float32Array(this.positions.filter((_, at) => at % 3 < 2)), 2),
      );
    return geometry;
  }
}
