// All that passes between the fetching side, which cannot name a title or a check, and the decoding side, which cannot use the network.
import type {ProxyMarked} from 'comlink';
import type {Bytes} from '../protocol/bytes.ts';
import type {Cause, Result} from '../protocol/failure.ts';
import type {Service, Tokens} from '../protocol/link.ts';
import type {SignedManifest} from '../protocol/manifest.ts';

// What one object is asked for with: a share and a mask for each domain, and the query for its key.
export interface PartQueries {
  shares: Bytes[];
  masks: Bytes[];
  key: Bytes;
  keyAnswerBytes: number;
}

// The queries for a title in one generation. They look alike for every title of a class.
export interface Order {
  digest: string;
  collection: number;
  parts: PartQueries[];
}

// Something that the fetching side has stored, or would have if there had been room. digest is its generation's.
export type Arrival =
  | {is: 'key'; digest: string; part: number}
  | {is: 'reply'; digest: string; part: number; slice: number; domain: number};

export const arrivalsOf = (download: string) => `arrivals/${download}/`;

export const keyOf = (download: string, arrival: Arrival) =>
  `${arrivalsOf(download)}${arrival.digest}/${arrival.part}/${arrival.is === 'key' ? 'key' : `${arrival.slice}/${arrival.domain}`}`;

export function arrivalAt(key: string): Arrival {
  const [, , digest = '', part, slice, domain] = key.split('/');
  return slice === 'key'
    ? {is: 'key', digest, part: Number(part)}
    : {is: 'reply', digest, part: Number(part), slice: Number(slice), domain: Number(domain)};
}

export interface Terms {
  // A multiple of the plan's rate, and the most bytes of film a second that this device decodes with time to spare.
  pace: number;
  decodingRate: number;
  bitrate: number | null;
}

// What the decoding side may ask for. Only a viewer's click, or the clock, leads to any of these.
export interface Fetching {
  connect(): Promise<Result<void>>;
  details(): Promise<Result<Bytes>>;

  // Each ends with the download's last request.
  start(download: string, terms: Terms): Promise<Result<void>>;
  resume(download: string, terms: Terms): Promise<Result<void>>;
  cancel(download: string): Promise<void>;

  // Has every failing request tried again now.
  hurry(): Promise<void>;
  forget(download: string): Promise<void>;
}

export interface News {
  // A manifest that every domain has confirmed.
  listed(signed: SignedManifest): void;
  admitted(download: string, secondsAgo: number): void;

  // restComputed says that every machine has computed all that it owes.
  arrived(download: string, arrival: Arrival, restComputed: boolean): void;
  outage(download: string, cause: Cause | null): void;
}

// The fetching side waits for nothing but an order, which comes before any reply of its generation.
export interface Decoding extends News {
  order(download: string, digest: string, rung: number): Promise<Result<Order>>;
}

// another says that the device was someone else's before. The reason is as the key server gives it.
export type Entry = {is: 'in'; another: boolean} | {is: 'refused'; reason: string};

// Where a browser begins to sign in, and the name of the provider that it is then sent to.
export interface Provider {
  name: string;
  address: string;
}

// How the page signs a device in and out.
export interface Door {
  // Nothing unless the device is signed in.
  subscriber(): Promise<string | null>;
  provider(): Promise<Result<Provider | null>>;
  enter(by: 'invitation' | 'code', secret: string): Promise<Result<Entry>>;
  signOut(): Promise<void>;
}

export interface FetchingWorker {
  // It takes the calls of Fetching on one port, and makes those of Decoding on the other.
  open(service: Service, tokens: Tokens | null, calls: MessagePort, news: MessagePort): Promise<Door & ProxyMarked>;
}
