// One film in one media element: begins it on time where the viewer was, and tells the back end where they are.
import {Refusal} from '../backend/backend.ts';
import {element, focused, type Message, type Messages} from './dom.ts';
import {ahead, Feed} from './feed.ts';
import type {Page} from './page.ts';
import {Subtitles} from './subtitles.ts';
import type {Film} from './tracks.ts';
import {clock, length} from './words.ts';

const REPORTING_MILLIS = 1000;

// A shorter wait for data is a seek, and needs no word.
const STALL_MILLIS = 700;

type Phase = 'closed' | 'open' | 'starting' | 'started' | 'failed' | 'unsupported' | 'gone';

export class Playback {
  readonly video: HTMLVideoElement;
  film: Film;

  readonly #page: Page;
  #play: boolean;
  #feed: Feed | null = null;
  #subtitles: Subtitles | null = null;
  #phase: Phase = 'closed';
  #reportedAt = 0;
  #stalledSince: number | null = null;
  #mutedByBrowser = false;

  // Where the viewer wants to be, which may not have arrived; and where the film last could play.
  #position: number;
  #lastPlayable = 0;

  // The target of a seek that the viewer did not make.
  #ownSeek: number | null = null;

  // A fresh element is the surest way to a fresh decoder and key session. The viewer's settings go over to it.
  constructor(page: Page, film: Film, earlier: Playback | null = null, from = film.position, play = !film.paused && from < film.seconds - 0.5) {
    this.#page = page;
    this.film = film;
    this.#position = from;
    this.#play = play;
    const before = element<HTMLVideoElement>('video');
    const hadFocus = focused() === before;
    const rate = earlier?.film.viewing === film.viewing ? before.playbackRate : 1;
    this.video = Object.assign(document.createElement('video'), {
      id: 'video',
      controls: true,
      playsInline: true,
      disableRemotePlayback: true,
      volume: before.volume,
      muted: before.muted && earlier !== null && !earlier.#mutedByBrowser,
      defaultPlaybackRate: rate,
      playbackRate: rate,
    });
    earlier?.close();
    before.replaceWith(this.video);
    if (hadFocus) {
      this.video.focus({preventScroll: true});
    }
    this.video.addEventListener('timeupdate', () => {
      this.#notePosition();
      if (!this.video.paused && performance.now() - this.#reportedAt > REPORTING_MILLIS) {
        this.report();
      }
    });
    this.video.addEventListener('seeking', () => this.#noteSeek());
    this.video.addEventListener('play', () => this.#takeOver());
    this.video.addEventListener('error', () => this.#fail(this.video.error?.message));
    for (const type of ['pause', 'ended']) {
      this.video.addEventListener(type, () => {
        this.#notePosition();
        this.report();
      });
    }
    for (const type of ['seeking', 'waiting', 'pause', 'ratechange', 'error']) {
      this.video.addEventListener(type, () => page.wake());
    }
  }

  // For how long the film will play on with no attention.
  millisInHand(): number {
    const {video} = this;
    return this.#phase === 'started' && !video.paused && !video.seeking && !this.film.indexing ? 1000 * ahead(video) / video.playbackRate : 0;
  }

  // Returns this, or what must take its place to show the film as the back end now has it.
  suited(film: Film): Playback {
    const before = this.film;
    if (film.viewing !== before.viewing) {
      return new Playback(this.#page, film, this);
    }
    const relabelled = film.sound?.id !== before.sound?.id || (this.#feed === null && film.subtitles?.id !== before.subtitles?.id);
    this.film = film;
    return relabelled && this.#phase !== 'closed' ? this.again() : this;
  }

  again(): Playback {
    this.#notePosition();
    return new Playback(this.#page, this.film, this, this.#position, this.#isMeantToPlay() || this.#phase === 'failed');
  }

  #isMeantToPlay(): boolean {
    return this.#phase === 'started' ? !this.video.paused : this.#play;
  }

  position(): number {
    return this.#position;
  }

  seek(seconds: number): void {
    this.#position = seconds;
    this.#page.lead().then(() => this.report());
    if (this.#phase !== 'closed') {
      this.#seekItself(seconds);
    }
  }

  // For a viewer who has chosen the film that is showing.
  playFrom(seconds: number): void {
    this.#play = true;
    this.seek(seconds);
    if (this.#phase === 'started') {
      this.video.play().catch(() => {});
    }
  }

  #seekItself(seconds: number): void {
    this.#ownSeek = seconds;
    this.video.currentTime = seconds;
  }

  close(): void {
    this.#phase = 'gone';
    this.video.removeAttribute('src');
    this.video.load();
  }

  async advance(): Promise<void> {
    const {film} = this;
    const startsAt = performance.now() + 1000 * film.starts_in;
    try {
      if (this.#phase === 'closed' && film.pieces > 1 && !(film.indexing && film.arrived_seconds < this.#position)) {
        await this.#open();
      }
      if (this.#phase !== 'failed') {
        await this.#feed?.top(film);
        await this.#subtitles?.follow(film);
      }
    } catch (error) {
      // The back end may have moved on to another film, or have stopped, and the next status will say so.
      if (!(error instanceof Refusal)) {
        this.#fail(error);
      }
    }
    if (this.#phase === 'open' && (this.#feed === null || this.video.buffered.length > 0) && startsAt - performance.now() < 500) {
      this.#phase = 'starting';
      setTimeout(() => this.#start(), startsAt - performance.now());
    }
    if (!this.#page.leads()) {
      this.#follow(film);
    }
  }

  // Once the tab that took the film has closed, this one stands where that was.
  #follow({position}: Film): void {
    this.video.pause();
    if (!this.#page.followsAnother() && this.#phase === 'started' && Math.abs(position - this.#position) > 1) {
      this.#position = position;
      this.#seekItself(position);
    }
  }

  // The browser's own words are for its console, and not for the page.
  #fail(cause: unknown): void {
    console.warn(cause);
    this.#phase = 'failed';
  }

  async #open(): Promise<void> {
    const {film} = this;
    const from = this.#position;
    this.#ownSeek = from;
    const {backend} = this.#page;
    const source = backend.film(film.viewing);
    this.#feed = await Feed.open(this.video, film, source, from);
    if (this.#feed !== null) {
      this.#subtitles = new Subtitles(this.video, film, source, (track) => this.#page.prefer('SUBTITLES', track));
      this.#phase = 'open';
      if (this.#position !== from) {
        this.#seekItself(this.#position);
      }
    } else if (backend.screens && this.video.canPlayType('application/vnd.apple.mpegurl')) {
      this.video.src = `${backend.screens.stream()}?from=${from}`;
      this.video.currentTime = from;
      this.#phase = 'open';
    } else {
      this.#phase = 'unsupported';
    }
  }

  async #start(): Promise<void> {
    const {video} = this;
    if (this.#phase !== 'starting') {
      return;
    }
    this.#phase = 'started';
    if (video.currentTime === 0 && video.buffered.length > 0 && video.buffered.start(0) > 0) {
      this.#seekItself(video.buffered.start(0));
    }
    if (!this.#play || !this.#page.leads()) {
      return;
    }
    if (this.#page.views.current.view === 'film' && !focused().matches('input, select')) {
      video.focus({preventScroll: true});
    }
    await video.play().catch((error) => {
      this.#mutedByBrowser = error.name === 'NotAllowedError';
      video.muted ||= this.#mutedByBrowser;
      return this.#mutedByBrowser ? video.play().catch(() => {}) : undefined;
    });
  }

  #beyondArrived(): boolean {
    const {whole, indexing, arrived_seconds: arrived} = this.film;
    return !whole && !indexing && this.#position > arrived;
  }

