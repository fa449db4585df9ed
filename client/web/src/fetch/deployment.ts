// A service as one subscriber reaches it: its key servers, and its current manifest.
import {at, type Bytes, digestOf, fromUtf8, utf8} from '../protocol/bytes.ts';
import {Failure, isFailure, UNAVAILABLE} from '../protocol/failure.ts';
import {KEY_OPERATOR, type Service, type Tokens} from '../protocol/link.ts';
import {type Manifest, readManifest, type SignedManifest} from '../protocol/manifest.ts';
import {readRecord, record} from '../wall/store.ts';
import {Directory} from './directory.ts';
import {type Environment, shuffled} from './environment.ts';
import {checkManifest, NOTHING_SEEN, type Seen, seenAfter} from './policy.ts';
import {BRIEF_PATIENCE, PAUSE, Retry} from './retry.ts';
import {askAny, type Server} from './server.ts';
import {Session} from './session.ts';
import {each} from './tasks.ts';
import type {Request} from './transport.ts';

const SEEN = 'seen';
const MAX_MANIFEST_BYTES = 256 << 20;
const MAX_ASKED = 32;

// What a request that takes a server no time is given, where another could be asked instead.
const QUICK_SECONDS = 2;

export const under = (manifest: Manifest, leaf: string) => `/v2/generations/${manifest.generation}/${leaf}`;

export function machinesOf(manifest: Manifest, domain: number): Set<string> {
  const ids = new Set<string>();
  for (const {placement, standby} of manifest.collections.map(({domains}) => at(domains, domain))) {
    for (const id of [...placement, ...standby ?? []].flat()) {
      ids.add(id);
    }
  }
  return ids;
}

// The one that counts for a subscriber comes first. The order of the others differs by subscriber, so they share a loss.
export function keyServersInOrder(subscriber: string, ids: string[]): string[] {
  const sorted = ids.toSorted();
  const number = Number.parseInt(digestOf(utf8(subscriber)).slice(0, 8), 16) | 0;
  const home = at(sorted, ((number % ids.length) + ids.length) % ids.length);
  const place = (id: string) => (id === home ? '' : digestOf(utf8(`${subscriber} ${id}`)));
  return sorted.sort((one, other) => (place(one) < place(other) ? -1 : 1));
}

export class Deployment {
  readonly service: Service;
  readonly directory: Directory;
  readonly session: Session;
  readonly #environment: Environment;

  // Stands for the subscriber where there are no tokens, so that viewers spread over the key servers.
  readonly #anonymous: string;
  readonly #listed: (signed: SignedManifest) => void;
  #current: SignedManifest | null = null;
  #seen: Seen | null = null;

  // The key server that last answered is asked first for a while, so that a download does not wait twice for a lost one.
  #answered = {id: '', until: 0};

  constructor(service: Service, tokens: Tokens | null, environment: Environment, listed: (signed: SignedManifest) => void) {
    this.service = service;
    this.session = new Session(tokens, environment, (question) => this.askKeyServers(question));
    this.directory = new Directory(service, () => this.session.tokens, environment);
    this.#environment = environment;
    this.#anonymous = String(environment.spread());
    this.#listed = listed;
  }

  // Puts a question to each key server in turn, until one answers.
  async askKeyServers<T>(question: (server: Server, quickSeconds: number | undefined) => Promise<T>): Promise<T> {
    const known = this.directory.machinesOf(KEY_OPERATOR);
    const {clock} = this.#environment;
    const first = clock.now() < this.#answered.until ? this.#answered.id : '';
    const named = this.#current?.manifest.keyservers ?? known;
    const ids = keyServersInOrder(this.session.tokens?.subscriber ?? this.#anonymous, named).filter((id) => known.includes(id))
      .sort((one, other) => Number(other === first) - Number(one === first));
    const failures: Failure[] = [];
    for (const id of ids) {
      try {
        const answer = await question(this.directory.machine(KEY_OPERATOR, id), ids.length > 1 ? QUICK_SECONDS : undefined);
        this.#answered = id === first ? this.#answered : {id, until: clock.now() + BRIEF_PATIENCE};
        return answer;
      } catch (error) {
        // A subscriber's limit is not to be dodged.
        if (!isFailure(error, ...UNAVAILABLE, 'FULL', 'STALE')) {
          throw error;
        }
        failures.push(error);
      }
    }
    // One that is behind is not the last word while another may come back.
    throw failures.find(({cause}) => cause !== 'STALE') ?? failures[0] ?? new Failure('SETUP', 'no key server has an address');
  }

  #get(request: Omit<Request, 'method'>, signal: AbortSignal): Promise<Bytes> {
    return this.askKeyServers((server, headSeconds) => server.expect(200, server.authorised({method: 'GET', headSeconds, ...request}), signal));
  }

  async connect(signal: AbortSignal): Promise<SignedManifest> {
    await this.directory.renewAll(signal);
    this.#seen ??= await readRecord<Seen>(this.#environment.store, SEEN) ?? NOTHING_SEEN;
    const signed = await this.askKeyServers(async (server, headSeconds) => {
      const wire = await server.expect(200, {method: 'GET', path: '/v2/manifest', maxBytes: MAX_MANIFEST_BYTES, headSeconds}, signal);
      const read = readManifest(wire, this.service.manifest_key);
      checkManifest(read, this.service, this.#seen ?? NOTHING_SEEN);
      return read;
    });
    await this.#confirm(signed, signal);
    this.#seen = seenAfter(signed, this.#seen, this.#environment.clock.sinceEpoch());
    this.#environment.store.put([SEEN, record(this.#seen)]).catch(() => {});
    this.#current = signed;
    this.#listed(signed);
    return signed;
  }

  // Nothing is listed from a manifest until every domain has said that it serves the same.
  async #confirm({manifest, digest}: SignedManifest, signal: AbortSignal): Promise<void> {
    const domains = at(manifest.collections, 0).domains.map(({name}, number) => ({name, ids: [...machinesOf(manifest, number)]}));
    const all = domains.flatMap(({ids}) => ids);
    if (new Set(all).size < all.length) {
      throw new Failure('VERIFICATION', 'the manifest puts a machine in two domains');
    }
    await each(domains, async ({name, ids}) => {
      const servers = shuffled(ids, this.#environment).map((id) => this.directory.machine(name, id));
      await askAny(servers.slice(0, MAX_ASKED), (server) => server.confirm(digest, {method: 'GET', path: under(manifest, 'digest'), headSeconds: 5}, signal));
    });
  }

  // The last that was confirmed.
  async known(signal: AbortSignal): Promise<SignedManifest> {
    await this.directory.renewExpired(signal);
    return this.#current ?? this.connect(signal);
  }

  // The one in service. The allowance also says whether the subscriber may open a title, before any machine is troubled.
  async latest(by: 'allowance' | 'digest', signal: AbortSignal): Promise<SignedManifest> {
    if (by === 'allowance') {
      await this.session.renewIfDue();
    }
    const digest = fromUtf8(await this.#get({path: `/v2/${by}`}, signal));
    return digest === this.#current?.digest ? this.#current : this.connect(signal);
  }

  async details(signal: AbortSignal): Promise<Bytes> {
    const {manifest} = await this.known(signal);
    await this.session.renewIfDue();
    const file = await new Retry(this.#environment.clock, PAUSE)
      .insist(() => this.#get({path: under(manifest, 'details'), maxBytes: manifest.details?.bytes ?? 0}, signal), signal);
    if (digestOf(file) !== manifest.details?.sha256) {
      throw new Failure('VERIFICATION', 'the details do not match the manifest');
    }
    return file;
  }
}
