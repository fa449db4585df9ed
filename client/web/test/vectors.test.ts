// The page against docs/reference/vectors.json, which the Java code makes.
import assert from 'node:assert/strict';
import {createHash} from 'node:crypto';
import {readFileSync} from 'node:fs';
import {test} from 'node:test';
import {Aes128Gcm, CipherSuite, DhkemP256HkdfSha256, HkdfSha256} from '@hpke/core';
import {p256_oprf} from '@noble/curves/nist.js';
import {Bfv} from '../src/decode/bfv.ts';
import {openChunk, unmask} from '../src/decode/ciphers.ts';
import {keyInput} from '../src/decode/keys.ts';
import {cheapestShape, queryBytes, rowToARecord, shapeReplyBytes} from '../src/decode/table-shape.ts';
import {combineReplies, drawShares} from '../src/decode/xor.ts';
import {queryBody} from '../src/fetch/domain-session.ts';
import {encryptQuery} from '../src/fetch/environment.ts';
import {capabilityOf} from '../src/fetch/reply-paths.ts';
import {base64, bitmap, concat, fromHex, hex, utf8, words} from '../src/protocol/bytes.ts';
import {tableReplyBytes, tablesOf} from '../src/protocol/layout.ts';
import {readManifest} from '../src/protocol/manifest.ts';

const file = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url));
const vectors = JSON.parse(file('docs/reference/vectors.json'));
const {generation, objects} = vectors;

test('the manifest is read under its key alone', () => {
  const wire = concat(fromHex(vectors.manifest.signature), utf8(vectors.manifest.json));
  const {digest, manifest} = readManifest(wire, vectors.signing_key);
  assert.deepEqual([digest, manifest.collections[0].titles[1].hash_lists], [vectors.manifest.digest, [objects[1].hash_list_sha256]]);
  assert.throws(() => readManifest(wire, vectors.signing_key.replace('qQs', 'qQt')), {cause: 'VERIFICATION'});
});

test('manifests of the stored formats are read', () => {
  for (const folder of ['format-1/library', 'format-2/videos/library']) {
    const part = (ending) => file(`system/src/test/resources/${folder}/public/manifest.${ending}`);
    const {manifest} = readManifest(concat(part('sig'), part('json')), part('pub').toString().trim());
    assert.ok(manifest.collections[0].titles.length > 0);
  }
});

test('chunks open only in their own place', async () => {
  for (const {key, chunks, origin, index} of objects) {
    const id = {home: origin, index};
    for (const [slice, {content, sealed}] of chunks.entries()) {
      assert.equal(hex(await openChunk(fromHex(key), id, slice, fromHex(sealed))), content);
      assert.equal(await openChunk(fromHex(key), id, slice + 1, fromHex(sealed)), null);
    }
  }
});

test('queries are made and replies combined, on two domains and on three', () => {
  for (const {layout, object, position_millis: position, domains} of vectors.streams) {
    const random = (length) => new Uint8Array(createHash('sha256').update(`shares ${layout.domains}`).update(words([0])).digest().subarray(0, length));
    assert.deepEqual(drawShares(layout, object, random).map((share) => hex(queryBody(position, 2, [0, 1], share))), domains.map(({query}) => query));
    const [chunks, lists] = tablesOf(layout, true, 0);
    const replies = (name, from, to) => domains.map((domain) => fromHex(domain[name]).slice(from, to));
    assert.equal(hex(combineReplies(chunks, replies('reply_0', 0, tableReplyBytes(chunks)))), objects[object].chunks[0].sealed);
    assert.equal(hex(combineReplies(lists, replies('reply_0', tableReplyBytes(chunks)))), objects[object].hash_list + '00'.repeat(16));
    assert.equal(hex(combineReplies(chunks, replies('reply_1'))), objects[object].chunks[1].sealed);
  }
  assert.deepEqual([hex(words([5, 3, 4])), hex(bitmap(12, [6, 9]))], [vectors.collecting.wants_5_has_3_and_4, vectors.collecting.ready_6_and_9_of_12]);
});

test('a mask is lifted', async () => {
  const {secret, capability, mask, slice, reply, masked} = vectors.relay;
  assert.deepEqual([capabilityOf(secret), hex(await unmask(fromHex(mask), generation, slice, fromHex(masked)))], [capability, reply]);
});

test('an encrypted query opens as the published one does', async () => {
  const {share_seed: seed, share_key: key, secret, plain, body} = vectors.encrypted_query;
  const suite = new CipherSuite({kem: new DhkemP256HkdfSha256(), kdf: new HkdfSha256(), aead: new Aes128Gcm()});
  const recipientKey = await suite.kem.deriveKeyPair(fromHex(seed).buffer);
  assert.equal(base64(new Uint8Array(await suite.kem.serializePublicKey(recipientKey.publicKey))), key);
  for (const wire of [fromHex(body), await encryptQuery(key, secret, fromHex(plain))]) {
    const opened = await suite.open({recipientKey, enc: wire.slice(0, 65).buffer, info: utf8('popcorn query 1').buffer}, wire.slice(65).buffer, utf8(secret).buffer);
    assert.equal(hex(new Uint8Array(opened)), plain);
  }
});

test('a key is evaluated as the key server does it', () => {
  const {collection, object, evaluation_secret: secret, evaluation_key: key, output} = vectors.key;
  const input = keyInput(generation, collection, object);
  const {blind, blinded} = p256_oprf.voprf.blind(input);
  const {evaluated, proof} = p256_oprf.voprf.blindEvaluate(fromHex(secret), fromHex(key), blinded);
  assert.deepEqual([hex(input), hex(p256_oprf.voprf.finalize(input, blind, evaluated, blinded, fromHex(key), proof))], [vectors.key.input, output]);
});

test('homomorphic queries have the published sizes', async () => {
  const bfv = await Bfv.load();
  for (const {records, query_bytes: query, reply_bytes: reply} of vectors.key_tables) {
    const shape = cheapestShape(records, 32);
    assert.deepEqual([bfv.query(shape, records - 1).query.length, shapeReplyBytes(shape)], [query, reply], `${records} keys`);
  }
  assert.equal(bfv.query(rowToARecord(8192, 9000), 77).query.length, queryBytes(rowToARecord(8192, 9000)));
});
