// A download's queries in one generation, and the secrets that their replies are read with.
import {at, type Bytes, randomBytes, range} from '../protocol/bytes.ts';
import {hasHashLists, isHomomorphic, objectsOf, repliesPerSlice, sealedBytes, tableReplyBytes, tablesOf} from '../protocol/layout.ts';
import type {Collection, Layout, SignedManifest} from '../protocol/manifest.ts';
import type {Order} from '../wall/wall.ts';
import type {Bfv} from './bfv.ts';
import type {Selection} from './catalog.ts';
import {type ObjectId, unmask} from './ciphers.ts';
import {askForKey, type KeyRequest, keyAnswerBytes, keyInput} from './keys.ts';
import {rowToARecord} from './table-shape.ts';
import {combineReplies, drawShares} from './xor.ts';

const MASK_BYTES = 32;

export interface Leg {
  generation: string;
  evaluationKey: string;
  layout: Layout;
  hashLists: boolean;
  replies: number;
  parts: {
    id: ObjectId;
    key: KeyRequest;

    // The one on each reply of a slice.
    masks: Bytes[];

    // With one domain, the key that its replies are encrypted under.
    secret: Bytes | null;
  }[];
}

export function idsOf({volumes}: Collection): ObjectId[] {
  return volumes.flatMap(({runs}) => runs).flatMap(({origin, first, objects}) => range(objects).map((i) => ({home: origin, index: first + i})));
}

// A title that has been withdrawn is fetched as the first object, or a distributor could withdraw one and see who stays away.
export function drawLeg(bfv: Bfv, {manifest, digest}: SignedManifest, {collection: number, listing, parts: count}: Selection): {leg: Leg; order: Order} {
  const collection = at(manifest.collections, number);
  const {layout} = collection;
  const ids = idsOf(collection);
  const parts = range(count).map((part) => {
    // Parts past the title's end only hide its length, and ask for its first object again.
    const object = listing ? listing.object + (part < objectsOf(listing, layout) ? part : 0) : 0;
    const homomorphic = isHomomorphic(layout) ? bfv.query(rowToARecord(layout.objects, sealedBytes(layout)), object) : null;
    return {
      id: at(ids, object),
      key: askForKey(bfv, keyInput(manifest.generation, number, object), object, layout.objects),
      shares: homomorphic ? [homomorphic.query] : drawShares(layout, object),
      masks: range(layout.domains).map(() => randomBytes(MASK_BYTES)),
      secret: homomorphic?.secret ?? null,
    };
  });
  const replies = repliesPerSlice(manifest);
  return {
    leg: {
      generation: manifest.generation,
      evaluationKey: manifest.evaluation_key,
      layout,
      hashLists: hasHashLists(collection),
      replies,
      parts: parts.map(({id, key, masks, secret}) => ({id, key: key.request, masks: masks.slice(-replies), secret})),
    },
    order: {
      digest,
      collection: number,
      parts: parts.map(({key, shares, masks}) => ({shares, masks, key: key.body, keyAnswerBytes: keyAnswerBytes(layout.objects)})),
    },
  };
}

// What a slice's replies make: the sealed chunk, and with slice 0 the hash list. Nothing if one has another length.
export async function recordsOf(bfv: Bfv, leg: Leg, part: number, slice: number, masked: Bytes[]): Promise<Bytes[] | null> {
  const {masks, secret} = at(leg.parts, part);
  const tables = tablesOf(leg.layout, leg.hashLists, slice);
  const length = tables.reduce((sum, table) => sum + tableReplyBytes(table), 0);
  if (masked.some((reply) => reply.length !== length)) {
    return null;
  }
  const replies = await Promise.all(masked.map((reply, number) => unmask(at(masks, number), leg.generation, slice, reply)));
  let end = 0;
  return tables.map((table) => {
    end += tableReplyBytes(table);
    const own = replies.map((reply) => reply.subarray(end - tableReplyBytes(table), end));
    if (secret) {
      return bfv.decryptPages(secret, at(own, 0)).subarray(0, sealedBytes(table));
    }
    // A relay has added the two up already.
    return own.length === 1 ? at(own, 0) : combineReplies(table, own);
  });
}
