// The markup of the drawing's page. What a user wrote reaches it only in messages.

import { Uri, type Webview } from "vscode";

export function loadPage(webview: Webview, extension: Uri): void {
  const dist = Uri.joinPath(extension, "dist");
  const url = (file: string) => webview.asWebviewUri(Uri.joinPath(dist, file));
  const own = webview.cspSource;
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  webview.html = `<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy"
    content="default-src 'none'; base-uri 'none'; script-src ${own}; style-src ${own}">
  <link rel="stylesheet" href="${url("drawing.css")}">
  <title>Drawing</title>
</head>
<body>
  <header>
    <select id="trees" aria-label="Tree"></select>
    <button id="zoom-out" aria-label="Zoom out" title="Zoom out">−</button>
    <output id="zoom" aria-label="Zoom">100%</output>
    <button id="zoom-in" aria-label="Zoom in" title="Zoom in">+</button>
    <button id="fit" title="Fit the whole tree">Fit</button>
  </header>
  <main id="canvas"></main>
  <p id="stale" role="status"></p>
  <script src="${url("drawing.js")}"></script>
</body>
</html>`;
}
