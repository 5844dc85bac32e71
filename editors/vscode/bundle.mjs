// Writes dist/: the extension, its drawing, and the licences of the libraries that are in them.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const { metafile } = buildSync({
  entryPoints: ["src/extension.ts", "webview/drawing.ts", "webview/drawing.css"],
  entryNames: "[name]",
  outdir: "dist",
  platform: "node",
  external: ["vscode"],
  bundle: true,
  minify: true,
  metafile: true,
});

const inputs = Object.keys(metafile.inputs);
const libraries = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/[^/]+/) ?? []));
const notices = [...libraries].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file`);
  return `== ${folder.split("/").at(-1)}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
});
writeFileSync("dist/licences.txt", notices.join("\n"));
