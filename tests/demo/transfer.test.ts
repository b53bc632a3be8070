// What a browser test would need a gigabyte for.
import { expect, test, vi } from 'vitest';
import { Transfer } from '../../web/chat/transfer.js';

/** Starts to receive a file that says that it has `size` bytes. */
function receive(size?: number) {
  const cancel = vi.fn();
  let sender;
  const stream = new ReadableStream({ start: (controller) => (sender = controller), cancel });
  const transfer = new Transfer('file', size);
  return { transfer, sender, cancel, done: transfer.receive({ stream }) };
}

test('files beyond what the page holds are declined, until there is space again', async () => {
  const large = receive(1e9 - 10);
  const [sized, unsized] = [receive(11), receive()];
  unsized.sender.enqueue(new Uint8Array(11));
  for (const { transfer, done, cancel } of [sized, unsized]) {
    await done;
    expect(transfer.state.value).toEqual({
      name: 'stopped',
      why: 'Not received. This page holds 1.0 GB of files at most.',
    });
    await expect.poll(() => cancel).toHaveBeenCalled();
  }

  large.sender.error(new Error('cut'));
  await large.done;
  expect(large.transfer.state.value).toMatchObject({ why: expect.stringContaining('cut off') });
  const later = receive(11);
  later.sender.enqueue(new Uint8Array(11));
  later.sender.close();
  await later.done;
  expect(later.transfer.state.value.name).toBe('received');
});
