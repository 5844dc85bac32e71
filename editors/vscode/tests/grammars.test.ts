// Reads text with the grammars, in the engine that VS Code uses.

import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import manifest from "../package.json" with { type: "json" };

const ROOT = join(import.meta.dirname, "../../..");
const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const found = (text: string, pattern: RegExp) =>
  Array.from(text.matchAll(pattern), (match) => match[1] ?? "");

await oniguruma.loadWASM(
  readFileSync(new URL(import.meta.resolve("vscode-oniguruma/release/onig.wasm"))),
);
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => {
    const entry = manifest.contributes.grammars.find(({ scopeName }) => scopeName === scope);
    return entry && JSON.parse(read(`editors/vscode/${entry.path}`));
  },
});
const tree = (await registry.loadGrammar("source.treeherd")) ?? assert.fail();
const scenario = (await registry.loadGrammar("source.treeherd-scenario")) ?? assert.fail();

/** Each token with a word in it, and the first part of its scope: `["tick", "keyword"]`. */
function words(grammar: textmate.IGrammar, text: string): [string, string][] {
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.flatMap(({ startIndex, endIndex, scopes }): [string, string][] => {
      const word = line.slice(startIndex, endIndex).trim();
      return /[\p{L}\d]/u.test(word) ? [[word, scopes[1]?.split(".")[0] ?? "none"]] : [];
    });
  });
}

/** Takes the text with each token written as `scope«token»`. */
function check(grammar: textmate.IGrammar, marked: string): void {
  const token = /(\w+)«(.*?)»/g;
  const expected = Array.from(marked.matchAll(token), ([, scope, word]) => [word, scope]);
  assert.deepEqual(words(grammar, marked.replace(token, "$2")), expected);
}

function isKeyword(grammar: textmate.IGrammar, word: string, line: string): boolean {
  return words(grammar, line).some(
    ([token, scope]) => token.replace("@", "") === word && /keyword|storage|support/.test(scope),
  );
}

test("every keyword of the compiler and of the manual's grammar is known", () => {
  const kinds = found(read("vm/src/format/kinds.rs"), / => "([a-z_ ]+)",/g);
  const manual = found(read("docs/language.md").split("\n## Grammar")[1] ?? "", /"([a-z_]+)"/g);
  assert.ok(kinds.includes("timeout") && manual.includes("updates"));
  const keywords = new Set([...kinds.flatMap((kind) => kind.split(" ")), ...manual]);
  const unknown = [...keywords].filter((word) => {
    const lines = [word, `${word} x: int`, `x: ${word}`, `@${word}()`];
    return !lines.some((line) => isKeyword(tree, word, line));
  });
  // These nodes of the VM are written another way.
  assert.deepEqual(unknown.sort(), ["do_finally", "leaf"]);
});

test("every step and setting of a scenario is known", () => {
  const tables = ["grammar", "settings"].map((file) => read(`tools/src/scenario/${file}.rs`));
  const steps = found(tables.join(), /^ {4}\("(\w+)", \|/gm);
  assert.ok(steps.includes("tick") && steps.includes("seed"));
  const unknown = [...steps, "reload"].filter((step) => !isKeyword(scenario, step, step));
  assert.deepEqual(unknown, []);
});

test("every word of the examples has a scope, and no string or comment runs on", () => {
  const files = globSync("examples/**/*.{bt,scenario}", { cwd: ROOT });
  assert.ok(files.length > 20);
  for (const file of files) {
    const all = words(file.endsWith(".bt") ? tree : scenario, `${read(file)}\nend`);
    const unscoped = all.filter(([, scope]) => scope === "none");
    assert.deepEqual([unscoped, all.at(-1)], [[], ["end", "variable"]], file);
  }
});

test("names are of any script, and may hold a keyword", () => {
  check(tree, "storage«action» entity«Идти»(storage«out» variable«目標»: support«vec2»)");
  check(tree, "keyword«when» variable«éif» && variable«on警戒» { entity«चलो»(constant«1.5s») }");
  check(scenario, "entity«аня»: keyword«set» variable«体力» = -constant«3» comment«# tick»");
  check(scenario, "> entity«аня»: storage«start» entity«Идти»(variable«to»: constant«none»)");
});

test("a name that is spelt like a keyword is a name where no keyword can be", () => {
  check(
    tree,
    "variable«running»: support«bool» variable«job»: support«tree» variable«x»: support«int»",
  );
  check(tree, "keyword«set» variable«score» = variable«Hit».variable«weight»");
  check(tree, "keyword«wait» entity«random»(constant«1s», constant«2s»)..variable«long»");
  check(scenario, "entity«tick»: keyword«print» variable«seed»");
});

test("an open string ends with its line", () => {
  check(tree, 'entity«Say»("string«x // y»\nkeyword«wait» constant«2s»');
  check(scenario, 'keyword«set» variable«x» = "string«a # b»\nkeyword«tick»');
});
