import { randomBytes } from 'node:crypto'
import { rmSync, statfsSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'

/*
 * SQLite needs some room even to delete: for its log, and to move that log into the file. So other writes stop short of
 * a full disk, and a small reserve file is kept for when another program fills it.
 */
const MARGIN_BYTES = 8e6
/** Deleting from a larger database changes more pages. */
const RESERVE = { least: 160_000, share: 1 / 20, most: 2e6 }

const reserveOf = (file: string) => `${file}-reserve`
const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0

export function isDiskNearlyFull(file: string): boolean {
  const { bsize, blocks, bavail, bfree } = statfsSync(dirname(file))
  const free = process.getuid?.() === 0 ? bfree : bavail
  return free * bsize < Math.min(MARGIN_BYTES, (blocks * bsize) / 3)
}

/** As much of it as fits. */
export function keepReserve(file: string): void {
  const wanted = Math.ceil(Math.min(RESERVE.most, Math.max(RESERVE.least, sizeOf(file) * RESERVE.share)))
  const size = sizeOf(reserveOf(file))
  if (size >= wanted && size < 2 * wanted) return
  try {
    // Not zeros, which some file systems give no room to, and nothing that reads as text.
    writeFileSync(
      reserveOf(file),
      randomBytes(wanted).map((byte) => byte | 0x80),
    )
  } catch {
    // What was written stays, and the next start adds the rest.
  }
}

export const releaseReserve = (file: string): void => rmSync(reserveOf(file), { force: true })
