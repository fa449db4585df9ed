// The page: keeps asking its back end for the status, and shows that.
import {type Action, type Backend, type Card, type History, isWatched, keyOf, Refusal, type Status, type Stored, type Track} from '../backend/backend.ts';
import {Shelves, type Title} from '../catalog/shelves.ts';
import {showActivity, troubles} from './activity.ts';
import {showDevices} from './devices.ts';
import {confirmed, element, ignoreSecondClicks, type Message, setText, showMessages} from './dom.ts';
import {makeRoom, showDownloads} from './downloads.ts';
import {showFilm} from './film.ts';
import {Lists} from './lists.ts';
import {Playback} from './playback.ts';
import {guarantee, warning} from './privacy.ts';
import {filmOf} from './tracks.ts';
import {Views} from './views.ts';

const TICK_MILLIS = 200;

// While a film plays, nothing that is shown is finer than a second, and each look costs a battery something.
const CALM_TICK_MILLIS = 1000;
const REFUSAL_MILLIS = 8000;

const OUTAGES = {
  stranger: "This page's address lacks its secret, or has an old one. Open the whole address that 'popcorn play' printed.",
  program: "Popcorn is not running on this computer. Start 'popcorn play' again, and it will go on from where you were. It then has a new address, so use the page that it opens and close this one.",
  page: 'The viewer has stopped. Reload this page, and it will go on from where you were.',
};

// With every card as it is shown.
function presented(status: Status, shelves: Shelves): Status {
  const shown = <T extends {card: Card | null} | null>(part: T): T => part && {...part, card: shelves.shown(part.card)};
  const {showing, job, queued, offered, failure, downloads} = status;
  return {
    ...status,
    showing: shown(showing),
    job: shown(job),
    queued: queued && {...shown(queued), displaced: shelves.shown(queued.displaced)},
    offered: shown(offered),
    failure: shown(failure),
    downloads: downloads.map(shown),
  };
}

export class Page {
  readonly backend: Backend;
  readonly tab = String(Math.random());
  readonly views: Views;
  shelves = new Shelves({version: '', domains: 0, collusion_tolerance: 0, verified: true, titles: []});
  history: History = {places: [], later: []};

  readonly #lists = new Lists(this);
  #places = new Map<string, number>();
  #status: Status | null = null;
  #playback: Playback | null = null;
  #wake = () => {};

  // Why the last status could not be had, and the last action that the back end turned down.
  #outage: Refusal | null = null;
  #refusal: {text: string; at: number} | null = null;

  // The title that has been clicked and that no status shows yet, and the one whose view opens once it is showing.
  #chosen: {card: Card; sent: boolean} | null = null;
  #expected: {name: string} | null = null;

  // This tab's request for the lead, while it is on its way; and how many it has made, since a status from before one is out of date.
  #claim: Promise<void> | null = null;
  #claims = 0;

  // What the lists were made from.
  #listed = '';
  #shown: string | undefined;
  #actions = 0;

  constructor(backend: Backend) {
    this.backend = backend;
    this.views = new Views((place) => {
      this.#lists.show(place);
      // The history may have moved on since.
      this.#listed = '';
      this.#wake();
    });
  }

