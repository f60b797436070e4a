// What the browser tests share. A test file starts with `browserTest`, and `open`s a page in each test.

export { browserTest, open, threadTimes } from "./browser.js";
export { GAME, becalm, buildGame, root, serve, startServer } from "./tool.js";
export { NEW_GAME, edit, newGame } from "./project.js";
export { Tab, until } from "./tab.js";
export { staticServer } from "./server.js";
