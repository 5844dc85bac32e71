// The language's cases and BehaviorTree.CPP's, played through handlers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Crowd, Program } from "treeherd";
import { read } from "./support.mjs";

/** @param {Program} program @param {string} scenario @param {"events" | "polling"} drive */
function play(program, scenario, drive) {
  const crowd = new Crowd(program, { drive, reportEnds: true });
  const agent = crowd.spawn();
  /** @type {Map<string, import("treeherd").Status>} */
  const answers = new Map();
  /** @type {string[]} */
  const trace = [];
  let frame = 0;

  /** @template R @param {string} verb @param {(answer?: import("treeherd").Status) => R} reply */
  function handlers(verb, reply) {
    const handler = (/** @type {import("treeherd").Call} */ { name, args }) => {
      const shown = Object.entries(args).map(([param, value]) => `${param}: ${value}`);
      trace.push(`${frame} ${verb} ${name}(${shown.join(", ")})`.replace("()", ""));
      return reply(answers.get(name));
    };
    return Object.fromEntries(program.leaves.map(({ name }) => [name, handler]));
  }
  const asked = handlers("call", (answer) => (answer ?? "success") === "success");
  /** @type {import("treeherd").Host} */
  const host = {
    actions: handlers("start", (answer) => answer),
    updates: handlers("update", (answer) => answer),
    aborts: handlers("abort", () => {}),
    suspends: handlers("suspend", () => {}),
    resumes: handlers("resume", () => {}),
    instants: asked,
    conditions: asked,
    rootEnded: (_, outcome) => trace.push(`${frame} done ${outcome}`),
  };

  for (const line of scenario.trim().split("\n")) {
    const [verb, name, ...rest] = line.split(/[ (),:=]+/).filter(Boolean);
    const isShared = program.keys.some((key) => key.name === name && key.kind === "shared");
    if (verb === "tick") {
      frame++;
      assert.equal(crowd.tick(name ? Number.parseInt(name, 10) : 1000 / 60, host).length, 0);
    } else if (verb === "set") {
      if (isShared) crowd.setShared(name, JSON.parse(rest[0]));
      else crowd.set(agent, name, JSON.parse(rest[0]));
    } else if (verb === "print") {
      trace.push(
        `${frame} print ${name} = ${isShared ? crowd.getShared(name) : crowd.get(agent, name)}`,
      );
    } else if (verb === "send") {
      crowd.send(agent, name, rest.length ? { [rest[0]]: JSON.parse(rest[1]) } : {});
    } else if (verb === "finish") {
      crowd.finishMany(crowd.running(name), rest[0] === "success" ? "success" : "failure");
    } else if (verb === "answer") {
      answers.set(name, /** @type {import("treeherd").Status} */ (rest[0]));
    } else if (verb === "suspend" || verb === "resume" || verb === "restart") crowd[verb](agent);
    else assert.fail(`no case had a step like ${line}`);
  }
  crowd.free();
  return trace;
}

/** BehaviorTree.CPP's `1` may be `true` or `1.0` here. @param {string} line */
const byValue = (line) =>
  line.replace(/(?<= = ).*/, (value) => `${Number(JSON.parse(value.replace(/[LD]$/, "")))}`);

test("each case gives its trace, under both drives", () => {
  const files = ["language-core", "language-full", "btcpp"];
  const cases = files.flatMap((file) => read(`tests/cases/${file}.jsonl`).trim().split("\n"));
  assert.equal(cases.length, 803);
  for (const { name, format, tree, scenario, trace } of cases.map((line) => JSON.parse(line))) {
    const program = Program.compile({ [`tree.${format}`]: tree });
    for (const drive of /** @type {const} */ (["events", "polling"])) {
      const played = play(program, scenario, drive).map(byValue);
      assert.deepEqual([name, drive, played], [name, drive, trace.map(byValue)]);
    }
  }
});
