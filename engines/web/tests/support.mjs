// The tests run where the packed package is installed: see .ci/web.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Crowd, init, NoticeKind, Program, TreeherdError } from "treeherd";

await init();

/** @param {string} path From the repository's root. */
export const read = (path) => readFileSync(`${process.env.REPOSITORY}/${path}`, "utf8");

/**
 * A crowd of one agent.
 * @param {string} source
 * @param {import("treeherd").CrowdOptions} [options]
 */
export function single(source, options) {
  const crowd = new Crowd(Program.compile(source), options);
  return { crowd, agent: crowd.spawn() };
}

/** @param {import("treeherd").Frame | undefined} frame */
export const lines = (frame) =>
  Array.from(frame ?? [], ({ kind, name }) => `${Object.keys(NoticeKind)[kind]} ${name}`);

/**
 * @param {() => unknown} call
 * @param {RegExp} message
 */
export function refuses(call, message) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof TreeherdError, String(error));
    assert.match(error.message, message);
    return true;
  });
}
