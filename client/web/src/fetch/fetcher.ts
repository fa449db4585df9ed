// The fetching side: streams an order's parts one after another by the clock, and follows it into a new generation.
import {at, type Bytes, range} from '../protocol/bytes.ts';
import {attempt, Failure, isFailure, type Result, valueIn} from '../protocol/failure.ts';
import type {Service, Tokens} from '../protocol/link.ts';
import type {SignedManifest} from '../protocol/manifest.ts';
import {arrivalsOf, type Decoding, type Fetching, type Terms} from '../wall/wall.ts';
import type {Admission, Context} from './context.ts';
import {Deployment} from './deployment.ts';
import type {Environment} from './environment.ts';
import {ObjectFetch} from './object-fetch.ts';
import {Pacer} from './pacer.ts';
import {Progress, progressOf} from './progress.ts';
import {BRIEF_PATIENCE, Outages, Retry} from './retry.ts';
import {byLink, bySetting} from './rung.ts';
import type {Session} from './session.ts';
import {Changes, scope} from './tasks.ts';

// A part begins while the last chunks of the one before are still under way.
const PARTS_AT_ONCE = 2;

interface Download {
  id: string;
  terms: Terms;
  outages: Outages;
  signal: AbortSignal;
}

export class Fetcher implements Fetching {
  readonly #environment: Environment;
  readonly #decoding: Decoding;
  readonly #deployment: Deployment;
  readonly #running = new Map<string, {controller: AbortController; outages: Outages}>();

  constructor(service: Service, tokens: Tokens | null, environment: Environment, decoding: Decoding) {
    this.#environment = environment;
    this.#decoding = decoding;
    this.#deployment = new Deployment(service, tokens, environment, (signed) => decoding.listed(signed));
  }

  get session(): Session {
    return this.#deployment.session;
  }

  connect(): Promise<Result<void>> {
    return attempt(async () => {
      await this.#deployment.connect(new AbortController().signal);
    });
  }

  details(): Promise<Result<Bytes>> {
    return attempt(() => this.#deployment.details(new AbortController().signal));
  }

  #run(id: string, terms: Terms, work: (download: Download) => Promise<void>): Promise<Result<void>> {
    const controller = new AbortController();
    const outages = new Outages((cause) => this.#decoding.outage(id, cause));
    this.#running.set(id, {controller, outages});
    return attempt(() => work({id, terms, outages, signal: controller.signal})).finally(() => this.#running.delete(id));
  }

  start(id: string, terms: Terms): Promise<Result<void>> {
    return this.#run(id, terms, async (download) => {
      const {signal} = download;
      const environment = this.#environment;
      const {clock} = environment;
      const deployment = this.#deployment;
      const {manifest} = await deployment.known(signal);
      const rungIn = terms.bitrate === null ? await byLink(manifest, deployment, environment, signal) : bySetting(terms.bitrate);
      const began = clock.now();
      const signed = await new Retry(clock, BRIEF_PATIENCE).insist(() => deployment.latest('allowance', signal), signal);
      const rung = rungIn(signed.manifest);
      const order = valueIn(await this.#decoding.order(id, signed.digest, rung));
      const progress = await Progress.begin(id, order, rung, signed.manifest, environment);
      const admission = {
        granted: false,
        grant: () => {
          if (!admission.granted) {
            admission.granted = true;
            this.#decoding.admitted(id, clock.now() - began);
          }
        },
      };
      await this.#stream(download, progress, admission, {signed, began});
    });
  }

  // Its title has been counted, and its token may have expired, so it asks for no allowance.
  resume(id: string, terms: Terms): Promise<Result<void>> {
    return this.#run(id, terms, async (download) => {
      const progress = await Progress.load(id, this.#environment.store);
      if (progress === null) {
        throw new Failure('REPACKED', 'the record of a download has been lost');
      }
      await this.#stream(download, progress, {granted: true, grant() {}}, await this.#catchUp(download, progress));
    });
  }

  async #catchUp({id, outages, signal}: Download, progress: Progress): Promise<{signed: SignedManifest; began: number}> {
    const {clock} = this.#environment;
    const signed = await outages.retry(clock).insist(async () => {
      await this.#deployment.known(signal);
      return this.#deployment.latest('digest', signal);
    }, signal);
    if (signed.digest !== progress.sessions.order.digest) {
      await progress.follow(valueIn(await this.#decoding.order(id, signed.digest, progress.sessions.rung)), signed.manifest, this.#environment);
    }
    return {signed, began: clock.now()};
  }

  // Its first missing chunk is due at the time that it began.
  async #stream(download: Download, progress: Progress, admission: Admission, first: {signed: SignedManifest; began: number}): Promise<void> {
    const {id, terms, outages, signal} = download;
    const environment = this.#environment;
    const retry = outages.retry(environment.clock);
    for (let {signed, began} = first; ; {signed, began} = await this.#catchUp(download, progress)) {
      const collection = at(signed.manifest.collections, progress.sessions.order.collection);
      try {
        await fetchParts({
          environment, deployment: this.#deployment, signed, collection, progress, outages, admission,
          pacer: new Pacer(collection, terms, environment.clock, progress.firstMissing(), began),
          arrived: (arrival, restComputed) => this.#decoding.arrived(id, arrival, restComputed),
        }, signal);
        return;
      } catch (error) {
        if (!isFailure(error, 'GENERATION_GONE') || !admission.granted) {
          throw error;
        }
        // One machine may be ahead of the key server, or behind it, for a while.
        await retry.after(new Failure('UNREACHABLE', error.message), signal).finally(() => retry.hide());
      }
    }
  }

  async cancel(id: string): Promise<void> {
    this.#running.get(id)?.controller.abort(new Failure('CANCELLED', 'a download was stopped'));
  }

  async hurry(): Promise<void> {
    for (const {outages} of this.#running.values()) {
      outages.hurries++;
    }
  }

  async forget(id: string): Promise<void> {
    await Promise.all([progressOf(id), arrivalsOf(id)].map((prefix) => this.#environment.store.remove(prefix)));
  }
}

// Each begins one object's download time after the last, however soon that was collected.
function fetchParts(context: Context, parent: AbortSignal): Promise<void> {
  const {progress, pacer, environment: {clock}} = context;
  const changes = new Changes();
  let running = 0;
  return scope(parent, async (signal, fork) => {
    for (const part of range(progress.sessions.parts.length)) {
      if (progress.hasKey(part) && range(progress.sessions.slices).every((slice) => progress.has(part, slice))) {
        continue;
      }
      await clock.sleep(pacer.secondsUntil(part, 0), signal);
      let asked = false;
      running++;
      fork(async () => {
        await new ObjectFetch(context, part).run(signal, () => {
          asked = true;
          changes.announce();
        });
        running--;
        changes.announce();
      });
      await changes.until(() => asked && running < PARTS_AT_ONCE, signal);
    }
    await changes.until(() => running === 0, signal);
  });
}
