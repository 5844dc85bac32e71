import assert from "node:assert/strict";
import test from "node:test";
import { open } from "./support.mjs";

for (const [width, height, colorScheme] of /** @type {const} */ ([
  [1280, 800, "light"],
  [390, 844, "dark"],
  [640, 400, "light"],
])) {
  test(`all fits in ${width}x${height}, and reduced motion begins paused`, async (t) => {
    const page = await open(t, { viewport: { width, height }, colorScheme });
    assert.equal(await page.innerText("#pause"), "Play");
    for (const selector of ["#share", "#editor", "#status", "canvas", "#restart", "#figures"]) {
      const box = (await page.locator(selector).boundingBox()) ?? assert.fail(selector);
      const fits = box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height + 1;
      assert.ok(fits, `${selector} is at ${JSON.stringify(box)}`);
    }
    await page.screenshot({ path: `screenshots/${width}.png` });
    await page.click("canvas");
    await page.frameLocator("#replay").getByRole("treeitem").first().waitFor();
    await page.screenshot({ path: `screenshots/${width}-why.png` });
  });
}
