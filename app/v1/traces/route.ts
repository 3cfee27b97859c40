import { receiveOtlp } from '@/lib/server/otlp-http'
import { sharedEngine } from '@/lib/server/route'

export const POST = (request: Request): Promise<Response> => receiveOtlp('traces', request, sharedEngine)
