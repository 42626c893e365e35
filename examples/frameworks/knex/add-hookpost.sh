hookpost migrate --print >migrations/hookpost.sql
NODE_OPTIONS=--import=tsx npx knex migrate:latest
