// One title's download: its orders, what is stored of it, and when it may start to play.
import type {Card} from '../backend/backend.ts';
import type {Bfv} from '../decode/bfv.ts';
import type {Catalog} from '../decode/catalog.ts';
import {drawLeg, idsOf} from '../decode/leg.ts';
import {type Stores, StreamDecoder, type Title} from '../decode/stream-decoder.ts';
import {at, hex, randomBytes} from '../protocol/bytes.ts';
import {type Cause, Failure} from '../protocol/failure.ts';
import {dueAt, hasHashLists, objectsOf} from '../protocol/layout.ts';
import type {Clock} from '../wall/clock.ts';
import {readRecord, record} from '../wall/store.ts';
import type {Arrival, Order} from '../wall/wall.ts';
import {Forecast} from './forecast.ts';
import type {Choice} from './history.ts';

const FORMAT_VERSION = 1;

export interface Surroundings {
  stores: Stores;
  bfv: Bfv;
  clock: Clock;
}

// It is made with the first order.
interface Saved {
  formatVersion: number;
  choice: Choice;
  classSize: number;
  createdAt: number;
  title: Title;

  // Null if the title had been withdrawn, and a decoy stands for it.
  seconds: number | null;
  downloadSeconds: number;
  playsOutAfter: number;
  kept: boolean;
  outcome: 'unfinished' | 'stopped' | 'finished';
}

// A download that has had no order yet.
export interface Intent {
  id: string;
  choice: Choice;
  from: Catalog;
}

export const intend = (choice: Choice, from: Catalog): Intent => ({id: hex(randomBytes(16)), choice, from});

export class Download {
  readonly id: string;
  readonly saved: Saved;
  readonly decoder: StreamDecoder;

  // Whether the fetching side is at work on it, and what that is riding out.
  fetching = false;
  outage: Cause | null = null;

  readonly #around: Surroundings;
  #beganAt: number;
  #forecast: Forecast;

  // When playback is safe, and what lets that be sooner than the plan promises; null for a download that has been resumed.
  #startup: {delay: number; safeAt: number; buffer: number; onServersWord: boolean} | null = null;

  private constructor(id: string, saved: Saved, around: Surroundings) {
    this.id = id;
    this.saved = saved;
    this.#around = around;
    this.decoder = new StreamDecoder(id, saved.title, around.stores, around.bfv);
    this.#beganAt = around.clock.now();
    this.#forecast = this.#forecastFromHere();
  }

