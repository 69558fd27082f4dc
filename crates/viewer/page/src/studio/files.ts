// Undo, redo and save, and the banner for whatever is wrong with the files.
import { isTyping } from "../controls";
import { button, byId, Changes, element, onClick, setText } from "../dom";
import type { State } from "./api";
import { note, refill } from "./form";
import type { Live } from "./live";
import { problemOf, tell } from "./notices";

export class Files {
  private readonly undo = onClick("undo", () => void this.live.edit({ do: "undo" }));
  private readonly redo = onClick("redo", () => void this.live.edit({ do: "redo" }));
  private readonly save = onClick(
    "save",
    () => void this.live.edit({ do: "save" }).then((done) => done && tell("Saved.")),
  );
  private readonly changes = new Changes();

  constructor(private readonly live: Live) {
    addEventListener("keydown", (event) => {
      const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
      const history = isTyping(event)
        ? undefined
        : key === "y" || (key === "z" && event.shiftKey)
          ? this.redo
          : key === "z"
            ? this.undo
            : undefined;
      const pressed = key === "s" ? this.save : history;
      if (pressed) event.preventDefault();
      pressed?.click();
    });
  }

  private banners({ project: { problems, conflicts }, session, recorded }: State): HTMLElement[] {
    const banner = (title: string, ...content: (Node | string)[]) =>
      element("div", "banner", element("strong", "", `⚠ ${title}`), element("div", "", ...content));
    const recording = recorded ? Object.assign(element("a", "", "Watch the recording"), { href: "replay.html" }) : "";
    const discard = button("", () => void this.live.edit({ do: "discard" }), "Take the file as it is on disk");
    return [
      this.live.isLost &&
        banner("The studio has closed", note("This page goes on when it is started again on the same port.")),
      problems.length > 0 &&
        banner(
          session ? "The last good version is still running" : "The scene cannot be read",
          ...problems.map(problemOf),
          session ? "" : recording,
        ),
      conflicts.length > 0 &&
        banner(
          "Changed outside the studio",
          element(
            "p",
            "",
            `${conflicts.join(", ")} also has unsaved edits here, so it will not be saved over. `,
            discard,
          ),
        ),
      !!session?.notice && banner("Note", element("p", "", `${session.notice} `, recording)),
    ].filter((it) => it !== false);
  }

  update(): void {
    const { state, isLost } = this.live;
    if (!state || !this.changes.in(JSON.stringify(state.project), state.session?.notice, !state.session, isLost))
      return;
    const { unsaved, isCopy, canUndo, canRedo, folder, hasScene } = state.project;
    [this.undo.disabled, this.redo.disabled, this.save.disabled] = [
      !canUndo,
      !canRedo,
      unsaved.length === 0 && !isCopy,
    ];
    this.save.className = unsaved.length > 0 ? "primary" : "";
    setText(this.save, isCopy ? "Save a copy" : "Save");
    const saved = byId("saved", HTMLOutputElement);
    const count = `${unsaved.length} unsaved ${unsaved.length === 1 ? "file" : "files"}`;
    setText(
      saved,
      unsaved.length > 0 ? count : isCopy || !hasScene ? "" : `Saved in ${folder.split(/[\\/]/).at(-1) ?? ""}`,
    );
    saved.title = unsaved.join(", ") || folder;
    refill(byId("problems", HTMLDivElement), ...this.banners(state));
  }
}
