// Crowds whose nodes are not those of one `.bt` tree: of several trees, and from XML.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  click,
  debug,
  download,
  formCloses,
  runs,
  setBreakpoint,
  shows,
  submit,
} from "./live_support.mjs";
import { press, row, run, write } from "./support.mjs";

write(
  "turning.bt",
  `
  blackboard { health: int = 1000 }  event Bitten
  action Patrol  action Flee  action Rise  action Shamble  action Peck
  tree Guard { when Bitten { become Zombie } else { Patrol } }
  tree Zombie { blackboard { meals: int } when health < 500 { Flee } else { Rise  Shamble } }
  tree Hen { Peck }`,
);

const ROBOT = `<root BTCPP_format="4">
    <BehaviorTree ID="Guard">
      <ReactiveFallback>
        <Sequence _failureIf="health &gt;= 0">
          <Flee name="&lt;b&gt;run" _onSuccess="health = health - 1"/>
          <SubTree ID="Eat"/>
        </Sequence>
        <Patrol/>
      </ReactiveFallback>
    </BehaviorTree>
    <BehaviorTree ID="Eat"><Peck/></BehaviorTree>
    <BehaviorTree ID="Hen"><Peck/></BehaviorTree>
    <TreeNodesModel><Action ID="Flee"/><Action ID="Patrol"/><Action ID="Peck"/></TreeNodesModel>
  </root>`;
write("robot.xml", ROBOT);

async function find(page, action, test, slots) {
  await formCloses(page);
  await press(page, "f");
  await page.getByLabel("one that runs").selectOption(action);
  await submit(page, { "passes a test": test });
  await shows(page, "#found .slots", slots);
  await press(page, "Escape");
}

async function keeps(page, action, trees) {
  const recording = await download(page, /^Recording/);
  assert.match(run("treeherd", "why", recording, "--agent", "0"), new RegExp(`\`${action}`));
  run("treeherd", "test", await download(page, "Agent 0 as a scenario"), "--file", trees);
}

test("an agent is followed from one of a crowd's trees to another", async (test) => {
  const { page } = await debug(test, { trees: "turning.bt" });
  await setBreakpoint(page, "Rise", { test: "health == 1000" });
  await click(page, "Send Bitten");
  await click(page, "Send to agent 0");
  await shows(page, "#message", /^Agent 0 entered Rise/);
  await find(page, "Rise", "health > 0", /^0$/);
  await click(page, /^Succeed/);
  await shows(page, "#message", /^Made Rise succeed/);
  await click(page, /^Step$/);
  await runs(page, "Shamble");
  await click(page, "Set health");
  await submit(page, { health: "5" });
  await click(page, "Set Zombie.meals");
  await submit(page, { meals: "3" });
  await click(page, "Go on");
  await shows(page, "#keys", /meals private (0 → )?3/);
  await runs(page, "Flee");
  await keeps(page, "Flee", "turning.bt");
});

test("an XML element stands for the action inside it", async (test) => {
  const { page } = await debug(test, { trees: "robot.xml" });
  await setBreakpoint(page, /Flee/);
  await click(page, "Set health");
  await submit(page, { health: "-1" });
  await shows(page, "#message", /^Agent 0 entered .*Flee/);
  await find(page, "Flee", "health < 0", /^0$/);
  await click(page, /^Succeed/);
  await shows(page, "#message", /^Made Flee succeed/);
  await click(page, /^Step$/);
  await runs(page, "Peck");
  await shows(page, "#keys", /-1.0 → -2.0/);
  await row(page, "Peck").click();
  await click(page, /^Fail/);
  await shows(page, "#message", /^Made Peck fail/);
  await click(page, /^Step$/);
  await runs(page, "Patrol");
  await keeps(page, "Patrol", "robot.xml");
});

test("the handler of a TryCatch that also catches a halt can be ended", async (test) => {
  const handler = `<TryCatch catch_on_halt="true"><Peck/><Flee/></TryCatch>`;
  write("wary.xml", ROBOT.replace("<Patrol/>", `${handler}<Patrol/>`));
  const { page } = await debug(test, { trees: "wary.xml" });
  await page.locator(".row.running", { hasText: "Peck" }).click();
  await click(page, /^Fail/);
  await page.locator(".row.running", { hasText: "Flee" }).click();
  await click(page, /^Succeed/);
  await shows(page, "#message", /^Made Flee succeed/);
});
