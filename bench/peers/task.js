/** The task's tool: the same HTTP request that Turnscope makes. */
export const readPage = async (url, { page, size }) => (await fetch(`${url}/pages?page=${page}&size=${size}`)).text()

/** Does the warm-up task in the first argument, and prints the processor time of the task in the second. */
export async function printCpu(answerOf) {
  const [warmUp, task] = process.argv.slice(2, 4).map((argument) => JSON.parse(argument))
  await answerOf(warmUp)
  const before = process.cpuUsage()
  const answer = await answerOf(task)
  const { user, system } = process.cpuUsage(before)
  if (answer !== task.answer) throw new Error(`The answer was ${JSON.stringify(answer)}.`)
  console.log((user + system) / 1000)
}
