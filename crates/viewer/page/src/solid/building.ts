// Floors, walls, flights and lifts as triangles, and the height of the ground under someone.
import { type Bounds, boundsOf } from "../camera";
import { type Body, isFixture, type Place, type Point, type Scene } from "../data";
import { areaOf, edgesOf, stopsOf, treads } from "../fixtures";
import { Soup } from "./soup";

const COLOURS = {
  floor: "#f3f0ea",
  exit: "#a5d9b5",
  wall: "#e9ebf0",
  cut: "#566379",
  solid: "#c4cbd8",
  slab: "#9aa5b6",
  step: "#c5cfdf",
  lift: "#cfc8ee",
};
/** Metres. */
const [THICKNESS, SLAB, GOING, PIECE, MARK] = [0.16, 0.35, 0.3, 0.2, 0.012];

/** By the even-odd rule. */
function holds(rings: Point[][], [x, y]: Point): boolean {
  const crosses = ([a, b]: [Point, Point]) =>
    a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1]);
  return rings.flatMap(edgesOf).filter(crosses).length % 2 === 1;
}

function meet(a: Bounds, b: Bounds, margin = 0): boolean {
  return ([0, 1] as const).every((axis) => a.min[axis] <= b.max[axis] + margin && b.min[axis] <= a.max[axis] + margin);
}

/** Rings come as each outline and then its holes, which wind against it. */
function polygonsOf(rings: Point[][]): Point[][][] {
  const [polygons, winding] = [[] as Point[][][], Math.sign(areaOf(rings[0] ?? []))];
  for (const ring of rings) {
    if (Math.sign(areaOf(ring)) === winding) polygons.push([ring]);
    else polygons.at(-1)?.push(ring);
  }
  return polygons;
}

interface Join {
  place: Place;
  bounds: Bounds;
  levels: number[];
}

export class Building {
  /** Each flight and lift once. */
  private readonly joins: Join[];
  private readonly flights: Join[];

  constructor(private readonly scene: Scene) {
    this.joins = scene.places.flatMap((place) => {
      const isJoin = isFixture(place) && place.kind !== "door";
      const [bounds, stops] = isJoin ? [boundsOf(place.rings), stopsOf(place, scene.places)] : [];
      return bounds && stops?.[0] === place ? [{ place, bounds, levels: stops.map((stop) => stop.level) }] : [];
    });
    this.flights = this.joins.filter(({ place }) => place.course.length > 0);
  }

  elevation(level: number | undefined): number {
    return this.scene.levels[level ?? 0]?.elevation ?? 0;
  }

  /** A flight rises evenly along its course. */
  private heightOn({ place, levels }: Join, [x, y]: Point): number {
    let [length, along, least] = [0, 0, Infinity];
    for (const [from, to] of edgesOf(place.course)) {
      const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
      const share = Math.min(1, Math.max(0, ((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy || 1)));
      const off = Math.hypot(from[0] + share * dx - x, from[1] + share * dy - y);
      if (off < least) [least, along] = [off, length + share * Math.hypot(dx, dy)];
      length += Math.hypot(dx, dy);
    }
    return (
      this.elevation(levels[0]) + ((this.elevation(levels[1]) - this.elevation(levels[0])) * along) / (length || 1)
    );
  }

  /** Their height if they are on a flight. */
  heightOnFlight({ x, y, look }: Body): number | undefined {
    for (const flight of this.flights) {
      const {
        bounds: { min, max },
        levels,
        place,
      } = flight;
      if (x < min[0] || x > max[0] || y < min[1] || y > max[1] || !levels.includes(look.level)) continue;
      if (holds(place.rings, [x, y])) return this.heightOn(flight, [x, y]);
    }
    return undefined;
  }

  /** Walls stand outside the floor, and not where a flight or a lift meets it. */
  private addWalls(soup: Soup, level: number, height: number): void {
    const [rings, z] = [this.scene.levels[level]?.rings ?? [], this.elevation(level)];
    const [outwards, joins] = [
      Math.sign(areaOf(rings[0] ?? [])) * THICKNESS,
      this.joins.filter((join) => join.levels.includes(level)),
    ];
    for (const [from, to] of rings.flatMap(edgesOf)) {
      const [length, bounds] = [Math.hypot(to[0] - from[0], to[1] - from[1]), boundsOf([[from, to]])];
      if (length === 0 || !bounds) continue;
      const [dx, dy] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
      const point = (along: number, out: number): Point => [
        from[0] + along * dx + out * dy,
        from[1] + along * dy - out * dx,
      ];
      const near = joins.filter((join) => meet(join.bounds, bounds, THICKNESS));
      const pieces = near.length > 0 ? Math.ceil(length / PIECE) : 1;
      for (let piece = 0; piece < pieces; piece++) {
        const [start, end] = [(length * piece) / pieces, (length * (piece + 1)) / pieces];
        if (near.some((join) => holds(join.place.rings, point((start + end) / 2, outwards)))) continue;
        soup.block(
          [point(start, 0), point(end, 0), point(end, outwards), point(start, outwards)],
          z - SLAB,
          z + height,
          COLOURS.wall,
          COLOURS.cut,
        );
      }
    }
    const polygons = polygonsOf(rings);
    for (const hole of polygons.flatMap((polygon) => polygon.slice(1))) {
      const bounds = boundsOf([hole]);
      const hasFloor = polygons.some(([outline]) => outline?.[0] && outline !== hole && holds([hole], outline[0]));
      if (bounds && !hasFloor && !joins.some((join) => meet(join.bounds, bounds)))
        soup.cover([hole], z + height - 0.03, COLOURS.solid);
    }
  }

  private addJoin(soup: Soup, join: Join, isShown: (level: number) => boolean): void {
    const { place, levels } = join;
    if (place.course.length === 0) {
      for (const level of levels.filter(isShown)) soup.cover(place.rings, this.elevation(level) + MARK, COLOURS.lift);
      return;
    }
    const lines = treads(place, GOING);
    for (const [at, [a, b]] of lines.entries()) {
      const [d, c] = lines[at + 1] ?? [];
      if (!a || !b || !c || !d) continue;
      const top = this.heightOn(join, [(a[0] + c[0]) / 2, (a[1] + c[1]) / 2]);
      soup.block([a, b, c, d], top - SLAB, top, COLOURS.slab, COLOURS.step);
    }
  }

  /** The floors and all else of the levels that are shown, with walls as high as `heightOf` says. */
  build(isShown: (level: number) => boolean, heightOf: (level: number) => number): { floors: Soup; rest: Soup } {
    const [floors, rest] = [new Soup(), new Soup()];
    for (const [level, { rings, elevation }] of [...this.scene.levels.entries()].filter(([level]) => isShown(level))) {
      for (const polygon of polygonsOf(rings)) floors.cover(polygon, elevation, COLOURS.floor);
      const exits = this.scene.places.filter((place) => place.level === level && place.kind === "exit");
      for (const polygon of exits.flatMap((exit) => polygonsOf(exit.rings)))
        rest.cover(polygon, elevation + MARK, COLOURS.exit);
      this.addWalls(rest, level, heightOf(level));
    }
    for (const join of this.joins.filter((join) => join.levels.some(isShown))) this.addJoin(rest, join, isShown);
    return { floors, rest };
  }
}