  async run(): Promise<never> {
    ignoreSecondClicks();
    addEventListener('hashchange', () => this.#wake());
    addEventListener('pagehide', () => {
      this.#playback?.report();
      this.backend.act({do: 'leave', tab: this.tab}).catch(() => {});
    });
    for (;;) {
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      await this.#poll().catch((error) => {
        if (!(error instanceof Refusal)) {
          reportError(error);
        } else if (error.why !== 'moved on') {
          this.#outage = error;
        }
      });
      this.#render();
      await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, this.#tick()))]);
    }
  }

  #tick(): number {
    const status = this.#status;
    const awaiting = this.#chosen !== null || this.#expected !== null || this.#outage !== null || (status?.queued ?? null) !== null || status?.job?.viewing === null;
    const inHand = awaiting ? 0 : this.#playback?.millisInHand() ?? 0;
    return Math.max(TICK_MILLIS, Math.min(CALM_TICK_MILLIS, inHand / 2));
  }

  // Has it look at the status now.
  wake(): void {
    this.#wake();
  }

  positionIn({key}: Title): number {
    return this.#places.get(key) ?? 0;
  }

  isForLater({key}: Title): boolean {
    return this.history.later.includes(key);
  }

  isShowing({key}: Title): boolean {
    const card = this.#status?.showing?.card;
    return card !== undefined && keyOf(card) === key;
  }

  downloadOf({key}: Title): Stored | undefined {
    return this.#status?.downloads.find(({card, fate}) => fate !== 'REMOVED' && keyOf(card) === key);
  }

  // Shows the reason for a while, if the back end declines.
  async attempt(request: () => Promise<void>): Promise<void> {
    this.#refusal = null;
    await request().catch((error) => {
      const declined = error instanceof Refusal && error.why === 'declined';
      this.#refusal = declined ? {text: error.message.replace(/^./, (first) => first.toUpperCase()), at: performance.now()} : null;
    });
    this.#actions++;
    this.#wake();
  }

  act(action: Action): Promise<void> {
    return this.attempt(() => this.backend.act(action));
  }

  prefer(kind: 'SOUND' | 'SUBTITLES', track: Track | undefined): Promise<void> {
    return this.act({do: 'prefer', kind, ...track?.label ?? {language: '', role: 'PLAIN'}});
  }

  leads(): boolean {
    return this.#claim !== null || this.#status === null || this.#status.leader === this.tab;
  }

  followsAnother(): boolean {
    return !this.leads() && Boolean(this.#status?.led);
  }

  lead(): Promise<void> {
    if (this.#claim === null && this.#status?.leader !== this.tab) {
      this.#claims++;
      this.#claim = this.backend.act({do: 'lead', tab: this.tab}).then(() => {
        this.#status &&= {...this.#status, leader: this.tab, led: true};
      }, () => {}).finally(() => {
        this.#claims++;
        this.#claim = null;
      });
    }
    return this.#claim ?? Promise.resolve();
  }

  // Asks for a title, which may be the one that is showing.
  async turnTo(card: Card, action: Action): Promise<void> {
    const playback = this.#playback;
    await playback?.report();
    if (playback?.film.card.name === card.name) {
      const from = this.leads() ? playback.position() : playback.film.position;
      playback.playFrom(isWatched(playback.film, from) ? 0 : from);
    }
    await this.act(action);
    this.#expected = {name: card.name};
  }

  watch({viewing, card}: {viewing: string; card: Card}): Promise<void> {
    return this.turnTo(card, {do: 'downloads/show', viewing});
  }

  // The title is of these shelves, where the viewer has seen its class.
  async choose({library}: Shelves, title: Title): Promise<void> {
    const exposure = warning(title, library);
    const agreed = async () => (exposure === null || await confirmed('exposure', exposure)) && this.#status !== null && makeRoom(this, this.#status);
    if (title.seconds !== null && (this.downloadOf(title) || await agreed())) {
      const choice = {card: title, sent: false};
      this.#chosen = choice;
      this.#render();
      await this.turnTo(title, {do: 'choose', version: library.version, id: title.id, insists: exposure !== null});
      choice.sent = true;
    }
  }

  #ownTrouble(): Message | null {
    if (this.#outage) {
      return {text: OUTAGES[this.#outage.why === 'stranger' ? 'stranger' : this.backend.host]};
    }
    return this.#refusal && performance.now() - this.#refusal.at < REFUSAL_MILLIS ? this.#refusal : null;
  }

  #render(): void {
    const status = this.#outage === null ? this.#status : null;
    const playback = this.#playback;
    const restart = () => {
      this.#playback = this.#playback?.again() ?? null;
    };
    showMessages(element('problem'), [this.#ownTrouble(), ...(status ? [...troubles(this, status), playback?.trouble(restart)] : [])]);
    element('showing').hidden = playback === null;
    for (const section of document.querySelectorAll<HTMLElement>('.live')) {
      section.hidden = status === null;
    }
    showMessages(element('notice'), (status && playback?.notices()) ?? []);
    setText(element('countdown'), (status && playback?.caption()) ?? '');
    if (status) {
      showActivity(this, status, this.#chosen?.card);
      showDownloads(this, status);
    }
    if (status && playback) {
      showFilm(this, status, playback);
    }
  }

  // Opens the film's view for a title that the viewer has just asked for, and leaves it when there is no film.
  async #steer({showing, job}: Status, first: boolean, asked: {name: string} | null): Promise<void> {
    const {views} = this;
    if (first) {
      views.begin(showing && !showing.paused ? 'film' : 'titles');
      // On a touch screen the keyboard would cover the titles.
      if (views.current.view === 'titles' && !matchMedia('(pointer: coarse)').matches) {
        element('search').focus({preventScroll: true});
      }
    }
    if (asked !== null && showing?.card.name === asked.name) {
      this.#expected = null;
      await this.lead();
      views.go('film');
    } else if (asked !== null && job?.card?.name !== asked.name) {
      this.#expected = null;
    }
    if (!showing && !job && views.current.view === 'film') {
      views.go('titles');
    }
  }

  async #loadLibrary(): Promise<void> {
    const shelves = new Shelves(await this.backend.library());
    this.shelves = shelves;
    setText(element('guarantee'), shelves.library.version === 'none' ? '' : guarantee(shelves.library));
    setTimeout(() => shelves.prepareSearch(), TICK_MILLIS);
  }

  async #refreshLists({downloads}: Status): Promise<void> {
    const basis = JSON.stringify([
      this.shelves.library.version, this.#shown, this.#actions, downloads.map(({viewing, fetched, fate}) => [viewing, fetched, fate]), this.#playback?.video.paused,
    ]);
    if (basis !== this.#listed) {
      this.history = await this.backend.history();
      this.#places = new Map(this.history.places.map(({key, seconds}) => [key, seconds]));
      this.#lists.show(this.views.current);
      this.#listed = basis;
    }
  }

  async #poll(): Promise<void> {
    const first = this.#status === null;
    await (first ? this.lead() : this.#claim);
    const answered = this.#chosen?.sent ? this.#chosen : null;
    const asked = this.#expected;
    const claimed = this.#claims;
    const latest = await this.backend.status();
    if (latest.catalog !== this.shelves.library.version) {
      await this.#loadLibrary();
    }
    if (claimed !== this.#claims) {
      return;
    }
    const status = presented(latest, this.shelves);
    const film = status.showing && filmOf(status.showing, status.preferences);
    this.#chosen = this.#chosen === answered ? null : this.#chosen;
    this.#status = status;
    this.#outage = null;
    if (film === null) {
      this.#playback?.close();
    }
    this.#playback = film && (this.#playback?.suited(film) ?? new Playback(this, film));
    this.#render();
    await this.#steer(status, first, asked === this.#expected ? asked : null);
    if (!status.led && film && film.viewing !== this.#shown) {
      await this.lead();
    }
    this.#shown = film?.viewing;
    await this.#refreshLists(status);
    await this.#playback?.advance();
    if (this.backend.screens && this.views.current.view === 'screens') {
      await showDevices(this, this.backend.screens);
    }
  }
}
