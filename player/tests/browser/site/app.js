import { StrictMode, createElement, useEffect, useRef } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { mount } from "/games/one/becalm.js";

/** The mounted games, by their elements' ids. */
window.games = {};

function Game({ id, options }) {
  const element = useRef(null);
  useEffect(() => {
    const game = mount(element.current, { threads: 2, poolTimeout: 120, ...options });
    window.games[id] = game;
    return () => game.destroy();
  }, [id, options]);
  return createElement("div", { id, ref: element, style: { width: 128 } });
}

const root = createRoot(document.getElementById("root"));

/** Shows a game for each id, with those options, and waits for them to start. */
window.show = (games) => {
  window.games = {};
  const elements = Object.entries(games).map(([id, options]) => createElement(Game, { key: id, id, options }));
  flushSync(() => root.render(createElement(StrictMode, null, elements)));
  return Promise.all(Object.values(window.games).map((game) => game.ready));
};
