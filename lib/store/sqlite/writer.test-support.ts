// A process that adds events to the run "shared" until it has `goal`, and prints the number of each one it stored.
import { ConflictError } from '../../base/input-error'
import { openStorage } from '../storage'

const [folder, name, goal] = process.argv.slice(2)
const storage = await openStorage(folder)
const store = await storage.project()
const append = (id, seq) =>
  store.append([{ type: 'turn-resumed', seq, at: 0, thread: name }], {
    listing: { id, createdAt: 0 },
    leaseUntil: null,
  })

for (let own = 0; ; own++) {
  const seq = (await store.head('shared'))?.eventCount ?? 0
  if (seq >= Number(goal)) break
  await append(name, own)
  await append('shared', seq).then(
    () => new Promise((resolve) => process.stdout.write(`${seq}\n`, resolve)),
    (error) => error instanceof ConflictError || Promise.reject(error),
  )
}
await storage.close()
