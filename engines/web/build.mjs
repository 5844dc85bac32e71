// Builds the package in dist/. It needs Node, and Rust with the target wasm32-unknown-unknown.

import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

const TARGET = "wasm32-unknown-unknown";
const root = resolve(import.meta.dirname, "../..");
const targets = join(resolve(root, process.env.CARGO_TARGET_DIR ?? "target"), "web");
process.chdir(import.meta.dirname);

/**
 * @param {string} command
 * @param {string[]} flags
 * @param {string[]} rustflags
 */
function cargo(command, flags, rustflags = []) {
  return execFileSync("cargo", [command, "--locked", ...flags], {
    env: {
      ...process.env,
      CARGO_TARGET_DIR: targets,
      CARGO_ENCODED_RUSTFLAGS: rustflags.join("\x1f"),
    },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
}

/** The licences of the other people's crates that the wasm file is built from. */
function notices() {
  const flags = ["-p", "treeherd-web", "--target", TARGET, "-e", "normal,no-proc-macro"];
  const used = new Set(cargo("tree", [...flags, "--prefix", "none"]).match(/^\S+ v\S+/gm));
  /** @type {{ packages: Record<"name" | "version" | "source" | "license" | "manifest_path", string>[] }} */
  const all = JSON.parse(cargo("metadata", ["--format-version", "1", "--filter-platform", TARGET]));
  /** @type {Map<string, string[]>} */
  const cratesByText = new Map();
  for (const { name, version, source, license, manifest_path } of all.packages) {
    if (!source || !used.has(`${name} v${version}`)) continue;
    const folder = dirname(manifest_path);
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copy|notice)/i.test(file));
    const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
    for (const text of texts.length ? texts : [`Licensed under ${license}.`]) {
      cratesByText.set(text, [...(cratesByText.get(text) ?? []), `${name} ${version}`]);
    }
  }
  return [...cratesByText]
    .map(([text, crates]) => `== ${crates.join(", ")}\n\n${text}\n`)
    .join("\n");
}

cargo(
  "build",
  ["-p", "treeherd-web", "--profile", "web", "--target", TARGET],
  [
    "-Ctarget-feature=+simd128",
    // What the compiler needs for the deepest tree: see docs/limits.md.
    `-Clink-arg=-zstack-size=${2 << 20}`,
    // Panic messages name source files, and should not name the builder's folders.
    `--remap-path-prefix=${homedir()}=~`,
  ],
);
const wasm = join(targets, TARGET, "web/treeherd_web.wasm");
cargo("run", ["-p", "treeherd-web-bindgen", "--", wasm, "generated"]);

rmSync("dist", { recursive: true, force: true });
if (!existsSync("node_modules")) execSync("npm ci", { stdio: "inherit" });
execSync("npm exec --no -- tsc", { stdio: "inherit" });
for (const file of ["treeherd.js", "treeherd_bg.wasm"]) cpSync(`generated/${file}`, `dist/${file}`);
writeFileSync("dist/NOTICES.txt", notices());
