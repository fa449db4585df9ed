// An index of as much of a fitted video as has arrived, and its pieces for a browser to play.
import {type Cue, type Extent, type FilmSource, Refusal} from '../backend/backend.ts';
import {at, type Bytes} from '../protocol/bytes.ts';
import {type Cause, isFailure} from '../protocol/failure.ts';
import {HEADER_BYTES, lengthOf, sound} from './box.ts';
import {cuesOf, endOf, readRuns, startOf, startsWithKeyframe, withText, writeFragment} from './fragment.ts';
import {type Movie, readMovie, writeHead} from './movie.ts';

const KEY_BYTES = 16;

// Twelve hours, at a fragment for each of 24 pictures a second.
const MAX_FRAGMENTS = 1 << 20;

// A fragment's tables. The packager writes a few kilobytes.
const MAX_TABLE_BYTES = 2 << 20;

// For each subtitle track: a cue in every second of five hours, and the bytes of the fragments that hold them.
const MAX_CUES = 20_000;
const MAX_TEXT_BYTES = 4 << 20;

// So that a long film does not hold up the page.
const TURN_MILLIS = 50;

// The index is saved in blocks of so many fragments, so that a reload need not read the whole film.
const BLOCK = 512;

// What a fragment holds: pictures and sounds over a span of time, and for some subtitle tracks so many cues.
export interface Outline {
  offset: number;
  length: number;
  span: {start: number; end: number; keyframe: boolean} | null;
  texts: [track: number, cues: number][];
}

export interface FilmBytes {
  length: number;
  read(position: number, length: number): Promise<Bytes>;
  loadBlock(number: number): Promise<Outline[] | null>;
  saveBlock(number: number, outlines: Outline[]): void;
}

interface Text {
  cues: number;
  bytes: number;
  fragments: {outline: Outline; cuesBefore: number; cuesThrough: number}[];
}

export class Film implements FilmSource {
  // Why the rest cannot be played.
  fault: Cause | null = null;

  readonly #bytes: FilmBytes;
  readonly #pieces: Outline[] = [];
  readonly #texts = new Map<number, Text>();
  #head: {movie: Movie; key: CryptoKey} | null = null;
  #indexed = KEY_BYTES;
  #fragments = 0;
  #seconds = 0;
  #unsaved: Outline[] = [];

  // Picture and sound are asked for together, and lie in one fragment.
  #lastRead: {offset: number; bytes: Promise<Bytes>} | null = null;

  constructor(bytes: FilmBytes) {
    this.#bytes = bytes;
  }

  // Indexes some more of the first so many bytes.
  async extend(readable: number): Promise<Extent> {
    const until = performance.now() + TURN_MILLIS;
    let more = this.fault === null;
    while (more && performance.now() < until) {
      more = await this.#guarded(() => this.#indexNext(readable)).catch(() => false);
    }
    return {
      tracks: this.#head?.movie.tracks.map(({id, kind, label, codec}) => ({id, kind, label, codec})) ?? [],
      pieces: this.#head ? 1 + this.#pieces.length : 0,
      arrived_seconds: this.#seconds,
      whole: this.#indexed === this.#bytes.length,
      indexing: more,
    };
  }

