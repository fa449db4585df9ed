// One film in one media element: begins it on time where the viewer was, and tells the client where they are.
import {post, Refusal} from './api.js';
import {element} from './dom.js';
import {ahead, Feed} from './feed.js';
import {Subtitles} from './subtitles.js';
import {clock} from './words.js';

const REPORTING_MILLIS = 1000;
const NOTICE_MILLIS = 10000;

// A shorter wait for data is a seek, and needs no word.
const STALL_MILLIS = 700;

export class Playback {
  video;

  #page;
  #showing;
  #from;
  #play;
  #feed = null;
  #subtitles = null;
  #phase = 'closed';
  #lastPosition = 0;
  #reportedAt = 0;
  #flowingAt = performance.now();
  #refusedSeek = null;
  #mutedByBrowser = false;

  // Where the viewer was, if that part has not arrived yet.
  #awaited = null;

  // A fresh element is the surest way to a fresh decoder and key session.
  constructor(page, showing, from = showing.position, play = from < showing.seconds - 0.5) {
    this.#page = page;
    this.#showing = showing;
    this.#from = from;
    this.#play = play;
    const before = element('video');
    this.video = Object.assign(document.createElement('video'), {
      id: 'video', controls: true, playsInline: true, disableRemotePlayback: true, volume: before.volume, muted: before.muted,
    });
    before.replaceWith(this.video);
    this.video.addEventListener('timeupdate', () => this.#notePosition());
    this.video.addEventListener('seeking', () => this.#guardSeek());
    this.video.addEventListener('play', () => this.#takeOver());
    this.video.addEventListener('error', () => this.#fail(this.video.error.message));
    for (const type of ['pause', 'seeked', 'ended']) {
      this.video.addEventListener(type, () => this.report());
    }
  }

  // Returns this, or what must take its place to show the film as the client now has it.
  suited(showing) {
    const before = this.#showing;
    if (showing.viewing !== before.viewing) {
      this.close();
      return new Playback(this.#page, showing);
    }
    const relabelled = showing.sound !== before.sound || (this.#feed === null && showing.subtitles !== before.subtitles);
    this.#showing = showing;
    return relabelled && this.#phase !== 'closed' ? this.again() : this;
  }

  again() {
    this.#notePosition();
    const started = this.#phase === 'started';
    const from = started || this.#lastPosition > 0 ? this.#lastPosition : this.#from;
    const play = started ? !this.video.paused : this.#play || this.#phase === 'failed';
    const next = new Playback(this.#page, this.#showing, from, play);
    this.close();
    return next;
  }

  close() {
    this.#phase = 'gone';
    this.video.removeAttribute('src');
    this.video.load();
  }

  async advance() {
    const showing = this.#showing;
    const startsAt = performance.now() + 1000 * showing.starts_in;
    try {
      if (this.#phase === 'closed' && showing.pieces > 1 && !(showing.indexing && showing.arrived_seconds < this.#from)) {
        await this.#open();
      }
      if (this.#phase !== 'failed') {
        await this.#feed?.top(showing);
        await this.#subtitles?.follow(showing);
      }
    } catch (error) {
      // The client may have moved on to another film, or have stopped, and the next status will say so.
      if (!(error instanceof Refusal)) {
        this.#fail(error);
      }
    }
    if (this.#phase === 'open' && (this.#feed === null || this.video.buffered.length > 0) && startsAt - performance.now() < 500) {
      this.#phase = 'starting';
      setTimeout(() => this.#start(), startsAt - performance.now());
    }
    if (this.#page.followsAnother()) {
      this.video.pause();
    } else if (!this.video.paused && performance.now() - this.#reportedAt > REPORTING_MILLIS) {
      this.report();
    }
  }

  // The browser's own words are for its console, and not for the page.
  #fail(cause) {
    console.warn(cause);
    this.#phase = 'failed';
  }

  async #open() {
    const showing = this.#showing;
    const arrived = showing.whole || this.#from <= showing.arrived_seconds;
    this.#awaited = arrived ? null : this.#from;
    this.#lastPosition = arrived ? Math.min(this.#from, showing.arrived_seconds) : 0;
    this.#feed = await Feed.open(this.video, showing, this.#lastPosition);
    if (this.#feed !== null) {
      this.#subtitles = new Subtitles(this.video, showing, (track) => this.#page.act('film/subtitles', {viewing: showing.viewing, track}));
      this.#phase = 'open';
    } else if (this.video.canPlayType('application/vnd.apple.mpegurl')) {
      this.video.src = `${this.#page.media}index.m3u8`;
      this.video.currentTime = this.#lastPosition;
      this.#phase = 'open';
    } else {
      this.#phase = 'unsupported';
    }
  }

  async #start() {
    const {video} = this;
    if (this.#phase !== 'starting') {
      return;
    }
    this.#phase = 'started';
    if (video.currentTime === 0 && video.buffered.length > 0 && video.buffered.start(0) > 0) {
      video.currentTime = video.buffered.start(0);
    }
    if (!this.#play || this.#page.followsAnother()) {
      return;
    }
    if (document.activeElement.tagName !== 'INPUT' && document.activeElement.tagName !== 'SELECT') {
      video.focus({preventScroll: true});
    }
    await video.play().catch((error) => {
      this.#mutedByBrowser = error.name === 'NotAllowedError';
      video.muted ||= this.#mutedByBrowser;
      return this.#mutedByBrowser && video.play().catch(() => {});
    });
  }

  #beyondArrived() {
    const {whole, indexing, arrived_seconds: arrived} = this.#showing;
    return !whole && !indexing && this.video.currentTime > arrived;
  }

  // A seek counts from when it is asked for, since the browser may take seconds over it.
  #notePosition() {
    if (['open', 'starting', 'started'].includes(this.#phase) && !this.#beyondArrived()) {
      this.#lastPosition = this.video.currentTime;
    }
  }

  #guardSeek() {
    this.#notePosition();
    if (this.#beyondArrived()) {
      this.#refusedSeek = {seconds: this.video.currentTime, at: performance.now()};
      this.video.currentTime = Math.min(this.#lastPosition, this.#showing.arrived_seconds);
    }
  }

  // A tab that another had taken the film from goes on from where that one was.
  #takeOver() {
    if (this.#page.lead() && Math.abs(this.#showing.position - this.video.currentTime) > 1) {
      this.video.currentTime = this.#showing.position;
    }
  }

  report() {
    if (this.#phase === 'started') {
      this.#reportedAt = performance.now();
      // A film that has run out is not being watched, so a queued title may take its place.
      const playing = !this.video.paused && !this.#stalled();
      post('film/position', {viewing: this.#showing.viewing, tab: this.#page.tab, seconds: this.video.currentTime, playing}).catch(() => {});
    }
  }

  #stalled() {
    const {video} = this;
    if (video.paused || video.ended || ahead(video) > 0.5 || (this.#showing.whole && video.readyState > 2)) {
      this.#flowingAt = performance.now();
    }
    return performance.now() - this.#flowingAt > STALL_MILLIS;
  }

  // What stands over the picture, if anything.
  caption() {
    const showing = this.#showing;
    const waiting = this.#stalled() || this.#phase !== 'started';
    if (this.#phase === 'failed' || this.#phase === 'unsupported' || (waiting && showing.problem && !showing.whole)) {
      return 'Cannot play';
    }
    if (!waiting) {
      return '';
    }
    if (showing.starts_in > 0) {
      return `Starts in ${Math.ceil(showing.starts_in)} s`;
    }
    if (showing.whole || showing.indexing || this.#phase === 'starting') {
      return 'Loading';
    }
    return showing.running ? 'Waiting for the service' : 'The rest has not been downloaded';
  }

  trouble(restart) {
    const elsewhere = "Open it in VLC or mpv, by the address under 'Other screens'.";
    if (this.#phase === 'unsupported') {
      return {text: `This browser cannot play H.264 and AAC. ${elsewhere}`};
    }
    return this.#phase === 'failed' && !this.#showing.problem
      && {text: `The browser stopped playing this film. If it does so again: ${elsewhere}`, actions: {'Play again': restart}};
  }

  notices() {
    const {whole, arrived_seconds: arrived} = this.#showing;
    const {video} = this;
    const refused = this.#refusedSeek;
    this.#awaited = this.#awaited > video.currentTime ? this.#awaited : null;
    this.#mutedByBrowser &&= video.muted;
    const awaited = this.#awaited;
    const reachable = whole || awaited <= arrived;
    return [
      this.#page.followsAnother() && {
        text: `This film is open in another tab, at ${clock(this.#showing.position)}.`,
        actions: {'Play here': () => video.play().catch(() => {})},
      },
      this.#mutedByBrowser && {text: 'The browser has started this without sound.', actions: {'Turn it on': () => { video.muted = false; }}},
      awaited !== null && {
        text: `You stopped at ${clock(awaited)}${reachable ? '.' : ', which has not arrived yet: a film always comes from its beginning.'}`,
        actions: {'Go on from there': reachable && (() => { video.currentTime = awaited; })},
      },
      refused !== null && !whole && refused.seconds > arrived && performance.now() - refused.at < NOTICE_MILLIS && {
        text: `Only the first ${clock(arrived)} has arrived. `
          + 'The film comes at a fixed rate, since asking for a later part would show the servers what you do.',
      },
    ];
  }
}
