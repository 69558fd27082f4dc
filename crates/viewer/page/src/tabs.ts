// Which of the run's panels is beside the plan while no story is.
import { byId, onClick } from "./dom";
import { PANELS, type View } from "./view";

export class Tabs {
  private readonly overview = byId("overview", HTMLElement);
  private readonly tabs;

  constructor(private readonly view: View) {
    const lists = {
      happenings: "happening-list",
      measures: "measure-list",
      people: "people-list",
      direct: "direct-list",
    };
    this.tabs = PANELS.map((panel) => ({
      panel,
      tab: onClick(`show-${panel}`, () => (view.panel = panel)),
      list: byId(lists[panel], HTMLElement),
    }));
    byId("show-measures", HTMLButtonElement).hidden = view.run.scene.measures.length === 0;
  }

  update(): void {
    this.overview.hidden = this.view.selected !== undefined;
    for (const { panel, tab, list } of this.tabs) {
      list.hidden = panel !== this.view.panel;
      tab.ariaPressed = String(!list.hidden);
    }
  }
}
