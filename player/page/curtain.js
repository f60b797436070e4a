// What the player sees in place of a game: progress, or why there is no game.

export class Curtain {
  #container;
  #host = document.createElement("div");
  #panel = document.createElement("section");
  #title = document.createElement("h1");
  #progress = document.createElement("progress");
  #detail = document.createElement("pre");

  /** @param {HTMLElement} container */
  constructor(container) {
    this.#container = container;
    const style = document.createElement("link");
    Object.assign(style, { rel: "stylesheet", href: new URL("./curtain.css", import.meta.url).href });
    this.#panel.append(this.#title, this.#progress, this.#detail);
    this.#host.attachShadow({ mode: "open" }).append(style, this.#panel);
  }

  /**
   * Shows work that is going on.
   * @param {string} title
   * @param {number | string} state How much is done from 0 to 1, or what is being done.
   */
  wait(title, state) {
    this.#show("status", title, typeof state === "string" ? state : "");
    if (typeof state === "number") this.#progress.value = state;
    else this.#progress.removeAttribute("value");
  }

  /**
   * Shows a message that stays.
   * @param {string} title
   * @param {string} detail
   */
  tell(title, detail) {
    this.#show("alert", title, detail);
  }

  lift() {
    this.#host.remove();
  }

  /** @type {(role: string, title: string, detail: string) => void} */
  #show(role, title, detail) {
    this.#panel.setAttribute("role", role);
    this.#title.textContent = title;
    this.#detail.textContent = detail;
    if (!this.#host.parentNode) this.#container.append(this.#host);
  }
}
