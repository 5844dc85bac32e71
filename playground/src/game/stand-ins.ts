import { type AgentId, type Host, type Program, slotOf, type Ticket, type Value } from "treeherd";

const ACTION_MS = 1000;

const ZEROS: Partial<Record<string, Value>> = {
  bool: false,
  string: "",
  vec2: [0, 0],
  vec3: [0, 0, 0],
  agent: null,
};

/** Answers for the actions, conditions and properties that the game does not know. */
export class StandIns {
  host: Host = {};
  /** Running actions, with when they end, soonest first. */
  readonly #running: { endsAt: number; tickets: Ticket[] }[] = [];
  /** By a property's declaration, and then by slot. */
  #properties = new Map<string, Map<number, { agent: AgentId; value: Value }>>();
  /** The strings that properties have had. After an edit, the program may no longer have them. */
  readonly #strings: string[] = [];

  /** Makes the host for a program. A property that is declared as before keeps its values. */
  serve(program: Program) {
    const old = this.#properties;
    this.#properties = new Map();
    const properties = program.keys
      .filter(({ kind }) => kind === "property")
      .map(({ name, type }) => {
        const variants = program.enums.find((it) => it.name === type)?.variants;
        const zero = variants?.[0] ?? (type in ZEROS ? ZEROS[type] : 0);
        const declaration = `${name} ${type} ${variants}`;
        const values = old.get(declaration) ?? new Map();
        this.#properties.set(declaration, values);
        const get = (agent: AgentId) => {
          const kept = values.get(slotOf(agent));
          return kept?.agent === agent ? kept.value : zero;
        };
        const set = (agent: AgentId, value: Value) => {
          values.set(slotOf(agent), { agent, value });
          if (typeof value === "string" && !this.#strings.includes(value))
            this.#strings.push(value);
        };
        return [name, { get, set }];
      });
    const conditions = program.leaves
      .filter(({ kind }) => kind === "condition" || kind === "cached")
      .map(({ name }) => [name, () => false]);
    this.host = {
      conditions: Object.fromEntries(conditions),
      properties: Object.fromEntries(properties),
      strings: this.#strings,
    };
  }

  start(ticket: Ticket, now: number) {
    const [last, endsAt] = [this.#running.at(-1), now + ACTION_MS];
    if (last?.endsAt === endsAt) last.tickets.push(ticket);
    else this.#running.push({ endsAt, tickets: [ticket] });
  }

  /** Gives the actions whose time is up. */
  takeEnded(now: number) {
    const count = this.#running.findLastIndex(({ endsAt }) => endsAt <= now) + 1;
    return this.#running.splice(0, count).flatMap(({ tickets }) => tickets);
  }
}
