// What is being looked at, and every way of changing it. Panels draw from this and hold no state of the view's.
import { boundsOf, Camera } from "./camera";
import { type Body, type Happening, isFixture, type Mark, type Point, type Run } from "./data";
import { latest } from "./sorted";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];
export const PANELS = ["happenings", "measures", "people", "direct"] as const;
export const CAMERAS = ["plan", "orbit", "follow", "eyes"] as const;
export const OVERLAYS = ["sector", "gaze", "route"] as const;
export type CameraKind = (typeof CAMERAS)[number];
export type Overlay = (typeof OVERLAYS)[number];
/** The density map of the moment in view, as opposed to one of the scene's layers. */
export const DENSITY_NOW = "now";
/** Radians below level. */
const [LEAST_PITCH, MOST_PITCH, ORBIT_PITCH, FOLLOW_PITCH] = [0.05, 1.5, 0.68, 0.36];
/** Metres across the view from behind someone. */
const OVER_SHOULDER = 8;
/** The share of the way to someone's heading that the camera behind them turns in a second. */
const SWING = 1.6;
const TRAIL_SECONDS = 5;
/** Metres across a view of one person and those around them. */
const CLOSE_UP = 30;

export class View {
  readonly camera = new Camera();
  time: number;
  playing = false;
  speed = 1;
  level = 0;
  selected: number | undefined;
  hovered: number | undefined;
  following = false;
  /** Seconds of everyone's path to draw. */
  trails = 0;
  /** One of the `densityNames`. */
  density: string | undefined;
  cameraKind: CameraKind = "plan";
  /** The heading that a 3D camera looks along, and its radians below level. */
  yaw = 1.25;
  pitch = ORBIT_PITCH;
  /** Whether the user aims the camera that follows someone. Otherwise their heading does. */
  aiming = false;
  readonly overlays = new Set<Overlay>(["route"]);
  /** What the selected person sees and makes for, where a running scene tells it. */
  insight: { sector: Point[]; route: Point[] } | undefined;
  panel: (typeof PANELS)[number];
  readonly usualPanel;
  /** Where the selected person was in the last frame. */
  private selectedLevel: number | undefined;

  constructor(readonly run: Run) {
    const { start, happenings, measures } = run.scene;
    this.time = start;
    this.usualPanel = happenings.length === 0 && measures.length > 0 ? PANELS[1] : PANELS[0];
    this.panel = this.usualPanel;
  }

  get levelsUpwards(): number[] {
    const { levels } = this.run.scene;
    return [...levels.keys()].sort((a, b) => (levels[a]?.elevation ?? 0) - (levels[b]?.elevation ?? 0));
  }

  get densityNames(): string[] {
    return [...this.run.scene.density_layers.map((layer) => layer.name), DENSITY_NOW];
  }

  /** Whether the camera is with the selected person. */
  get isAttached(): boolean {
    return this.cameraKind === "follow" || this.cameraKind === "eyes";
  }

  get selectedBody(): Body | undefined {
    return this.selected === undefined ? undefined : this.run.bodyAt(this.selected, this.time);
  }

  seek(time: number): void {
    this.time = Math.min(this.run.scene.end, Math.max(this.run.scene.start, time));
  }

  /** Moves on by so many seconds of the viewer's time. */
  advance(elapsed: number): void {
    this.passTime(elapsed);
    const body = this.selectedBody;
    if (this.following || this.isAttached) this.centreOn(body);
    if (body && this.cameraKind === "follow" && !this.aiming) {
      this.yaw += Math.sin(body.heading - this.yaw) * Math.min(1, SWING * elapsed * Math.min(1, body.speed));
    }
    // The view goes along when the selected person leaves the level that it shows.
    if (body && this.selectedLevel === this.level) this.level = body.look.level;
    this.selectedLevel = body?.look.level;
  }

  protected passTime(elapsed: number): void {
    if (this.playing) this.seek(this.time + elapsed * this.speed);
    if (this.time >= this.run.scene.end) this.playing = false;
  }

  /** A camera that goes with someone needs someone selected. */
  useCamera(kind: CameraKind): void {
    const [body, wasAttached] = [this.selectedBody, this.isAttached];
    if ((kind === "follow" || kind === "eyes") && !body) return;
    this.cameraKind = kind;
    if (body && this.isAttached)
      [this.yaw, this.pitch, this.camera.width] = [body.heading, FOLLOW_PITCH, OVER_SHOULDER];
    else if (wasAttached) [this.pitch, this.camera.width] = [ORBIT_PITCH, CLOSE_UP];
  }

  private detach(): void {
    this.following = false;
    if (this.isAttached) this.cameraKind = "orbit";
  }

