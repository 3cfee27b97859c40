/** Invented people, shared by the samples. */
export const MAYA = {
  id: 'u_1001',
  name: 'Maya Lindqvist',
  tenant: 'harbour',
  private: ['maya@example.com', '7,315.40'],
}
export const BEN = {
  id: 'u_2002',
  name: 'Ben Okafor',
  tenant: 'harbour',
  private: ['ben@example.com', '3,260', '12,904.75'],
}
