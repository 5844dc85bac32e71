// What the rankings call things, and text that reads from right to left.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, play, text, texts, write } from "./support.mjs";

test("causes are in plain words, tell uses of a subtree apart, and have units", async (t) => {
  write(
    "twice.bt",
    `instant Ping  tree T { parallel {
    Pulse
    Pulse
  } }
  tree Pulse { repeat { Ping } }`,
  );
  const page = await open(t, play("twice", "twice.bt", ["tick", "tick", "tick"]), "#view=crowd");
  const rounds = (await texts(page, "#causes th")).filter((it) => it.includes("another round"));
  assert.deepEqual(
    rounds,
    [2, 3].map(
      (line) =>
        `repeat beginning another round twice.bt:5:16 in tree Pulse, used at twice.bt:${line}:5`,
    ),
  );
  const busiest = await texts(page, "#busiest th");
  assert.equal(new Set(busiest).size, busiest.length);
  assert.match(await text(page, "section:has(#busiest)"), /^Busiest nodes Visits, and their share/);
});

test("right-to-left strings and names stay where they were written", async (t) => {
  write(
    "שלום.bt",
    `blackboard { שם: string = "אחת"  גיל: int = 1 }  event Told(א: string, ב: int)
    action אמור(א: string, ב: string, ג: int)
    let מבוגר = גיל > 2 && שם != "אחת"
    tree עץ { when מבוגר { אמור("שלום עולם", "مرحبا", 3) } else { running } }`,
  );
  const steps = ["tick", 'set שם = "שתיים"', "set גיל = 7", 'send Told("כן", 4)', "tick"];
  const page = await open(t, play("hebrew", "שלום.bt", steps), "#frame=2&node=2");

  // Outside the strings and names themselves, each character is to the right of the one before.
  const disorders = (selector) =>
    page.locator(selector).evaluateAll((elements) =>
      elements.flatMap((element) => {
        const boxes = [];
        const add = (node) => {
          if (node.localName === "bdi") return boxes.push(node.getClientRects()[0]);
          for (let at = 0; at < (node.data?.length ?? 0); at++) {
            const range = new Range();
            range.setStart(node, at);
            range.setEnd(node, at + 1);
            boxes.push(range.getClientRects()[0]);
          }
          return node.childNodes.forEach(add);
        };
        add(element);
        const isBack = (box, at, all) =>
          at > 0 && box.top < all[at - 1].bottom - 4 && box.left < all[at - 1].left;
        return boxes.filter((box) => box?.width).some(isBack) ? [element.textContent] : [];
      }),
    );
  assert.equal(await text(page, ".row .leaf:has(bdi)"), 'אמור(א: "שלום עולם", ב: "مرحبا", ג: 3)');
  assert.ok((await texts(page, ".row bdi")).includes('"שלום עולם"'));
  assert.deepEqual(
    await disorders(
      ".text, .place, #selected, dd, aside th, .value, .names span, .stretches > span",
    ),
    [],
  );
  await page.click("#show-crowd");
  assert.deepEqual(await disorders("#crowd-panes th"), []);
});
