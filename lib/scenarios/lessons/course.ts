import { codingAgentLesson } from './coding-agent'
import { descriptionsLesson } from './descriptions'
import { fatVsSlicedLesson } from './fat-vs-sliced'
import { GLOSSARY } from './glossary'
import { Lesson, type LessonText } from './lesson'
import { mcpLesson } from './mcp'
import { refundLesson } from './refund'
import { retriesLesson } from './retries'
import { roundTripLesson } from './round-trip'
import { runawayLesson } from './runaway'
import { splitProse } from './split-prose'
import { threeRingsLesson } from './three-rings'
import { toolContractLesson } from './tool-contract'
import { tripCostLesson } from './trip-cost'
import { whoRunsItLesson } from './who-runs-it'
import { whoseDataLesson } from './whose-data'

export interface LessonEntry {
  id: string
  lesson: Lesson
}

function withTerms(written: LessonText): Lesson {
  const { scenario: _, listings: __, ...prose } = written
  const used = new Set(splitProse(JSON.stringify(prose), GLOSSARY).map(({ definition }) => definition))
  const terms = Object.entries(GLOSSARY).filter(([, definition]) => used.has(definition))
  return Lesson.parse({ ...written, terms: Object.fromEntries(terms) })
}

/** In teaching order. Each id is also that of the lesson's scenario. */
export const COURSE: LessonEntry[] = Object.entries({
  'round-trip': roundTripLesson,
  'trip-cost': tripCostLesson,
  'tool-contract': toolContractLesson,
  descriptions: descriptionsLesson,
  mcp: mcpLesson,
  'whose-data': whoseDataLesson,
  runaway: runawayLesson,
  'three-rings': threeRingsLesson,
  refund: refundLesson,
  'coding-agent': codingAgentLesson,
  'fat-vs-sliced': fatVsSlicedLesson,
  retries: retriesLesson,
  'who-runs-it': whoRunsItLesson,
}).map(([id, written]) => ({ id, lesson: withTerms(written) }))