  // A seek counts from when it is asked for, since the browser may take seconds over it.
  #notePosition(): void {
    if (['open', 'starting', 'started'].includes(this.#phase) && this.video.readyState > 0) {
      this.#position = this.video.ended ? this.film.seconds : this.video.currentTime;
      this.#lastPlayable = this.#beyondArrived() ? this.#lastPlayable : this.#position;
    }
  }

  #noteSeek(): void {
    const own = this.#ownSeek !== null && Math.abs(this.#ownSeek - this.video.currentTime) < 0.5;
    this.#ownSeek = null;
    if (!own) {
      this.#notePosition();
      this.#page.lead().then(() => this.report());
    }
  }

  // A tab that another had taken the film from goes on from where that one was.
  #takeOver(): void {
    const {position} = this.film;
    if (!this.#page.leads() && Math.abs(position - this.video.currentTime) > 1) {
      this.#position = position;
      this.#seekItself(position);
    }
    this.#play = true;
    this.#page.lead().then(() => this.report());
  }

  // A film that has not begun has no place worth keeping.
  report(): Promise<void> {
    if (this.#phase !== 'gone' && this.#page.leads() && (this.#phase === 'started' || this.#position !== this.film.position)) {
      this.#reportedAt = performance.now();
      return this.#page.backend.act({do: 'film/position', viewing: this.film.viewing, tab: this.#page.tab, seconds: this.#position, paused: !this.#isMeantToPlay()}).catch(() => {});
    }
    return Promise.resolve();
  }

  #stalled(): boolean {
    const {video} = this;
    const flowing = video.paused || video.ended || ahead(video) > 0.5 || (this.film.whole && video.readyState > 2);
    this.#stalledSince = flowing ? null : this.#stalledSince ?? performance.now();
    return this.#stalledSince !== null && performance.now() - this.#stalledSince > STALL_MILLIS;
  }

  // What stands over the picture, if anything.
  caption(): string {
    const {film} = this;
    const waiting = this.#stalled() || this.#phase !== 'started' || this.#beyondArrived();
    if (this.#phase === 'failed' || this.#phase === 'unsupported' || (waiting && film.fault && !film.whole)) {
      return 'Cannot play';
    }
    if (!waiting) {
      return '';
    }
    if (this.#beyondArrived() && film.running) {
      return `Waiting for ${clock(this.#position)}`;
    }
    if (film.starts_in > 0) {
      return `Starts in ${Math.ceil(film.starts_in)} s`;
    }
    if (film.whole || film.indexing || this.#phase === 'starting') {
      return 'Loading';
    }
    return film.running ? 'Waiting for the service' : 'The rest has not been downloaded';
  }

  trouble(restart: () => void): Message | false {
    const elsewhere = this.#page.backend.screens ? "Open it in VLC or mpv, by the address under 'Other screens'." : 'Try another browser.';
    if (this.#phase === 'unsupported') {
      return {text: `This browser cannot play H.264 and AAC. ${elsewhere}`};
    }
    return this.#phase === 'failed' && !this.film.fault
      && {text: `The browser stopped playing this film. If it does so again: ${elsewhere}`, actions: {'Play again': restart}};
  }

  #awaitedPart(): Message {
    const {running, arrived_seconds: arrived, arrival_speed: speed} = this.film;
    const back = this.#lastPlayable;
    const when = running ? `It is expected in about ${length((this.#position - arrived) / speed)}, and plays when it comes.` : 'It comes if the download goes on.';
    return {
      text: `The part at ${clock(this.#position)} has not arrived. ${when} Asking for it sooner would show the servers what you do.`,
      actions: {[back < 1 ? 'Start from the beginning' : `Go back to ${clock(back)}`]: () => this.seek(back)},
    };
  }

  notices(): Messages {
    const {video} = this;
    this.#mutedByBrowser &&= video.muted;
    return [
      this.#page.followsAnother() && {
        text: `This film is open in another tab, at ${clock(this.film.position)}.`,
        actions: {'Play here': () => video.play().catch(() => {})},
      },
      this.#mutedByBrowser && {text: 'The browser has started this without sound.', actions: {'Turn it on': () => { video.muted = false; }}},
      this.#beyondArrived() && this.#awaitedPart(),
    ];
  }
}
