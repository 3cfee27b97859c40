import { route } from '@/lib/server/route'
import { NotFoundError } from '@/lib/text/input-error'

export const GET = route<Record<never, string>>(async () => {
  throw new NotFoundError('The API has no such path. They are listed in docs/http-api.md.')
})
export const POST = GET
export const PUT = GET
export const DELETE = GET
