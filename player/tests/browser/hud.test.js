// The HUD's DOM on its own, fed the patches that a game would send.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { browserTest, until } from "./rig/index.js";
import { HOSTILE, openModule } from "./services-rig.js";

const SLIDE = { offset: [40, 0], scale: 1, opacity: 0, seconds: 600, delay: 0 };

/** A node, with its children inside it. */
const node = (id, kind, fields = {}, ...inside) => ({ id, kind, ...fields, inside });
const button = (id, label, fields) => node(id, "button", { label, style: [{ solid: true }, { height: { px: 30 } }], ...fields });
const field = (id, text, edit = 0) => node(id, { field: { lines: 1 } }, { label: "Name", text, edit, style: [{ solid: true }] });
const panel = (id, { modal = false, disabled = false }, ...inside) =>
  node(id, { layer: { modal } }, { disabled }, node(id + 1, "box", { label: `Panel ${id}` }, ...inside));

const BLANK = { text: "", label: "", placeholder: "", style: [], disabled: false, measured: false, edit: 0 };
const flatten = ({ inside, ...own }) => [{ ...BLANK, ...own, children: inside.map(({ id }) => id) }, ...inside.flatMap(flatten)];

async function openHud(t, context) {
  const tab = await openModule(t, "Hud", { context: { viewport: { width: 400, height: 600 }, ...context } });
  await tab.page.waitForFunction(() => !window.game.firstChild.style.visibility);
  await tab.page.evaluate(() => {
    window.sceneKeys = [];
    window.game.onkeydown = window.game.onkeyup = ({ type, code }) => void window.sceneKeys.push(`${type} ${code}`);
    window.game.focus();
  });
  let shown = [];
  return Object.assign(tab, {
    show(...panels) {
      const set = flatten(node(0, "box", {}, ...panels));
      const remove = shown.filter((id) => !set.some((node) => node.id === id));
      shown = set.map(({ id }) => id);
      return tab.apply({ patch: { set, remove } });
    },
    focused: () => tab.page.evaluate(() => window.game.firstChild.shadowRoot.activeElement?.ariaLabel),
    animations: () => tab.page.evaluate(() => window.game.firstChild.shadowRoot.getAnimations().length),
  });
}

browserTest("nodes lie where a window puts them, whatever the site's style", async (t) => {
  const { places, nodes } = JSON.parse(readFileSync(new URL("./hud-layout.json", import.meta.url), "utf8"));
  const tab = await openHud(t);
  await tab.page.addStyleTag({ content: "body { font: 40px/3 serif } button, p { padding: 50px !important }" });
  await tab.apply({ patch: { set: nodes, remove: [] } });
  const found = new Map((await tab.replies()).map(({ placed: [id, { min, max }] }) => [id, [...min, ...max]]));
  assert.equal(found.size, Object.keys(places).length);
  for (const { id, label } of nodes.filter(({ measured }) => measured)) {
    const near = places[label].every((edge, at) => Math.abs(edge - found.get(id)[at]) <= 1);
    assert.ok(near, `${label} is at ${found.get(id)}, and in a window at ${places[label]}`);
  }
  assert.equal(await tab.page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length), 1);
});

browserTest("panels keep to the safe area, and a measured node follows a resize", async (t) => {
  const tab = await openHud(t);
  const session = await tab.page.context().newCDPSession(tab.page);
  await session.send("Emulation.setSafeAreaInsetsOverride", { insets: { top: 40, left: 10, bottom: 20, right: 0 } });
  await tab.show(node(1, { layer: { modal: false } }, {}, node(2, "box", { measured: true, style: [{ grow: 1 }] })));
  await tab.page.setViewportSize({ width: 300, height: 200 });
  await until("the new place", async () => (await tab.replies()).length > 1);
  assert.deepEqual((await tab.replies()).map(({ placed }) => placed[1]), [
    { min: [10, 40], max: [400, 580] },
    { min: [10, 40], max: [300, 180] },
  ]);
});

