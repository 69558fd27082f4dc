// Steering someone with the keyboard and the mouse.
import { isTyping } from "../controls";
import { Changes, onClick, setText } from "../dom";
import type { Stage } from "../stage";
import type { Steering } from "./api";
import type { Inspector } from "./inspector";
import type { Live } from "./live";
import { hint } from "./notices";

/** Ahead and to the left, by the key's place on the keyboard. */
// prettier-ignore
const MOVES = new Map([
  ["KeyW", [1, 0]], ["KeyS", [-1, 0]], ["KeyA", [0, 1]], ["KeyD", [0, -1]],
  ["ArrowUp", [1, 0]], ["ArrowDown", [-1, 0]], ["ArrowLeft", [0, 1]], ["ArrowRight", [0, -1]],
]);
const WAVE = "KeyH";
/** Headings are sent in steps of this many radians, so that turning the camera does not flood the inputs. */
const HEADING_STEP = Math.PI / 16;
const HELP = "W A S D walk · Shift runs · H waves · drag to turn · click the floor to go there · Esc lets go";

export class Takeover {
  private person: string | undefined;
  private readonly held = new Set<string>();
  private goal: Steering["to"];
  private running = false;
  private readonly sent = new Changes();
  private readonly button = onClick("take-over", () => this.toggle());

  constructor(
    private readonly live: Live,
    private readonly inspector: Inspector,
    stage: Stage,
  ) {
    stage.clickTakers.push((pixel) => {
      const at = this.person === undefined ? undefined : stage.floorAt(pixel);
      if (at) this.goal = [live.run.scene.levels[live.level]?.name ?? "", live.onPlan(at)];
      return this.person !== undefined;
    });
    for (const type of ["keydown", "keyup"] as const) addEventListener(type, (event) => this.press(event), true);
    addEventListener("blur", () => this.held.clear());
  }

  private press(event: KeyboardEvent): void {
    if (this.person === undefined || isTyping(event) || event.ctrlKey || event.metaKey) return;
    this.running = event.shiftKey;
    if (MOVES.has(event.code) || event.code === WAVE) {
      event.preventDefault();
      if (event.type === "keydown") this.held.add(event.code);
      else this.held.delete(event.code);
      this.goal = undefined;
    } else if (event.key === "Escape" && event.type === "keydown") {
      event.preventDefault();
      this.letGo(this.person);
    }
    this.steer();
  }

  private toggle(): void {
    const [{ live }, name] = [this, this.live.selectedName];
    if (name === undefined) return;
    if (this.person !== undefined || this.inspector.mind?.takenOver) {
      this.letGo(name);
      return;
    }
    [this.person, this.goal, live.aiming] = [name, undefined, true];
    this.sent.in(undefined);
    if (live.cameraKind === "orbit") live.useCamera("follow");
    live.following = live.cameraKind === "plan";
    hint(HELP);
    if (this.inspector.mind?.training) this.inspector.facet = "train";
    this.steer();
    live.play(true);
  }

  /** If options were chosen for them, `imitator`, or else their first, learns from that and carries on. */
  letGo(person: string, imitator: string | null = null): void {
    [this.person, this.live.aiming] = [undefined, false];
    this.held.clear();
    hint("");
    void this.live.train({ do: "hand_back", person, imitator });
  }

  private steer(): void {
    const { live, person } = this;
    if (person === undefined) return;
    const sum = (axis: number) => [...this.held].reduce((total, key) => total + (MOVES.get(key)?.[axis] ?? 0), 0);
    const forward = live.cameraKind === "plan" ? Math.PI / 2 : HEADING_STEP * Math.round(live.yaw / HEADING_STEP);
    const steering: Steering = {
      towards: sum(0) !== 0 || sum(1) !== 0 ? forward + Math.atan2(sum(1), sum(0)) : undefined,
      to: this.goal,
      facing: live.cameraKind === "eyes" ? forward : undefined,
      run: this.running,
      gesture: this.held.has(WAVE) ? "wave" : undefined,
    };
    if (this.sent.in(JSON.stringify(steering))) void live.give({ do: "steer", person, steering });
  }

  update(): void {
    const { live, person } = this;
    if (person !== undefined && person !== live.selectedName) this.letGo(person);
    const isTaken = this.person !== undefined || !!this.inspector.mind?.takenOver;
    [this.button.ariaPressed, this.button.disabled] = [String(isTaken), !isTaken && !live.selectedBody];
    setText(this.button, isTaken ? "Let go" : "Take over");
    this.steer();
  }
}
