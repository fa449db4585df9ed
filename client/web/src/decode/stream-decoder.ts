// Turns what the fetching side has stored into a title's chunks. A chunk must be on its object's hash list, and that list in the
// signed listing. Nothing that it finds reaches the fetching side.
import {at, type Bytes, hex, range} from '../protocol/bytes.ts';
import {HASH_BYTES} from '../protocol/layout.ts';
import {readRecord, record, type Store} from '../wall/store.ts';
import {type Arrival, arrivalAt, arrivalsOf, keyOf} from '../wall/wall.ts';
import type {Bfv} from './bfv.ts';
import {type ObjectId, openChunk, sha256} from './ciphers.ts';
import {unwrapKey} from './keys.ts';
import {type Leg, recordsOf} from './leg.ts';
import {chunkKey, type Placing} from './title-bytes.ts';

export interface Stores {
  fetched: Store;
  decoded: Store;
}

// A title as the generation that its download began in lists it.
export interface Title extends Placing {
  slices: number;

  // By part. The first so many objects hold some of it.
  ids: ObjectId[];
  filled: number;

  // The digest of each filled object's hash list, or null in a library that has none.
  hashLists: string[] | null;
}

// By part, what has been learned: null for a key or a list that was wrong.
interface Findings {
  keys: Record<number, Bytes | null>;
  lists: Record<number, Bytes | null>;
  firstWrong: number | null;
}

type Reply = Extract<Arrival, {is: 'reply'}>;

const isZero = (bytes: Bytes) => !bytes.some((byte) => byte !== 0);

export class StreamDecoder {
  readonly #id: string;
  readonly #title: Title;
  readonly #stores: Stores;
  readonly #bfv: Bfv;
  readonly #legs = new Map<string, Leg | null>();
  #findings: Findings = {keys: {}, lists: {}, firstWrong: null};
  readonly #stored = new Set<number>();
  #contiguous = 0;

  // By slice, the domains whose replies wait for the others', for the key or for the hash list.
  readonly #waiting = new Map<string, {reply: Reply; domains: Set<number>}>();
  #work: Promise<void> = Promise.resolve();
  #backlog = 0;

  constructor(id: string, title: Title, stores: Stores, bfv: Bfv) {
    this.#id = id;
    this.#title = title;
    this.#stores = stores;
    this.#bfv = bfv;
  }