browserTest("hostile text stays text wherever it is put", async (t) => {
  const tab = await openHud(t);
  const words = { text: HOSTILE, label: HOSTILE, placeholder: HOSTILE };
  const kinds = ["box", "text", "heading", "button", { icon: { filled: true } }, { image: 1 }, { field: { lines: 2 } }];
  await tab.show(panel(1, {}, ...kinds.map((kind, at) => node(10 + at, kind, words))));
  assert.equal(await tab.page.getByRole("heading").textContent(), HOSTILE);
  assert.equal(await tab.page.getByRole("textbox").inputValue(), HOSTILE);
  assert.equal(await tab.page.locator("b, [src], [onerror]").count(), 0);
});

browserTest("a screen reader finds every control, and the keyboard works them without reaching the scene", async (t) => {
  const tab = await openHud(t);
  const slider = node(12, { slider: { value: 2, min: 0, max: 9, step: 1 } }, { label: "Size", style: [{ height: { px: 9 } }] });
  const toggle = node(11, { toggle: true }, { label: "Sound" });
  const progress = node(14, { progress: 0.25 }, { label: "Won" });
  await tab.show(panel(1, {}, button(10, "Go"), toggle, slider, field(13, ""), progress, button(15, "Undo", { disabled: true })));
  assert.deepEqual((await tab.page.getByRole("group").ariaSnapshot()).split("\n").map((line) => line.trim()), [
    '- group "Panel 1":',
    '- button "Go"',
    '- switch "Sound" [checked]',
    '- slider "Size": "2"',
    '- textbox "Name"',
    '- progressbar "Won"',
    '- button "Undo" [disabled]',
  ]);
  await tab.page.keyboard.press("Tab");
  await tab.page.evaluate(() => (window.sceneKeys.length = 0));
  for (const key of "Enter Tab Space Tab ArrowRight Tab a Enter Tab Enter".split(" ")) await tab.page.keyboard.press(key);
  const replies = [{ press: 10 }, { press: 11 }, { slide: [12, 3, 1] }, { type: [13, "a", 1] }, { press: 13 }];
  assert.deepEqual([await tab.replies(), await tab.page.evaluate(() => window.sceneKeys)], [replies, []]);

  await tab.page.getByRole("button", { name: "Go" }).click();
  await tab.page.keyboard.press("Space");
  assert.deepEqual(await tab.page.evaluate(() => window.sceneKeys), ["keydown Space", "keyup Space"]);
});

browserTest("an arrow gives the keyboard back to the scene, except in a modal panel", async (t) => {
  const tab = await openHud(t);
  await tab.show(panel(1, {}, button(10, "Hint")));
  for (const key of ["Tab", "ArrowDown", "Enter"]) await tab.page.keyboard.press(key);
  const heard = (await tab.page.evaluate(() => window.sceneKeys)).slice(-4);
  assert.deepEqual([await tab.replies(), heard], [[], ["keydown ArrowDown", "keyup ArrowDown", "keydown Enter", "keyup Enter"]]);
  await tab.page.keyboard.press("Tab");
  assert.equal(await tab.focused(), "Hint");

  await tab.show(panel(3, { modal: true }, button(20, "Close", { style: [{ focus: true }] })));
  await tab.page.keyboard.press("ArrowDown");
  assert.equal(await tab.focused(), "Close");
});

browserTest("a held key stays with whoever took its press", async (t) => {
  const tab = await openHud(t);
  const asking = (id) => panel(3, { modal: true }, button(id, "Retry", { style: [{ focus: true }] }));
  const holdEnterThrough = async (...panels) => {
    for (const shown of panels) {
      await tab.show(shown);
      await tab.page.keyboard.down("Enter");
    }
    await tab.page.keyboard.up("Enter");
    return [await tab.replies(), await tab.page.evaluate(() => window.sceneKeys)];
  };
  assert.deepEqual(await holdEnterThrough(asking(20), asking(21), panel(1, {})), [[{ press: 20 }], []]);
  const scenes = ["keydown Enter", "keydown Enter", "keyup Enter"];
  assert.deepEqual(await holdEnterThrough(panel(1, {}), asking(22)), [[{ press: 20 }], scenes]);
});

browserTest("a field keeps its focus and the player's newer text through patches", async (t) => {
  const tab = await openHud(t);
  await tab.show(panel(1, {}, button(10, "One"), field(11, "")));
  const input = tab.page.getByRole("textbox");
  await input.pressSequentially("abc");
  await tab.show(panel(1, {}, field(11, "a", 1), button(12, "Two"), button(10, "One")));
  await tab.page.keyboard.type("d");
  assert.equal(await input.inputValue(), "abcd");
  await tab.show(panel(1, {}, field(11, "ABCD", 4)));
  assert.deepEqual([await input.inputValue(), await tab.focused()], ["ABCD", "Name"]);
});

