// The view of a running scene. The server has the clock; this follows it, and passes on what the user does.
import { type Bounds, boundsOf } from "../camera";
import type { Point } from "../data";
import { Changes } from "../dom";
import { View } from "../view";
import { ask, type Command, type Edit, type Input, post, type Setting, type State, type Train } from "./api";
import { type Frame, LiveRun, readFrame, type Status } from "./frames";
import { report, tell } from "./notices";

/** Milliseconds: between frames asked for, between those with everyone, between states, and between tries when lost. */
const [FRAME_MS, REST_MS, STATE_MS, RETRY_MS] = [40, 1000, 250, 1500];
/** Metres beyond the view that are asked for, so that nobody appears at its edge. */
const MARGIN = 6;
/** Seconds: the timeline is a whole number of these, and longer than what has been played. */
const MINUTE = 60;

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export class Live extends View {
  setting: Setting | undefined;
  state: State | undefined;
  status: Status | undefined;
  /** Counts changes to the project's files. */
  project = -1;
  isLost = false;
  seen: () => Bounds = () => ({ min: [0, 0], max: [0, 0] });
  changed: () => void = () => undefined;
  private queue: Promise<unknown> = Promise.resolve();
  /** How many requests have been sent, and how many are unanswered. A frame that overlaps one may be out of date. */
  private sent = 0;
  private waiting = 0;
  private nextSeek: number | undefined;
  private readonly asked = new Changes();
  private readonly editions = new Changes();
  private last = { serial: -1, time: 0, arrived: 0, rest: 0, state: 0 };
  /** Seconds in which everyone is to reach the last frame. */
  private glideLeft = 0;

  constructor(override readonly run = new LiveRun()) {
    super(run);
    this.cameraKind = "orbit";
  }

  get selectedName(): string | undefined {
    return this.run.scene.people[this.selected ?? -1]?.name;
  }

  /** A point in the plan's own metres, to the centimetre. */
  onPlan([x, y]: Point): Point {
    const { origin } = this.run.scene;
    return [Math.round(100 * (x + origin[0])) / 100, Math.round(100 * (y + origin[1])) / 100];
  }

  /** Requests go one at a time, in order. Resolves to whether it was done; if not, the user has been told why. */
  private request(send: () => Promise<unknown>): Promise<boolean> {
    [this.sent, this.waiting] = [this.sent + 1, this.waiting + 1];
    const done = this.queue.then(send).then(
      () => true,
      (error: unknown) => (report(error), false),
    );
    this.queue = done.finally(() => this.waiting--);
    return done;
  }

  command(command: Command): Promise<boolean> {
    return this.request(() => ask("command", command));
  }

  give(input: Input): Promise<boolean> {
    return this.command({ do: "give", input });
  }

  edit(edit: Edit): Promise<boolean> {
    return this.request(() => ask("edit", edit));
  }

  train(train: Train): Promise<boolean> {
    return this.request(async () => {
      const { said } = await ask<{ said: string }>("train", train);
      if (said) tell(said);
    });
  }

  override seek(time: number): void {
    if (!this.status || Math.abs(time - this.time) < 0.01) return;
    const isQueued = this.nextSeek !== undefined;
    this.time = this.nextSeek = Math.min(this.status.duration, Math.max(0, time));
    this.glideLeft = 0;
    if (isQueued) return;
    void this.request(() => {
      const [latest] = [this.nextSeek, (this.nextSeek = undefined)];
      return ask("command", { do: "seek", time: latest });
    });
  }

  override play(playing: boolean): void {
    if (!this.status || playing === this.playing) return;
    this.playing = playing;
    void this.command({ do: "play", playing });
  }

  override setSpeed(speed: number): void {
    this.speed = speed;
    void this.command({ do: "speed", speed });
  }

  protected override passTime(elapsed: number): void {
    if (this.glideLeft <= 0) return;
    const share = this.playing ? Math.min(1, elapsed / this.glideLeft) : 1;
    this.run.glide(share);
    this.time += share * (this.last.time - this.time);
    this.glideLeft = share < 1 ? this.glideLeft - elapsed : 0;
  }

  private async takeSetting(): Promise<void> {
    const [setting, before, name] = [await ask<Setting>("scene"), this.run.scene, this.selectedName];
    const extent = ({ origin, levels }: typeof before) =>
      JSON.stringify([origin, boundsOf(levels.flatMap((level) => level.rings))]);
    this.setting = setting;
    this.run.use(setting.scene);
    this.select(this.run.byName.get(name ?? ""));
    this.level = Math.min(this.level, setting.scene.levels.length - 1);
    if (extent(before) !== extent(setting.scene)) this.fit();
    this.last = { ...this.last, serial: -1, rest: -Infinity, state: -Infinity };
  }

  private async takeState({ project, session }: Frame): Promise<void> {
    if (performance.now() < this.last.state + STATE_MS || !this.editions.in(project, session?.edition, session?.scene))
      return;
    this.last.state = performance.now();
    [this.state, this.project] = [await ask<State>("state"), project];
    const happenings = this.state.session?.happenings ?? [];
    if (JSON.stringify(happenings) !== JSON.stringify(this.run.scene.happenings))
      this.run.scene.happenings = happenings;
    this.changed();
  }

  private takeFrame({ shown, records }: Frame, status: Status, box: Bounds): void {
    const [now, isNew] = [performance.now(), status.serial !== this.status?.serial];
    [this.status, this.playing, this.speed] = [status, status.playing, status.speed];
    this.run.scene.end = Math.min(status.duration, MINUTE * Math.ceil(Math.max(2, (status.reached + 10) / MINUTE)));
    if (shown) {
      const step = status.time - this.last.time;
      const jumped = step < 0 || step > Math.max(2, status.speed) || (!status.playing && step > 0.15);
      this.run.take(shown, records, box, status.time, jumped, { all: this.trails > 0, own: this.selected });
      this.glideLeft = Math.min(0.5, Math.max(0.1 / status.speed, (now - this.last.arrived) / 1000)) * 1.3;
      this.last = {
        ...this.last,
        serial: status.serial,
        time: status.time,
        arrived: now,
        rest: shown.rest === null ? this.last.rest : now,
      };
      if (jumped) this.time = status.time;
    } else if (status.sought !== null) this.time = status.sought;
    if (shown ?? isNew) this.changed();
  }

  /** Asks once for what is in view, and for whatever that shows to have changed. */
  async poll(): Promise<void> {
    const { min, max } = this.seen();
    const round = (corner: Point, sign: number) =>
      corner.map((it) => MARGIN * (Math.round(it / MARGIN) + 1.5 * sign) || 0) as Point;
    const box = { min: round(min, -1), max: round(max, 1) };
    const [sent, wasWaiting] = [this.sent, this.waiting > 0];
    if (this.asked.in(JSON.stringify(box), this.selected, this.playing)) this.last.serial = -1;
    const rest = !this.playing || performance.now() > this.last.rest + REST_MS;
    const lens = { ...box, selected: this.selected, rest, have: this.last.serial < 0 ? null : this.last.serial };
    const frame = readFrame(await (await post("frame", lens)).arrayBuffer());
    if (frame.session && frame.session.scene !== this.setting?.edition) await this.takeSetting();
    else if (frame.session && !wasWaiting && sent === this.sent) this.takeFrame(frame, frame.session, box);
    await this.takeState(frame);
  }

  /** A hidden tab asks for nothing. */
  async keepPolling(): Promise<never> {
    for (;;) {
      const [wasLost, due] = [this.isLost, pause(FRAME_MS)];
      if (!document.hidden)
        this.isLost = await this.poll().then(
          () => false,
          () => true,
        );
      // Another server may have taken the place of the one that was lost.
      if (wasLost && !this.isLost) location.reload();
      if (this.isLost) this.playing = false;
      if (this.isLost !== wasLost) this.changed();
      await (this.isLost ? pause(RETRY_MS) : due);
    }
  }
}
