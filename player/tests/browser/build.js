// Builds the test game's page. Arguments go to `becalm build`, such as `--variant webgpu-threads`.

import { executablePath } from "./rig/browser.js";
import { GAME, buildGame } from "./rig/tool.js";

if (executablePath) buildGame(GAME.site, [...GAME.args, "--assets", GAME.assets, ...process.argv.slice(2)]);
