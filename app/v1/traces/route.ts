import { receiveTraces } from '@/lib/server/otlp-http'
import { sharedEngine } from '@/lib/server/route'

export const POST = (request: Request): Promise<Response> => receiveTraces(request, sharedEngine)
