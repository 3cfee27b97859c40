import { shuffled } from '../random'
import { type Design, type Task, taskKeyOf } from './design'

export interface MoreTasks {
  tasks: Task[]
  /** How many to draw from the reserve as well. */
  fromReserve: number
}

/** The design with further tasks at its end, less any that it has already. */
export function withMoreTasks(design: Design, { tasks, fromReserve }: MoreTasks): Design {
  const asked = new Set(design.tasks.map(taskKeyOf))
  const unasked = (given: Task[]) => given.filter((task) => !asked.has(taskKeyOf(task)) && asked.add(taskKeyOf(task)))
  const given = unasked(tasks)
  // A file tends to keep like tasks together, and its first few would not stand for the rest.
  const reserve = shuffled(unasked(design.reserve ?? []), 1)
  return {
    ...design,
    tasks: [...design.tasks, ...given, ...reserve.slice(0, fromReserve)],
    reserve: design.reserve && reserve.slice(fromReserve),
  }
}

/** Another design's tasks, each with those of that design's checks for every task that `design` lacks. */
export function tasksToAdd(design: Design, { tasks, expect }: Design): Task[] {
  const known = new Set(design.expect.map((check) => JSON.stringify(check)))
  const further = expect.filter((check) => !known.has(JSON.stringify(check)))
  return tasks.map((task) => ({ ...task, expect: [...further, ...task.expect] }))
}
