// Telling the user what has gone wrong, what has been done, and what to do next.
import { byId, element, setText } from "../dom";
import { type Problem, Refusal } from "./api";

const [TOAST_MS, REFUSAL_MS] = [4000, 10_000];
let timer: number | undefined;

export function problemOf({ file, line, cause, excerpt, hint }: Problem): HTMLElement {
  const place = file === "" ? [] : [element("b", "", line === null ? `${file}: ` : `${file}:${line}: `)];
  const more = [excerpt && element("code", "", excerpt), hint && element("small", "", hint)];
  return element("div", "problem", element("p", "", ...place, cause), ...more);
}

function show(className: string, milliseconds: number, ...content: (Node | string)[]): void {
  const toast = byId("toast", HTMLDivElement);
  toast.className = className;
  toast.replaceChildren(...content);
  toast.onclick = () => toast.replaceChildren();
  clearTimeout(timer);
  timer = window.setTimeout(() => toast.replaceChildren(), milliseconds);
}

export function tell(sentence: string): void {
  show("", TOAST_MS, sentence);
}

export function report(error: unknown): void {
  const why = error instanceof Refusal ? error.problems.slice(0, 3).map(problemOf) : [element("p", "", String(error))];
  show("refused", REFUSAL_MS, element("strong", "", "⚠ Not done"), ...why);
}

/** What the pointer and the keys do just now, or nothing. */
export function hint(sentence: string): void {
  const card = byId("hint", HTMLParagraphElement);
  card.hidden = sentence === "";
  setText(card, sentence);
}
