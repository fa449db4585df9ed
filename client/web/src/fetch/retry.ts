// Paces the attempts at one request, and gives up once they have failed for long enough.
import {type Cause, type Failure, isFailure} from '../protocol/failure.ts';
import type {Clock} from '../wall/clock.ts';

// How long a failing server is waited for before a download begins, and after.
export const BRIEF_PATIENCE = 30;
const DOWNLOAD_PATIENCE = 15 * 60;

export const PAUSE = 0.25;
const LONG_PAUSE = 3;

// No attempt takes longer, so the rest of a longer gap is time for which the device slept.
const LONGEST_STEP = 120;

// Where it is less than a download's. A standby may still have a generation, and a damaged slice is pulled again.
const PATIENCE_WITH: Partial<Record<Cause, number>> = {
  GENERATION_GONE: 2, SERVER_FAULT: 60, TOKEN: BRIEF_PATIENCE, SETUP: BRIEF_PATIENCE,
  QUOTA_USED: 0, VERIFICATION: 0, STALE: 0, BLOCKS: 0, ANONYMITY: 0, REPACKED: 0, CANCELLED: 0,
};

// The requests of one download that are failing just now.
export class Outages {
  hurries = 0;
  readonly #failing = new Map<Retry, Cause>();
  readonly #changed: (cause: Cause | null) => void;

  constructor(changed: (cause: Cause | null) => void) {
    this.#changed = changed;
  }

  retry(clock: Clock): Retry {
    return new Retry(clock, DOWNLOAD_PATIENCE, this);
  }

  note(request: Retry, cause: Cause | null): void {
    const [before = null] = this.#failing.values();
    if (cause === null) {
      this.#failing.delete(request);
    } else {
      this.#failing.set(request, cause);
    }
    const [now = null] = this.#failing.values();
    if (now !== before) {
      this.#changed(now);
    }
  }
}

export class Retry {
  readonly #clock: Clock;
  readonly #patience: number;
  readonly #outages: Outages;
  #failedFor = 0;
  #alikeFor = 0;
  #last: {cause: Cause; at: number} | null = null;

  constructor(clock: Clock, patience: number, outages = new Outages(() => {})) {
    this.#clock = clock;
    this.#patience = patience;
    this.#outages = outages;
  }

  // Resolves when it is time for another attempt, or throws the failure. The first attempt's own time is not counted.
  async after(failure: Failure, signal: AbortSignal): Promise<void> {
    const {cause} = failure;
    const step = this.#last ? Math.min(this.#clock.now() - this.#last.at, LONGEST_STEP) : 0;
    this.#failedFor += step;
    this.#alikeFor = !this.#last || PATIENCE_WITH[this.#last.cause] === PATIENCE_WITH[cause] ? this.#alikeFor + step : 0;
    const outlasts = cause === 'WORK_LIMIT' && failure.waitSeconds > this.#patience;
    // Only a download that has begun outlives its tokens, and waits for them to be renewed.
    const shutOut = cause === 'TOKEN' && this.#patience < DOWNLOAD_PATIENCE;
    if (this.#failedFor >= this.#patience || this.#alikeFor >= (PATIENCE_WITH[cause] ?? Infinity) || outlasts || shutOut) {
      throw failure;
    }
    this.#last = {cause, at: this.#clock.now()};
    this.#outages.note(this, cause);
    const {hurries} = this.#outages;
    // Each attempt costs a machine that is at fault another pass.
    const eager = this.#failedFor < (cause === 'SERVER_FAULT' ? LONG_PAUSE : BRIEF_PATIENCE);
    for (let left = eager ? PAUSE : LONG_PAUSE; left > 0 && hurries === this.#outages.hurries; left -= PAUSE) {
      await this.#clock.sleep(PAUSE, signal);
    }
  }

  // Says that the last attempt was no failure.
  excuse(): void {
    this.#last = null;
    this.hide();
  }

  // Stops showing the last failure, though the next attempt may yet fail.
  hide(): void {
    this.#outages.note(this, null);
  }

  async insist<T>(step: () => Promise<T>, signal: AbortSignal): Promise<T> {
    try {
      for (;;) {
        try {
          return await step();
        } catch (error) {
          if (!isFailure(error) || signal.aborted) {
            throw error;
          }
          await this.after(error, signal);
        }
      }
    } finally {
      this.hide();
    }
  }
}
