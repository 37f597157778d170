// Where a lab's controls stand: an index for each. In the address, it reads ?pla.update=3.

export class Position {
  constructor(lab, { controls, frames }, player) {
    Object.assign(this, { lab, controls, frames, player });
    this.reset();
  }

  reset() {
    this.at = Object.fromEntries(Object.entries(this.controls).map(([key, { start }]) => [key, start]));
  }

  frame(changes = {}) {
    return this.frames[Object.values({ ...this.at, ...changes }).join()];
  }

  word(key) {
    return this.controls[key].words[this.at[key]];
  }

  /** The last index of a control. A player's run may end early, depending on the other controls. */
  last(key) {
    return this.controls[key].words.findLastIndex((_, i) => key !== this.player || this.frame({ [key]: i }));
  }

  set(key, index) {
    this.at[key] = index;
    if (!this.frame()) this.at[this.player] = this.last(this.player);
  }

  move(key, steps) {
    this.set(key, Math.max(0, this.at[key] + steps));
  }

  /** Take the values in an address. One that the lab does not have leaves the default. */
  read(url) {
    for (const [key, { words }] of Object.entries(this.controls)) {
      const index = words.indexOf(url.searchParams.get(`${this.lab}.${key}`));
      if (index >= 0) this.at[key] = index;
    }
    if (!this.frame()) this.at[this.player] = this.controls[this.player].start;
  }

  write(url) {
    for (const [key, { start }] of Object.entries(this.controls)) {
      if (this.at[key] === start) url.searchParams.delete(`${this.lab}.${key}`);
      else url.searchParams.set(`${this.lab}.${key}`, this.word(key));
    }
    return url;
  }
}
