// When each slice of each part is asked for. A short delay is made up. After a long one the rest of the timetable moves
// back, so that the download goes on at the plan's rate and not in a burst.
import {dueAt} from '../protocol/layout.ts';
import type {Collection} from '../protocol/manifest.ts';
import type {Clock} from '../wall/clock.ts';
import type {Terms} from '../wall/wall.ts';

const PACES = [1, 2, 4, 8, 16];
const MAX_CATCH_UP = 30;

export class Pacer {
  readonly pace: number;
  readonly stepSeconds: number;
  readonly #clock: Clock;
  readonly #slices: number;
  #start: number;

  // The chunk with this number, counted through all parts, is due at that time.
  constructor({layout, timetable}: Collection, terms: Terms, clock: Clock, chunk: number, time: number) {
    this.#clock = clock;
    this.#slices = layout.slices;
    this.stepSeconds = dueAt(timetable, 1);
    this.pace = PACES.findLast((pace) => pace <= terms.pace && pace * layout.chunk_bytes / this.stepSeconds <= terms.decodingRate) ?? 1;
    this.#start = time - chunk * this.stepSeconds;
  }

  secondsUntil(part: number, slice: number): number {
    return this.#start + (part * this.#slices + slice) * this.stepSeconds - this.#clock.now();
  }

  // So that when a request is made does not follow from how soon the last was dealt with.
  awaitTick(signal: AbortSignal): Promise<void> {
    const tick = this.stepSeconds / this.pace;
    const ticks = (this.#clock.now() - this.#start) / tick;
    // A timer may run a hair before its time.
    return this.#clock.sleep((Math.floor(ticks + 0.01) + 1 - ticks) * tick, signal);
  }

  // Says that a slice is being asked for now.
  asking(part: number, slice: number): void {
    const late = -this.secondsUntil(part, slice);
    this.#start += late > MAX_CATCH_UP ? late : 0;
  }
}
