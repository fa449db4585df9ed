// Reads a manifest of any format into today's, and refuses one that breaks a rule, whichever title breaks it.
import {ed25519} from '@noble/curves/ed25519.js';
import {p256} from '@noble/curves/nist.js';
import * as v from 'valibot';
import {at, digestOf, fromBase64, fromUtf8, utf8} from './bytes.ts';
import {Failure} from './failure.ts';
import {collusionTolerance, hasHashLists, isHomomorphic, objectsOf} from './layout.ts';

const FORMAT_VERSION = 3;
const SIGNATURE_BYTES = 64;
const MAX_OBJECTS = 1 << 18;
const MAX_HOMOMORPHIC_OBJECTS = 8192;

// The queries for all parts are made before the first is sent.
const MAX_PARTS = 256;

const whole = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
const within = (least: number, most: number) => v.pipe(v.number(), v.minValue(least), v.maxValue(most));
const digits = (count: number) => v.pipe(v.string(), v.regex(new RegExp(`^[0-9a-f]{${count}}$`)));
const holders = v.array(v.array(v.string()));
const languages = v.nullish(v.array(v.string()), null);

const LayoutSchema = v.object({
  objects: whole(1, MAX_OBJECTS),
  domains: whole(1, 8),

  // The rows of a chunk.
  // The pieces of a chunk, under the name that the format has for them.
  parts: whole(1, 7),
  chunk_bytes: whole(1, 64 << 20),
  slices: whole(1, 1 << 17),
});

const TimetableSchema = v.object({
  chunk_seconds: within(1e-3, 1e6),
  startup_delay_seconds: within(0, 1e9),
  playback_buffer_seconds: within(0, 1e9),
  download_lead: v.nullish(within(0, 4), 0),
  segments: v.pipe(v.array(v.object({first_slice: whole(0, 1 << 17), cycle_seconds: within(1e-3, 1e9)})), v.nonEmpty()),
});

const ListingSchema = v.object({
  name: v.string(),
  bytes: whole(0, Number.MAX_SAFE_INTEGER),
  object: whole(0, MAX_OBJECTS),
  offset: whole(0, Number.MAX_SAFE_INTEGER),
  parts: whole(1, MAX_PARTS),
  video: v.nullish(v.object({seconds: within(0, 1e9), sounds: languages, subtitles: languages}), null),
  hash_lists: v.nullish(v.array(digits(64)), () => []),
});

const CollectionSchema = v.object({
  layout: LayoutSchema,
  timetable: TimetableSchema,
  domains: v.array(v.object({name: v.string(), placement: holders, standby: v.nullish(holders, null)})),
  volumes: v.pipe(v.array(v.object({
    runs: v.array(v.object({origin: digits(32), first: whole(0, MAX_OBJECTS), objects: whole(1, MAX_OBJECTS)})),
    hash_lists_sha256: v.nullish(v.string(), null),
  })), v.nonEmpty()),
  titles: v.array(ListingSchema),
});

const ManifestSchema = v.object({
  generation: digits(32),
  packed_at_epoch_millis: v.number(),
  mode: v.picklist(['stream', 'relay']),
  lanes: whole(1, 1 << 20),
  evaluation_key: digits(66),
  keyservers: v.pipe(v.array(v.string()), v.nonEmpty()),
  rungs: whole(1, 8),
  collections: v.pipe(v.array(CollectionSchema), v.nonEmpty(), v.maxLength(512)),
  details: v.nullish(v.object({sha256: digits(64), bytes: whole(0, 64 << 20)}), null),
});

// All that is read before the signature has been checked.
const EnvelopeSchema = v.looseObject({
  format_version: v.number(),
  rotations: v.nullish(v.pipe(v.array(v.object({from: v.string(), to: v.string(), signature: v.string()})), v.maxLength(240)), () => []),
});

export type Layout = v.InferOutput<typeof LayoutSchema>;
export type Timetable = v.InferOutput<typeof TimetableSchema>;
export type Listing = v.InferOutput<typeof ListingSchema>;
export type Collection = v.InferOutput<typeof CollectionSchema>;
export type Manifest = v.InferOutput<typeof ManifestSchema>;
type Envelope = v.InferOutput<typeof EnvelopeSchema>;

export interface SignedManifest {
  digest: string;

  // The distributor's keys, from its first to the one that signed this.
  signers: string[];
  manifest: Manifest;
}

// A key is in X.509's form, which ends with its 32 bytes.
const verifies = (key: string, message: Uint8Array, signature: Uint8Array) =>
  ed25519.verify(signature, message, fromBase64(key).slice(-32), {zip215: false});

