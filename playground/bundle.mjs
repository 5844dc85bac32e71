// Writes the site to dist/, from the built package in engines/web.

import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { init, Recording } from "../engines/web/dist/index.js";

const PACKAGE = "../engines/web/dist";

process.chdir(import.meta.dirname);
rmSync("dist", { recursive: true, force: true });

/** @satisfies {import("esbuild").BuildOptions} */
const options = {
  bundle: true,
  minify: true,
  target: ["chrome123", "firefox120", "safari17.5"],
  // The package would look for its wasm file by this, but is handed it.
  define: { "import.meta.url": "location.href" },
};

const { metafile } = await build({
  ...options,
  entryPoints: [
    "src/main.ts",
    "src/worker.ts",
    "src/style/style.css",
    "src/index.html",
    "src/icon.svg",
  ],
  entryNames: "[name]",
  outdir: "dist",
  loader: { ".bt": "text", ".html": "copy", ".svg": "copy" },
  metafile: true,
});
copyFileSync(`${PACKAGE}/treeherd_bg.wasm`, "dist/treeherd.wasm");

const { outputFiles } = await build({
  ...options,
  entryPoints: ["src/replay.ts", "src/style/replay.css"],
  outdir: "dist",
  write: false,
});
const [script, style] = outputFiles.map((file) => file.text);
await init(readFileSync("dist/treeherd.wasm"));
writeFileSync("dist/replay.html", Recording.emptyPage({ script, style }));

const bundled = new Set(
  Object.values(metafile.outputs)
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
);
/** @type {(name: string, path: string) => string} */
const notice = (name, path) => `${"=".repeat(80)}\n${name}\n\n${readFileSync(path, "utf8")}`;
const notices = [
  notice("Treeherd, under either this licence or the next", "../LICENSE-MIT"),
  notice("Treeherd", "../LICENSE-APACHE"),
  ...[...bundled].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file`);
    return notice(folder.replace(/^.*node_modules\//, ""), `${folder}/${file}`);
  }),
  notice("What treeherd.wasm is built from", `${PACKAGE}/NOTICES.txt`),
];
// The byte-order mark tells a browser the encoding, whatever the host says.
writeFileSync("dist/licences.txt", `\uFEFF${notices.join("\n")}`);
