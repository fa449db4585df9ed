// What this device can decode, timed on zeros so that no title has a part in it.
import {range} from '../protocol/bytes.ts';
import {ENCRYPTED_PAGE_BYTES, PAGE_BYTES} from '../protocol/layout.ts';
import type {Clock} from '../wall/clock.ts';
import type {Bfv} from './bfv.ts';
import {openChunk, sha256, unmask} from './ciphers.ts';
import {rowToARecord} from './table-shape.ts';
import {xorInto} from './xor.ts';

const SAMPLE_PAGES = 16;

// The first are slow, while the page starts and its code is compiled.
const MOST_TRIES = 12;

// The rest is for storing, and for playing.
const SHARE_TO_USE = 0.25;

// What even slow storage takes.
const MOST_BYTES_PER_SECOND = 12.5e6;

// In bytes of film a second.
export async function decodingRate(bfv: Bfv, domains: number, clock: Clock): Promise<number> {
  const key = new Uint8Array(32);
  const home = '0'.repeat(32);
  const sample = new Uint8Array(SAMPLE_PAGES * (domains === 1 ? ENCRYPTED_PAGE_BYTES : PAGE_BYTES));
  const {secret} = bfv.query(rowToARecord(1, 1), 0);
  let best = 0;
  for (let i = 0; i < MOST_TRIES && best < MOST_BYTES_PER_SECOND; i++) {
    const start = clock.now();
    const replies = await Promise.all(range(domains).map(() => unmask(key, home, 0, sample)));
    const sealed = domains === 1 ? bfv.decryptPages(secret, sample) : replies.reduce(xorInto);
    await sha256(sealed);
    await openChunk(key, {home, index: 0}, 0, sealed);
    best = Math.max(best, SHARE_TO_USE * SAMPLE_PAGES * PAGE_BYTES / (clock.now() - start));
  }
  return Math.min(MOST_BYTES_PER_SECOND, best);
}
