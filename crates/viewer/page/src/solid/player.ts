// Which baked clip each person shows, how far through it they are, and the fade from the one before.
import type { Body } from "../data";
import type { Clip } from "./baked";

/** Metres a second from which each gait is used. */
const GAITS = [
  [2.2, "running"],
  [0.9, "walking"],
  [0.15, "strolling"],
] as const;
/** Seconds. */
const [FADE, POSTURE_FADE] = [0.25, 0.7];
/** After a longer jump in time nothing fades. */
const LONGEST_STEP = 1;

type Placed = Clip & { row: number };

interface Playing {
  clip: Placed;
  /** In cycles. */
  phase: number;
  time: number;
  row: number;
  /** The row that is fading out, and its share. */
  oldRow: number;
  oldShare: number;
  fade: number;
}

export class Player {
  private readonly clips = new Map<string, Placed>();
  private readonly standing: Placed;
  private readonly playing = new Map<number, Playing>();

  constructor(clips: Clip[]) {
    let row = 0;
    for (const clip of clips) this.clips.set(clip.name, { ...clip, row: (row += clip.frames) - clip.frames });
    const standing = this.clips.get("standing");
    if (!standing) throw new Error("the page has no poses");
    this.standing = standing;
  }

  private clipOf({ look, speed }: Body, speaking: boolean): Placed {
    const posture = look.posture === "standing" ? undefined : this.clips.get(look.posture);
    const gait = GAITS.find(([least]) => speed >= least)?.[1];
    const gesture = look.gesture ? (this.clips.get(look.gesture) ?? this.clips.get("reach")) : undefined;
    return posture ?? this.clips.get(gait ?? "") ?? gesture ?? this.clips.get(speaking ? "talk" : "") ?? this.standing;
  }

  /** The first row of their posture, which is all that shows from far off. */
  stillRow({ look }: Body): number {
    return (look.posture === "lying" ? this.clips.get("lying") : this.standing)?.row ?? 0;
  }

  advance(body: Body, time: number, speaking: boolean): Playing {
    const clip = this.clipOf(body, speaking);
    // The golden ratio puts everyone out of step.
    const state = this.playing.get(body.person) ?? {
      clip,
      phase: (body.person * 0.618) % 1,
      time,
      row: 0,
      oldRow: 0,
      oldShare: 0,
      fade: FADE,
    };
    this.playing.set(body.person, state);
    const elapsed = time - state.time;
    if (clip !== state.clip) {
      const fade = clip.frames === 1 || state.clip.frames === 1 ? POSTURE_FADE : FADE;
      Object.assign(state, { clip, fade, oldRow: state.row, oldShare: elapsed > 0 ? 1 : 0 });
    }
    state.oldShare = elapsed < 0 || elapsed > LONGEST_STEP ? 0 : Math.max(0, state.oldShare - elapsed / state.fade);
    const cycles = clip.metres > 0 ? (elapsed * body.speed) / clip.metres : elapsed / (2 * clip.seconds);
    state.phase = (((state.phase + cycles) % 1) + 1) % 1;
    const through = clip.metres > 0 ? state.phase : Math.abs(1 - 2 * state.phase);
    [state.row, state.time] = [clip.row + Math.min(clip.frames - 1, Math.floor(through * clip.frames)), time];
    return state;
  }
}
