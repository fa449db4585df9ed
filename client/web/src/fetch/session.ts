// A device's credential, and the tokens that it is given for it. When they are renewed follows from the clock alone.
import * as v from 'valibot';
import {fromUtf8, utf8} from '../protocol/bytes.ts';
import {attempt, Failure, type Result} from '../protocol/failure.ts';
import {type Tokens, TokensSchema} from '../protocol/link.ts';
import {readRecord, record} from '../wall/store.ts';
import type {Door, Entry, Provider} from '../wall/wall.ts';
import type {Environment} from './environment.ts';
import type {Server} from './server.ts';

const STORED = 'session';
const MAX_BYTES = 64 << 10;

// How often to look at the time of day, which goes on while a device sleeps as no timer does.
const GLANCE = 1;
const AFTER_FAILURE = 30;

const SessionSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({credential: v.string(), tokens: TokensSchema, renew_seconds: v.number(), valid_seconds: v.number()}),
);

// obtained is by this device's clock, so it need not agree with a server's. One that has ended keeps only its subscriber's name.
type Stored =
  | {is: 'live'; obtained: number} & v.InferOutput<typeof SessionSchema>
  | {is: 'ended'; subscriber: string};

type Asking = <T>(question: (server: Server, quickSeconds: number | undefined) => Promise<T>) => Promise<T>;

export class Session implements Door {
  readonly #given: Tokens | null;
  readonly #environment: Environment;
  readonly #askKeyServers: Asking;
  readonly #signal = new AbortController().signal;
  #stored: Stored | null = null;

  // A provider may take a refresh token only once.
  #renewing: Promise<void> | null = null;

  // Those of a token file stand in where there is no session.
  constructor(given: Tokens | null, environment: Environment, askKeyServers: Asking) {
    this.#given = given;
    this.#environment = environment;
    this.#askKeyServers = askKeyServers;
  }

  get tokens(): Tokens | null {
    return this.#stored?.is === 'live' ? this.#stored.tokens : this.#given;
  }

  async restore(): Promise<void> {
    this.#stored = await readRecord<Stored>(this.#environment.store, STORED);
  }

  async subscriber(): Promise<string | null> {
    await this.renewIfDue().catch(() => {});
    return this.#stored?.is === 'live' ? this.#stored.tokens.subscriber : null;
  }

  async #keep(stored: Stored): Promise<void> {
    this.#stored = stored;
    await this.#environment.store.put([STORED, record(stored)]).catch(() => {});
  }

  // Resolves to the session, or to why it is refused.
  #post(by: string, secret: string): Promise<Stored & {is: 'live'} | string> {
    const obtained = this.#environment.clock.sinceEpoch();
    return this.#askKeyServers(async (server) => {
      const answer = await server.send({method: 'POST', path: `/v2/session/${by}`, body: utf8(secret), maxBytes: MAX_BYTES}, this.#signal);
      if (answer.status === 401) {
        return answer.headers.get('Popcorn-Reason') ?? '';
      }
      const session = v.safeParse(SessionSchema, fromUtf8(answer.body));
      if (answer.status !== 200 || !session.success) {
        throw server.unexpected(answer);
      }
      return {is: 'live', obtained, ...session.output};
    });
  }

  enter(by: 'invitation' | 'code', secret: string): Promise<Result<Entry>> {
    return attempt(async () => {
      const session = await this.#post(by, secret);
      if (typeof session === 'string') {
        return {is: 'refused', reason: session};
      }
      const before = this.#stored?.is === 'live' ? this.#stored.tokens.subscriber : this.#stored?.subscriber;
      const another = before !== undefined && before !== session.tokens.subscriber;
      if (another) {
        await this.#environment.store.remove('');
      }
      await this.#keep(session);
      return {is: 'in', another};
    });
  }

  #isWithin(seconds: 'renew_seconds' | 'valid_seconds'): boolean {
    const now = this.#environment.clock.sinceEpoch();
    return this.#stored?.is !== 'live' || (now >= this.#stored.obtained && now - this.#stored.obtained < this.#stored[seconds]);
  }

  // Throws only if the device is left with no good tokens.
  async renewIfDue(): Promise<void> {
    const stored = this.#stored;
    if (stored?.is === 'live' && !this.#isWithin('renew_seconds')) {
      this.#renewing ??= this.#post('renewal', stored.credential)
        .then((session) => this.#keep(typeof session === 'string' ? {is: 'ended', subscriber: stored.tokens.subscriber} : session))
        .finally(() => {
          this.#renewing = null;
        });
      await this.#renewing.catch((error) => this.#isWithin('valid_seconds') || Promise.reject(error));
    }
    if (this.#stored?.is === 'ended' && this.#given === null) {
      throw new Failure('TOKEN', 'the session has ended');
    }
  }

  // For as long as the page is open. A failure shows when a title is next chosen.
  async keepFresh(): Promise<never> {
    for (;;) {
      await this.renewIfDue().catch(() => {});
      await this.#environment.clock.sleep(this.#isWithin('renew_seconds') ? GLANCE : AFTER_FAILURE);
    }
  }

  provider(): Promise<Result<Provider | null>> {
    return attempt(() => this.#askKeyServers(async (server, headSeconds) => {
      const name = fromUtf8(await server.expect(200, {method: 'GET', path: '/v2/sign-in/provider', headSeconds}, this.#signal));
      return name === '' ? null : {name, address: `${server.origin}/v2/sign-in`};
    }));
  }

  async signOut(): Promise<void> {
    await this.#renewing?.catch(() => {});
    const stored = this.#stored;
    this.#stored = null;
    if (stored?.is === 'live') {
      const request = {method: 'POST', path: '/v2/session/end', body: utf8(stored.credential), headSeconds: 3} as const;
      await this.#askKeyServers((server) => server.expect(200, request, this.#signal)).catch(() => {});
    }
  }
}
