import assert from 'node:assert/strict';
import { assertOneKey, join, until } from '../support/company.js';

export async function check({ room, invite }, logged) {
  const bo = await join({ invite });
  await assertOneKey(room, bo);
  await bo.send('hello, Ada');
  await until(() => logged.length >= 2);
  assert.deepEqual(logged, ['Bo is here', 'Bo hello, Ada']);
}
