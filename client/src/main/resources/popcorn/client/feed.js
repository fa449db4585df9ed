// Feeds one video to a media element through Media Source Extensions, and its key through ClearKey.
import {call, json} from './api.js';

const KEY_ID = new TextEncoder().encode('popcorn-cenc-key');

// The client keeps the whole film on disk, so the browser need hold only a little on either side.
const AHEAD_SECONDS = 20;
const BEHIND_SECONDS = 30;

// A backlog is handed over in turns, so that it does not hold up the start of playback.
const TURN_MILLIS = 200;

const base64url = (bytes) => btoa(String.fromCharCode(...bytes)).replace(/=/g, '').replace(/\+/g, '-').replace(/\//g, '_');
const once = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, {once: true}));

async function unlock(video, type) {
  const [picture, sound] = type.match(/"(.*)"/)[1].split(', ');
  const access = await navigator.requestMediaKeySystemAccess('org.w3.clearkey', [{
    initDataTypes: ['keyids'],
    videoCapabilities: [{contentType: `video/mp4; codecs="${picture}"`}],
    audioCapabilities: sound ? [{contentType: `audio/mp4; codecs="${sound}"`}] : [],
  }]);
  await video.setMediaKeys(await access.createMediaKeys());
  const session = video.mediaKeys.createSession();
  const asked = once(session, 'message');
  const encode = (value) => new TextEncoder().encode(JSON.stringify(value));
  await session.generateRequest('keyids', encode({kids: [base64url(KEY_ID)]}));
  await asked;
  return async () => {
    const key = new Uint8Array(await (await call('key')).arrayBuffer());
    await session.update(encode({keys: [{kty: 'oct', kid: base64url(KEY_ID), k: base64url(key)}]}));
  };
}

export class Feed {
  #video;
  #source = new MediaSource();
  #buffer;
  #giveKey;
  #next = 0;
  #sought = false;

  static async open(video, state, onProblem) {
    if (!MediaSource.isTypeSupported(state.type)) {
      throw new Error("this browser cannot play H.264 and AAC. Try another, or 'popcorn get'.");
    }
    const feed = new Feed();
    const giveKey = await unlock(video, state.type);
    feed.#video = video;
    feed.#giveKey = () => giveKey().catch(onProblem);
    video.src = URL.createObjectURL(feed.#source);
    await once(feed.#source, 'sourceopen');
    feed.#source.duration = state.seconds;
    feed.#buffer = feed.#source.addSourceBuffer(state.type);
    video.addEventListener('seeking', () => { feed.#sought = true; });
    return feed;
  }

  // How far the browser can play on from where it stands.
  get ahead() {
    const {buffered, currentTime} = this.#video;
    for (let i = 0; i < buffered.length; i++) {
      if (buffered.start(i) <= currentTime + 0.5 && currentTime <= buffered.end(i)) {
        return buffered.end(i) - currentTime;
      }
    }
    return 0;
  }

  async #change(action) {
    action();
    await once(this.#buffer, 'updateend');
  }

  // Hands over what has arrived, as far as it is wanted.
  async top(state) {
    const video = this.#video;
    if (this.#sought && this.#next > 0 && this.ahead === 0) {
      this.#sought = false;
      await this.#change(() => this.#buffer.remove(0, Infinity));
      this.#buffer.abort();
      // Pictures are shown a little after they are decoded, and the index goes by the latter.
      this.#next = await json(`seek?${video.currentTime - 0.5}`);
    }
    this.#sought = false;
    if (video.buffered.length > 0 && video.buffered.start(0) < video.currentTime - 2 * BEHIND_SECONDS) {
      // Removal runs on to the next keyframe, which must not be the one that is playing.
      const now = await json(`seek?${video.currentTime - 0.5}`);
      if (now > await json(`seek?${video.currentTime - BEHIND_SECONDS}`)) {
        await this.#change(() => this.#buffer.remove(0, video.currentTime - BEHIND_SECONDS));
      }
    }
    const until = performance.now() + TURN_MILLIS;
    while (this.#next < state.pieces && this.ahead < AHEAD_SECONDS && !this.#sought && performance.now() < until) {
      if (this.#next === 0) {
        await this.#giveKey();
      }
      const piece = await (await call(`piece?${this.#next++}`)).arrayBuffer();
      await this.#change(() => this.#buffer.appendBuffer(piece));
    }
    if (state.whole && this.#next === state.pieces && this.#source.readyState === 'open') {
      this.#source.endOfStream();
    }
  }
}
