import { parseJson } from '../../base/json-path'
import { reasonOf, TooManyError } from '../../base/input-error'
import { z } from 'zod'
import { logFailure } from '../../engine/log-failure'
import { beginSignIn, finishSignIn, Flow } from '../../engine/team/provider'
import { countAttempt } from '../../engine/team/attempts'
import { signInAs } from '../../engine/team/sessions'
import { sharedTeam } from './shared-team'
import { addressOf } from './client-address'
import { cookieHeader, readCookie, sessionCookie } from './cookies'
import { originOf } from './presented'

const FLOW_SECONDS = 15 * 60

const Kept = Flow.extend({ next: z.string() })

const callbackOf = (request: Request) => `${originOf(request)}/api/sign-in/callback`

/** Named after the state, so that two tabs can sign in at once. */
const flowCookie = (state: string) => `sign-in-${state.replace(/\W/g, '').slice(0, 8)}`

/** The whole address of a page of ours. Whatever would lead elsewhere leads to the first page. */
function pageAt(request: Request, path: string): string {
  const { origin } = new URL(originOf(request))
  const url = URL.parse(path, origin)
  return url?.href.startsWith(`${origin}/`) ? url.href : `${origin}/`
}

export async function startAtProvider(request: Request, next: string): Promise<Response> {
  await countAttempt(await sharedTeam(), 'provider', addressOf(request))
  const { url, flow } = await beginSignIn(callbackOf(request))
  const kept = Buffer.from(JSON.stringify({ ...flow, next })).toString('base64url')
  return Response.json({ url }, { headers: [cookieHeader(flowCookie(flow.state), kept, FLOW_SECONDS)] })
}

/** A person sees this answer in their browser, so a failure too leads to a page. The operator finds its cause in the log. */
export async function returnFromProvider(request: Request): Promise<Response> {
  const { search, searchParams } = new URL(request.url)
  const name = flowCookie(searchParams.get('state') ?? '')
  const redirect = (path: string, ...cookies: [string, string][]) =>
    new Response(null, {
      status: 303,
      headers: [['location', pageAt(request, path)], cookieHeader(name, '', 0), ...cookies],
    })

  const kept = Kept.safeParse(
    parseJson(Buffer.from(readCookie(request.headers, name) ?? '', 'base64url').toString()),
  ).data
  if (!kept) return redirect('/?sign-in=expired')
  if (searchParams.get('error') === 'access_denied') return redirect('/?sign-in=denied')
  try {
    const team = await sharedTeam()
    await countAttempt(team, 'provider', addressOf(request))
    const identity = await finishSignIn(new URL(callbackOf(request) + search), kept)
    return redirect(kept.next, sessionCookie(await signInAs(team, identity)))
  } catch (error) {
    if (error instanceof TooManyError) return redirect('/?sign-in=limited')
    const code = z.object({ error: z.string() }).safeParse(error).data?.error
    logFailure(`A sign-in at the provider failed: ${JSON.stringify(code ?? reasonOf(error))}`)
    return redirect('/?sign-in=failed')
  }
}
