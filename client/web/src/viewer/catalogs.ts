// The current catalog with its details, and copies of those that downloads were chosen from.
import type {Description, Library} from '../backend/backend.ts';
import {DETAILS, readDescriptions} from '../catalog/details.ts';
import {Catalog, type Entry} from '../decode/catalog.ts';
import {at, fromUtf8, utf8} from '../protocol/bytes.ts';
import type {Trouble} from '../protocol/failure.ts';
import {collusionTolerance, hasHashLists} from '../protocol/layout.ts';
import type {Service} from '../protocol/link.ts';
import type {SignedManifest} from '../protocol/manifest.ts';
import type {Clock} from '../wall/clock.ts';
import type {Store} from '../wall/store.ts';
import type {Fetching} from '../wall/wall.ts';

const NEWEST = 'newest';
const RECONNECTING_PAUSE = 5;

// Unless it is the whole library, a smaller class is refused until the viewer insists.
const USUAL_LEAST = 10;

interface Details {
  sha256: string;
  descriptions: Description[];
}

export class Catalogs {
  // One from an earlier visit is listed until the service answers.
  current: Catalog | null = null;
  connected = false;
  trouble: Trouble | null = null;

  readonly #service: Service;
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #fetching: Fetching;
  readonly #byDigest = new Map<string, Catalog>();
  #details: Details | null = null;
  #refreshing = false;

  constructor(service: Service, store: Store, clock: Clock, fetching: Fetching) {
    this.#service = service;
    this.#store = store;
    this.#clock = clock;
    this.#fetching = fetching;
  }

  async restore(): Promise<void> {
    const digest = await this.#store.get(NEWEST);
    this.current ??= digest && await this.withDigest(fromUtf8(digest));
    const sha256 = this.current?.signed.manifest.details?.sha256;
    const file = sha256 && await this.#store.get(`${DETAILS}/${sha256}`);
    if (sha256 && file) {
      this.#details = {sha256, descriptions: await readDescriptions(file)};
    }
  }

  async withDigest(digest: string): Promise<Catalog | null> {
    const stored = this.#byDigest.has(digest) ? null : await this.#store.get(`catalogs/${digest}`);
    if (stored) {
      this.#byDigest.set(digest, new Catalog(JSON.parse(fromUtf8(stored))));
    }
    return this.#byDigest.get(digest) ?? null;
  }

  adopt(signed: SignedManifest): void {
    const {digest} = signed;
    if (digest !== this.current?.signed.digest) {
      this.current = new Catalog(signed);
      this.#byDigest.set(digest, this.current);
      this.#store.put([`catalogs/${digest}`, utf8(JSON.stringify(signed))], [NEWEST, utf8(digest)]).catch(() => {});
    }
    this.connected = true;
    this.refresh();
  }

  // Deletes the stored catalogs but the current one and these.
  async retain(digests: string[]): Promise<void> {
    for (const key of await this.#store.keys('catalogs/')) {
      if (![...digests, this.current?.signed.digest].includes(key.split('/')[1])) {
        await this.#store.remove(key);
      }
    }
  }

  // Catches up in the background. Nothing that calls it depends on a title.
  refresh(): void {
    if (!this.#refreshing) {
      this.#refreshing = true;
      this.#catchUp().catch(console.warn).finally(() => {
        this.#refreshing = false;
      });
    }
  }

  async #catchUp(): Promise<void> {
    while (!this.connected) {
      const result = await this.#fetching.connect();
      this.trouble = 'trouble' in result ? result.trouble : null;
      if (this.trouble && this.trouble.cause !== 'UNREACHABLE') {
        return;
      }
      // The news of the manifest comes by another way, and may be a moment behind.
      await this.#clock.sleep(this.trouble ? RECONNECTING_PAUSE : 0.01);
    }
    this.trouble = null;
    for (let wanted = this.#missingDetails(); wanted && !this.trouble; wanted = this.#missingDetails()) {
      const result = await this.#fetching.details();
      if ('trouble' in result) {
        this.trouble = result.trouble;
      } else {
        const descriptions = await readDescriptions(result.value);
        await this.#store.remove(DETAILS).then(() => this.#store.put([`${DETAILS}/${wanted}`, result.value])).catch(() => {});
        this.#details = {sha256: wanted, descriptions};
      }
    }
  }

  #missingDetails(): string | undefined {
    return this.#currentDetails ? undefined : this.current?.signed.manifest.details?.sha256;
  }

  // Those of the current catalog, once they have come.
  get #currentDetails(): Details | null {
    return this.#details?.sha256 === this.current?.signed.manifest.details?.sha256 ? this.#details : null;
  }

  // With its details, it is followed by a plus and their digest.
  get version(): string {
    const details = this.#currentDetails;
    return (this.current?.signed.digest ?? 'none') + (details ? `+${details.sha256}` : '');
  }

  descriptionOf({id}: Entry): Description {
    return this.#currentDetails?.descriptions[id] ?? {};
  }

  leastClassSize({classSize}: Entry): number {
    return Math.max(this.#service.min_anonymity ?? 1, classSize === this.current?.entries.length ? 1 : USUAL_LEAST);
  }

  library(): Library {
    const manifest = this.current?.signed.manifest;
    const collection = manifest && at(manifest.collections, 0);
    return {
      version: this.version,
      domains: this.#service.domains.length,
      collusion_tolerance: collection ? collusionTolerance(collection.layout) : this.#service.collusion_tolerance ?? 1,
      verified: !collection || hasHashLists(collection),
      titles: (this.current?.entries ?? []).map((entry) => ({
        name: entry.listing.name,
        description: this.descriptionOf(entry),
        seconds: entry.listing.video?.seconds ?? null,
        sounds: entry.listing.video?.sounds ?? null,
        subtitles: entry.listing.video?.subtitles ?? null,
        class_size: entry.classSize,
        least_class_size: this.leastClassSize(entry),
      })),
    };
  }
}
