// Takes each example through an application's life, with its framework's own commands.

import assert from "node:assert/strict";
import { before, describe, it } from "node:test";

import { type Recipe, recipes } from "./recipes.ts";
import { openProject, type Project } from "./stage.ts";

let lastAccount = 1000;

/** An unpaid invoice of a new account that has a webhook. */
async function newInvoice(project: Project) {
  const account = ++lastAccount;
  await project.sql("select hookpost.create_webhook($1, 'https://hooks.example.com')", [account]);
  const [row] = await project.sql("insert into invoices (account_id) values ($1) returning id", [
    account,
  ]);
  const id = Number(row?.id);
  // Through the deliveries' bodies, since those need pgcrypto and `emit` does not.
  const state = async () => {
    const [found] = await project.sql(
      `select i.paid, array(
         select d.body::jsonb->'data' from hookpost.deliveries d where d.account = i.account_id::text
       ) as sent
       from invoices i where i.id = $1`,
      [id],
    );
    return found;
  };
  return { id, state };
}

async function assertWorking(project: Project, recipe: Recipe): Promise<void> {
  const { output } = await project.attempt("hookpost doctor");
  assert.deepEqual(output.match(/^PROBLEM.*/gm), ["PROBLEM  No worker is alive."], output);

  const { id, state } = await newInvoice(project);
  await project.run(recipe.pay(id));
  assert.deepEqual(await state(), { paid: true, sent: [{ id }] });
}

async function assertPayingFails(project: Project, recipe: Recipe, error: RegExp): Promise<void> {
  const { id, state } = await newInvoice(project);
  const { code, output } = await project.attempt(recipe.pay(id));
  assert.notEqual(code, 0);
  assert.match(output, error);
  assert.deepEqual(await state(), { paid: false, sent: [] });
}

describe("the recipe for", { concurrency: 3 }, () => {
  for (const recipe of recipes) {
    describe(recipe.name, { skip: recipe.skip, concurrency: 1 }, () => {
      let project: Project;
      before(async () => {
        project = await openProject(recipe.name);
        if (recipe.setUp) await project.run(recipe.setUp);
      });

      it("installs Hookpost", async () => {
        await project.run(". ./add-hookpost.sh");

        await assertWorking(project, recipe);
      });

      // A tool that gives ?, %, :name or a backslash a meaning can change a pattern without an error.
      it("passes Hookpost's SQL on unchanged", async () => {
        assert.deepEqual(await project.alteredFunctions(), []);
      });

      it("upgrades an earlier release with its data", async () => {
        await project.restoreEarlierRelease();
        const { id, state } = await newInvoice(project);
        await project.run(recipe.pay(id));
        assert.match((await project.attempt("hookpost doctor")).output, /PROBLEM.*migrate/);

        if (recipe.nextMigration) await project.run(recipe.nextMigration);
        await project.run(". ./add-hookpost.sh");

        assert.deepEqual(await state(), { paid: true, sent: [{ id }] });
        await assertWorking(project, recipe);
      });

      it("emits nothing when the commit fails", async (t) => {
        await project.sql(
          `create function refuse() returns trigger language plpgsql as $$ begin raise 'no commit'; end $$;
           create constraint trigger refuse after update on invoices initially deferred
           for each row execute function refuse()`,
        );
        t.after(() => project.sql("drop function refuse cascade"));

        await assertPayingFails(project, recipe, /no commit/);
      });

      it("changes nothing when the emit fails", async (t) => {
        await project.sql("update hookpost.settings set strict_event_types = true");
        t.after(() => project.sql("update hookpost.settings set strict_event_types = null"));

        await assertPayingFails(project, recipe, /invoice\.paid.* declared/);
      });

      it("passes its own test", async () => {
        await project.sql("update hookpost.settings set environment = 'test'");
        await project.sql("select hookpost.reset_for_tests()");

        const [command, passed] = recipe.test;
        assert.match(await project.run(command), passed);
        await assertWorking(project, recipe);
      });

      for (const [command, agreed] of recipe.drift) {
        it(`shows no drift to ${command}`, async () => {
          assert.match(await project.run(command), agreed);
          await assertWorking(project, recipe);
        });
      }

      for (const command of recipe.resets) {
        it(`works after ${command}`, async () => {
          await project.run(command);

          assert.deepEqual(await project.sql("select id from invoices"), []);
          await assertWorking(project, recipe);
        });
      }

      it("works after every table of every schema is truncated", async () => {
        const [all] = await project.sql(
          `select string_agg(format('%I.%I', schemaname, tablename), ', ') as tables
           from pg_tables where tableowner = current_user`,
        );
        await project.sql(`truncate ${String(all?.tables)} restart identity cascade`);

        assert.deepEqual(await project.sql("select id from hookpost.webhooks"), []);
        await assertWorking(project, recipe);
      });
    });
  }
});
