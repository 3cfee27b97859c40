import { type Engine, openEngine } from '../engine/engine'

/** Opens the data folder for one command, and leaves no server or lease behind. */
export async function withEngine<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = await openEngine()
  try {
    return await work(engine)
  } finally {
    await engine.close()
  }
}
