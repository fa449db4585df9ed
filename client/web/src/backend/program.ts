// The back end that 'popcorn play' is. The secret follows the # in the page's address, which no request or referrer carries.
import type {Bytes} from '../protocol/bytes.ts';
import {type Backend, type Library, Refusal} from './backend.ts';
import {inTurn} from './turns.ts';

async function call<T>(method: string, path: string, parameters: object, read: (response: Response) => Promise<T>): Promise<T> {
  let response: Response;
  try {
    response = await fetch(`/api/${path}?${new URLSearchParams(Object.entries(parameters))}`, {
      method,
      headers: {Authorization: `Bearer ${encodeURIComponent(location.hash.slice(1))}`},
      keepalive: method === 'POST',
    });
    if (response.ok) {
      return await read(response);
    }
  } catch {
    throw new Refusal('stopped');
  }
  throw response.status === 409 ? new Refusal('declined', await response.text()) : new Refusal(response.status === 401 ? 'stranger' : 'moved on');
}

const json = <T>(path: string, parameters = {}) => call<T>('GET', path, parameters, (response) => response.json());
const bytes = (path: string, parameters: object) => call<Bytes>('GET', path, parameters, async (response) => new Uint8Array(await response.arrayBuffer()));
const post = (path: string, parameters = {}) => call('POST', path, parameters, async () => {});

export function programBackend(): Backend {
  // Posters and HLS are fetched with no header, so they lie under a secret of their own.
  let media = '';
  return {
    host: 'program',
    screens: {
      stream: () => `${location.origin}${media}index.m3u8`,
      network: () => json('devices'),
      pair: () => post('devices/pair'),
      remove: (id) => post('devices/remove', {id}),
    },
    status: () => json('status'),
    async library() {
      media = await json('media');
      return json<Library>('library');
    },
    history: () => json('history'),
    poster: (name) => `${media}posters/${encodeURIComponent(name)}`,
    film: (viewing) => ({
      key: () => bytes('film/key', {viewing}),
      piece: (track, number, clear) => bytes('film/piece', {viewing, track, number, clear}),
      pieceAt: (seconds) => json('film/seek', {viewing, seconds}),
      cues: (track, from) => json('film/cues', {viewing, track, from}),
    }),
    act: inTurn(({do: path, ...parameters}) => post(path, parameters)),
  };
}
