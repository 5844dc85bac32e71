import { byId } from "./dom.ts";

const TABS = ["code", "why", "world"] as const;
export type Tab = (typeof TABS)[number];

const buttonOf = (tab: Tab) => byId(`${tab}-tab`, HTMLButtonElement);

export const isShown = (tab: Tab) => buttonOf(tab).ariaSelected === "true";

export function showTab(shown: Tab) {
  for (const tab of TABS) {
    buttonOf(tab).ariaSelected = String(tab === shown);
    buttonOf(tab).tabIndex = tab === shown ? 0 : -1;
    byId(tab, HTMLElement).hidden = tab !== shown;
  }
}

export function connectTabs() {
  TABS.forEach((tab, index) => {
    buttonOf(tab).onclick = () => showTab(tab);
    buttonOf(tab).onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const next = step && TABS.at((index + step) % TABS.length);
      if (!next) return;
      showTab(next);
      buttonOf(next).focus();
    };
  });
}
