/** Three members join a room and one greets the others. `whileOpen` gets their rooms. */
export async function meet({ createIdentity, createInvite, joinRoom }, relay, whileOpen) {
  const invite = await createInvite();
  const rooms = [];
  for (const name of ['Ada', 'Bob', 'Cy']) {
    rooms.push(await joinRoom({ relay, invite, identity: await createIdentity(), name }));
  }
  const isFull = (room) => room.epoch.members.length === rooms.length;
  const full = (room) =>
    new Promise((resolve) => room.on('epoch', () => isFull(room) && resolve()));
  await Promise.all(rooms.filter((room) => !isFull(room)).map(full));

  const hear = (room) => new Promise((resolve) => room.on('message', resolve));
  const hearing = rooms.slice(1).map(hear);
  await rooms[0].send('hello');
  const heard = (await Promise.all(hearing)).map(({ from, data }) => `${from.name}: ${data}`);
  const keys = new Set(rooms.map(({ epoch }) => epoch.exportKey('test', 32).join())).size;
  await whileOpen?.(...rooms);
  await Promise.all(rooms.map((room) => room.leave()));
  return { heard, keys };
}
