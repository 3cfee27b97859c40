import { ForbiddenError } from '../../../base/input-error'

export const refuse = (): Promise<never> =>
  Promise.reject(new ForbiddenError('A learner cannot do that. Ask an admin to make you a member of this project.'))