  orbit(left: number, down: number): void {
    this.yaw += left;
    this.pitch = Math.min(MOST_PITCH, Math.max(LEAST_PITCH, this.pitch + down));
  }

  toggleOverlay(overlay: Overlay): void {
    if (!this.overlays.delete(overlay)) this.overlays.add(overlay);
  }

  showLevel(level: number): void {
    this.detach();
    this.level = level;
    const bounds = boundsOf(this.run.scene.levels[level]?.rings ?? []);
    if (bounds && !this.camera.seesAnyOf(bounds)) this.fit();
  }

  changeLevel(steps: number): void {
    this.showLevel(this.levelsUpwards[this.levelsUpwards.indexOf(this.level) + steps] ?? this.level);
  }

  showDensity(name: string | undefined): void {
    this.density = this.densityNames.find((known) => known === name);
  }

  nextDensity(): void {
    this.showDensity(this.densityNames[this.densityNames.indexOf(this.density ?? "") + 1]);
  }

  /** Brings a measured line or area into view, with its surroundings. */
  frame({ levels, rings }: Mark): void {
    const bounds = boundsOf(rings);
    this.showLevel(levels.includes(this.level) ? this.level : (levels[0] ?? 0));
    if (bounds) this.camera.fit(bounds);
    this.camera.width = Math.max(1.5 * this.camera.width, CLOSE_UP);
  }

  play(playing: boolean): void {
    this.playing = playing;
    if (playing && this.time >= this.run.scene.end) this.time = this.run.scene.start;
  }

  togglePlay(): void {
    this.play(!this.playing);
  }

  /** Pauses, and goes so many ticks on or back. */
  step(ticks: number): void {
    this.play(false);
    this.seek(Math.round(10 * this.time + ticks) / 10);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
  }

  toggleTrails(): void {
    this.trails = this.trails > 0 ? 0 : TRAIL_SECONDS;
  }

  toggleFollow(): void {
    this.following = !this.following && this.selected !== undefined;
  }

  changeSpeed(steps: number): void {
    this.setSpeed(SPEEDS[SPEEDS.indexOf(this.speed) + steps] ?? this.speed);
  }

  pan(right: number, down: number): void {
    this.detach();
    if (this.cameraKind === "plan") {
      this.camera.pan(right, down);
      return;
    }
    const [cos, sin, ahead] = [Math.cos(this.yaw), Math.sin(this.yaw), down / Math.max(0.4, Math.sin(this.pitch))];
    this.camera.pan(right * sin - ahead * cos, right * cos + ahead * sin);
  }

  fit(): void {
    const { levels, places } = this.run.scene;
    const fixtures = places.filter((place) => place.level === this.level && isFixture(place));
    const bounds = boundsOf([...(levels[this.level]?.rings ?? []), ...fixtures.flatMap((place) => place.rings)]);
    this.detach();
    if (bounds) this.camera.fit(bounds);
    // What is nearer to a 3D camera looks larger.
    if (bounds && this.cameraKind === "orbit") this.camera.width *= 1.15;
  }

  select(person: number | undefined): void {
    this.selected = person;
    this.selectedLevel = undefined;
    this.insight = undefined;
    if (person === undefined) this.detach();
  }

  private centreOn(body: Body | undefined): void {
    if (!body) return;
    this.camera.centre = [body.x, body.y];
    this.level = body.look.level;
  }

  /** Goes to the moment nearest `time` at which the selected person is there, and brings them into view. */
  seekWithSelected(time: number): void {
    if (this.selected === undefined) return;
    const [from, to] = this.run.stay(this.selected);
    this.seek(Math.min(to, Math.max(from, time)));
    const body = this.selectedBody;
    if (body && (body.look.level !== this.level || !this.camera.sees(body.x, body.y))) this.centreOn(body);
  }

  find(person: number): void {
    this.select(person);
    this.seekWithSelected(this.time);
    this.centreOn(this.selectedBody);
    this.camera.width = Math.min(this.camera.width, CLOSE_UP);
  }

  visit(happening: Happening): void {
    this.seek(happening.time);
    this.detach();
    this.hovered = this.run.byName.get(happening.person);
    this.selectedLevel = undefined;
    this.level = happening.level;
    this.camera.centre = happening.position;
    this.camera.width = Math.min(this.camera.width, CLOSE_UP);
  }

  visitAdjacent(direction: "next" | "previous"): void {
    const { happenings } = this.run.scene;
    const happening =
      happenings[direction === "next" ? latest(happenings, this.time) + 1 : latest(happenings, this.time - 0.05)];
    if (happening) this.visit(happening);
  }
}