  #forecastFromHere(): Forecast {
    const parts = this.saved.title.ids.length;
    return new Forecast(parts, this.saved.downloadSeconds / parts, this.decoder.share);
  }

  get #elapsed(): number {
    return this.#around.clock.now() - this.#beganAt;
  }

  // The same work, with the same outcome on the wire, for every title of a class.
  static async create({id, choice, from}: Intent, current: Catalog, rung: number, around: Surroundings): Promise<{download: Download; order: Order}> {
    const entry = at(from.entries, choice.id);
    const selection = current.select(from, entry, rung);
    const {listing, parts} = selection;
    const collection = at(current.signed.manifest.collections, selection.collection);
    const {layout, timetable} = collection;
    const {leg, order} = drawLeg(around.bfv, current.signed, selection);
    const download = new Download(id, {
      formatVersion: FORMAT_VERSION,
      choice,
      classSize: entry.classSize,
      createdAt: around.clock.sinceEpoch(),
      title: {
        bytes: listing?.bytes ?? 0,
        offset: listing?.offset ?? 0,
        chunkBytes: layout.chunk_bytes,
        slices: layout.slices,
        ids: leg.parts.map((part) => part.id),
        filled: listing ? objectsOf(listing, layout) : 0,
        hashLists: hasHashLists(collection) ? listing?.hash_lists ?? [] : null,
      },
      seconds: listing?.video?.seconds ?? null,
      downloadSeconds: dueAt(timetable, parts * layout.slices),
      playsOutAfter: from.playsOutAfter(entry),
      kept: false,
      outcome: 'unfinished',
    }, around);
    download.#startup = {
      delay: timetable.startup_delay_seconds,
      safeAt: Infinity,
      buffer: timetable.playback_buffer_seconds,
      // A plan with a spare counts on the whole delay being in hand when a machine is lost.
      onServersWord: download.saved.title.filled === 1 && collection.domains.every(({standby}) => standby === null),
    };
    await download.decoder.addLeg(order.digest, leg);
    return {download, order};
  }

  // The oldest first. What was never admitted, or cannot be read, is deleted.
  static async allIn(around: Surroundings): Promise<{downloads: Download[]; abandoned: string[]}> {
    const {decoded, fetched} = around.stores;
    const keys = [...await decoded.keys('downloads/'), ...await fetched.keys('progress/')];
    const downloads: Download[] = [];
    const abandoned: string[] = [];
    for (const id of new Set(keys.map((key) => at(key.split('/'), 1)))) {
      const saved = await readRecord<Saved>(decoded, `downloads/${id}/record`);
      if (saved === null) {
        abandoned.push(id);
      } else if (saved.formatVersion <= FORMAT_VERSION) {
        const download = new Download(id, saved, around);
        await download.decoder.restore();
        downloads.push(download);
      }
    }
    return {downloads: downloads.sort((one, other) => one.saved.createdAt - other.saved.createdAt), abandoned};
  }

  // The same title in a later generation. It fails for every title of the class alike, if a download could not go on there.
  async follow(from: Catalog | null, later: Catalog, rung: number): Promise<Order> {
    const {title, choice} = this.saved;
    const {manifest} = later.signed;
    if (from && rung < manifest.rungs) {
      const entry = at(from.entries, choice.id);
      const selection = later.select(from, entry, rung);
      const collection = at(manifest.collections, selection.collection);
      const earlier = new Set(from.signed.manifest.collections.flatMap(({volumes}) => volumes.flatMap(({runs}) => runs.map(({origin}) => origin))));
      const {slices, chunk_bytes: chunkBytes} = collection.layout;
      if (slices === title.slices && chunkBytes === title.chunkBytes && selection.parts === title.ids.length && idsOf(collection).some(({home}) => earlier.has(home))) {
        const {leg, order} = drawLeg(this.#around.bfv, later.signed, selection);
        await this.decoder.addLeg(order.digest, leg).catch(() => {});
        return order;
      }
    }
    throw new Failure('REPACKED', 'the library was packed anew during a download');
  }

  get card(): Card {
    return this.saved.choice.card;
  }

  get seconds(): number {
    return this.saved.seconds ?? this.card.seconds ?? 0;
  }

  // Padding included.
  get roomBytes(): number {
    const {ids, slices, chunkBytes} = this.saved.title;
    return ids.length * slices * chunkBytes;
  }

  // Whether more of it may come without the viewer's doing.
  get running(): boolean {
    return this.fetching || this.decoder.busy;
  }

  get fetched(): boolean {
    return this.saved.outcome === 'finished';
  }

  async change(changes: Partial<Pick<Saved, 'kept' | 'outcome'>>): Promise<void> {
    await this.#around.stores.decoded.put([`downloads/${this.id}/record`, record(Object.assign(this.saved, changes))]).catch(() => {});
  }

  began(secondsAgo: number): void {
    this.#beganAt = this.#around.clock.now() - secondsAgo;
    this.#forecast = this.#forecastFromHere();
    this.fetching = true;
    this.change({outcome: 'unfinished'});
  }

  resumed(): void {
    this.#startup = null;
    this.began(0);
  }

  arrived(arrival: Arrival, restComputed: boolean): void {
    const startup = this.#startup;
    if (startup?.onServersWord && restComputed && arrival.part === 0) {
      startup.safeAt = Math.min(startup.safeAt, this.#around.clock.now() + startup.buffer);
    }
    this.decoder.accept(arrival).then(() => this.#forecast.reached(this.decoder.share, this.#elapsed));
  }

  // It is a little short, so that the first picture shows within the promise.
  get startsIn(): number {
    const startup = this.#startup;
    return startup === null || !this.running || this.decoder.readable === this.saved.title.bytes
      ? 0
      : Math.min(this.#beganAt + startup.delay, startup.safeAt) - Math.min(0.25, startup.buffer / 4) - this.#around.clock.now();
  }

  // An estimate of how long all of it would take: at the pace that it has kept, and no longer than at the plan's rate.
  get secondsForAll(): number {
    return Math.min(this.saved.downloadSeconds, this.fetching ? this.#forecast.secondsForAll(this.#elapsed) : Infinity);
  }

  get secondsLeft(): number {
    return this.#forecast.secondsLeft(this.#elapsed);
  }

  // What is wrong with what arrived. It depends on the title, so nothing that is sent or offered may depend on it.
  get fault(): Cause | null {
    if (this.saved.seconds === null) {
      return 'WITHDRAWN';
    }
    if (this.decoder.failedCheck) {
      return 'FAILED_CHECK';
    }
    return this.fetched && !this.running && this.decoder.readable < this.saved.title.bytes ? 'NOT_STORED' : null;
  }
}
