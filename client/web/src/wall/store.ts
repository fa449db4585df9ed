// What the page keeps of one service in the browser's database, encrypted under a key that no script can read out.
import {deleteDB, type IDBPDatabase, openDB} from 'idb';
import {type Bytes, base64, fromBase64, fromUtf8, randomBytes, utf8} from '../protocol/bytes.ts';

// What a server sent. Only keys in the decoding side's store open it, so it is not encrypted a second time.
export interface Ciphertext {
  ciphertext: Bytes;
}

interface Sealed {
  nonce: Bytes;
  sealed: ArrayBuffer;
}

export interface Store {
  // Nothing if it is absent or damaged.
  get(key: string): Promise<Bytes | null>;
  getCiphertext(key: string): Promise<Bytes | null>;

  // All or none. Changes take effect in the order in which they are asked for.
  put(...entries: [string, Bytes | Ciphertext][]): Promise<void>;
  remove(prefix: string): Promise<void>;
  keys(prefix: string): Promise<string[]>;
}

// The fetching side has the first, and the decoding side both. They are two databases, so that neither side waits for the other.
export type StoreName = 'fetched' | 'decoded';

const FORMAT_VERSION = 1;
const VALUES = 'values';
const KEYS = 'keys';
const NONCE_BYTES = 12;
const SMALLEST_RECORD = 8192;

const databaseOf = (service: string, name: StoreName) => `popcorn ${service} ${name}`;
const under = (prefix: string) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

async function keyOf(database: IDBPDatabase): Promise<CryptoKey> {
  const fresh = await crypto.subtle.generateKey({name: 'AES-GCM', length: 256}, false, ['encrypt', 'decrypt']);
  const {store, done} = database.transaction(KEYS, 'readwrite');
  const stored: CryptoKey | undefined = await store.get(0);
  await Promise.all([stored ?? store.add(fresh, 0), done]);
  return stored ?? fresh;
}

export async function openStore(service: string, name: StoreName): Promise<Store> {
  const database = await openDB(databaseOf(service, name), FORMAT_VERSION, {
    upgrade(created) {
      created.createObjectStore(VALUES);
      created.createObjectStore(KEYS);
    },
    blocking: () => database.close(),
  });
  const secret = await keyOf(database);
  const cipher = (key: string, iv: Bytes) => ({name: 'AES-GCM', iv, additionalData: utf8(key)});
  let changes: Promise<unknown> = Promise.resolve();
  const inTurn = (change: () => Promise<void>) => {
    const made = changes.then(change);
    changes = made.catch(() => {});
    return made;
  };
  const seal = async (key: string, value: Bytes): Promise<Sealed> => {
    const nonce = randomBytes(NONCE_BYTES);
    return {nonce, sealed: await crypto.subtle.encrypt(cipher(key, nonce), secret, value)};
  };
  return {
    async get(key) {
      const stored: Sealed | undefined = await database.get(VALUES, key);
      return stored === undefined ? null : crypto.subtle.decrypt(cipher(key, stored.nonce), secret, stored.sealed).then((plain) => new Uint8Array(plain), () => null);
    },
    async getCiphertext(key) {
      const stored: Ciphertext | undefined = await database.get(VALUES, key);
      return stored?.ciphertext ?? null;
    },
    put: (...entries) => inTurn(async () => {
      const sealed = await Promise.all(entries.map(async ([key, value]) => ({key, value: 'ciphertext' in value ? value : await seal(key, value)})));
      const {store, done} = database.transaction(VALUES, 'readwrite', {durability: 'relaxed'});
      await Promise.all([...sealed.map(({key, value}) => store.put(value, key)), done]);
    }),
    remove: (prefix) => inTurn(() => database.delete(VALUES, under(prefix))),
    keys: async (prefix) => (await database.getAllKeys(VALUES, under(prefix))).map(String),
  };
}

export async function deleteStores(service: string): Promise<void> {
  await Promise.all([deleteDB(databaseOf(service, 'fetched')), deleteDB(databaseOf(service, 'decoded'))]);
}

// JSON that may hold bytes, padded to a power of two so that its length says little.
export function record(value: unknown): Bytes {
  const json = utf8(JSON.stringify(value, (_, item) => (item instanceof Uint8Array ? {$bytes: base64(item)} : item)));
  const padded = new Uint8Array(Math.max(SMALLEST_RECORD, 2 ** Math.ceil(Math.log2(json.length)))).fill(0x20);
  padded.set(json);
  return padded;
}

export async function readRecord<T>(store: Store, key: string): Promise<T | null> {
  const stored = await store.get(key);
  return stored && JSON.parse(fromUtf8(stored), (_, item) => (typeof item?.$bytes === 'string' ? fromBase64(item.$bytes) : item));
}
