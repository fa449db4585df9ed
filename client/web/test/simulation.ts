// A service and a viewer on virtual time and over memory. The viewer is the real one, on both sides of the wall.
import {createCipheriv, createHash} from 'node:crypto';
import {ed25519} from '@noble/curves/ed25519.js';
import {p256_oprf} from '@noble/curves/nist.js';
import {Bfv} from '../src/decode/bfv.ts';
import {keyInput} from '../src/decode/keys.ts';
import {titleReader} from '../src/decode/title-bytes.ts';
import {xorInto} from '../src/decode/xor.ts';
import {Fetcher} from '../src/fetch/fetcher.ts';
import {base64, bitmap, concat, digestOf, fromHex, hasBit, hex, range, utf8, viewOf, words} from '../src/protocol/bytes.ts';
import {Viewer} from '../src/viewer/viewer.ts';

// How many times their cases the longest seeded tests run.
export const DEPTH = Number(process.env.DEPTH ?? 1);

export const CHUNK_BYTES = 64;
export const CHUNK_SECONDS = 2;
const OBJECTS = 14;
const ORIGIN = 'ab'.repeat(16);
const SIGNING_SEED = new Uint8Array(32).fill(1);
const EVALUATION = p256_oprf.voprf.deriveKeyPair(new Uint8Array(32).fill(2), utf8('test'));

// By generation and collection, since every service has the same keys.
const WRAPPED = {};

export const bfv = await Bfv.load();

export function seeded(seed) {
  let count = 0;
  return () => createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() / 2 ** 32;
}

const filled = (seed, length) => new Uint8Array(createHash('shake256', {outputLength: length}).update(seed).digest());

// Work that the simulation cannot see, such as WebCrypto's, holds the clock until it is done.
let unseen = 0;
for (const name of ['digest', 'importKey', 'decrypt']) {
  const real = crypto.subtle[name].bind(crypto.subtle);
  crypto.subtle[name] = (...parameters) => {
    unseen++;
    return real(...parameters).finally(() => unseen--);
  };
}

export class VirtualClock {
  time = 0;
  #timers = [];

  now = () => this.time;
  sinceEpoch = () => 1.9e9 + this.time;

  sleep = (seconds, signal = undefined) => new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      this.#timers = this.#timers.filter((other) => other !== timer);
      reject(signal.reason);
    };
    const timer = {at: this.time + Math.max(0, seconds), run() {
      signal?.removeEventListener('abort', abort);
      resolve();
    }};
    this.#timers.splice(this.#timers.findLastIndex(({at}) => at <= timer.at) + 1, 0, timer);
    signal?.addEventListener('abort', abort);
  });

  async run(story) {
    let ended = false;
    const outcome = story().finally(() => {
      ended = true;
    });
    outcome.catch(() => {});
    while (!ended) {
      await new Promise(setImmediate);
      if (unseen === 0 && !ended) {
        const timer = this.#timers.shift();
        this.time = timer.at;
        timer.run();
      }
    }
    return outcome;
  }
}

export class MemoryStore {
  values = new Map();

  // A key that it has no room for.
  full = (_key) => false;

  get = async (key) => this.values.get(key)?.slice() ?? null;
  getCiphertext = async (key) => this.values.get(key)?.ciphertext.slice() ?? null;
  keys = async (prefix) => [...this.values.keys()].filter((key) => key.startsWith(prefix)).sort();

  async put(...entries) {
    if (entries.some(([key]) => this.full(key))) {
      throw new DOMException('full', 'QuotaExceededError');
    }
    for (const [key, value] of entries) {
      this.values.set(key, structuredClone(value));
    }
  }

  async remove(prefix) {
    for (const key of await this.keys(prefix)) {
      this.values.delete(key);
    }
  }
}

// Titles 0 to 9 have one part, and are each longer than the last. Titles 10 and 11 have two.
export function contentOf(title, slices) {
  const object = slices * CHUNK_BYTES;
  return filled(`title ${title}`, title < 10 ? Math.ceil(object * (title + 1) / 10) : object + 9 + (title - 10) * 100);
}

export const secondsOf = (title) => 200 + 10 * title;

const firstObject = (title) => (title < 10 ? title : 2 * title - 10);

// Its machines answer as the protocol has it. Each draws its own delays and faults, so what one is asked does not move another's.
export class Service {
  trace = [];

  // By viewer's secret, the shares that any machine has been sent.
  shares = new Map();