  #key(leaf: string): string {
    return `downloads/${this.#id}/${leaf}`;
  }

  // Goes on from what an earlier page left.
  async restore(): Promise<void> {
    const {decoded, fetched} = this.#stores;
    this.#findings = await readRecord<Findings>(decoded, this.#key('findings')) ?? this.#findings;
    for (const key of await decoded.keys(this.#key('chunks/'))) {
      this.#mark(Number(key.split('/').at(-1)));
    }
    for (const key of await fetched.keys(arrivalsOf(this.#id))) {
      this.accept(arrivalAt(key));
    }
  }

  async addLeg(digest: string, leg: Leg): Promise<void> {
    await this.#stores.decoded.put([this.#key(`legs/${digest}`), record(leg)]);
    this.#legs.set(digest, leg);
  }

  get share(): number {
    return this.#stored.size / (this.#title.ids.length * this.#title.slices);
  }

  get failedCheck(): boolean {
    return this.#findings.firstWrong !== null;
  }

  get busy(): boolean {
    return this.#backlog > 0;
  }

  // How many of the title's bytes, from its first, are stored and right.
  get readable(): number {
    const {chunkBytes, offset, bytes} = this.#title;
    return Math.max(0, Math.min(bytes, Math.min(this.#contiguous, this.#findings.firstWrong ?? Infinity) * chunkBytes - offset));
  }

  // Resolves once all that it has been given is dealt with.
  settled(): Promise<void> {
    return this.#work;
  }

  // What cannot be stored is lost, and shows when the download has ended.
  accept(arrival: Arrival): Promise<void> {
    this.#backlog++;
    this.#work = this.#work.then(() => this.#take(arrival)).catch(console.warn).finally(() => this.#backlog--);
    return this.#work;
  }

  #mark(chunk: number): void {
    this.#stored.add(chunk);
    while (this.#stored.has(this.#contiguous)) {
      this.#contiguous++;
    }
  }

  #save(): Promise<void> {
    return this.#stores.decoded.put([this.#key('findings'), record(this.#findings)]);
  }

  async #take(arrival: Arrival): Promise<void> {
    const {digest, part} = arrival;
    const leg = this.#legs.get(digest) ?? await readRecord<Leg>(this.#stores.decoded, this.#key(`legs/${digest}`));
    this.#legs.set(digest, leg);
    if (leg === null) {
      return;
    }
    const slice = arrival.is === 'reply' ? `${digest}/${part}/${arrival.slice}` : null;
    if (arrival.is === 'key') {
      await this.#takeKey(leg, arrival);
    } else if (slice) {
      this.#waiting.set(slice, {reply: arrival, domains: new Set([...this.#waiting.get(slice)?.domains ?? [], arrival.domain])});
    }
    // A key or a hash list may free all that waits.
    const freeing = arrival.is === 'key' || arrival.slice === 0;
    const candidates = freeing ? [...this.#waiting].sort(([, one], [, other]) => one.reply.slice - other.reply.slice).map(([name]) => name) : [slice ?? ''];
    for (const name of candidates) {
      await this.#decodeIfReady(name);
    }
  }

  async #takeKey(leg: Leg, arrival: Arrival): Promise<void> {
    const {fetched} = this.#stores;
    const answer = await fetched.getCiphertext(keyOf(this.#id, arrival));
    if (answer) {
      this.#findings.keys[arrival.part] = unwrapKey(this.#bfv, at(leg.parts, arrival.part).key, leg.evaluationKey, answer);
      await this.#save();
      await fetched.remove(keyOf(this.#id, arrival));
    }
  }

  async #decodeIfReady(name: string): Promise<void> {
    const waiting = this.#waiting.get(name);
    const leg = waiting && this.#legs.get(waiting.reply.digest);
    if (!waiting || !leg || waiting.domains.size < leg.replies) {
      return;
    }
    const {reply} = waiting;
    const {keys, lists} = this.#findings;
    if (keys[reply.part] === undefined || (this.#title.hashLists && reply.slice > 0 && lists[reply.part] === undefined)) {
      return;
    }
    this.#waiting.delete(name);
    const {fetched} = this.#stores;
    const keysOfReplies = range(leg.replies).map((domain) => keyOf(this.#id, {...reply, domain}));
    const replies = await Promise.all(keysOfReplies.map((key) => fetched.getCiphertext(key)));
    try {
      if (replies.every((bytes) => bytes !== null)) {
        await this.#decode(leg, reply, await recordsOf(this.#bfv, leg, reply.part, reply.slice, replies));
      }
    } finally {
      await fetched.remove(at(keysOfReplies, 0).slice(0, -1));
    }
  }

  // A list is stored with zeros for a tag.
  async #vouchedFor(part: number, stored: Bytes | undefined): Promise<Bytes | null> {
    const {hashLists, filled, slices} = this.#title;
    const list = stored?.slice(0, HASH_BYTES * slices);
    return stored && list && isZero(stored.subarray(list.length)) && hex(await sha256(list)) === hashLists?.[part < filled ? part : 0] ? list : null;
  }

  async #decode(leg: Leg, {part, slice}: Reply, records: Bytes[] | null): Promise<void> {
    const {hashLists, ids, filled, slices, chunkBytes, offset, bytes} = this.#title;
    const findings = this.#findings;
    if (hashLists && slice === 0) {
      findings.lists[part] = await this.#vouchedFor(part, records?.[1]);
      await this.#save();
    }
    const sealed = records?.[0];
    const listed = hex(findings.lists[part]?.subarray(HASH_BYTES * slice, HASH_BYTES * (slice + 1)) ?? new Uint8Array());
    const key = findings.keys[part];
    const content = sealed && key && (!hashLists || hex(await sha256(sealed)) === listed) ? await openChunk(key, at(ids, part), slice, sealed) : null;

    const chunk = part * slices + slice;
    const own = Math.max(0, offset + bytes - chunk * chunkBytes);
    const {home, index} = at(leg.parts, part).id;
    const replaced = home !== at(ids, part).home || index !== at(ids, part).index;
    // The padding of another object cannot be checked, and is not needed.
    const right = content ? part >= filled || isZero(content.subarray(own)) : own === 0 && replaced;
    if (!right && chunk < (findings.firstWrong ?? Infinity)) {
      findings.firstWrong = chunk;
      await this.#save();
    }
    // Padding is stored too, so that the room that a download takes says nothing of its title.
    await this.#stores.decoded.put([chunkKey(this.#id, chunk), right && content ? content : new Uint8Array(chunkBytes)]);
    this.#mark(chunk);
  }
}