browserTest("a modal panel takes the focus and gives it back", async (t) => {
  const tab = await openHud(t);
  const under = (disabled) => panel(1, { disabled }, button(10, "Open"));
  await tab.show(under(false));
  await tab.page.keyboard.press("Tab");
  await tab.show(under(true), panel(3, { modal: true }, button(20, "Close")));
  assert.equal(await tab.focused(), "Panel 3");
  await tab.page.keyboard.press("Tab");
  assert.equal(await tab.focused(), "Close");
  await tab.show(under(false));
  assert.equal(await tab.focused(), "Open");

  await tab.page.evaluate(() => document.activeElement.blur());
  await tab.show(under(true), panel(3, { modal: true }, button(20, "Close", { style: [{ focus: true }] })));
  assert.equal(await tab.focused(), undefined, "a game in a site takes no focus that it did not have");
});

for (const reducedMotion of ["no-preference", "reduce"]) {
  browserTest(`a card slides with no animation-frame callback, with ${reducedMotion} for motion`, async (t) => {
    const tab = await openHud(t, { reducedMotion });
    await tab.page.evaluate(() => (window.requestAnimationFrame = () => console.error("asked for a frame")));
    const rule = (id) => panel(1, {}, node(id, "text", { text: `Rule ${id}`, style: [{ enter: SLIDE }, { exit: SLIDE }] }));
    const finish = () => window.game.firstChild.shadowRoot.getAnimations().forEach((it) => it.finish());
    await tab.show(rule(10));
    await tab.page.evaluate(finish);
    await tab.show(rule(11));
    const moving = reducedMotion === "reduce" ? [0, ["Rule 11"]] : [2, ["Rule 10", "Rule 11"]];
    assert.deepEqual([await tab.animations(), await tab.page.locator("p").allTextContents()], moving);
    await tab.page.evaluate(finish);
    assert.deepEqual([await tab.page.locator("p").allTextContents(), tab.complaints()], [["Rule 11"], []]);
  });
}

browserTest("an image shows its own pixels with no filter, and destroying leaves nothing", async (t) => {
  const tab = await openHud(t);
  await tab.show(panel(1, {}, node(10, { image: 1 }, { label: "Gem", style: [{ height: { px: 20 } }] })));
  await tab.apply({ image: { id: 1, size: [2, 1] } }, [255, 128, 0, 255, 255, 128, 0, 255]);
  const image = tab.page.getByRole("img", { name: "Gem" });
  await until("the image", () => image.evaluate((it) => it.naturalWidth));
  const { width, height, at } = await tab.picture(image);
  assert.deepEqual([width, height, at(0.5, 0.5)], [40, 20, [255, 128, 0]]);
  assert.equal(await image.evaluate((it) => getComputedStyle(it).filter), "none");

  await tab.apply({ font: { id: 2, bold: false } }, [1, 2, 3]);
  await until("the warning", () => tab.complaints().some((text) => text.includes("font of the HUD is damaged")));
  await tab.page.evaluate(() => window.service.destroy());
  assert.equal(await tab.page.evaluate(() => window.game.childElementCount + document.fonts.size), 0);
});

browserTest("a pulse plays its beats by itself, undisturbed by patches, then holds still", async (t) => {
  const tab = await openHud(t);
  const beat = { ...SLIDE, opacity: 1, seconds: 100 };
  const heart = (text) => panel(1, {}, node(10, "text", { text, style: [{ pulse: [beat, 3] }] }));
  const leftAt = (seconds) =>
    tab.page.locator("p").evaluate((it, seconds) => {
      if (seconds) Object.assign(it.getAnimations()[0], { playbackRate: 1e-6, currentTime: seconds * 1000 });
      return Math.round(it.getBoundingClientRect().left);
    }, seconds);
  await tab.show(heart("One"));
  assert.equal(await leftAt(250), 40);
  await tab.show(heart("Two"));
  assert.deepEqual([await leftAt(), await leftAt(350), await tab.animations()], [40, 0, 0]);
});