  // Each of these may be replaced: whether a machine answers now, whether the viewer may begin, what it says of a slice, and what it sends.
  isUp = (_machine) => true;
  admitsToken = () => true;
  claimsReady = (_machine, _slice, ready) => ready;
  alter = (_machine, _slice, reply) => reply;

  #viewers = new Map();
  #generations = new Map();
  #delays = new Map();

  constructor(clock, {domains = 2, rows = 1, mode = 'stream', slices = 12, standby = false, rungs = 1, seed = 0, spoiled = -1} = {}) {
    Object.assign(this, {clock, domains, rows, mode, slices, standby, rungs, seed});
    this.keys = range(OBJECTS).map((object) => filled(`key ${object}`, 32));
    this.sealed = range(OBJECTS).map((object) => {
      const title = object < 10 ? object : 5 + (object >> 1);
      const content = concat(contentOf(title, slices), new Uint8Array(2 * slices * CHUNK_BYTES)).subarray((object - firstObject(title)) * slices * CHUNK_BYTES);
      return range(slices).map((slice) => {
        const cipher = createCipheriv('aes-256-gcm', this.keys[object], words([0, 0, slice])).setAAD(concat(fromHex(ORIGIN), words([object, slice])));
        return concat(cipher.update(content.subarray(slice * CHUNK_BYTES, (slice + 1) * CHUNK_BYTES)), cipher.final(), cipher.getAuthTag());
      });
    });
    this.lists = this.sealed.map((chunks) => concat(...chunks.map((chunk) => fromHex(digestOf(chunk)))));
    if (spoiled >= 0) {
      this.sealed[firstObject(spoiled)][0][3] ^= 1;
    }
    this.link = {
      manifest_key: base64(concat(fromHex('302a300506032b6570032100'), ed25519.getPublicKey(SIGNING_SEED))),
      keyservers: {'keyserver-1': 'https://keyserver-1'},
      domains: range(domains).map((domain) => ({name: `d${domain}`, share_key: `d${domain}`, machines: this.#machines(`d${domain}`)})),
      collusion_tolerance: null,
      min_anonymity: null,
    };
    this.publish();
  }

  #machines = (domain) => Object.fromEntries([1, 2].map((number) => [`${domain}-${number}`, `https://${domain}-${number}`]));

  // A new generation, in the place of the last. change may edit its manifest.
  publish(change = (_manifest) => {}) {
    const {domains, rows, slices} = this;
    const generation = String(this.#generations.size).padStart(32, '0');
    const holders = (domain, shift) => range(slices).map((slice) => [`d${domain}-${1 + (slice + shift) % 2}`]);
    const manifest = {
      format_version: 3, generation, packed_at_epoch_millis: this.#generations.size, mode: this.mode, lanes: 1, rungs: this.rungs,
      evaluation_key: hex(EVALUATION.publicKey), keyservers: ['keyserver-1'],
      collections: range(this.rungs).map((rung) => ({
        layout: {objects: OBJECTS, domains, parts: rows, chunk_bytes: CHUNK_BYTES, slices},
        timetable: {chunk_seconds: CHUNK_SECONDS / (1 + rung), startup_delay_seconds: 6, playback_buffer_seconds: 1, segments: [{first_slice: 0, cycle_seconds: 4}]},
        domains: range(domains).map((domain) => ({name: `d${domain}`, placement: holders(domain, 0), standby: this.standby ? holders(domain, 1) : null})),
        volumes: [{runs: [{origin: ORIGIN, first: 0, objects: OBJECTS}], hash_lists_sha256: ''}],
        titles: range(12).map((title) => ({
          name: String(title), bytes: contentOf(title, slices).length, object: firstObject(title), offset: 0, parts: title < 10 ? 1 : 2, video: {seconds: secondsOf(title)},
          hash_lists: range(title < 10 ? 1 : 2).map((part) => digestOf(this.lists[firstObject(title) + part])),
        })),
      })),
    };
    change(manifest);
    const json = utf8(JSON.stringify(manifest));
    this.current = {generation, digest: digestOf(json), wire: concat(ed25519.sign(json, SIGNING_SEED), json)};
    this.#generations.set(generation, this.current);
  }

  restart(machine) {
    for (const key of [...this.#viewers.keys()].filter((each) => each.startsWith(machine))) {
      this.#viewers.delete(key);
    }
  }

  transport = async (origin, request, signal) => {
    const machine = origin.slice('https://'.length);
    const {method, path, body, headers = {}, headSeconds = 15} = request;
    const leaf = path.split('/').at(-1);
    const random = this.#delays.get(machine) ?? seeded(`${this.seed} ${machine}`);
    this.#delays.set(machine, random);
    const shown = leaf === 'reply' || leaf === 'lease' ? hex(body ?? new Uint8Array()) : body?.length;
    this.trace.push({time: this.clock.time, machine, method, leaf, line: [this.clock.time.toFixed(6), machine, method, path, Object.keys(headers), shown].join(' ')});
    await this.clock.sleep(this.isUp(machine) ? 0.01 + 0.1 * random() : headSeconds, signal);
    if (!this.isUp(machine)) {
      throw new Error('no answer');
    }
    const [status, answer = '', more = {}] = await this.#answer(machine, leaf, request, random, signal);
    const bytes = typeof answer === 'string' ? utf8(answer) : answer;
    request.onPiece?.(bytes.length);
    return {status, body: bytes, headers: new Headers({...(status >= 400 ? {'Popcorn-Reason': 'some'} : {}), ...more})};
  };

  async #answer(machine, leaf, {method, path, body, headers}, random, signal) {
    const {generation, digest, wire} = this.current;
    if (path.includes('generations') && !path.includes(generation)) {
      return [404];
    }
    const secret = headers?.['Popcorn-Secret'];
    const viewer = this.#viewers.get(machine + secret);
    switch (`${method} ${leaf}`) {
      case 'GET manifest':
        return [200, wire];
      case 'GET probe':
        return [200, new Uint8Array(1 << 20)];
      case 'GET allowance':
        return this.admitsToken() ? [200, digest] : [401];
      case 'GET digest':
      case 'PUT lease':
        return [200, digest];
      case 'POST keys':
        return [200, this.#keyAnswer(body, Number(headers['Popcorn-Collection']))];
      case 'PUT query': {
        const needed = range(this.slices).filter((slice) => hasBit(body.subarray(36), slice));
        const share = body.subarray(36 + Math.ceil(this.slices / 8));
        this.shares.set(secret, new Set([...this.shares.get(secret) ?? [], hex(share)]));
        const readyAt = new Map([...needed.map((slice) => [slice, this.clock.time + random() * (3 + slice / 2)]), ...viewer?.readyAt ?? []]);
        this.#viewers.set(machine + secret, {mask: body.slice(0, 32), share, readyAt, capability: digestOf(fromHex(secret))});
        return [204];
      }
      case 'DELETE lease':
        this.#viewers.delete(machine + secret);
        return [204];
      case 'POST lease':
        return viewer
          ? [200, bitmap(this.slices, range(this.slices).filter((slice) => this.claimsReady(machine, slice, viewer.readyAt.get(slice) <= this.clock.time)))]
          : [410];
      case 'POST reply':
        return this.#reply(machine, viewer, viewOf(body).getInt32(0), headers, signal);
      default:
        return [404];
    }
  }

  async #reply(machine, viewer, slice, headers, signal) {
    const maskerId = headers['Popcorn-Masker'];
    const masker = [...this.#viewers].find(([key, {capability}]) => key.startsWith(maskerId) && capability === headers['Popcorn-Capability'])?.[1];
    if (!viewer?.readyAt.has(slice)) {
      return [410];
    }
    if (maskerId && !(this.isUp(maskerId) && masker?.readyAt.has(slice))) {
      return [this.isUp(maskerId) ? 424 : 502];
    }
    const wait = viewer.readyAt.get(slice) - this.clock.time;
    await this.clock.sleep(Math.min(5, wait), signal);
    const counter = concat(fromHex(digestOf(concat(fromHex(this.current.generation), words([slice, 0])))).subarray(0, 12), new Uint8Array(4));
    const masked = (owner) => concat(createCipheriv('aes-256-ctr', owner.mask, counter).update(this.#product(owner.share, slice)));
    const computed = [...viewer.readyAt.values()].every((time) => time <= this.clock.time);
    return wait > 5 ? [202] : [200, this.alter(machine, slice, masker ? xorInto(masked(masker), this.#product(viewer.share, slice)) : masked(viewer)), {'Popcorn-Computed': computed ? '1' : '0'}];
  }

  #product(share, slice) {
    const tables = [this.sealed.map((chunks) => chunks[slice]), ...(slice === 0 ? [this.lists.map((list) => concat(list, new Uint8Array(16)))] : [])];
    return concat(...tables.map((records) => {
      const length = Math.ceil(records[0].length / this.rows);
      const rows = records.flatMap((record) => range(this.rows).map((piece) => concat(record, new Uint8Array(this.rows)).slice(piece * length, (piece + 1) * length)));
      return rows.filter((_, row) => hasBit(share, row)).reduce(xorInto, new Uint8Array(length));
    }));
  }

  // So few keys are one row. With no mask, a ciphertext is that row under any key.
  #keyAnswer(body, collection) {
    const {evaluated, proof} = p256_oprf.voprf.blindEvaluate(EVALUATION.secretKey, EVALUATION.publicKey, body.subarray(0, 33));
    const table = this.current.generation + collection;
    WRAPPED[table] ??= concat(...this.keys.map((key, object) => {
      const input = keyInput(this.current.generation, collection, object);
      const {blind, blinded} = p256_oprf.voprf.blind(input);
      const answer = p256_oprf.voprf.blindEvaluate(EVALUATION.secretKey, EVALUATION.publicKey, blinded);
      return xorInto(key.slice(), p256_oprf.voprf.finalize(input, blind, answer.evaluated, blinded, EVALUATION.publicKey, answer.proof));
    }));
    const ones = [...new Int16Array(WRAPPED[table].buffer)].flatMap((value, place) => {
      const scaled = Math.round((value + 65_537) % 65_537 * 2 ** 18 / 65_537);
      return range(18).filter((bit) => (scaled >> bit) & 1).map((bit) => 18 * place + bit);
    });
    return concat(evaluated, proof, bitmap(8 * 22_528, ones));
  }
}

// One browser's storage, and the page that is open in it.
export class Tab {
  stores = {fetched: new MemoryStore(), decoded: new MemoryStore()};
  room = true;

  constructor(service, settings = {}) {
    this.service = service;
    this.settings = {pace: 16, bitrate: null, ...settings};
  }

  // Whatever the last page was doing stops where it is, as at a reload.
  async open() {
    const {service} = this;
    const life = {};
    this.life = life;
    const whileOpen = (work) => (...parameters) => (this.life === life ? work(...parameters).then((value) => (this.life === life ? value : new Promise(() => {}))) : new Promise(() => {}));
    const clock = {...service.clock, sleep: whileOpen(service.clock.sleep)};
    let decoding = null;
    const news = new Proxy({}, {get: (_, name) => (...parameters) => decoding[name](...structuredClone(parameters))});
    const fetching = new Fetcher(service.link, null, {
      clock, transport: whileOpen(service.transport), store: this.stores.fetched, spread: seeded(service.seed), encryptQuery: async (_key, _secret, plain) => plain,
    }, news);
    const setting = {service: service.link, settings: this.settings, fetching, stores: this.stores, bfv, clock, hasRoom: async () => this.room};
    this.viewer = await Viewer.open(setting, (listener) => {
      decoding = listener;
    });
    await this.until(({connected, service: trouble}) => connected || trouble);
  }

  get status() {
    return this.viewer.status();
  }

  async until(condition) {
    for (const start = this.service.clock.time; !condition(this.status); await this.service.clock.sleep(0.5)) {
      if (this.service.clock.time > start + 5000) {
        throw new Error(`it never came: ${condition} in ${JSON.stringify(this.status)}`);
      }
    }
  }

  choose(title, insists = true) {
    const {version, titles} = this.viewer.library();
    return this.viewer.act({do: 'choose', version, id: titles.findIndex(({name}) => name === String(title)), insists});
  }

  watchTo(seconds, paused = false) {
    return this.viewer.act({do: 'film/position', viewing: this.status.showing.viewing, tab: '', seconds, paused});
  }

  // What can be read of the title on the screen, once its download has ended.
  async fetched() {
    await this.until(({job, showing}) => job === null && !showing?.running);
    const {showing} = this.status;
    return showing && titleReader(this.stores.decoded, showing.viewing, showing.placing)(0, showing.readable);
  }
}

export function simulate(options, story, settings = {}) {
  const clock = new VirtualClock();
  const service = new Service(clock, options);
  const tab = new Tab(service, settings);
  return clock.run(async () => {
    await tab.open();
    return story(tab, service, clock);
  });
}

console.warn = () => {};
