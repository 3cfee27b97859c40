import { z } from 'zod'

export const Json = z.json()
export type Json = z.infer<typeof Json>
export const JsonObject = z.record(z.string(), Json)
export type JsonObject = z.infer<typeof JsonObject>

export const Part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('image'), mediaType: z.string(), base64: z.string() }),
  /** Kept and shown, but not sent to a model. */
  z.object({ type: z.literal('opaque'), label: z.string(), value: Json }),
])
export type Part = z.infer<typeof Part>

export const Content = z.array(Part)
export type Content = z.infer<typeof Content>
