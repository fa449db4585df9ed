// How far a download's requests have come. It alone decides what a resumed download asks for.
import {at, type Bytes, hex, randomBytes, range} from '../protocol/bytes.ts';
import type {Manifest} from '../protocol/manifest.ts';
import {readRecord, record, type Store} from '../wall/store.ts';
import {type Arrival, keyOf, type Order} from '../wall/wall.ts';
import type {Environment} from './environment.ts';

const SECRET_BYTES = 16;

// What is drawn for one generation.
interface Sessions {
  order: Order;
  rung: number;
  domains: number;
  slices: number;
  parts: {lane: number; secrets: string[]}[];
}

export const progressOf = (download: string) => `progress/${download}/`;

function draw(order: Order, rung: number, manifest: Manifest, {spread}: Environment): Sessions {
  const {domains, slices} = at(manifest.collections, order.collection).layout;
  const parts = order.parts.map(() => ({
    lane: Math.floor(spread() * manifest.lanes),
    secrets: range(domains).map(() => hex(randomBytes(SECRET_BYTES))),
  }));
  return {order, rung, domains, slices, parts};
}

export class Progress {
  sessions: Sessions;
  readonly #download: string;
  readonly #store: Store;

  // A byte for each chunk, with a bit for each domain that has answered; and then one for each part's key.
  readonly #received: Bytes;

  private constructor(download: string, store: Store, sessions: Sessions, received: Bytes | null) {
    this.#download = download;
    this.#store = store;
    this.sessions = sessions;
    this.#received = received ?? new Uint8Array(sessions.parts.length * (sessions.slices + 1));
  }

  // It is stored before anything is sent, so that no later page draws a second share for it.
  static async begin(download: string, order: Order, rung: number, manifest: Manifest, environment: Environment): Promise<Progress> {
    const progress = new Progress(download, environment.store, draw(order, rung, manifest, environment), null);
    await progress.#saveAll();
    return progress;
  }

  static async load(download: string, store: Store): Promise<Progress | null> {
    const sessions = await readRecord<Sessions>(store, `${progressOf(download)}sessions`);
    return sessions && new Progress(download, store, sessions, await store.get(`${progressOf(download)}received`));
  }

  #receivedEntry(): [string, Bytes] {
    return [`${progressOf(this.#download)}received`, this.#received.slice()];
  }

  #saveAll(): Promise<void> {
    return this.#store.put([`${progressOf(this.#download)}sessions`, record(this.sessions)], this.#receivedEntry());
  }

  // In another generation all is drawn afresh, and a reply that lacks its fellows is no use.
  async follow(order: Order, manifest: Manifest, environment: Environment): Promise<void> {
    this.sessions = draw(order, this.sessions.rung, manifest, environment);
    for (const chunk of range(this.#chunks)) {
      this.#received[chunk] = this.#isWhole(chunk) ? at(this.#received, chunk) : 0;
    }
    await this.#saveAll().catch(() => {});
  }

  get #chunks(): number {
    return this.sessions.parts.length * this.sessions.slices;
  }

  #isWhole(chunk: number): boolean {
    return this.#received[chunk] === (1 << this.sessions.domains) - 1;
  }

  has(part: number, slice: number): boolean {
    return this.#isWhole(part * this.sessions.slices + slice);
  }

  hasKey(part: number): boolean {
    return this.#received[this.#chunks + part] === 1;
  }

  // Numbered through all parts.
  firstMissing(): number {
    return range(this.#chunks).find((chunk) => !this.#isWhole(chunk)) ?? this.#chunks;
  }

  missingFrom(domain: number, part: number): number[] {
    const {slices} = this.sessions;
    return range(slices).filter((slice) => ((at(this.#received, part * slices + slice) >> domain) & 1) === 0);
  }

  // Stores what has come from these domains. It counts as received whatever it holds, and whether or not there is room.
  async keep(arrival: Arrival, bytes: Bytes, domains: number[]): Promise<void> {
    const place = arrival.is === 'key' ? this.#chunks + arrival.part : arrival.part * this.sessions.slices + arrival.slice;
    this.#received[place] = domains.reduce((bits, domain) => bits | (1 << domain), at(this.#received, place));
    await this.#store.put([keyOf(this.#download, arrival), {ciphertext: bytes}], this.#receivedEntry())
      .catch(() => this.#store.put(this.#receivedEntry()))
      .catch(() => {});
  }
}
