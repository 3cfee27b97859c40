import type { Wording } from './case'

/** Made-up tools from trades that few catalogs serve, so that none is a fair answer to a case. */
const TOOLS = [
  ['get_tide_times', 'harbour', 'Get the times of high and low tide at a harbour.'],
  ['search_recipes', 'ingredient', 'Search recipes that use an ingredient.'],
  ['list_hive_inspections', 'hive', 'List the past inspections of a beehive.'],
  ['create_kiln_schedule', 'glaze', 'Create a firing schedule for a pottery kiln.'],
  ['read_soil_sensor', 'bed', 'Read the moisture of a garden bed.'],
  ['update_choir_roster', 'singer', 'Add a singer to the roster of a choir.'],
  ['delete_gym_booking', 'booking', 'Delete a booking for a gym class.'],
  ['find_chess_opening', 'moves', 'Find the name of a chess opening from its moves.'],
  ['get_moon_phase', 'date', 'Get the phase of the moon on a date.'],
  ['search_bird_calls', 'species', 'Search recordings of bird calls by species.'],
  ['list_ski_lifts', 'resort', 'List the open lifts of a ski resort.'],
  ['create_knitting_chart', 'stitch', 'Create a knitting chart for a stitch pattern.'],
  ['read_aquarium_log', 'tank', 'Read the water test log of an aquarium.'],
  ['update_wine_cellar', 'bottle', 'Record a bottle in a wine cellar.'],
  ['cancel_piano_tuning', 'visit', 'Cancel the visit of a piano tuner.'],
  ['find_campsite', 'park', 'Find a free campsite in a national park.'],
  ['get_pollen_count', 'region', "Get today's pollen count for a region."],
  ['search_stamp_catalog', 'country', 'Search postage stamps by country of issue.'],
  ['list_museum_exhibits', 'museum', 'List the current exhibits of a museum.'],
  ['create_crossword', 'theme', 'Create a crossword puzzle on a theme.'],
  ['read_seismograph', 'station', 'Read the latest values of a seismic station.'],
  ['update_pet_vaccination', 'pet', 'Record the vaccination of a pet.'],
  ['renew_fishing_permit', 'permit', 'Renew a fishing permit for one season.'],
  ['find_rhyme', 'word', 'Find words that rhyme with a word.'],
  ['get_ferry_status', 'route', 'Get the status of a ferry route.'],
  ['search_fossils', 'period', 'Search fossil finds by geological period.'],
  ['list_climbing_routes', 'crag', 'List the routes of a climbing crag with their grades.'],
  ['transpose_chords', 'chords', 'Transpose guitar chords into another key.'],
  ['check_sourdough_starter', 'jar', 'Check when a sourdough starter was last fed.'],
  ['set_telescope_target', 'object', 'Point a telescope at an object in the sky.'],
] as const

export const DISTRACTORS: Wording[] = TOOLS.map(([name, argument, description]) => ({
  name,
  description,
  parameters: { type: 'object', properties: { [argument]: { type: 'string' } }, required: [argument] },
}))
