// Privacy rules 1 to 4: what servers see is the same for any two titles of a class, to the microsecond.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {range} from '../src/protocol/bytes.ts';
import {contentOf, DEPTH, seeded, simulate} from './simulation.ts';

const SEEDS = 10 * DEPTH;
const SCHEMES = [{domains: 2}, {domains: 3, rows: 2}, {domains: 3, rows: 1}, {domains: 2, mode: 'relay'}];

// What befalls a viewing follows from its seed. What the viewer does, and what is wrong with the title, follow from the title.
function viewing(seed, title, local) {
  const random = seeded(`scenario ${seed}`);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const options = {...SCHEMES[seed % SCHEMES.length], seed, standby: random() < 0.5, rungs: pick([1, 1, 2]), spoiled: local === 'spoiled' ? title : -1};
  return simulate(options, async (tab, service, clock) => {
    const [victim, from, lasting] = [pick(['d0-1', 'd1-2', 'keyserver-1']), 1 + 15 * random(), pick([0, 2, 40])];
    const start = clock.time;
    service.isUp = (machine) => machine !== victim || clock.time < start + from || clock.time > start + from + lasting;
    service.claimsReady = pick([(_, __, ready) => ready, () => true, () => false, (_, slice) => slice % 3 === 2]);
    const upset = pick([() => {}, () => service.restart('d1-1'), () => service.publish(), () => tab.open()]);
    const upsetting = clock.sleep(2 + 8 * random()).then(upset);
    tab.stores.decoded.full = (key) => local === 'full' && key.includes('chunks');
    await tab.choose(title);
    await tab.until(({showing, failure}) => showing || failure);
    for (const place of local === 'restless' && tab.status.showing ? [150, 3, 90] : []) {
      await clock.sleep(1.3);
      await tab.watchTo(place, place === 3);
    }
    await upsetting;
    const bytes = await tab.fetched();
    await clock.sleep(100);
    assert.ok([...service.shares.values()].every(({size}) => size === 1), 'no domain gets two shares of a query');
    return {bytes, status: tab.status, lines: service.trace.map(({line}) => line)};
  }, {pace: pick([1, 2, 16])});
}

test('any two titles of a class look alike, whatever fails and whatever the viewer does', async () => {
  let whole = 0;
  for (const seed of range(SEEDS)) {
    const [one, other] = seed % 5 === 4 ? [10, 11] : [0, 9];
    const local = ['restless', 'spoiled', 'full'][seed % 3];
    const sound = await viewing(seed, one, 'calm');
    const second = await viewing(seed, other, local);

    assert.deepEqual(second.lines, sound.lines, `seed ${seed}`);
    if (sound.status.failure === null) {
      whole++;
      assert.deepEqual(sound.bytes, contentOf(one, 12), `seed ${seed}`);
      assert.equal(second.status.showing.fault, {restless: null, spoiled: 'FAILED_CHECK', full: 'NOT_STORED'}[local], `seed ${seed}`);
    }
  }
  assert.ok(whole > 0.8 * SEEDS, `only ${whole} viewings ended`);
});

test('a title that is withdrawn at the last moment is fetched like any other', async () => {
  const withdrawing = (title) => simulate({}, async (tab, service) => {
    service.publish(({collections}) => collections[0].titles.splice(3, 1));
    await tab.choose(title);
    await tab.fetched();
    return {fault: tab.status.showing.fault, lines: service.trace.map(({line}) => line)};
  });
  const [gone, kept] = [await withdrawing(3), await withdrawing(4)];
  assert.deepEqual([gone.fault, kept.fault], ['WITHDRAWN', null]);
  assert.deepEqual(gone.lines, kept.lines);
});

test('replies come early at a high pace, and never at pace 1', async () => {
  const lastAt = (pace) => simulate({slices: 60}, async (tab, service) => {
    await tab.choose(9);
    assert.deepEqual(await tab.fetched(), contentOf(9, 60));
    return service.trace.at(-1).time;
  }, {pace});
  assert.ok(await lastAt(1) > 118);
  assert.ok(await lastAt(16) < 60);
});

test('a reload asks only for what is missing, with no new allowance or key', () => simulate({}, async (tab, service, clock) => {
  await tab.choose(9);
  await clock.sleep(13.5);
  const before = service.trace.length;
  await tab.open();
  assert.deepEqual(await tab.fetched(), contentOf(9, 12));
  const leaves = service.trace.slice(before).map(({leaf}) => leaf);
  assert.ok(!leaves.includes('allowance') && !leaves.includes('keys'));
  assert.ok(leaves.filter((leaf) => leaf === 'reply').length <= 2 * 7);
  assert.equal(service.shares.size, 2);
}, {pace: 1}));

test('the rung follows from the setting or the link', async () => {
  const secondsFor = (bitrate) => simulate({rungs: 2}, async (tab, service) => {
    await tab.choose(9);
    assert.deepEqual(await tab.fetched(), contentOf(9, 12));
    return service.trace.at(-1).time;
  }, {pace: 1, bitrate});
  assert.ok(await secondsFor(300) > 22);
  assert.ok(await secondsFor(null) < 16);
});
