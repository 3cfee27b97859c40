import type { TeamStore } from '../../store/team/team-store'

export const sharedTeam = (): Promise<TeamStore> => Promise.reject(new Error('The team’s database cannot be opened.'))

export const deleteProject = async (id: string): Promise<void> => (await sharedTeam()).projects.remove(id)
