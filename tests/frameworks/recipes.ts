// How each example is driven. Every command runs in a copy of its directory.

import { existsSync } from "node:fs";
import { spawnSync } from "node:child_process";

export interface Recipe {
  /** The example's directory. */
  name: string;
  /** Why it cannot run here. */
  skip?: string | false;
  setUp?: string;
  /** Adds the migration that runs the one SQL file again, where an upgrade needs that. */
  nextMigration?: string;
  /** Calls the example's function for an invoice, and commits. */
  pay: (invoice: number) => string;
  /** The example's own test, and what it prints when that has run and passed. */
  test: [string, RegExp];
  /** Commands that compare models and database, and what each prints when they agree. */
  drift: [string, RegExp][];
  /** Commands that leave the application's tables empty. */
  resets: string[];
}

/** Under CI nothing is skipped, so a missing tool fails its tests. */
const skipUnless = (isThere: boolean, reason: string) => !isThere && !process.env.CI && reason;

const succeeds = (program: string, ...args: string[]): boolean =>
  spawnSync(program, args).status === 0;

const node: Pick<Recipe, "pay" | "test"> = {
  pay: (id) =>
    `node --import tsx -e 'import("./invoices.ts").then(({ markPaid }) => markPaid(${id}))'`,
  test: ["node --import tsx --test-reporter tap invoices.test.ts", /^# pass 1$/m],
};

export const recipes: Recipe[] = [
  {
    name: "prisma",
    setUp: "npx prisma generate",
    ...node,
    drift: [
      ["npx prisma migrate dev --skip-generate", /Already in sync/],
      ["npx prisma db push --skip-generate", /already in sync/],
    ],
    resets: [
      "npx prisma migrate reset --force --skip-generate",
      "npx prisma db push --force-reset --skip-generate && hookpost migrate",
    ],
  },
  {
    name: "drizzle",
    ...node,
    drift: [
      ["npx drizzle-kit generate", /No schema changes/],
      ["npx drizzle-kit push", /No changes detected/],
    ],
    resets: [
      `psql "$DATABASE_URL" -c 'drop schema public, drizzle cascade; create schema public' && npx drizzle-kit migrate`,
    ],
  },
  {
    name: "knex",
    nextMigration: "cp migrations/0002_hookpost.ts migrations/0003_hookpost.ts",
    // Knex's pool keeps a program running until it is destroyed.
    pay: (id) => `node --import tsx --input-type module -e 'import { db } from "./db.ts";
      import { markPaid } from "./invoices.ts";
      await markPaid(${id}).finally(() => db.destroy())'`,
    test: node.test,
    drift: [],
    resets: [
      "export NODE_OPTIONS=--import=tsx; npx knex migrate:rollback --all && npx knex migrate:latest",
    ],
  },
  {
    name: "django",
    nextMigration: `cd billing/migrations
      sed s/0001_initial/0002_hookpost/ 0002_hookpost.py >0003_hookpost.py`,
    pay: (id) =>
      `python manage.py shell -c 'from billing.invoices import *; mark_paid(Invoice.objects.get(id=${id}))'`,
    test: ["python manage.py test", /^Ran 1 test/m],
    drift: [["python manage.py makemigrations --check", /No changes detected/]],
    resets: [
      "python manage.py flush --no-input",
      "python manage.py migrate billing zero && python manage.py migrate",
    ],
  },
  {
    name: "sqlalchemy",
    nextMigration: `cd migrations/versions
      sed 's/0002/0003/; s/0001/0002/' 0002_hookpost.py >0003_hookpost.py`,
    pay: (id) => `python -c 'from db import engine
from invoices import *
with Session(engine) as session, session.begin():
    mark_paid(session, session.get_one(Invoice, ${id}))'`,
    test: ["python -m unittest", /^Ran 1 test/m],
    drift: [["alembic check", /No new upgrade operations/]],
    resets: ["alembic downgrade base && alembic upgrade head"],
  },
  {
    name: "rails",
    skip: skipUnless(
      succeeds("ruby", "-e", "%w[railties activerecord pg].each { |name| gem name }"),
      "Rails is missing (apt install ruby-railties ruby-activerecord ruby-pg)",
    ),
    nextMigration: `cd db/migrate
      sed s/Install/Upgrade/ *_install_hookpost.rb >20250101000003_upgrade_hookpost.rb`,
    pay: (id) => `bin/rails runner 'Invoice.find(${id}).mark_paid!'`,
    test: ["bin/rails db:test:prepare && bin/rails test", /^1 runs, 1 assertions, 0 failures/m],
    drift: [],
    resets: ["bin/rails db:seed:replant", "bin/rails db:reset"],
  },
  {
    name: "pgx",
    skip: skipUnless(
      succeeds("go", "version") && existsSync("/usr/share/gocode/src/github.com/jackc/pgx"),
      "Go or Debian's pgx is missing (apt install golang-go golang-github-jackc-pgx-v5-dev)",
    ),
    // Debian 12 has only pgx 4, where the example's calls are the same.
    setUp: `[ -d "$GOPATH/src/github.com/jackc/pgx/v5" ] || sed -i s,pgx/v5,pgx/v4, *.go`,
    pay: (id) => `go run . pay ${id}`,
    test: ["go vet && go test -count 1 -v", /^--- PASS: TestPayingEmitsAnEvent/m],
    drift: [],
    resets: [],
  },
];
