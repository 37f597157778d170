// Loads each lab as it nears the screen. The build has drawn every position; this shows one.

import { Position } from "./position.js";

const PLAY_PAUSE = 450; // milliseconds between steps
const LINK_PAUSE = 300; // browsers refuse to change the address many times a second

class Lab {
  constructor(element, data) {
    this.element = element;
    this.pieces = data.pieces;
    this.player = this.find(".player")?.dataset.control;
    this.position = new Position(element.dataset.lab, data, this.player);
    this.position.read(new URL(location.href));

    element.addEventListener("input", ({ target }) => {
      this.act(() => this.position.set(controlOf(target), Number(target.value)));
    });
    element.addEventListener("click", ({ target }) => {
      const button = target.closest("button[data-action], button[data-flip]");
      if (button) this.press(button);
    });
    element.addEventListener("fullscreenchange", () => {
      const words = document.fullscreenElement ? "Leave full screen" : "Full screen";
      this.find("[data-action=enlarge]").textContent = words;
    });
    this.find("[data-action=enlarge]").hidden = !document.fullscreenEnabled;
    for (const fieldset of element.querySelectorAll("fieldset")) fieldset.disabled = false;
    this.show();
    element.classList.add("live");
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  press(button) {
    const { position } = this;
    const { action, flip } = button.dataset;
    if (action === "enlarge") {
      return document.fullscreenElement ? document.exitFullscreen() : this.element.requestFullscreen();
    }
    if (flip) {
      const key = this.find(".flips").dataset.control;
      this.act(() => position.set(key, position.at[key] ^ (1 << flip)));
      return this.find(`[data-flip="${flip}"]`).focus({ preventScroll: true });
    }
    const key = controlOf(button);
    const wasPlaying = this.playing;
    const actions = {
      reset: () => position.reset(),
      draw: () => position.set(key, (position.at[key] + 1) % (position.last(key) + 1)),
      rewind: () => position.set(key, 0),
      back: () => position.move(key, -1),
      step: () => position.move(key, +1),
      play: () => wasPlaying || this.play(),
    };
    this.act(actions[action]);
  }

  /** Whatever the reader does stops the playing, and is then shown and put in the address. */
  act(change) {
    this.stop();
    change();
    this.show();
    this.link();
  }

  play() {
    const { position, player } = this;
    const ended = () => position.at[player] === position.last(player);
    if (ended()) position.set(player, 0);
    this.playing = setInterval(() => {
      position.move(player, +1);
      if (ended()) this.stop();
      this.show();
      this.link();
    }, PLAY_PAUSE);
  }

  stop() {
    clearInterval(this.playing);
    this.playing = null;
  }

  link() {
    clearTimeout(this.linking);
    this.linking = setTimeout(() => {
      const url = this.position.write(new URL(location.href));
      url.hash = this.element.id;
      history.replaceState(history.state, "", url);
    }, LINK_PAUSE);
  }

  show() {
    const [picture, readout] = this.position.frame().map((part) => part.map((n) => this.pieces[n]).join(""));
    this.find(".lab-picture").innerHTML = picture;
    this.find(".lab-readout").innerHTML = readout;
    this.find(".lab-readout").ariaBusy = Boolean(this.playing); // or every step would be read aloud
    for (const control of this.element.querySelectorAll("[data-control]")) this.showControl(control);
  }

  showControl(control) {
    const key = control.dataset.control;
    const index = this.position.at[key];
    const word = this.position.word(key).replace(/^-/, "−");
    const update = (selector, properties) => Object.assign(control.querySelector(selector) ?? {}, properties);
    update("[type=range]", { max: this.position.last(key), value: index, ariaValueText: word });
    update(`[type=radio][value="${index}"]`, { checked: true });
    update(".value", { textContent: word });
    update("[data-action=play]", { textContent: this.playing ? "Pause" : "Play" });
  }
}

function controlOf(element) {
  return element.closest("[data-control]")?.dataset.control;
}

async function start(element) {
  if (!waiting.delete(element)) return;
  try {
    const response = await fetch(new URL(`${element.dataset.lab}.json`, import.meta.url));
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    new Lab(element, await response.json());
  } catch (error) {
    const notice = element.querySelector(".lab-readout p");
    notice.textContent = `This is a still picture, because the lab could not load (${error.message}).`;
  }
}

const waiting = new Set(document.querySelectorAll(".lab"));
const nearing = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && start(entry.target)),
  { rootMargin: "600px" },
);
waiting.forEach((element) => nearing.observe(element));

// Tab can jump any distance, and would pass over controls that are not yet enabled.
addEventListener("keydown", ({ key }) => key === "Tab" && waiting.forEach(start));
