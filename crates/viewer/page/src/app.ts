// Joins the panels to a view, and draws whenever something may have changed.
import { connectKeyboard, connectPointer } from "./controls";
import { connectSearch } from "./header";
import { MeasuresPanel } from "./measures";
import { PeopleList } from "./people";
import type { Stage } from "./stage";
import { StoryPanel } from "./story";
import { Tabs } from "./tabs";
import { Timeline } from "./timeline";
import type { View } from "./view";

/** A longer gap between frames means that the tab was hidden, and is not played through. */
const LONGEST_FRAME_SECONDS = 0.5;
// prettier-ignore
const INPUT_EVENTS = [
  "click", "input", "keydown", "wheel", "pointerdown", "pointermove", "pointerup", "pointerout", "hashchange",
];

export interface Panel {
  update(): void;
}

export class App {
  readonly story: StoryPanel;
  readonly panels: Panel[];
  private requested = false;
  private lastPlayed: number | undefined;

  constructor(
    private readonly view: View,
    stage: Stage,
  ) {
    this.story = new StoryPanel(view);
    this.panels = [
      stage,
      new Tabs(view),
      new Timeline(view),
      new MeasuresPanel(view),
      new PeopleList(view),
      this.story,
    ];
    connectSearch(view);
    connectPointer(view, stage);
    connectKeyboard(view);
    for (const type of INPUT_EVENTS) addEventListener(type, () => this.redraw(), true);
    new ResizeObserver(() => {
      stage.resize();
      stage.update();
    }).observe(stage.canvas);
  }

  draw(): void {
    for (const panel of this.panels) panel.update();
  }

  /** At the next frame, and at every one for as long as the view plays. */
  redraw(): void {
    if (this.requested) return;
    this.requested = true;
    requestAnimationFrame((now) => {
      this.requested = false;
      this.view.advance(Math.min(LONGEST_FRAME_SECONDS, (now - (this.lastPlayed ?? now)) / 1000));
      this.lastPlayed = this.view.playing ? now : undefined;
      this.draw();
      if (this.view.playing) this.redraw();
    });
  }
}
