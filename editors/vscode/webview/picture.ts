// Turns the server's SVG into an element of the page, in the colors for the editor's theme.

const STYLE = /<style>([^<]*)<\/style>/;

// The page's security policy refuses a `<style>` element, so the picture's rules go here.
const sheet = new CSSStyleSheet();
document.adoptedStyleSheets = [sheet];
new MutationObserver(followTheme).observe(document.body, { attributeFilter: ["class"] });

export function parsePicture(text: string): SVGSVGElement {
  sheet.replaceSync(STYLE.exec(text)?.[1] ?? "");
  followTheme();
  const parsed = new DOMParser().parseFromString(text.replace(STYLE, ""), "image/svg+xml");
  const svg = parsed.querySelector("svg") as SVGSVGElement;
  for (const node of svg.querySelectorAll<SVGElement>(".node")) {
    node.tabIndex = 0;
    node.role = "link";
  }
  return document.adoptNode(svg);
}

/** The picture's one media rule has its dark colors. It asks the system, and not the editor. */
function followTheme(): void {
  const isLight = document.body.matches(".vscode-light, .vscode-high-contrast-light");
  for (const rule of sheet.cssRules) {
    if (rule instanceof CSSMediaRule) rule.media.mediaText = isLight ? "not all" : "all";
  }
}
