// A moof box and the mdat box after it. What it costs to parse is bounded by its bytes.
import type {Cue} from '../backend/backend.ts';
import {at, type Bytes, concat, fromUtf8, utf8, viewOf, words} from '../protocol/bytes.ts';
import {type Box, box, boxesIn, first, HEADER_BYTES, sound} from './box.ts';
import type {Movie, MovieTrack} from './movie.ts';

// Flags of tfhd, trun, senc and a sample, from ISO/IEC 14496-12 and 23001-7.
const BASE_OFFSET = 0x1;
const DESCRIPTION_INDEX = 0x2;
const DEFAULT_DURATION = 0x8;
const DEFAULT_SIZE = 0x10;
const DEFAULT_FLAGS = 0x20;
const BASE_IS_MOOF = 0x20000;
const DATA_OFFSET = 0x1;
const FIRST_FLAGS = 0x4;
const EACH_DURATION = 0x100;
const EACH_SIZE = 0x200;
const EACH_FLAGS = 0x400;
const EACH_COMPOSITION = 0x800;
const SUBSAMPLES = 0x2;
const NOT_SYNC = 0x10000;
const VERSION_1 = 1 << 24;

const MAX_RUNS = 9;
const MAX_CUE_CHARACTERS = 1000;

// A table of defaults could otherwise list any number of samples in no bytes.
const MAX_SAMPLES = 1 << 16;
const MIN_BYTES_PER_SAMPLE = 2;

// Its times are in its track's ticks.
interface Sample {
  offset: number;
  length: number;
  start: number;
  end: number;
  flags: number;
  composition: number;
}

// What a fragment has of one track, which is at least a sample.
export interface Run {
  track: MovieTrack;
  traf: Box;
  samples: Sample[];
}

export const startOf = ({samples, track}: Run) => at(samples, 0).start / track.timescale;
export const endOf = ({samples, track}: Run) => at(samples, samples.length - 1).end / track.timescale;
export const startsWithKeyframe = ({samples, track}: Run) => track.kind === 'PICTURE' && (at(samples, 0).flags & NOT_SYNC) === 0;
export const withText = ({samples}: Run) => samples.filter(({length}) => length > 2);

// Reads a box's fields in turn, each only if its flag is set.
function fieldsOf({view}: Box): (flag: number, otherwise?: number) => number {
  const flags = view.getUint32(0) | 1 << 31;
  let place = 0;
  return (flag, otherwise = 0) => {
    place += flags & flag ? 4 : 0;
    return flags & flag ? view.getUint32(place) : otherwise;
  };
}

const ALWAYS = 1 << 31;

// Takes at least the moof box of a fragment of so many bytes.
export function readRuns(movie: Movie, bytes: Bytes, fragmentBytes: number): Run[] {
  const moof = first(boxesIn(bytes), 'moof');
  const trafs = moof.children('traf');
  let samplesLeft = Math.min(MAX_SAMPLES, fragmentBytes / MIN_BYTES_PER_SAMPLE);
  let bytesLeft = fragmentBytes;
  sound(trafs.length > 0 && trafs.length <= MAX_RUNS);
  const runs = trafs.map((traf) => {
    const [tfhd, tfdt] = [traf.child('tfhd'), traf.child('tfdt')];
    const header = fieldsOf(tfhd);
    const id = header(ALWAYS) | 0;
    const track = movie.tracks.find((each) => each.id === id);
    sound(track !== undefined && (tfhd.view.getUint32(0) & BASE_OFFSET) === 0);
    header(DESCRIPTION_INDEX);
    const [duration, size, flags] = [header(DEFAULT_DURATION), header(DEFAULT_SIZE), header(DEFAULT_FLAGS)];
    let time = tfdt.wide ? Number(tfdt.view.getBigUint64(4)) : tfdt.view.getUint32(4);
    const samples: Sample[] = [];
    for (const trun of traf.children('trun')) {
      const field = fieldsOf(trun);
      const count = field(ALWAYS);
      samplesLeft -= count;
      sound(samplesLeft >= 0 && (trun.view.getUint32(0) & DATA_OFFSET) !== 0);
      let offset = moof.whole.byteOffset - bytes.byteOffset + (field(DATA_OFFSET) | 0);
      const firstFlags = field(FIRST_FLAGS, flags);
      for (let i = 0; i < count; i++) {
        const start = time;
        time += field(EACH_DURATION, duration);
        const length = field(EACH_SIZE, size);
        bytesLeft -= length;
        sound(offset >= 0 && offset + length <= fragmentBytes && bytesLeft >= 0);
        samples.push({offset, length, start, end: time, flags: field(EACH_FLAGS, i === 0 ? firstFlags : flags), composition: field(EACH_COMPOSITION)});
        offset += length;
      }
    }
    return {track, traf, samples};
  });
  sound(new Set(runs.map(({track}) => track)).size === runs.length);
  return runs.filter(({samples}) => samples.length > 0);
}

