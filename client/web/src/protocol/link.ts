// What follows the # in a link: the service, and perhaps a subscriber's invitation or tokens, and settings. No request carries it.
import * as v from 'valibot';
import {fromBase64, fromUtf8} from './bytes.ts';

export const KEY_OPERATOR = 'keyserver';

const MAX_CHARACTERS = 1 << 16;
const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|localhost|.*\.localhost)$/;
const PRIVATE = /^(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|169\.254\.|0\.|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.|198\.1[89]\.)[\d.]+$|^\[(f[cde]|::)/;

// How far away an address is, from 0 for this device. A name counts as public, since nothing here looks one up.
export function distanceOf(address: string): number {
  const {hostname} = new URL(address);
  return LOOPBACK.test(hostname) ? 0 : PRIVATE.test(hostname) ? 1 : 2;
}

const Address = v.pipe(
  v.string(),
  v.url(),
  v.check((address) => /^https:/.test(address) || (/^http:/.test(address) && distanceOf(address) === 0), 'an address needs https'),
  v.transform((address) => new URL(address).origin),
);

// Addresses by machine.
export const MachinesSchema = v.pipe(v.record(v.string(), Address), v.minEntries(1));

const least = v.nullish(v.pipe(v.number(), v.integer(), v.minValue(1)), null);

const ServiceSchema = v.pipe(
  v.object({
    format_version: v.literal(1, 'the link is of a later release than this page'),
    manifest_key: v.pipe(v.string(), v.base64(), v.length(60)),
    keyservers: MachinesSchema,
    domains: v.pipe(
      v.array(v.object({name: v.string(), machines: MachinesSchema, share_key: v.pipe(v.string(), v.base64(), v.length(88))})),
      v.nonEmpty(),
    ),
    collusion_tolerance: least,
    min_anonymity: least,
  }),
  v.check(({domains}) => {
    const own = domains.flatMap(({name, machines, share_key}) => [`name ${name}`, share_key, ...new Set(Object.values(machines))]);
    return new Set([`name ${KEY_OPERATOR}`, ...own]).size === own.length + 1;
  }, 'two domains have one name, key or address'),
);

export const TokensSchema = v.object({
  subscriber: v.string(),
  tokens: v.record(v.string(), v.pipe(v.string(), v.regex(/^[\w.-]{1,2048}$/, 'a token is malformed'))),
});

export type Service = v.InferOutput<typeof ServiceSchema>;
export type Tokens = v.InferOutput<typeof TokensSchema>;

export interface Settings {
  // At most so many times the plan's rate.
  pace: number;

  // The highest bitrate to take, in bits a second; null to go by the link.
  bitrate: number | null;
}

export interface Link {
  service: Service | null;
  tokens: Tokens | null;
  invitation: string | null;
  settings: Settings;
}

// Throws if it is malformed.
export function readLink(fragment: string): Link {
  const fields = new URLSearchParams(fragment.slice(0, MAX_CHARACTERS));
  const json = <T>(name: string, schema: v.GenericSchema<unknown, T>) => {
    const text = fields.get(name);
    return text === null ? null : v.parse(schema, JSON.parse(fromUtf8(fromBase64(text))));
  };
  const number = (name: string) => (fields.has(name) ? v.parse(v.pipe(v.number(), v.minValue(1)), Number(fields.get(name))) : null);
  return {
    service: json('service', ServiceSchema),
    tokens: json('tokens', TokensSchema),
    invitation: fields.get('invitation'),
    settings: {pace: number('pace') ?? 16, bitrate: number('bitrate')},
  };
}

// Whether a later link to a service keeps all that the first one pinned. Its machines may have moved.
export const keepsPins = (first: Service, later: Service) =>
  first.domains.length === later.domains.length
  && first.domains.every(({name, share_key}) => later.domains.some((other) => other.name === name && other.share_key === share_key))
  && (later.collusion_tolerance ?? 0) >= (first.collusion_tolerance ?? 0)
  && (later.min_anonymity ?? 0) >= (first.min_anonymity ?? 0);
