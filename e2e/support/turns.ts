import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { type apiOf, expect } from './fixtures'
import type { TestServer } from './server'

type Api = ReturnType<typeof apiOf>

/** Posts a request that starts or continues a turn, agrees to the addresses it asks about, and gives the run's id. */
export async function begin(api: Api, path: string, body: { access?: object; [key: string]: unknown }) {
  let response = await api(path, body)
  if (response.status === 428)
    response = await api(path, { ...body, access: { ...body.access, agreed: (await response.json()).uses } })
  const answer = await response.json()
  expect(answer).toEqual({ id: expect.any(String) })
  return answer.id as string
}

/** A run's events as a viewer gets them, without streamed text. */
export async function* follow(api: Api, id: string, from = 0) {
  const response = await api(`runs/${id}/events?from=${from}`)
  expect(response.status).toBe(200)
  for await (const line of createInterface(Readable.fromWeb(response.body as any))) {
    const event = JSON.parse(line)
    if (event.type !== 'draft') yield event
  }
}

/** All of a run's events, once it has stopped or paused. */
export async function eventsOf(api: Api, id: string) {
  const events: any[] = []
  for await (const event of follow(api, id)) events.push(event)
  return events
}

/** A run's summary, once it has stopped or paused. */
export async function summaryOf(api: Api, id: string) {
  await eventsOf(api, id)
  return (await api(`runs/${id}`)).json()
}

/** Imports a trace's text, and gives the id of its first run. */
export async function storeTrace({ url, token }: TestServer, body: string): Promise<string> {
  const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body }
  return (await (await fetch(`${url}/api/imports`, request)).json()).runs[0].id
}

export const modelAt = ({ url }: { url: string }) => ({ provider: 'compatible', id: 'mock-large', baseUrl: url })

/** A scenario whose scripted model asks for a canned result `calls` times in every iteration. */
export const reading = (iterations: number, result: string, calls = 1) => ({
  tools: [{ name: 'read', effect: 'read-only', answer: { kind: 'canned', result } }],
  script: [{ message: '', rules: [{ call: Array.from({ length: calls }, () => ({ tool: 'read' })) }] }],
  observations: 'head:50',
  caps: { iterations, tokens: 'none', costUsd: 'none' },
})
