import assert from "node:assert/strict";
import { test } from "node:test";
import { Analysis, CompileError, compile, format, Program } from "treeherd";
import "./support.mjs";

const world = "/// Walks about.\naction Patrol(speed: float)";

test("a file imports others, and its program says what it declares", () => {
  const sources = { "ai/a.bt": 'import "../world.bt"\ntree T { Patrol(1) }', "world.bt": world };
  const { leaves, trees } = Program.load(compile(sources).bytes ?? assert.fail());
  const params = [{ name: "speed", type: "float", passing: "value" }];
  assert.deepEqual(leaves, [{ name: "Patrol", kind: "action", params, doc: "Walks about." }]);
  assert.deepEqual(trees, ["T"]);
  assert.throws(() => Program.compile(sources["ai/a.bt"]), CompileError);
});

test("an editor's offsets index the string, whatever it has", () => {
  const text = '\ufeffimport "world.bt"\r\n// é🐑\r\ntree T { Patrol(1); Patrl(2) }';
  const analysis = new Analysis({ "a.bt": text, "world.bt": world });
  const cut = (/** @type {{ from: number, to: number }} */ { from, to }) => text.slice(from, to);

  const [edit] = analysis.diagnostics[0].fixes[0].edits;
  assert.deepEqual([analysis.bytes, cut(edit), edit.text], [undefined, "Patrl", "Patrol"]);
  const tokens = analysis.tokens().map((token) => `${token.kind} ${cut(token).trim()}`);
  assert.deepEqual(tokens.slice(1, 4), ['string "world.bt"', "comment // é🐑", "keyword tree"]);
  const hover = analysis.hover(text.indexOf("Patrol")) ?? assert.fail();
  assert.deepEqual([cut(hover), hover.doc], ["Patrol", "Walks about."]);
  const offer = analysis.completions(edit.to).find(({ label }) => label === "Patrol");
  assert.equal(cut(offer ?? assert.fail()), "Patrl");
  for (let at = 0; at < text.length + 2; at++) analysis.completions(at);
});

test("formatting", () => {
  assert.equal(format("action   Idle"), "action Idle\n");
  assert.throws(() => format("tree {"), CompileError);
});
