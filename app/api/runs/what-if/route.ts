import { z } from 'zod'
import { route } from '@/lib/server/route'
import { whatIfRuns } from '@/lib/server/what-if-runs'
import { RunFilter } from '@/lib/trace/run-filter'
import { PricedModel } from '@/lib/trace/setup/model'

const Options = z.strictObject({
  policy: z.string().optional(),
  tool: z.string().optional(),
  noRetries: z.boolean().optional(),
  model: PricedModel.optional(),
  cache: z.enum(['5m', '1h', 'off']).optional(),
})

const Body = z.strictObject({ filter: RunFilter.default({}), options: Options, all: z.boolean().optional() })

export const POST = route(async ({ engine, body, signal }) => whatIfRuns(engine, await body(Body), signal))