function need(holds: boolean, rule: string): void {
  if (!holds) {
    throw new Error(rule);
  }
}

function signersOf({rotations}: Envelope, pinned: string): string[] {
  const signers = [rotations[0]?.from ?? pinned];
  for (const {from, to, signature} of rotations) {
    need(from === signers.at(-1) && verifies(from, utf8(`popcorn rotation 1\n${to}`), fromBase64(signature)), 'a key does not vouch for the next');
    signers.push(to);
  }
  need(signers.includes(pinned), 'it does not follow from the pinned key');
  return signers;
}

// It has one collection of one volume, whose keys stand at the top.
function fromFormatOne(stored: Envelope): object {
  const {objects} = v.parse(LayoutSchema, stored.layout);
  return {...stored, rungs: 1, collections: [{...stored, volumes: [{runs: [{origin: stored.content, first: 0, objects}]}]}]};
}

function checkCollection(collection: Collection, manifest: Manifest): void {
  const {layout, timetable, domains, volumes, titles} = collection;
  const first = at(manifest.collections, 0);
  need(layout.parts === 1 || layout.parts === layout.domains - 1, 'a chunk has the wrong number of rows');
  need(!isHomomorphic(layout) || layout.objects <= MAX_HOMOMORPHIC_OBJECTS, 'it has too many objects for one domain');
  need(domains.length === layout.domains && (manifest.mode === 'stream' || layout.domains === 2), 'its domains do not match its layout');
  need(
    layout.domains === first.layout.domains && collusionTolerance(layout) === collusionTolerance(first.layout)
      && domains.every(({name}, index) => name === first.domains[index]?.name),
    'its collections differ in their domains or collusion tolerance',
  );
  need(new Set(domains.map(({name}) => name)).size === domains.length, 'it lists a domain twice');
  need(
    domains.flatMap(({placement, standby}) => (standby ? [placement, standby] : [placement]))
      .every((copy) => copy.length === layout.slices && copy.every((lanes) => lanes.length === manifest.lanes)),
    'its machines do not match its layout',
  );
  need(timetable.startup_delay_seconds > timetable.playback_buffer_seconds, 'its startup delay is within its buffer');
  need(volumes.flatMap(({runs}) => runs).reduce((sum, run) => sum + run.objects, 0) === layout.objects, 'its volumes do not match its layout');
  const hashed = hasHashLists(first);
  need(volumes.every((volume) => (volume.hash_lists_sha256 !== null) === hashed), 'it needs hashes for everything or for nothing');
  for (const title of titles) {
    const objects = objectsOf(title, layout);
    need(title.object + objects <= layout.objects && title.parts >= objects, 'a title does not fit its objects');
    need(title.video === null || title.bytes >= 16, 'a video is too short');
    need(title.hash_lists.length === (hashed ? objects : 0), 'it needs hashes for everything or for nothing');
  }
}

function check(manifest: Manifest): Manifest {
  const {collections, rungs} = manifest;
  p256.Point.fromHex(manifest.evaluation_key);
  need(collections.length % rungs === 0, 'it needs a collection for each length class at each rung');
  for (const [number, collection] of collections.entries()) {
    checkCollection(collection, manifest);
    const lowest = at(collections, number - number % rungs).titles;
    need(
      lowest.length === collection.titles.length && collection.titles.every(({name, parts, video}, place) => {
        const other = at(lowest, place);
        return name === other.name && parts === other.parts && (video === null) === (other.video === null);
      }),
      'its rungs do not hold the same titles',
    );
  }
  return manifest;
}

// Takes the signature and then the JSON.
export function readManifest(wire: Uint8Array, pinnedKey: string): SignedManifest {
  const json = wire.subarray(SIGNATURE_BYTES);
  try {
    const stored = v.parse(EnvelopeSchema, JSON.parse(fromUtf8(json)));
    const signers = signersOf(stored, pinnedKey);
    need(verifies(at(signers, signers.length - 1), json, wire.subarray(0, SIGNATURE_BYTES)), 'it is not signed by the expected key');
    if (stored.format_version > FORMAT_VERSION) {
      throw new Failure('SETUP', 'the manifest is of a later release than this page');
    }
    if (stored.mode === 'blocks') {
      throw new Failure('BLOCKS', 'the library is in blocks');
    }
    return {digest: digestOf(json), signers, manifest: check(v.parse(ManifestSchema, stored.format_version === 1 ? fromFormatOne(stored) : stored))};
  } catch (error) {
    throw error instanceof Failure ? error : new Failure('VERIFICATION', `the manifest is refused: ${(error as Error).message}`);
  }
}
