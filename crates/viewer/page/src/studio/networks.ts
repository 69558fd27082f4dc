// The network editor: the diagram, and beside it the selected node, its table, parameters and `expect` cases.
import { button, byId, Changes, element, spoken } from "../dom";
import { ask, type Network, type NetworkChange, type NetworkNode } from "./api";
import { choice, commaList, cross, form, labelled, note, refill, row, section, textBox } from "./form";
import { Graph, type GraphHost, SIGNS } from "./graph";
import type { Live } from "./live";
import { report } from "./notices";

/** The network that is opened first, if the scene has it. */
const FIRST = "respond";
const MOST_ROWS = 1000;

export class NetworkEditor implements GraphHost {
  selected: string | undefined;
  findings: Record<string, string> = {};
  private name: string | undefined;
  private network: Network | undefined;
  private readonly bar = element("div", "toolbar");
  private readonly graph: Graph;
  private readonly asked = new Changes();
  private requests = 0;
  /** Kept, so that what is being typed in them outlasts a change to the network. */
  private readonly fresh = {
    name: textBox("Name of a new node", "", undefined, "Name of a new node"),
    kind: choice(
      "Kind of a new node",
      Object.entries(SIGNS).map(([kind, sign]) => [kind, `${sign} ${kind}`]),
    ),
  };

  constructor(
    private readonly live: Live,
    private readonly panel: HTMLElement,
  ) {
    const holder = element("div", "diagram");
    byId("graph", HTMLDivElement).append(this.bar, holder);
    this.graph = new Graph(holder, this);
  }

  open(): void {
    this.asked.in(undefined);
  }

  select(node: string): void {
    this.selected = node;
    this.show();
  }

  toggleFinding(node: string, state: string): void {
    const others = Object.entries(this.findings).filter(([known]) => known !== node);
    this.findings = Object.fromEntries(this.findings[node] === state ? others : [...others, [node, state]]);
  }

  /** With `select`, that node is selected once the change is made. */
  change(change: NetworkChange, select?: string): void {
    void this.live.edit({ do: "network", name: this.name ?? "", change }).then((done) => {
      if (!done) this.show();
      else if (select !== undefined) this.selected = select;
    });
  }

  private table({ name: node, kind, table }: NetworkNode): HTMLElement[] {
    if (!table) return kind === "decision" ? [] : [section("Table", note("This table is too large to show."))];
    const { given, columns, rows } = table;
    const head = element(
      "tr",
      "",
      ...given.map((parent) => element("th", "given", spoken(parent))),
      ...columns.map((state) => element("th", "", spoken(state))),
    );
    const lines = rows.slice(0, MOST_ROWS).map(({ labels, cells }, row) => {
      const cell = (text: string, column: number) => {
        const commit = (text: string) => this.change({ do: "cell", node, row, column, text });
        return element("td", "", textBox([...labels, columns[column]].join(", "), text, commit));
      };
      return element("tr", "", ...labels.map((label) => element("th", "given", spoken(label))), ...cells.map(cell));
    });
    const advice =
      kind === "chance"
        ? "The rest of a row is scaled to make up 1."
        : "A number, a sum of parameters such as 2 - 3 * d, or forbidden.";
    const more = rows.length > MOST_ROWS ? ` Only the first ${MOST_ROWS} rows are shown.` : "";
    const whole = element("table", "", element("thead", "", head), element("tbody", "", ...lines));
    return [
      section(kind === "chance" ? "Probabilities" : "Utilities", element("div", "scrolls", whole), note(advice + more)),
    ];
  }

  private nodeSections(selected: NetworkNode, all: NetworkNode[]): HTMLElement[] {
    const { name: node, kind, title, states, parents } = selected;
    const others = all.filter(
      (other) => other.name !== node && other.kind !== "utility" && !parents.includes(other.name),
    );
    const parent = choice(
      "New parent",
      others.map((other) => other.name),
    );
    const chips = parents.map((from) =>
      element(
        "span",
        "",
        from,
        cross(`Remove the arc from ${from}`, () => this.change({ do: "unlink", from, to: node })),
      ),
    );
    const statesLabel = kind === "chance" ? "States" : "Options";
    return [
      element(
        "div",
        "heading",
        element("h2", "", `${SIGNS[kind]} ${node}`, element("small", "", ` ${kind} node`)),
        button("", () => this.change({ do: "remove", node }), "Delete"),
      ),
      element(
        "div",
        "group",
        labelled(
          "Name",
          textBox("Name", node, (name) => this.change({ do: "rename", node, name }, name)),
        ),
        labelled(
          "Title",
          textBox(
            "Title",
            title === node ? "" : title,
            (title) => this.change({ do: "title", node, title }),
            "as stories word it",
          ),
        ),
        kind === "utility"
          ? ""
          : labelled(
              statesLabel,
              textBox(statesLabel, states.join(", "), (text) =>
                this.change({ do: "states", node, states: commaList(text) }),
              ),
            ),
      ),
      section(
        "Parents",
        element("div", "traits", ...chips),
        others.length > 0
          ? form("Add parent", () => this.change({ do: "link", from: parent.value, to: node }), parent)
          : "",
      ),
      ...this.table(selected),
    ];
  }

