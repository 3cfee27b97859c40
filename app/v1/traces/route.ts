export { dispatch as POST } from '@/lib/server/api/dispatch'
