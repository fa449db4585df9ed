// Where each operator's machines are: as the link has them, and then as the operator itself lists them.
import * as v from 'valibot';
import {fromUtf8} from '../protocol/bytes.ts';
import {Failure, isFailure} from '../protocol/failure.ts';
import {distanceOf, KEY_OPERATOR, MachinesSchema, type Service, type Tokens} from '../protocol/link.ts';
import {readRecord, record} from '../wall/store.ts';
import {type Environment, shuffled} from './environment.ts';
import {askAny, Server} from './server.ts';
import {each} from './tasks.ts';

const STORED = 'machines';
const MAX_ASKED = 32;
const ANSWER_SECONDS = 3;
const LONGEST_VALIDITY = 86_400;

// How long an operator is left alone that has just been asked.
const REST = 30;

// The addresses under web, where there are any, have certificates that browsers accept.
const ListSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({name: v.string(), machines: MachinesSchema, web: v.optional(MachinesSchema), valid_seconds: v.number()}),
  v.transform(({web, ...list}) => ({...list, machines: web ?? list.machines})),
);

type Machines = Record<string, string>;

interface Operator {
  name: string;
  pinned: Machines;

  // A machine that has left the list may still be serving an earlier generation.
  known: Map<string, string>;
  askedAt: number;
  validity: number;
}

export class Directory {
  readonly #environment: Environment;
  readonly #tokens: () => Tokens | null;
  readonly #operators: Map<string, Operator>;

  // The last lists, so that a viewer still finds a fleet of which none of the link's machines is left.
  #lists: Record<string, Machines> | null = null;

  constructor(service: Service, tokens: () => Tokens | null, environment: Environment) {
    this.#environment = environment;
    this.#tokens = tokens;
    this.#operators = new Map([{name: KEY_OPERATOR, machines: service.keyservers}, ...service.domains].map(({name, machines}) => [
      name, {name, pinned: machines, known: new Map(Object.entries(machines)), askedAt: -Infinity, validity: 0},
    ]));
  }

  #server(operator: string, origin: string): Server {
    return new Server(origin, this.#environment.transport, () => this.#tokens()?.tokens[operator]);
  }

  machinesOf(operator: string): string[] {
    return [...this.#operators.get(operator)?.known.keys() ?? []];
  }

  // Looked up within its own operator, so a manifest cannot steer two shares to one.
  machine(operator: string, id: string): Server {
    const origin = this.#operators.get(operator)?.known.get(id);
    if (origin === undefined) {
      throw new Failure('SETUP', `neither the link nor ${operator} has an address for ${id}`);
    }
    return this.#server(operator, origin);
  }

  renewExpired(signal: AbortSignal): Promise<void> {
    return this.#renew(({askedAt, validity}) => this.#environment.clock.now() - askedAt >= validity, signal);
  }

  renewAll(signal: AbortSignal): Promise<void> {
    return this.#renew(() => true, signal);
  }

  // For an operator whose machine has stopped answering, and may have been replaced.
  renewAfterFailure(operator: string, signal: AbortSignal): Promise<void> {
    return this.#renew(({name, askedAt}) => name === operator && this.#environment.clock.now() - askedAt >= REST, signal);
  }

  // One that gives no list keeps the addresses that it had.
  async #renew(due: (operator: Operator) => boolean, signal: AbortSignal): Promise<void> {
    const {clock, store} = this.#environment;
    this.#lists ??= await readRecord<Record<string, Machines>>(store, STORED) ?? {};
    const lists = this.#lists;
    await each([...this.#operators.values()].filter(due), async (operator) => {
      Object.assign(operator, {askedAt: clock.now(), validity: REST});
      const origins = new Set([lists[operator.name] ?? {}, operator.pinned]
        .flatMap((machines) => shuffled(Object.values(machines), this.#environment).slice(0, MAX_ASKED)));
      try {
        const list = await askAny([...origins].map((origin) => this.#server(operator.name, origin)), (server) => listAt(server, signal));
        if (list?.name === operator.name && this.#mayList(operator, list.machines)) {
          operator.known = new Map([...operator.known, ...Object.entries(list.machines)]);
          operator.validity = Math.min(list.valid_seconds, LONGEST_VALIDITY);
          lists[operator.name] = list.machines;
          store.put([STORED, record(lists)]).catch(() => {});
        }
      } catch (error) {
        if (!isFailure(error) || signal.aborted) {
          throw error;
        }
      }
    });
  }

  // It could otherwise send a viewer into the viewer's own network, or to another domain.
  #mayList(operator: Operator, machines: Machines): boolean {
    const nearest = (some: Machines) => Object.values(some).reduce((least, origin) => Math.min(least, distanceOf(origin)), Infinity);
    const domains = [...this.#operators.values()].filter((other) => other !== operator && other.name !== KEY_OPERATOR);
    const theirs = new Set(domains.flatMap(({known}) => [...known.values()]));
    return nearest(machines) >= nearest(operator.pinned) && !Object.values(machines).some((origin) => theirs.has(origin));
  }
}

async function listAt(server: Server, signal: AbortSignal): Promise<v.InferOutput<typeof ListSchema> | null> {
  const answer = await server.send({method: 'GET', path: '/v2/machines', maxBytes: 4 << 20, headSeconds: ANSWER_SECONDS, bodySeconds: ANSWER_SECONDS}, signal);
  const list = v.safeParse(ListSchema, fromUtf8(answer.body));
  if (answer.status !== 404 && !(answer.status === 200 && list.success)) {
    throw server.unexpected(answer);
  }
  return list.success ? list.output : null;
}
