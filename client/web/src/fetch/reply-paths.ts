// How the replies for one object's slices reach the viewer.
import {at, type Bytes, digestOf, fromHex} from '../protocol/bytes.ts';
import {type Context, POLL_SECONDS} from './context.ts';
import type {DomainSession} from './domain-session.ts';
import type {MachineSession} from './machine-session.ts';
import {awaitReply} from './poller.ts';
import {Changes, each, type Fork, scope} from './tasks.ts';

// How long a server holds a request that comes early, and so time enough for it to say that its port is full.
const EARLY_SECONDS = 1;
const EARLY_LIMIT = 4;

export interface ReplyPath {
  // Asks for what has not come of a slice that is due.
  fetch(slice: number, signal: AbortSignal): Promise<void>;

  // Starts tasks that take replies before they are due.
  collectEarly(fork: Fork, signal: AbortSignal): void;
}

// Stores a reply, which stands for these domains', and then has it acknowledged.
export type Take = (slice: number, reply: Bytes, from: [DomainSession, MachineSession][]) => Promise<void>;

export const capabilityOf = (secret: string) => digestOf(fromHex(secret));

// The first domain sends the XOR of its own reply and the second's, which is under a mask that the first cannot lift.
export function relayedReplies(context: Context, domains: DomainSession[], take: Take): ReplyPath {
  const relay = at(domains, 0);
  const masker = at(domains, 1);
  return {
    async fetch(slice, signal) {
      // The relay may hold the request, and then be held by the masker.
      const ask = () => relay.holderOf(slice).poll(slice, signal, 3 * POLL_SECONDS, {machine: masker.holderOf(slice), capability: capabilityOf(masker.secret)});
      await take(slice, await awaitReply(context, slice, ask, signal), domains.map((domain) => [domain, domain.holderOf(slice)]));
    },
    collectEarly() {},
  };
}

// Each domain's replies are collected by themselves: when they are due, or before, as docs/reference/protocol.md has it.
export class DirectReplies implements ReplyPath {
  readonly #context: Context;
  readonly #part: number;
  readonly #domains: DomainSession[];
  readonly #take: Take;
  readonly #changes = new Changes();

  // By domain, the slice that is being asked for early.
  readonly #early = new Map<DomainSession, number>();
  #due = 0;

  constructor(context: Context, part: number, domains: DomainSession[], take: Take) {
    this.#context = context;
    this.#part = part;
    this.#domains = domains;
    this.#take = take;
  }

  async fetch(slice: number, parent: AbortSignal): Promise<void> {
    this.#due++;
    // One domain's failure ends the others' waiting.
    await scope(parent, (signal, fork) => each(this.#domains, (domain) => {
      const fetching = this.#fetchFrom(domain, slice, signal);
      fork(() => fetching);
      return fetching;
    }));
    this.#due--;
    this.#changes.announce();
  }

  async #fetchFrom(domain: DomainSession, slice: number, signal: AbortSignal): Promise<void> {
    await this.#changes.until(() => this.#early.get(domain) !== slice, signal);
    if (domain.placement.needs(slice)) {
      const reply = await awaitReply(this.#context, slice, () => domain.holderOf(slice).poll(slice, signal), signal);
      await this.#take(slice, reply, [[domain, domain.holderOf(slice)]]);
    }
  }

  collectEarly(fork: Fork, signal: AbortSignal): void {
    for (const domain of this.#context.pacer.pace > 1 ? this.#domains : []) {
      fork(() => this.#collectFrom(domain, signal));
    }
  }

  async #collectFrom(domain: DomainSession, signal: AbortSignal): Promise<void> {
    const {pacer, progress, environment: {clock}} = this.#context;
    const {placement} = domain;
    let surveyAt = -Infinity;
    await this.#changes.until(() => progress.has(this.#part, 0), signal);
    while (placement.firstNeeded() !== undefined) {
      await this.#changes.until(() => this.#due === 0, signal);
      await pacer.awaitTick(signal);
      const first = placement.firstNeeded();
      if (first === undefined || this.#due > 0) {
        continue;
      }
      const inHand = pacer.secondsUntil(this.#part, first);
      const ready = placement.firstReady();
      if (ready !== first && clock.now() >= surveyAt) {
        surveyAt = clock.now() + Math.max(pacer.stepSeconds, inHand / 8);
        await domain.holderOf(first).survey(signal);
      } else if (ready !== undefined && (ready === first || inHand > pacer.stepSeconds + EARLY_SECONDS)) {
        await this.#askEarly(domain, ready, signal);
      } else {
        await clock.sleep(pacer.stepSeconds / 2, signal);
      }
    }
  }

  // One attempt. Whatever goes wrong is left to the heartbeats, and to the request that is made when the slice is due.
  async #askEarly(domain: DomainSession, slice: number, signal: AbortSignal): Promise<void> {
    const holder = domain.holderOf(slice);
    this.#early.set(domain, slice);
    const poll = await holder.poll(slice, signal, EARLY_LIMIT);
    if (poll.is === 'ready') {
      await this.#take(slice, poll.reply, [[domain, holder]]);
    } else {
      domain.placement.readyAt(holder.id, () => false);
    }
    this.#early.delete(domain);
    this.#changes.announce();
  }
}
