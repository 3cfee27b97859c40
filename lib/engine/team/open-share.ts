import { NotFoundError } from '../../base/input-error'
import { exportedEvents } from '../../export/run-file'
import type { StoredShare } from '../../store/team/shares'
import type { TeamStore } from '../../store/team/team-store'
import { writeRunFile } from '../../trace/files/run-file'
import { foldEvents } from '../../trace/fold'
import { listingOf } from '../../trace/listing/listing'
import type { Engine } from '../engine'
import { exportExperiment } from '../experiments/experiments'
import { loadRunWithImages } from '../runs/runs'
import type { Caller } from './caller'
import type { Shared } from './project-schemas'
import { scopedStore } from './scope/scoped-store'
import { digestOf } from './secrets'
import { titleOf } from './shares'
import { spendPage } from './spend-page'

const dead = () => new NotFoundError('This link no longer works. It was revoked, or what it showed has been deleted.')

export type OpenShare = StoredShare & { maker: Caller }

export async function findShare(team: TeamStore, secret: string): Promise<OpenShare> {
  const share = await team.shares.find(digestOf(secret))
  const place = share && (await team.projects.placesOf(share.person)).find(({ id }) => id === share.project)
  if (!share || !place) throw dead()
  return { ...share, maker: { person: { id: share.person, name: share.name }, project: place, role: place.role } }
}

/** What an export would hold, for as long as the link's maker may see it. */
export async function readShare(engine: Engine, share: OpenShare): Promise<Shared> {
  const { kind, target, maker } = share
  const asMaker = { ...engine, store: scopedStore(engine.store, maker) }
  const title = await titleOf(asMaker.store, share)
  if (title === undefined) throw dead()
  if (kind === 'spend') return { kind, title, html: await spendPage(asMaker, target) }
  if (kind === 'experiment') return { kind, title, html: await exportExperiment(asMaker, target, 'html') }
  // The listed title may hold text that an export withholds. Marks and labels are notes among colleagues, and stay out.
  const events = exportedEvents(await loadRunWithImages(asMaker, target))
  return { kind, title: listingOf(target, foldEvents(events)).title, file: writeRunFile(target, events) }
}
