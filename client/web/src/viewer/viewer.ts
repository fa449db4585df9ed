// The decoding side, as the page sees it: what a viewer can do, and the state of it all.
import {type Action, type Extent, isWatched, type Job, keyOf, type Library, type History as Lists, type Showing, type Status, type Stored} from '../backend/backend.ts';
import type {Placing} from '../decode/title-bytes.ts';
import {trouble} from '../protocol/failure.ts';
import type {Service, Settings} from '../protocol/link.ts';
import type {Clock} from '../wall/clock.ts';
import type {Decoding, Fetching} from '../wall/wall.ts';
import {Catalogs} from './catalogs.ts';
import {Download, type Surroundings} from './download.ts';
import {type Choice, History} from './history.ts';
import {isFor, JobRunner} from './job-runner.ts';
import {Lifecycle} from './lifecycle.ts';

// A service that has not admitted a download by now is in some trouble, though no request may have failed yet.
const SLOW_SECONDS = 3;

// The page's own thread indexes the film, so that what a film holds can never delay this one.
export interface ViewerStatus extends Omit<Status, 'showing' | 'leader' | 'led' | 'quota_bytes'> {
  showing: (Omit<Showing, keyof Extent> & {placing: Placing; readable: number}) | null;
}

export interface Setting extends Surroundings {
  service: Service;
  settings: Settings;
  fetching: Fetching;
  hasRoom(bytes: number): Promise<boolean>;
}

export class Viewer {
  readonly #catalogs: Catalogs;
  readonly #history: History;
  readonly #lifecycle: Lifecycle;
  readonly #fetching: Fetching;
  readonly #clock: Clock;

  // listen is given what the fetching side is to call, before anything is asked of that.
  static async open(setting: Setting, listen: (decoding: Decoding) => void): Promise<Viewer> {
    const {service, settings, fetching, hasRoom, stores, clock} = setting;
    const catalogs = new Catalogs(service, stores.decoded, clock, fetching);
    const runner = new JobRunner(fetching, catalogs, setting, hasRoom, settings, service.domains.length);
    listen(runner);
    const history = await History.open(stores.decoded);
    const {downloads, abandoned} = await Download.allIn(setting);
    await Promise.all([catalogs.restore(), ...abandoned.map((id) => runner.erase(id))]);
    const {waiting} = history.agenda;
    await catalogs.retain([...downloads.map(({saved}) => saved.choice), ...(waiting && typeof waiting === 'object' ? [waiting] : [])].map(({digest}) => digest));
    catalogs.refresh();
    return new Viewer(catalogs, history, new Lifecycle(runner, history, clock, downloads), setting);
  }

  private constructor(catalogs: Catalogs, history: History, lifecycle: Lifecycle, {fetching, clock}: Setting) {
    this.#catalogs = catalogs;
    this.#history = history;
    this.#lifecycle = lifecycle;
    this.#fetching = fetching;
    this.#clock = clock;
  }

  library(): Library {
    return this.#catalogs.library();
  }

  history(): Lists {
    return this.#history.lists();
  }

