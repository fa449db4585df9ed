// Feeds one film with one sound to a media element through Media Source Extensions, and its key through ClearKey.
// Where the browser has no ClearKey, or the back end gives no key, the film is fed in the clear.
import type {FilmSource} from '../backend/backend.ts';
import {type Bytes, base64url, randomBytes, utf8} from '../protocol/bytes.ts';
import type {Film} from './tracks.ts';

// An iPhone has only the latter.
const Source: typeof MediaSource | undefined = window.MediaSource ?? (window as {ManagedMediaSource?: typeof MediaSource}).ManagedMediaSource;

const WEBKIT = navigator.vendor === 'Apple Computer, Inc.';
const PACKED_KEY_ID = utf8('popcorn-cenc-key');

// The back end keeps the whole film, so the browser need hold only a little on either side.
const AHEAD_SECONDS = 20;
const BEHIND_SECONDS = 30;

// A backlog is handed over in turns, so that it does not hold up the start of playback.
const TURN_MILLIS = 200;

// WebKit can lose a seek that is made before it has any of the film, and then waits for good.
const STUCK_MILLIS = 1500;

const once = (target: EventTarget, type: string) => new Promise((resolve) => target.addEventListener(type, resolve, {once: true}));

export const canFeed = (...contentTypes: string[]) => contentTypes.every((type) => Source?.isTypeSupported(type));

// Each has a buffer of its own. In a shared one, Firefox drops pictures up to the next keyframe wherever the sound is uneven.
const tracksOf = ({picture, sound}: Film) => [picture, sound].flatMap((track) =>
  (track ? {track: track.id, contentType: `${track === picture ? 'video' : 'audio'}/mp4; codecs="${track.codec}"`} : []));

// Resolves to null in a browser that lacks it. WebKit grants it, and then never plays (its bug 231006).
async function clearKeyFor(tracks: {contentType: string}[]): Promise<MediaKeys | null> {
  if (!navigator.requestMediaKeySystemAccess || WEBKIT) {
    return null;
  }
  return navigator.requestMediaKeySystemAccess('org.w3.clearkey', [{
    initDataTypes: ['keyids'],
    videoCapabilities: tracks.slice(0, 1),
    audioCapabilities: tracks.slice(1),
  }]).then((access) => access.createMediaKeys()).catch(() => null);
}

// Every film is packed with the same key id, and Firefox keeps the first key that it is given for an id, from film to film.
function replaceKeyId(header: Bytes, id: Bytes): void {
  for (let at = 0; at < header.length; at++) {
    if (PACKED_KEY_ID.every((byte, index) => header[at + index] === byte)) {
      header.set(id, at);
    }
  }
}

// Resolves to the id under which the browser has the key.
async function unlock(video: HTMLVideoElement, keys: MediaKeys, key: Bytes): Promise<Bytes> {
  const id = randomBytes(PACKED_KEY_ID.length);
  await video.setMediaKeys(keys);
  const session = keys.createSession();
  const asked = once(session, 'message');
  await session.generateRequest('keyids', utf8(JSON.stringify({kids: [base64url(id)]})));
  await asked;
  await session.update(utf8(JSON.stringify({keys: [{kty: 'oct', kid: base64url(id), k: base64url(key)}]})));
  return id;
}

// How far the browser can play on from where it stands.
export function ahead({buffered, currentTime}: HTMLVideoElement): number {
  for (let i = 0; i < buffered.length; i++) {
    if (buffered.start(i) <= currentTime + 0.5 && currentTime <= buffered.end(i)) {
      return buffered.end(i) - currentTime;
    }
  }
  return 0;
}

export class Feed {
  readonly #video: HTMLVideoElement;
  readonly #film: FilmSource;
  readonly #media: MediaSource;
  readonly #keyId: Bytes | null;
  readonly #tracks: {track: number; buffer: SourceBuffer}[];
  #next = 1;
  #sought = false;
  #unstuckAt = performance.now();

  // It doubles, so that a slow seek ends.
  #patience = STUCK_MILLIS;

