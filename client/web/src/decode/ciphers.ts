// The mask on a reply, and the seal on a chunk.
import {type Bytes, concat, fromHex, words} from '../protocol/bytes.ts';

// An object's lasting identity: the volume that it was sealed in, and its index there.
export interface ObjectId {
  home: string;
  index: number;
}

export const sha256 = async (bytes: Bytes): Promise<Bytes> => new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));

export async function unmask(mask: Bytes, generation: string, slice: number, reply: Bytes): Promise<Bytes> {
  const counter = (await sha256(concat(fromHex(generation), words([slice, 0])))).slice(0, 16).fill(0, 12);
  const key = await crypto.subtle.importKey('raw', mask, 'AES-CTR', false, ['decrypt']);
  return new Uint8Array(await crypto.subtle.decrypt({name: 'AES-CTR', counter, length: 32}, key, reply));
}

// Nothing if its tag is wrong.
export async function openChunk(contentKey: Bytes, {home, index}: ObjectId, slice: number, sealed: Bytes): Promise<Bytes | null> {
  const key = await crypto.subtle.importKey('raw', contentKey, 'AES-GCM', false, ['decrypt']);
  const parameters = {name: 'AES-GCM', iv: words([0, 0, slice]), additionalData: concat(fromHex(home), words([index, slice]))};
  return crypto.subtle.decrypt(parameters, key, sealed).then((content) => new Uint8Array(content), () => null);
}
