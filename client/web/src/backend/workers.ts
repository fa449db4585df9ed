// The back end that runs in the page: a fetching worker, a decoding worker, and on this thread the film's index.
import {type Remote, transfer, wrap} from 'comlink';
import {DETAILS, readPosters} from '../catalog/details.ts';
import {titleReader} from '../decode/title-bytes.ts';
import {Film, type Outline} from '../film/film.ts';
import type {Service, Settings, Tokens} from '../protocol/link.ts';
import type {Viewer, ViewerStatus} from '../viewer/viewer.ts';
import type {DecodingWorker} from '../viewer/worker.ts';
import {readRecord, record, type Store} from '../wall/store.ts';
import type {Door, FetchingWorker} from '../wall/wall.ts';
import {type Action, type Backend, type FilmSource, type History, type Library, Refusal, type Showing, type Status} from './backend.ts';

const port = (end: MessagePort) => transfer(end, [end]);

const inWorker = <T>(script: string, open: (worker: Worker) => Promise<T>) => new Promise<T>((resolve, reject) => {
  const worker = new Worker(script, {type: 'module'});
  worker.onerror = () => reject(new Error('a worker could not be started'));
  open(worker).then(resolve, reject);
});

// The fetching worker, with the ports that the decoding worker is to have.
export interface FetchingSide {
  door: Door;
  calls: MessagePort;
  news: MessagePort;
}

export async function startFetching(service: Service, tokens: Tokens | null): Promise<FetchingSide> {
  const [calls, news] = [new MessageChannel(), new MessageChannel()];
  const door = await inWorker('fetching.js', (worker) => wrap<FetchingWorker>(worker).open(service, tokens, port(calls.port1), port(news.port1)));
  return {door, calls: calls.port2, news: news.port2};
}

export class WorkerBackend implements Backend {
  readonly host = 'page';
  readonly screens = null;

  readonly #viewer: Remote<Viewer>;
  readonly #store: Store;
  readonly #quota: number;
  readonly #downloading: (running: boolean) => void;
  #film: {viewing: string; film: Film} | null = null;
  #posters = new Map<string, Blob | string>();

  // No other tab has the service, so this one always leads.
  #tab = '';

  // The store is the decoding side's. downloading hears with each status whether servers would see the page close.
  static async start(fetching: FetchingSide, service: Service, settings: Settings, store: Store, downloading: (running: boolean) => void): Promise<WorkerBackend> {
    const [viewer, {quota = 0}] = await Promise.all([
      inWorker('decoding.js', (worker) => wrap<DecodingWorker>(worker).open(service, settings, port(fetching.calls), port(fetching.news))),
      navigator.storage.estimate(),
    ]);
    return new WorkerBackend(viewer, store, quota, downloading);
  }

  private constructor(viewer: Remote<Viewer>, store: Store, quota: number, downloading: (running: boolean) => void) {
    this.#viewer = viewer;
    this.#store = store;
    this.#quota = quota;
    this.#downloading = downloading;
  }

  async #indexed({placing, readable, ...showing}: NonNullable<ViewerStatus['showing']>): Promise<Showing> {
    const {viewing} = showing;
    const store = this.#store;
    const block = (number: number) => `downloads/${viewing}/index/${number}`;
    if (this.#film?.viewing !== viewing) {
      this.#film = {viewing, film: new Film({
        length: placing.bytes,
        read: titleReader(store, viewing, placing),
        loadBlock: (number) => readRecord<Outline[]>(store, block(number)),
        saveBlock: (number, outlines) => store.put([block(number), record(outlines)]).catch(() => {}),
      })};
    }
    const {film} = this.#film;
    const extent = await film.extend(readable);
    return {...showing, ...extent, fault: showing.fault ?? film.fault};
  }

  async status(): Promise<Status> {
    const status = await this.#viewer.status();
    this.#downloading(status.job !== null);
    return {...status, showing: status.showing && await this.#indexed(status.showing), leader: this.#tab, led: true, quota_bytes: this.#quota};
  }

  async library(): Promise<Library> {
    const library = await this.#viewer.library();
    const [, details] = library.version.split('+');
    const file = details && await this.#store.get(`${DETAILS}/${details}`);
    for (const poster of this.#posters.values()) {
      if (typeof poster === 'string') {
        URL.revokeObjectURL(poster);
      }
    }
    this.#posters = file ? await readPosters(file) : new Map();
    return library;
  }

  history(): Promise<History> {
    return this.#viewer.history();
  }

  poster(name: string): string {
    const poster = this.#posters.get(name) ?? '';
    const address = typeof poster === 'string' ? poster : URL.createObjectURL(poster);
    this.#posters.set(name, address);
    return address;
  }

  film(viewing: string): FilmSource {
    if (this.#film?.viewing !== viewing) {
      throw new Refusal('moved on');
    }
    return this.#film.film;
  }

  async act(action: Action): Promise<void> {
    if (action.do === 'lead') {
      this.#tab = action.tab;
    } else if (action.do === 'downloads/keep') {
      // It asks the browser not to clear the storage, which some browsers put to the viewer.
      navigator.storage.persist?.();
    }
    if (!await this.#viewer.act(action)) {
      throw new Refusal('declined', 'The library has just changed. Choose the title again.');
    }
  }
}
