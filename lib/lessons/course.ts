import { codingAgentLesson } from './course/coding-agent'
import { descriptionsLesson } from './course/descriptions'
import { fatVsSlicedLesson } from './course/fat-vs-sliced'
import { GLOSSARY } from './glossary'
import { Lesson, type LessonText } from './lesson'
import { mcpLesson } from './course/mcp'
import { refundLesson } from './course/refund'
import { retriesLesson } from './course/retries'
import { roundTripLesson } from './course/round-trip'
import { runawayLesson } from './course/runaway'
import { splitProse } from './split-prose'
import { threeRingsLesson } from './course/three-rings'
import { toolContractLesson } from './course/tool-contract'
import { tripCostLesson } from './course/trip-cost'
import { whoRunsItLesson } from './course/who-runs-it'
import { whoseDataLesson } from './course/whose-data'
import { yourAgentLesson } from './course/your-agent'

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
  'your-agent': yourAgentLesson,
}).map(([id, written]) => ({ id, lesson: withTerms(written) }))
