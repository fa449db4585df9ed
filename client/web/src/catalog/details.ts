// The file of a library's descriptions and posters; docs/reference/formats.md gives its layout. One that is malformed counts as empty.
import * as v from 'valibot';
import type {Description} from '../backend/backend.ts';
import {type Bytes, fromUtf8, viewOf} from '../protocol/bytes.ts';
import {tidy} from './description.ts';

// Where a store keeps the file, under its digest.
export const DETAILS = 'details';

const MAX_TEXT_BYTES = 64 << 20;

const text = v.optional(v.string());
const number = v.optional(v.pipe(v.number(), v.safeInteger()));

const IndexSchema = v.object({
  format_version: v.literal(1),
  titles: v.array(v.object({
    description: v.object({title: text, year: number, synopsis: text, series: text, season: number, episode: number, poster: text, genres: v.optional(v.array(v.string()))}),
  })),
});

const PostersSchema = v.object({posters: v.array(v.object({name: v.string(), bytes: v.pipe(v.number(), v.integer(), v.minValue(0))}))});

async function indexOf(file: Bytes): Promise<{index: unknown; end: number}> {
  const end = 4 + viewOf(file).getUint32(0);
  let left = MAX_TEXT_BYTES;
  const bounded = new TransformStream<Bytes, Bytes>({
    transform(piece, next) {
      left -= piece.length;
      return left < 0 ? next.error(new RangeError('the details are too long')) : next.enqueue(piece);
    },
  });
  const unpacked = new Blob([file.subarray(4, end)]).stream().pipeThrough(new DecompressionStream('gzip')).pipeThrough(bounded);
  return {index: JSON.parse(fromUtf8(new Uint8Array(await new Response(unpacked).arrayBuffer()))), end};
}

// In the manifest's order.
export function readDescriptions(file: Bytes): Promise<Description[]> {
  return indexOf(file).then(({index}) => v.parse(IndexSchema, index).titles.map(({description}) => tidy(description))).catch(() => []);
}

export function readPosters(file: Bytes): Promise<Map<string, Blob>> {
  return indexOf(file).then(({index, end}) => {
    const all = new Blob([file]);
    let place = end;
    return new Map(v.parse(PostersSchema, index).posters.map(({name, bytes}) => {
      place += bytes;
      return [name, all.slice(place - bytes, place, 'image/jpeg')];
    }));
  }).catch(() => new Map());
}
