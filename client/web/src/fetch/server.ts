// One server, and what its refusals mean.
import {type Bytes, fromUtf8} from '../protocol/bytes.ts';
import {Failure, isFailure, UNAVAILABLE} from '../protocol/failure.ts';
import {each} from './tasks.ts';
import type {Answer, Request, Transport} from './transport.ts';

export class Server {
  readonly origin: string;
  readonly #transport: Transport;
  readonly #token: () => string | undefined;

  // The token is its own operator's, and never another's.
  constructor(origin: string, transport: Transport, token: () => string | undefined) {
    this.origin = origin;
    this.#transport = transport;
    this.#token = token;
  }

  authorised(request: Request): Request {
    const token = this.#token();
    return token === undefined ? request : {...request, headers: {...request.headers, Authorization: `Bearer ${token}`}};
  }

  async send(request: Request, signal: AbortSignal): Promise<Answer> {
    try {
      return await this.#transport(this.origin, request, signal);
    } catch (error) {
      signal.throwIfAborted();
      throw new Failure('UNREACHABLE', `cannot reach ${this.origin}: ${error}`);
    }
  }

  async expect(status: number, request: Request, signal: AbortSignal): Promise<Bytes> {
    const answer = await this.send(request, signal);
    if (answer.status !== status) {
      throw this.unexpected(answer);
    }
    return answer.body;
  }

  // A manifest that was made for one viewer could mark that viewer.
  async confirm(digest: string, request: Request, signal: AbortSignal): Promise<void> {
    if (fromUtf8(await this.expect(200, request, signal)) !== digest) {
      throw new Failure('VERIFICATION', `${this.origin} serves another manifest than the rest`);
    }
  }

  unexpected({status, headers}: Answer): Failure {
    const reason = headers.get('Popcorn-Reason');
    const asked = headers.get('Retry-After') ?? '';
    const cause = reason === 'failure' || reason === 'sign-in' ? 'SERVER_FAULT' : ({
      401: 'TOKEN',
      403: 'QUOTA_USED',
      404: reason === null ? 'SETUP' : 'GENERATION_GONE',
      426: 'SETUP',
      429: reason === 'work' ? 'WORK_LIMIT' : 'STREAM_LIMIT',
      503: headers.get('Popcorn-Draining') === null ? 'FULL' : 'UNREACHABLE',
    } as const)[status] ?? (reason === 'share-key' ? 'SETUP' : 'UNREACHABLE');
    return new Failure(cause, `${this.origin} answered with status ${status}`, /^\d{1,6}$/.test(asked) ? Number(asked) : 0);
  }
}

// Puts a question that any of an operator's machines can answer: to one and, if that is unavailable, to the rest at once.
export async function askAny<T>(servers: Server[], question: (server: Server) => Promise<T>): Promise<T> {
  const answers: T[] = [];
  const failures: Failure[] = [];
  for (const wave of [servers.slice(0, 1), servers.slice(1)]) {
    await each(wave, (server) => question(server).then((answer) => answers.push(answer), (error) => {
      if (!isFailure(error, ...UNAVAILABLE)) {
        throw error;
      }
      failures.push(error);
    }));
    if (answers.length > 0) {
      return answers[0] as T;
    }
  }
  throw failures[0];
}