  // Resolves to null if the browser cannot be fed so.
  static async open(video: HTMLVideoElement, film: Film, source: FilmSource, position: number): Promise<Feed | null> {
    const tracks = tracksOf(film);
    if (!Source || !canFeed(...tracks.map(({contentType}) => contentType))) {
      return null;
    }
    const key = await source.key();
    const keys = key && await clearKeyFor(tracks);
    const keyId = key && keys && await unlock(video, keys, key);
    const media = new Source();
    video.src = URL.createObjectURL(media);
    await once(media, 'sourceopen');
    URL.revokeObjectURL(video.src);
    media.duration = film.seconds;
    const feed = new Feed(video, source, media, keyId, film);
    await feed.#append(0);
    if (video.readyState === 0) {
      await Promise.race([once(video, 'loadedmetadata'), once(video, 'error'), once(video, 'emptied')]);
    }
    if (position > 0 && video.currentTime === 0) {
      video.currentTime = position;
      feed.#sought = true;
    }
    return feed;
  }

  private constructor(video: HTMLVideoElement, source: FilmSource, media: MediaSource, keyId: Bytes | null, film: Film) {
    this.#video = video;
    this.#film = source;
    this.#media = media;
    this.#keyId = keyId;
    this.#tracks = tracksOf(film).map(({track, contentType}) => ({track, buffer: media.addSourceBuffer(contentType)}));
    video.addEventListener('seeking', () => {
      this.#sought = true;
    });
    // A ManagedMediaSource may drop what it holds, and then it is as after a seek.
    video.addEventListener('waiting', () => {
      this.#sought ||= Source !== window.MediaSource && video.buffered.length === 0;
    });
  }

  #remove(from: number, until: number): Promise<unknown> {
    return Promise.all(this.#tracks.map(({buffer}) => {
      buffer.remove(from, until);
      return once(buffer, 'updateend');
    }));
  }

  async #append(number: number): Promise<void> {
    const pieces = await Promise.all(this.#tracks.map(async ({track, buffer}) => ({buffer, piece: await this.#film.piece(track, number, this.#keyId === null)})));
    await Promise.all(pieces.filter(({piece}) => piece.length > 0).map(({buffer, piece}) => {
      if (number === 0 && this.#keyId) {
        replaceKeyId(piece, this.#keyId);
      }
      buffer.appendBuffer(piece);
      return once(buffer, 'updateend');
    }));
  }

  // Pictures are shown a little after they are decoded, and the index goes by the latter.
  #pieceAt(seconds: number): Promise<number> {
    return this.#film.pieceAt(seconds - 0.5);
  }

  // Hands over what has arrived, as far as it is wanted.
  async top(film: Film): Promise<void> {
    const video = this.#video;
    if (this.#sought && !film.whole && video.currentTime >= film.arrived_seconds) {
      return;
    }
    const lost = this.#sought && ahead(video) === 0 && !video.ended;
    this.#sought = false;
    if (lost) {
      await this.#remove(0, Infinity);
      for (const {buffer} of this.#tracks) {
        buffer.abort();
      }
      // WebKit forgets the head too.
      await this.#append(0);
      this.#next = await this.#pieceAt(video.currentTime);
    }
    if (video.buffered.length > 0 && video.buffered.start(0) < video.currentTime - 2 * BEHIND_SECONDS) {
      // Removal runs on to the next keyframe, which must not be the one that is playing.
      if (await this.#pieceAt(video.currentTime) > await this.#pieceAt(video.currentTime - BEHIND_SECONDS + 0.5)) {
        await this.#remove(0, video.currentTime - BEHIND_SECONDS);
      }
    }
    const until = performance.now() + TURN_MILLIS;
    while (this.#next < film.pieces && ahead(video) < AHEAD_SECONDS && !this.#sought && performance.now() < until) {
      await this.#append(this.#next);
      this.#next++;
    }
    if (film.whole && this.#next === film.pieces && this.#media.readyState === 'open') {
      this.#media.endOfStream();
    }
    if (!WEBKIT || video.readyState > video.HAVE_METADATA || ahead(video) === 0) {
      this.#unstuckAt = performance.now();
      this.#patience = STUCK_MILLIS;
    } else if (performance.now() - this.#unstuckAt > this.#patience) {
      this.#unstuckAt = performance.now();
      this.#patience *= 2;
      video.currentTime += 0.001;
    }
  }
}