  // Null if the library has changed, or the title would have to be insisted on.
  #choiceAt(version: string, id: number, insists: boolean): Choice | null {
    const catalogs = this.#catalogs;
    const digest = catalogs.current?.signed.digest ?? 'none';
    const entry = version.startsWith(digest) ? catalogs.current?.entries[id] : undefined;
    if (!entry?.listing.video || (!insists && entry.classSize < catalogs.leastClassSize(entry))) {
      return null;
    }
    return {card: {name: entry.listing.name, description: catalogs.descriptionOf(entry), seconds: entry.listing.video.seconds}, digest, id};
  }

  // Resolves to whether it could be done, once that is stored.
  async act(action: Action): Promise<boolean> {
    const done = 'version' in action ? this.#actOnTitle(action) : 'viewing' in action ? this.#actOnDownload(action) : this.#actOnAll(action);
    await this.#lifecycle.settle();
    return done;
  }

  #actOnTitle(action: Extract<Action, {version: string}>): boolean {
    const lifecycle = this.#lifecycle;
    const choice = this.#choiceAt(action.version, action.id, true);
    if (choice === null) {
      return false;
    }
    const stored = lifecycle.downloads.filter((download) => isFor(download, choice.card));
    if (action.do === 'later') {
      this.#history.setForLater(choice.card, action.wanted);
    } else if (action.do === 'history/forget') {
      lifecycle.forget(stored);
      this.#history.forget(choice.card);
    } else if (stored.length > 0 || this.#choiceAt(action.version, action.id, action.insists)) {
      lifecycle.choose(choice);
    } else {
      return false;
    }
    return true;
  }

  #actOnDownload(action: Extract<Action, {viewing: string}>): boolean {
    const lifecycle = this.#lifecycle;
    const download = lifecycle.withId(action.viewing);
    if (download === null) {
      return true;
    }
    switch (action.do) {
      case 'downloads/show':
        lifecycle.choose(download);
        break;
      case 'downloads/undo':
        lifecycle.undoRemoval(download);
        break;
      case 'downloads/remove':
        lifecycle.remove([download]);
        break;
      case 'downloads/keep':
        download.change({kept: action.kept});
        break;
      case 'film/position':
        // A report of any film but the one that is showing comes too late.
        if (download === lifecycle.showing) {
          this.#history.paused = action.paused;
          this.#history.note(download.card, Math.max(0, Math.min(download.seconds, action.seconds)));
        }
    }
    return true;
  }

  #actOnAll(action: Exclude<Action, {version: string} | {viewing: string}>): boolean {
    const lifecycle = this.#lifecycle;
    switch (action.do) {
      case 'prefer':
        this.#history.prefer(action.kind, action.language ? {language: action.language, role: action.role} : null);
        break;
      case 'stop':
        lifecycle.stop();
        break;
      case 'unqueue':
        lifecycle.waiting = null;
        break;
      case 'start':
        lifecycle.startWaiting();
        break;
      case 'retry':
        this.#catalogs.refresh();
        this.#fetching.hurry();
        break;
      case 'failure/retry':
        return this.#retry();
      case 'failure/dismiss':
        lifecycle.failure = null;
        break;
      case 'downloads/clear':
        lifecycle.remove(lifecycle.downloads);
        break;
      case 'history/clear':
        lifecycle.waiting = null;
        lifecycle.failure = null;
        lifecycle.forget(lifecycle.downloads);
        this.#history.clear();
    }
    return true;
  }

  // After the library has been packed anew, the title is fetched afresh.
  #retry(): boolean {
    const {failure} = this.#lifecycle;
    if (!failure?.trouble.retry) {
      return true;
    }
    const {version, titles} = this.library();
    const job = failure.trouble.cause === 'REPACKED'
      ? this.#choiceAt(version, titles.findIndex((title) => keyOf(title) === keyOf(failure.job.card)), false)
      : failure.job;
    if (job) {
      this.#lifecycle.retry(job);
    }
    return job !== null;
  }

  #stored(download: Download): Stored {
    const {id, card, roomBytes, decoder, fetched, running, saved} = download;
    const watched = isWatched(card, this.#history.positionIn(card));
    const fate = this.#lifecycle.removals.has(download) ? 'REMOVED' : saved.kept ? 'KEPT' : watched ? 'WATCHED' : 'UNTIL_WATCHED';
    return {viewing: id, card, bytes: roomBytes, progress: decoder.share, fetched, running, fate, may_keep: true};
  }

  #job(): Job | null {
    const {fetch, job, removals} = this.#lifecycle;
    if (fetch.is === 'running') {
      const {id, card, decoder, secondsLeft, saved, outage} = fetch.job;
      return {
        card: removals.get(fetch.job) === 'forgotten' ? null : card,
        viewing: id,
        progress: decoder.share,
        seconds_left: secondsLeft,
        padding: decoder.readable === saved.title.bytes,
        trouble: outage && trouble(outage),
      };
    }
    const slow = fetch.is === 'starting' && this.#clock.now() - fetch.since > SLOW_SECONDS;
    return job && {card: job.card, viewing: null, progress: 0, seconds_left: 0, padding: false, trouble: slow ? trouble('SLOW') : null};
  }

  #showing(download: Download): ViewerStatus['showing'] {
    const {id, card, seconds, startsIn, decoder, running, fetched, fault, roomBytes, secondsForAll, saved: {title: {bytes, offset, chunkBytes}, classSize}} = download;
    return {
      viewing: id,
      card,
      seconds,
      starts_in: startsIn,
      progress: decoder.share,
      arrival_speed: seconds * roomBytes / Math.max(1, bytes) / secondsForAll,
      running,
      fetched,
      class_size: classSize,
      fault,
      position: this.#history.positionIn(card),
      paused: this.#history.paused,
      placing: {bytes, offset, chunkBytes},
      readable: decoder.readable,
    };
  }

  status(): ViewerStatus {
    const {showing, offered, waiting, failure, held, downloads, removals} = this.#lifecycle;
    const job = this.#job();
    return {
      catalog: this.#catalogs.version,
      connected: this.#catalogs.connected,
      service: this.#catalogs.trouble,
      showing: showing && this.#showing(showing),
      job,
      queued: waiting && {card: waiting.job.card, seconds_left: Math.max(held, job?.seconds_left ?? 0), held: held > 0, displaced: waiting.displaced},
      offered: offered && this.#stored(offered),
      failure: failure && {
        card: failure.job.card,
        had_begun: failure.hadBegun,
        trouble: {...failure.trouble, wait_seconds: Math.max(0, failure.trouble.wait_seconds - (this.#clock.now() - failure.at))},
      },
      downloads: downloads.filter((download) => removals.get(download) !== 'forgotten').reverse().map((download) => this.#stored(download)),
      preferences: this.#history.preferences,
      lasting: true,
      used_bytes: downloads.filter((download) => !removals.has(download))
        .reduce((sum, {running, decoder, roomBytes}) => sum + (running ? 1 : decoder.share) * roomBytes, 0),
    };
  }
}
