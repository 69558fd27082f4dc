// A running scene as a `Run`: the frames of the studio crate's `frame.rs`, and the glide from each to the next.
import type { Bounds } from "../camera";
import type { Body, Look, Point, Run, Scene, Story, Thing } from "../data";
import { ask } from "./api";

export interface Status {
  scene: number;
  edition: number;
  serial: number;
  time: number;
  sought: number | null;
  reached: number;
  duration: number;
  playing: boolean;
  speed: number;
  pace: number | null;
}

export interface Shown {
  inView: number;
  rest: number | null;
  looks: Look[];
  objects: Thing[];
  speech: Scene["speech"];
  doorsOpen: boolean[];
}

export interface Frame {
  project: number;
  session?: Status;
  shown?: Shown;
  records: DataView;
}

const [NEAR_BYTES, FAR_BYTES] = [20, 10];
const RADIANS_PER_STEP = (2 * Math.PI) / 65536;
/** Seconds of path that are kept of everyone while trails are on, and of the selected person. */
const [TRAIL_SECONDS, OWN_TRAIL_SECONDS] = [5, 60];
const NO_LOOK: Look = { level: 0, posture: "", activity: "" };

export function readFrame(bytes: ArrayBuffer): Frame {
  const length = new DataView(bytes).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length))) as Omit<Frame, "records">;
  return { ...header, records: new DataView(bytes, 4 + length) };
}

export function emptyScene(): Scene {
  const lists = {
    levels: [],
    places: [],
    people: [],
    likenesses: [],
    objects: [],
    looks: [],
    happenings: [],
    speech: [],
  };
  const others = { measures: [], plot_times: [], density_maps: [], density_layers: [], thinning: [], story_blocks: [] };
  return { title: "", origin: [0, 0], start: 0, end: 0, ...lists, ...others };
}

/** A body with what is left of its way to where the last frame has it. */
interface Gliding extends Body {
  dx: number;
  dy: number;
  dHeading: number;
  dGaze: number;
  /** The number of the last frame that had it. */
  frame: number;
  path: { time: number; level: number; at: Point }[];
}

function shortest(turn: number): number {
  return turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI));
}

export class LiveRun implements Run {
  scene = emptyScene();
  byName = new Map<string, number>();
  private readonly bodies = new Map<number, Gliding>();
  private frames = 0;

  use(scene: Scene): void {
    this.scene = scene;
    this.byName = new Map(scene.people.map(({ name }, person) => [name, person]));
    this.bodies.clear();
  }

  private body(person: number, x: number, y: number, look: Look | undefined): Gliding {
    const body = this.bodies.get(person) ?? {
      person,
      x,
      y,
      heading: 0,
      gaze: 0,
      speed: 0,
      look: NO_LOOK,
      dx: 0,
      dy: 0,
      dHeading: 0,
      dGaze: 0,
      frame: -1,
      path: [],
    };
    this.bodies.set(person, body);
    body.look = look ?? NO_LOOK;
    return body;
  }

  /** `box` is what was asked for. Paths are kept of those for whom `keeps` holds, unless time has `jumped`. */
  take(
    shown: Shown,
    records: DataView,
    box: Bounds,
    time: number,
    jumped: boolean,
    keeps: { all: boolean; own: number | undefined },
  ): void {
    const [frame, end] = [++this.frames, shown.inView * NEAR_BYTES];
    for (let at = 0; at < end; at += NEAR_BYTES) {
      const [x, y] = [records.getFloat32(at + 6, true), records.getFloat32(at + 10, true)];
      const [heading, gaze] = [
        records.getUint16(at + 14, true) * RADIANS_PER_STEP,
        records.getUint16(at + 16, true) * RADIANS_PER_STEP,
      ];
      const body = this.body(records.getUint32(at, true), x, y, shown.looks[records.getUint16(at + 4, true)]);
      if (jumped || body.frame !== frame - 1) Object.assign(body, { x, y, heading, gaze, path: [] });
      [body.dx, body.dy, body.dHeading, body.dGaze] = [
        x - body.x,
        y - body.y,
        shortest(heading - body.heading),
        shortest(gaze - body.gaze),
      ];
      [body.speed, body.frame] = [records.getUint16(at + 18, true) / 100, frame];
      const kept = body.person === keeps.own ? OWN_TRAIL_SECONDS : keeps.all ? TRAIL_SECONDS : 0;
      if (kept > 0 && body.path.at(-1)?.time !== time) body.path.push({ time, level: body.look.level, at: [x, y] });
      while ((body.path[0]?.time ?? Infinity) < time - kept) body.path.shift();
    }
    for (let at = end; at < records.byteLength; at += FAR_BYTES) {
      const [x, y] = [records.getUint16(at + 6, true) / 8, records.getUint16(at + 8, true) / 8];
      const body = this.body(records.getUint32(at, true), x, y, shown.looks[records.getUint16(at + 4, true)]);
      // No whole number, so that they do not glide from so rough a position once they are in view.
      Object.assign(body, { x, y, dx: 0, dy: 0, frame: frame + 0.5 });
    }
    for (const { person, x, y, frame: last } of this.bodies.values()) {
      const wasAsked =
        shown.rest !== null ||
        person === keeps.own ||
        (x >= box.min[0] && x <= box.max[0] && y >= box.min[1] && y <= box.max[1]);
      if (last < frame && wasAsked) this.bodies.delete(person);
    }
    Object.assign(this.scene, { looks: shown.looks, objects: shown.objects, speech: shown.speech });
    const doors = this.scene.places.filter((place) => place.kind === "door");
    doors.forEach((door, at) => (door.turns_at = shown.doorsOpen[at] ? [] : [0]));
  }

  /** Moves everyone by a share of what is left of their way. */
  glide(share: number): void {
    for (const body of this.bodies.values()) {
      body.x += share * body.dx;
      body.y += share * body.dy;
      body.heading += share * body.dHeading;
      body.gaze += share * body.dGaze;
      body.dx *= 1 - share;
      body.dy *= 1 - share;
      body.dHeading *= 1 - share;
      body.dGaze *= 1 - share;
    }
  }

  bodyAt(person: number): Body | undefined {
    return this.bodies.get(person);
  }

  bodiesAt(): Body[] {
    return [...this.bodies.values()];
  }

  stay(): [number, number] {
    return [0, Infinity];
  }

  trail(person: number, level: number, from: number, to: number): Point[][] {
    const path = this.bodies.get(person)?.path ?? [];
    return [path.filter((it) => it.level === level && it.time >= from && it.time <= to).map((it) => it.at)];
  }

  story(person: number): Promise<Story | undefined> {
    return ask<Story>("story", this.scene.people[person]?.name).catch(() => undefined);
  }
}