// Without the boxes that may follow a text, one of which is a hyperlink.
export function cuesOf(run: Run, bytes: Bytes): Cue[] {
  return withText(run).map(({offset, length, start, end}) => ({
    start: start / run.track.timescale,
    end: end / run.track.timescale,
    text: fromUtf8(bytes.subarray(offset + 2, offset + Math.min(length, 2 + viewOf(bytes).getUint16(offset)))).slice(0, MAX_CUE_CHARACTERS),
  }));
}

// Writes the samples in the clear, one after another. They are under Common Encryption's scheme 'cenc'.
async function decryptInto(data: Bytes, {traf, track, samples}: Run, bytes: Bytes, key: CryptoKey): Promise<void> {
  const senc = traf.child('senc');
  const {view} = senc;
  const subsamples = (view.getUint32(0) & SUBSAMPLES) !== 0;
  sound(view.getUint32(4) === samples.length);
  let place = 8;
  let written = 0;
  const parsed = samples.map(({offset, length}) => {
    const sample = data.subarray(written, written + length);
    sample.set(bytes.subarray(offset, offset + length));
    written += length;
    const counter = new Uint8Array(16);
    counter.set(senc.field(place, track.ivBytes));
    place += track.ivBytes + (subsamples ? 2 : 0);
    const ranges = subsamples ? [] : [sample];
    for (let left = subsamples ? view.getUint16(place - 2) : 0, end = 0; left > 0; left--, place += 6) {
      const start = end + view.getUint16(place);
      end = start + view.getUint32(place + 2);
      sound(end <= length && ranges.length < MAX_RUNS * 8);
      ranges.push(sample.subarray(start, end));
    }
    return {counter, ranges};
  });
  await Promise.all(parsed.map(async ({counter, ranges}) => {
    const clear = new Uint8Array(await crypto.subtle.decrypt({name: 'AES-CTR', counter, length: 64}, key, ranges.length === 1 ? at(ranges, 0) : concat(...ranges)));
    let done = 0;
    for (const range of ranges) {
      range.set(clear.subarray(done, done + range.length));
      done += range.length;
    }
  }));
}

// One run as a fragment of its own in the clear, written anew from its samples. No box of the original is copied.
export async function writeFragment(number: number, run: Run, bytes: Bytes, key: CryptoKey): Promise<Bytes> {
  const {track, traf, samples} = run;
  const {start} = at(samples, 0);
  const signed = traf.children('trun').some(({wide}) => wide);
  const table = words(samples.flatMap((sample) => [sample.end - sample.start, sample.length, sample.flags, sample.composition]));
  const moof = (dataOffset: number) => box('moof', box('mfhd', words([0, number])), box(
    'traf',
    box('tfhd', words([BASE_IS_MOOF, track.id])),
    box('tfdt', words([VERSION_1, Math.floor(start / 2 ** 32), start % 2 ** 32])),
    box('trun', words([(signed ? VERSION_1 : 0) | DATA_OFFSET | EACH_DURATION | EACH_SIZE | EACH_FLAGS | EACH_COMPOSITION, samples.length, dataOffset]), table),
  ));
  const dataBytes = samples.reduce((sum, {length}) => sum + length, 0);
  const head = concat(moof(moof(0).length + HEADER_BYTES), words([HEADER_BYTES + dataBytes]), utf8('mdat'));
  const fragment = new Uint8Array(head.length + dataBytes);
  fragment.set(head);
  await decryptInto(fragment.subarray(head.length), run, bytes, key);
  return fragment;
}