  async #guarded<T>(step: () => Promise<T>): Promise<T> {
    try {
      return await step();
    } catch (error) {
      this.fault ??= error instanceof RangeError ? 'FAILED_CHECK' : isFailure(error) ? error.cause : 'DAMAGED';
      throw new Refusal('moved on');
    }
  }

  // Its length, or 0 until all of it has arrived.
  async #boxAt(position: number, readable: number): Promise<number> {
    const length = position + HEADER_BYTES > readable ? 0 : lengthOf(await this.#bytes.read(position, HEADER_BYTES));
    return position + length > readable ? 0 : length;
  }

  // Each entry is two boxes: ftyp and moov, or moof and mdat.
  async #indexNext(readable: number): Promise<boolean> {
    const bytes = this.#bytes;
    const offset = this.#indexed;
    const first = await this.#boxAt(offset, readable);
    const second = first && await this.#boxAt(offset + first, readable);
    if (second === 0) {
      sound(readable < bytes.length || offset >= bytes.length);
      return false;
    }
    const length = first + second;
    sound((this.#head ? first : length) <= MAX_TABLE_BYTES && this.#fragments < MAX_FRAGMENTS);
    if (this.#head === null) {
      const key = await crypto.subtle.importKey('raw', await bytes.read(0, KEY_BYTES), 'AES-CTR', false, ['decrypt']);
      this.#head = {movie: readMovie(await bytes.read(offset, length)), key};
      this.#indexed += length;
      for (let block = await bytes.loadBlock(0); block; block = await bytes.loadBlock(this.#fragments / BLOCK)) {
        for (const outline of block) {
          this.#add(outline);
        }
      }
      return true;
    }
    const runs = readRuns(this.#head.movie, await bytes.read(offset, first), length);
    const played = runs.filter(({track}) => track.kind !== 'SUBTITLES');
    const outline: Outline = {
      offset,
      length,
      span: played.length === 0 ? null : {start: Math.min(...played.map(startOf)), end: Math.max(...played.map(endOf)), keyframe: played.some(startsWithKeyframe)},
      texts: runs.filter((run) => !played.includes(run)).map((run) => [run.track.id, withText(run).length]),
    };
    this.#add(outline);
    if (this.#unsaved.push(outline) === BLOCK) {
      bytes.saveBlock(this.#fragments / BLOCK - 1, this.#unsaved);
      this.#unsaved = [];
    }
    return true;
  }

  // Text past a track's limits is left out.
  #add(outline: Outline): void {
    this.#fragments++;
    this.#indexed += outline.length;
    if (outline.span) {
      this.#pieces.push(outline);
      this.#seconds = Math.max(this.#seconds, outline.span.end);
    }
    for (const [track, cues] of outline.texts) {
      const text = this.#texts.get(track) ?? {cues: 0, bytes: 0, fragments: []};
      if (cues > 0 && text.cues + cues <= MAX_CUES && text.bytes + outline.length <= MAX_TEXT_BYTES) {
        text.fragments.push({outline, cuesBefore: text.cues, cuesThrough: text.cues + cues});
        text.cues += cues;
        text.bytes += outline.length;
        this.#texts.set(track, text);
      }
    }
  }

  async key(): Promise<null> {
    return null;
  }

  async #runOf(track: number, {offset, length}: Outline, movie: Movie) {
    if (this.#lastRead?.offset !== offset) {
      this.#lastRead = {offset, bytes: this.#bytes.read(offset, length)};
    }
    const bytes = await this.#lastRead.bytes;
    return {bytes, run: readRuns(movie, bytes, length).find((run) => run.track.id === track)};
  }

  piece(id: number, number: number): Promise<Bytes> {
    return this.#guarded(async () => {
      const track = this.#head?.movie.tracks.find((each) => each.id === id && each.kind !== 'SUBTITLES');
      sound(this.#head !== null && track !== undefined);
      const {movie, key} = this.#head;
      if (number === 0) {
        return writeHead(movie, track);
      }
      const {bytes, run} = await this.#runOf(id, at(this.#pieces, number - 1), movie);
      return run ? writeFragment(number, run, bytes, key) : new Uint8Array();
    });
  }

  async pieceAt(seconds: number): Promise<number> {
    return 1 + Math.max(0, this.#pieces.findLastIndex(({span}) => span?.keyframe && span.start <= seconds));
  }

  // A turn's worth of those from the one with this number.
  cues(track: number, from: number): Promise<Cue[]> {
    return this.#guarded(async () => {
      const until = performance.now() + TURN_MILLIS;
      const cues: Cue[] = [];
      for (const {outline, cuesBefore, cuesThrough} of this.#texts.get(track)?.fragments ?? []) {
        if (this.#head && cuesThrough > from && (cues.length === 0 || performance.now() < until)) {
          const {bytes, run} = await this.#runOf(track, outline, this.#head.movie);
          cues.push(...(run ? cuesOf(run, bytes).slice(Math.max(0, from - cuesBefore)) : []));
        }
      }
      return cues;
    });
  }
}
