// Estimates when a download ends. Each part begins by the clock, however soon the one before has come, so only the last can end
// early. That is expected to take as long as the quickest before it.
export class Forecast {
  readonly #parts: number;
  readonly #partSeconds: number;
  readonly #partsAtStart: number;
  #arrived: number;
  #quickest: number;

  // A part takes `partSeconds` at the plan's rate, and `shareAtStart` was stored when the download began or was resumed.
  constructor(parts: number, partSeconds: number, shareAtStart: number) {
    this.#parts = parts;
    this.#partSeconds = partSeconds;
    this.#partsAtStart = parts * shareAtStart;
    this.#arrived = this.#partsAtStart;
    this.#quickest = partSeconds;
  }

  // Hears that so much has arrived in all.
  reached(share: number, elapsed: number): void {
    this.#arrived = this.#parts * share;
    const latestWhole = Math.floor(this.#arrived + 1e-9) - 1;
    if (latestWhole >= this.#partsAtStart) {
      this.#quickest = Math.min(this.#quickest, elapsed - this.#beginning(latestWhole));
    }
  }

  // How long all of it would take at the pace that it has kept.
  secondsForAll(elapsed: number): number {
    const gained = this.#arrived - this.#partsAtStart;
    return gained > 0 ? this.#parts * elapsed / gained : Infinity;
  }

  secondsLeft(elapsed: number): number {
    const arrived = this.#arrived;
    const last = this.#parts - 1;
    // A download that has fallen behind goes on at the plan's rate.
    const untilLast = Math.max(0, this.#beginning(last) - elapsed, (last - arrived) * this.#partSeconds);
    const gained = arrived - Math.max(last, this.#partsAtStart);
    const spent = elapsed - this.#beginning(last);
    const lastSeconds = gained <= 0 ? this.#quickest : Math.min(spent / gained, spent > this.#quickest ? this.#partSeconds : this.#quickest);
    return untilLast + Math.min(1, this.#parts - arrived) * Math.max(0, lastSeconds);
  }

  #beginning(part: number): number {
    return Math.max(0, part - this.#partsAtStart) * this.#partSeconds;
  }
}
