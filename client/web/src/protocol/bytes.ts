// Byte strings, and the few ways in which the protocol writes numbers and sets in them.
import {sha256} from '@noble/hashes/sha2.js';
import {bytesToHex, concatBytes, hexToBytes, utf8ToBytes} from '@noble/hashes/utils.js';

export type Bytes = Uint8Array<ArrayBuffer>;

export const hex: (bytes: Uint8Array) => string = bytesToHex;
export const fromHex = (text: string) => hexToBytes(text) as Bytes;
export const utf8 = (text: string) => utf8ToBytes(text) as Bytes;
export const fromUtf8 = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
export const concat = (...parts: Uint8Array[]) => concatBytes(...parts) as Bytes;
export const digestOf = (bytes: Uint8Array) => hex(sha256(bytes));
export const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

// It also reads the form for addresses.
export const fromBase64 = (text: string): Bytes =>
  Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (character) => character.charCodeAt(0));

export const base64 = (bytes: Uint8Array) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
export const base64url = (bytes: Uint8Array) => base64(bytes).replaceAll('=', '').replaceAll('+', '-').replaceAll('/', '_');

// Big-endian, in four bytes each.
export function words(numbers: readonly number[]): Bytes {
  const bytes = new Uint8Array(4 * numbers.length);
  const view = viewOf(bytes);
  for (const [index, number] of numbers.entries()) {
    view.setInt32(4 * index, number);
  }
  return bytes;
}

export const hasBit = (bits: Uint8Array, number: number) => (((bits[number >> 3] ?? 0) >> (number & 7)) & 1) === 1;

export function flipBit(bits: Uint8Array, number: number): void {
  bits[number >> 3] = (bits[number >> 3] ?? 0) ^ (1 << (number & 7));
}

export function bitmap(size: number, members: Iterable<number>): Bytes {
  const bits = new Uint8Array(Math.ceil(size / 8));
  for (const member of members) {
    flipBit(bits, member);
  }
  return bits;
}

export const range = (length: number) => Array.from({length}, (_, index) => index);

// An item that must be there.
export function at<T>(items: ArrayLike<T>, index: number): T {
  const item = items[index];
  if (item === undefined) {
    throw new RangeError(`no item ${index} of ${items.length}`);
  }
  return item;
}

export function randomBytes(length: number): Bytes {
  return crypto.getRandomValues(new Uint8Array(length));
}
