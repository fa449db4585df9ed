// What the viewer takes on nobody's word.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {base64, utf8} from '../src/protocol/bytes.ts';
import {keepsPins, readLink} from '../src/protocol/link.ts';
import {simulate} from './simulation.ts';

const each = (change) => ({collections}) => collections.forEach(change);

const WEAKENED = {
  'an older date': [(manifest) => Object.assign(manifest, {packed_at_epoch_millis: -1}), 'STALE'],
  'a second of one date': [(manifest) => Object.assign(manifest, {packed_at_epoch_millis: 0})],
  'a lower tolerance': [each(({layout}) => Object.assign(layout, {parts: 2}))],
  'a domain fewer': [each(({layout, domains}) => Object.assign(layout, {domains: 2}) && domains.pop())],
  'a domain twice': [each(({domains}) => domains.splice(1, 1, domains[0]))],
  'a machine in two domains': [each(({domains}) => domains[1].placement.splice(0, 1, ['d0-1']))],
  'no hashes': [each(({volumes, titles}) => [...volumes, ...titles].map((part) => Object.assign(part, {hash_lists_sha256: null, hash_lists: []})))],
  'one title without hashes': [each(({titles}) => titles[5].hash_lists.pop())],
  'a title past the last object': [each(({titles}) => Object.assign(titles[5], {object: 14}))],
  'blocks': [(manifest) => Object.assign(manifest, {mode: 'blocks'}), 'BLOCKS'],
};

for (const [name, [change, cause = 'VERIFICATION']] of Object.entries(WEAKENED)) {
  test(`a manifest with ${name} is refused before any share is sent, after a reload too`, () => simulate({domains: 3}, async (tab, service) => {
    service.publish(change);
    await tab.choose(0);
    await tab.until(({failure}) => failure);
    assert.equal(tab.status.failure.trouble.cause, cause);
    await tab.open();
    assert.equal(tab.status.service.cause, cause);
    assert.equal(service.shares.size, 0);
  }));
}

test('a manifest under another key, or that one domain does not confirm, is not listed', () => simulate({}, async (tab, service) => {
  service.current.wire[9] ^= 1;
  await tab.open();
  assert.equal(tab.status.service.cause, 'VERIFICATION');

  const known = tab.status.catalog;
  service.publish();
  service.isUp = (machine) => !machine.startsWith('d1');
  await tab.open();
  assert.deepEqual([tab.status.service.cause, tab.status.catalog], ['UNREACHABLE', known]);
}));

test('a forged, short or swapped reply spoils its chunk, and nothing past that is read', async () => {
  for (const forge of [(reply) => reply.map((byte, place) => (place === 7 ? ~byte : byte)), (reply) => reply.subarray(1), (reply) => reply.toReversed()]) {
    await simulate({}, async (tab, service) => {
      service.alter = (machine, slice, reply) => (slice === 5 && machine.startsWith('d1') ? forge(reply) : reply);
      await tab.choose(9);
      assert.equal((await tab.fetched()).length, 5 * 64);
      assert.deepEqual([tab.status.showing.fault, tab.status.failure], ['FAILED_CHECK', null]);
    });
  }
});

test('a small class, one that is padded out with copies, and a title with no room send nothing', () => simulate({}, async (tab, service) => {
  service.trace.length = 0;
  assert.equal(await tab.choose(10, false), false);
  tab.room = false;
  assert.equal(await tab.choose(0, false), true);
  await tab.until(({failure}) => failure?.trouble.cause === 'NO_ROOM');
  assert.deepEqual(service.trace, []);

  service.publish(each(({titles}) => titles.push(...titles.map((title) => ({...title, name: `copy of ${title.name}`})))));
  await tab.open();
  assert.deepEqual([...new Set(tab.viewer.library().titles.map(({class_size: size}) => size))], [10, 2]);
}));

test('a viewer who is not a subscriber is told so by the first answer', () => simulate({}, async (tab, service) => {
  service.admitsToken = () => false;
  await tab.choose(0);
  await tab.until(({failure}) => failure);
  assert.equal(tab.status.failure.trouble.cause, 'TOKEN');
  assert.equal(service.trace.filter(({leaf}) => leaf === 'allowance').length, 1);
}));

test('a link is read whole or refused', () => {
  const domain = (name, origin) => ({name, machines: {[`${name}-1`]: origin}, share_key: name.repeat(88)});
  const service = {format_version: 1, manifest_key: 'k'.repeat(60), keyservers: {k: 'https://keys.example'}, domains: [domain('a', 'https://a.example'), domain('b', 'http://127.0.0.1:9')]};
  const read = (changes, more = '') => readLink(`service=${encodeURIComponent(base64(utf8(JSON.stringify({...service, ...changes}))))}${more}`);

  assert.deepEqual(read({}, '&pace=2').settings, {pace: 2, bitrate: null});
  assert.throws(() => read({}, '&pace=fast'));
  assert.throws(() => read({format_version: 2}));
  assert.throws(() => read({keyservers: {k: 'http://keys.example'}}));
  assert.throws(() => read({domains: [domain('a', 'https://a.example'), domain('b', 'https://A.example:443/')]}));
  assert.ok(keepsPins(read({}).service, read({keyservers: {k: 'https://moved.example'}, min_anonymity: 5}).service));
  assert.ok(!keepsPins(read({min_anonymity: 5}).service, read({}).service));
  assert.ok(!keepsPins(read({}).service, read({domains: [service.domains[0], {...service.domains[1], share_key: 'c'.repeat(88)}]}).service));
});
