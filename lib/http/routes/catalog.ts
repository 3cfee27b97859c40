import { z } from 'zod'
import { Access } from '../../engine/access-schema'
import { Scenario } from '../../scenario/scenario'
import type { CatalogDiff } from '../../tools/diff/diff-catalogs'
import { Snapshot } from '../../tools/diff/snapshot'
import { internal, type RouteTable } from '../route-spec'

const { servers, tools } = Scenario.shape

export const CATALOG_ROUTES = {
  'POST /api/catalog': {
    summary: 'Takes a snapshot of some servers and tools, and says what has changed since an earlier one',
    role: 'learner',
    body: z.strictObject({ servers, tools, since: Snapshot.optional(), access: Access }),
    ...internal<{ snapshot: Snapshot; diff?: CatalogDiff }>(),
  },
} satisfies RouteTable
