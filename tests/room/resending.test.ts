// What the relay did not take is sent again. That must neither repeat a message nor strand a notice.
import { describe, expect, test } from 'vitest';
import { standInSuite as suite } from '../support/stand-in-suite.js';
import { namesIn, World } from '../support/world.js';

const withoutAcknowledgements = (frame) => (frame.type === 'acknowledge' ? [] : frame);

describe('among old members', () => {
  async function scene() {
    const world = await World.create({ suite });
    const ada = await world.join('Ada');
    const bo = await world.join('Bo', { hooks: { isOld: true } });
    const eve = await world.join('Eve', { hooks: { isOld: true } });
    await world.converge();
    return { world, ada, bo, eve };
  }

  test('a removal holds though a cut swallows its notice', async () => {
    const { world, ada, bo, eve } = await scene();
    const removal = ada.room.remove(eve.room.self.id);
    ada.cut();
    await world.finish(removal);
    await world.converge([ada, bo], 10_000);
    expect(eve.events.close[0].code).toBe('removed');
    expect(bo.events.gap).toEqual([]);
  });

  test('a notice is not sent again and again under an epoch that the relay has closed', async () => {
    const { world, ada, bo } = await scene();
    let closedSerial;
    let refused = 0;
    ada.up = (frame) => {
      if (frame.type !== 'send' || frame.serial !== (closedSerial ??= frame.serial)) return frame;
      refused++;
      return { ...frame, serial: 0 };
    };
    ada.down = (frame) => (frame.type === 'again' ? { ...frame, closedSerial } : frame);
    await world.finish(ada.room.lock(), 20_000);
    await world.clock.advance(1000);
    expect([refused, bo.room.locked]).toEqual([1, true]);
  });

  test('a message that a notice overtakes is not repeated', async () => {
    const { world, ada, bo, eve } = await scene();
    ada.down = withoutAcknowledgements;
    const sent = ada.room.send('once').catch((error) => error);
    await world.clock.advance(100);
    // The relay has passed it on, and says that it has not.
    ada.goOffline(world, 100);
    let shift = 0;
    ada.down = (frame) => {
      if (frame.type === 'welcome') shift = frame.accepted;
      return 'accepted' in frame ? { ...frame, accepted: frame.accepted - shift } : frame;
    };
    ada.up = (frame) =>
      frame.type === 'send' ? { ...frame, number: frame.number + shift } : frame;
    await world.finish(ada.room.remove(eve.room.self.id));
    await world.finish(ada.room.send('next'));
    await world.clock.advance(100);
    expect(bo.texts).toEqual(['once', 'next']);
    expect(namesIn(bo.room.epoch)).toEqual(['Ada', 'Bo']);
    expect((await sent).code).toBe('not-delivered');
  });
});

test('a message is not repeated to a reader whom the relay has moved to the old wire', async () => {
  const world = await World.create({ suite });
  const [ada, bo] = await world.gather('Ada', 'Bo');
  ada.down = withoutAcknowledgements;
  const sent = ada.room.send('once');
  await world.clock.advance(100);
  bo.isOld = true;
  bo.cut();
  await world.clock.advance(3000);
  ada.down = undefined;
  world.restartRelay();
  await world.finish(sent);
  await world.converge([ada, bo]);
  await world.finish(ada.room.send('next'));
  await world.clock.advance(100);
  expect(bo.texts).toEqual(['once', 'next']);
});

test('a seat that has departed is not asked for again at every epoch', async () => {
  const world = await World.create({ suite });
  const [ada, bo] = await world.gather('Ada', 'Bo', 'Cy');
  const refused = ada.room.send('late', { to: bo.room.self.id }).catch((error) => error);
  void bo.room.leave();
  expect((await world.finish(refused)).code).toBe('unknown-member');
  let requests = 0;
  ada.up = (frame) => void (frame.type === 'fetch' && requests++);
  await world.finish(ada.room.rekey());
  expect(requests).toBe(0);
});
