// The requests that stream one object: leases, queries, the key, and then the replies for each slice, by when it is due.
import {at, range} from '../protocol/bytes.ts';
import {isFailure} from '../protocol/failure.ts';
import type {Context} from './context.ts';
import {under} from './deployment.ts';
import {DomainSession} from './domain-session.ts';
import {DirectReplies, type ReplyPath, relayedReplies, type Take} from './reply-paths.ts';
import {Retry} from './retry.ts';
import {Changes, each, type Fork, scope} from './tasks.ts';

// Chunks that may be under way beyond those of the startup delay.
const EXTRA_WINDOW = 4;

// Without TLS a browser speaks HTTP/1.1, on six connections to a machine. One is left for heartbeats and one for early requests.
const PLAIN_WINDOW = 4;

export class ObjectFetch {
  readonly #context: Context;
  readonly #part: number;
  readonly #domains: DomainSession[];
  readonly #path: ReplyPath;
  readonly #changes = new Changes();
  #underWay = 0;
  #beingTaken = 0;

  constructor(context: Context, part: number) {
    this.#context = context;
    this.#part = part;
    this.#domains = range(context.collection.layout.domains).map((number) => new DomainSession(context, part, number));
    this.#path = context.signed.manifest.mode === 'relay'
      ? relayedReplies(context, this.#domains, this.#take)
      : new DirectReplies(context, part, this.#domains, this.#take);
  }

  readonly #take: Take = async (slice, reply, from) => {
    const {progress, signed: {digest}} = this.#context;
    const numbers = from.map(([domain]) => domain.number);
    const arrival = {is: 'reply', digest, part: this.#part, slice, domain: at(numbers, 0)} as const;
    this.#beingTaken++;
    await progress.keep(arrival, reply, numbers);
    const acknowledging = each(from, ([, machine]) => machine.received(slice));
    this.#context.arrived(arrival, from.length === 1 && this.#domains.every(({placement}) => placement.allReady()));
    await acknowledging;
    this.#beingTaken--;
    this.#changes.announce();
  };

  // askedForAll hears when its last slice has been asked for.
  async run(parent: AbortSignal, askedForAll: () => void): Promise<void> {
    const {admission, outages, environment: {clock}} = this.#context;
    const domains = this.#domains;
    try {
      await scope(parent, async (signal, fork) => {
        for (const step of ['reserve', 'commit'] as const) {
          // A new viewer takes no for an answer, and one in mid-film does not.
          const retry = admission.granted ? outages.retry(clock) : new Retry(clock, 0);
          await retry.insist(() => each(domains, (domain) => domain[step](signal)), signal);
        }
        admission.grant();
        const key = this.#fetchKey(signal);
        fork(() => key);
        fork(() => this.#askWhenDue(fork, signal).then(askedForAll));
        this.#path.collectEarly(fork, signal);
        for (const domain of domains) {
          fork(() => domain.keepInTouch(signal));
        }
        await this.#changes.until(() => this.#beingTaken === 0 && domains.every(({placement}) => placement.firstNeeded() === undefined), signal);
        await key;
      });
    } catch (error) {
      await each(domains, (domain) => domain.leave(admission.granted && !isFailure(error, 'CANCELLED') ? 'park' : 'cancel'));
      throw error;
    }
    askedForAll();
    // A machine that was given up for lost may still hold something.
    await each(domains.filter(({placement}) => placement.moved), (domain) => domain.leave('cancel'));
  }

  // A retry repeats the same bytes, so it is not counted again.
  async #fetchKey(signal: AbortSignal): Promise<void> {
    const {progress, deployment, signed: {manifest, digest}, outages, environment: {clock}} = this.#context;
    if (progress.hasKey(this.#part)) {
      return;
    }
    const {collection, parts} = progress.sessions.order;
    const {key: body, keyAnswerBytes: maxBytes} = at(parts, this.#part);
    const headers = {'Popcorn-Collection': String(collection), 'Popcorn-Batch': '1', 'Popcorn-Viewing': String(this.#part === 0 ? parts.length : 0)};
    const answer = await outages.retry(clock).insist(() => deployment.askKeyServers((server) =>
      server.expect(200, server.authorised({method: 'POST', path: under(manifest, 'keys'), headers, body, maxBytes}), signal)), signal);
    const arrival = {is: 'key', digest, part: this.#part} as const;
    await progress.keep(arrival, answer, [0]);
    this.#context.arrived(arrival, false);
  }

  async #askWhenDue(fork: Fork, signal: AbortSignal): Promise<void> {
    const {collection: {layout, timetable}, pacer, progress, deployment, environment: {clock}} = this.#context;
    const plain = deployment.service.domains.some(({machines}) => Object.values(machines).some((origin) => origin.startsWith('http:')));
    const window = plain ? PLAIN_WINDOW : Math.ceil(timetable.startup_delay_seconds / pacer.stepSeconds) + EXTRA_WINDOW;
    for (const slice of range(layout.slices)) {
      if (!progress.has(this.#part, slice)) {
        await clock.sleep(pacer.secondsUntil(this.#part, slice), signal);
        await this.#changes.until(() => this.#underWay < window, signal);
      }
      if (!progress.has(this.#part, slice)) {
        pacer.asking(this.#part, slice);
        this.#underWay++;
        fork(async () => {
          await this.#path.fetch(slice, signal);
          this.#underWay--;
          this.#changes.announce();
        });
      }
    }
  }
}
