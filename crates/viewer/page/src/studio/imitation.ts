// Playing someone by choosing their options, so that an imitator learns to choose as the player does.
import { button, element, spoken } from "../dom";
import type { Rules, Training } from "./api";
import { named, note, section } from "./form";
import type { Live } from "./live";
import type { Takeover } from "./takeover";

/** What each rule is set to when it is switched on, and off. The file takes any share. */
const RULES = [
  { rule: "survive", label: "Pass over what would be fatal", on: true, off: false },
  { rule: "starvation", label: "Raise options that are never taken", on: 0.05, off: 0 },
  { rule: "feedback", label: "Learn from benefit", on: 0.1, off: 0 },
] as const;

function switches({ survive, starvation, feedback }: Rules, change: (rules: Rules) => void): HTMLElement[] {
  const rules = { survive, starvation: Number(starvation.toFixed(6)), feedback: Number(feedback.toFixed(6)) };
  return RULES.map(({ rule, label, on, off }) => {
    const box = Object.assign(named(element("input", ""), label), { type: "checkbox", checked: rules[rule] !== off });
    box.addEventListener("change", () => change(Object.assign(rules, { [rule]: box.checked ? on : off })));
    return element("label", "switch", box, label);
  });
}

export function imitation(live: Live, takeover: Takeover, person: string, training: Training): HTMLElement[] {
  const { ensemble, options, played, imitators } = training;
  if (imitators.length === 0) return [];
  const choose = async (option: string) => {
    if (await live.give({ do: "choose", person, option })) live.play(true);
  };
  const choices = options.map(({ name, possible }) => {
    const made = button("", () => void choose(name), spoken(name));
    return Object.assign(named(made, `Choose ${spoken(name)}`), { disabled: !possible });
  });
  const learners = imitators.flatMap(({ model, network, choices: learnt, rules }) => {
    const handBack = button("", () => takeover.letGo(person, model), `Hand back to “${spoken(model)}”`);
    return [
      Object.assign(handBack, { disabled: played === 0 }),
      note(learnt > 0 ? `It has learnt ${learnt} of your choices, into ${network}.` : "It has learnt nothing yet."),
      ...switches(rules, (changed) => void live.train({ do: "rules", ensemble, model, ...changed })),
    ];
  });
  const progress = played > 0 ? `You have made ${played} ${played === 1 ? "choice" : "choices"} for them.` : "";
  return [
    section(
      "Teach by playing",
      note(progress || "Choose what they do, as often as you like, and then hand back."),
      element("div", "choices", ...choices),
      ...learners,
    ),
  ];
}