  private networkSections({ parameters, expectations }: Network): HTMLElement[] {
    const setParameter = (name: string, text: string) => this.change({ do: "parameter", name, default: Number(text) });
    const [parameter, title] = [
      textBox("New parameter", "", undefined, "Name"),
      textBox("Title of a new case", "", undefined, "What it shows"),
    ];
    const expectation = ({ title, case: given, best, failures }: Network["expectations"][number], index: number) => {
      const pairs = (all: Record<string, string> = {}) =>
        Object.entries(all)
          .map((pair) => pair.join(" = "))
          .join(", ");
      const standing = element(
        "span",
        failures?.length ? "bad" : "good",
        failures === null ? "" : failures.length > 0 ? "✗ fails" : "✓ holds",
      );
      const words = title || `${pairs(given.evidence) || "no findings"} → ${pairs(best) || "beliefs"}`;
      const show = button("link", () => (this.findings = given.evidence ?? {}), words);
      return element(
        "div",
        "item",
        row(
          show,
          standing,
          cross(`Remove the case ${words}`, () => this.change({ do: "unexpect", index })),
        ),
        ...(failures ?? []).map((it) => note(it)),
      );
    };
    const expect = () =>
      this.change({
        do: "expect",
        title: title.value.trim(),
        case: { evidence: this.findings },
        node: this.selected ?? null,
      });
    return [
      section(
        "Expected cases",
        ...expectations.map(expectation),
        form("Expect this", expect, title),
        note("Keeps the findings, with the best options and the selected node's beliefs as they are now."),
      ),
      section(
        "Parameters",
        ...parameters.map((it) =>
          labelled(
            it.name,
            textBox(`Default of ${it.name}`, String(it.default), (text) => setParameter(it.name, text)),
          ),
        ),
        form("Add parameter", () => setParameter(parameter.value.trim(), "0"), parameter),
      ),
    ];
  }

  private show(): void {
    const { network, fresh } = this;
    if (!network || byId("graph", HTMLDivElement).hidden) return;
    const pick = (name: string) => {
      [this.name, this.selected, this.findings] = [name, undefined, {}];
      this.live.changed();
    };
    const add = () => {
      const name = fresh.name.value.trim();
      this.change({ do: "add", name, kind: fresh.kind.value, states: ["yes", "no"] }, name);
      fresh.name.value = "";
    };
    const clear = Object.assign(
      button("", () => (this.findings = {}), "Clear findings"),
      { disabled: Object.keys(this.findings).length === 0 },
    );
    const names = (this.live.state?.project.networks ?? []).toSorted();
    const warning = network.impossible === null ? "" : element("p", "bad", `✗ ${network.impossible}`);
    refill(
      this.bar,
      choice("Network", names, this.name, pick),
      clear,
      form("Add node", add, fresh.name, fresh.kind),
      warning,
    );
    this.graph.show(network);
    const node = network.nodes.find((known) => known.name === this.selected);
    const whence =
      network.file === null ? "Shipped. The first change copies it into the project." : `In ${network.file}.`;
    const about = [
      element("div", "heading", element("h2", "", network.title || (this.name ?? ""))),
      element(
        "div",
        "group",
        note(whence),
        note(
          "Click a state to make it a finding. Click a node's name to edit it, and drag from the dot under it to draw an arc. Changes hold in the running scene at once.",
        ),
      ),
    ];
    refill(this.panel, ...(node ? this.nodeSections(node, network.nodes) : about), ...this.networkSections(network));
  }

  update(): void {
    const names = this.live.state?.project.networks ?? [];
    if (!names.includes(this.name ?? "")) this.name = names.includes(FIRST) ? FIRST : names[0];
    if (!this.asked.in(this.live.project, this.name, this.findings) || this.name === undefined) return;
    const request = ++this.requests;
    ask<Network>("network", { name: this.name, case: { evidence: this.findings } }).then((network) => {
      if (request !== this.requests) return;
      this.network = network;
      this.show();
    }, report);
  }
}
