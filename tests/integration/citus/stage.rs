//! A database of a test's own on each server of the Citus that HOOKPOST_TEST_CITUS_URL names.

use std::env;

use url::Url;

use crate::support::{Finished, Role, Sql, finish, hookpost};

const NAME: &str = "hookpost_test";

pub struct Citus {
    /// As a superuser. The coordinator is the first.
    servers: Vec<Url>,
}

impl Citus {
    /// With the extension, and a table `invoices` that is distributed by account.
    pub async fn fresh() -> Self {
        let citus = Self::without_extension().await;
        citus.add_extension().await;
        citus
    }

    /// In place of the last test's database.
    pub async fn without_extension() -> Self {
        let given =
            env::var("HOOKPOST_TEST_CITUS_URL").expect("HOOKPOST_TEST_CITUS_URL names no Citus");
        let mut servers = vec![Url::parse(&given).unwrap()];
        let nodes = "select nodename, nodeport from citus_get_active_worker_nodes() n (nodename, nodeport) order by 1, 2";
        for node in Sql::connect(&given).await.rows(nodes, &[]).await {
            let mut url = servers[0].clone();
            url.set_host(node.get(0)).unwrap();
            url.set_port(node.get::<_, i64>(1).try_into().ok()).unwrap();
            servers.push(url);
        }
        assert!(
            servers.len() >= 3,
            "the Citus needs a coordinator and two nodes"
        );

        for server in &servers {
            let admin = Sql::connect(server.as_str()).await;
            admin.run("set citus.enable_ddl_propagation = off").await;
            for role in [Role::Owner, Role::App, Role::Worker].map(Role::name) {
                if admin
                    .count(&format!("pg_roles where rolname = '{role}'"))
                    .await
                    == 0
                {
                    admin.run(&format!("create role {role} login")).await;
                }
            }
            admin
                .run(&format!("drop database if exists {NAME} with (force)"))
                .await;
            let owner = Role::Owner.name();
            admin
                .run(&format!(
                    "create database {NAME} owner {owner} encoding 'UTF8' template template0"
                ))
                .await;
            // Fewer than the usual 32, so that a rebalance ends soon.
            admin
                .run(&format!("alter database {NAME} set citus.shard_count = 8"))
                .await;
        }
        Self { servers }
    }

    pub async fn add_extension(&self) {
        for server in 0..self.servers.len() {
            self.connect(server, Role::Superuser)
                .await
                .run("create extension citus")
                .await;
        }
        let admin = self.connect(0, Role::Superuser).await;
        for (index, server) in self.servers.iter().enumerate() {
            let function = if index == 0 {
                "citus_set_coordinator_host"
            } else {
                "citus_add_node"
            };
            admin
                .run(&format!("select {function}({})", place(server)))
                .await;
        }
        self.connect(0, Role::Owner)
            .await
            .run("create table invoices (account text, id integer, paid boolean default true, primary key (account, id));
                  select create_distributed_table('invoices', 'account');
                  grant all on invoices to test_app")
            .await;
    }

    /// The host and the port of a server, as arguments in SQL.
    pub fn place(&self, server: usize) -> String {
        place(&self.servers[server])
    }

    /// Server 0 is the coordinator.
    pub fn url(&self, server: usize, role: Role) -> String {
        let mut url = self.servers[server].clone();
        url.set_path(NAME);
        if role != Role::Superuser {
            url.set_username(role.name()).unwrap();
        }
        url.into()
    }

    pub async fn connect(&self, server: usize, role: Role) -> Sql {
        Sql::connect(&self.url(server, role)).await
    }

    pub async fn hookpost(&self, server: usize, role: Role, arguments: &[&str]) -> Finished {
        let mut command = hookpost(arguments);
        command.env("DATABASE_URL", self.url(server, role));
        finish(command).await
    }

    /// Migrates without a warning, and returns the owner's connection to the coordinator.
    pub async fn install(&self, flags: &[&str]) -> Sql {
        let migrated = self
            .hookpost(0, Role::Owner, &[&["migrate"], flags].concat())
            .await;
        assert_eq!(migrated.stderr, "");
        migrated.success();
        let owner = self.connect(0, Role::Owner).await;
        owner
            .run("select hookpost.grant_access('test_app', 'app'), hookpost.grant_access('test_worker', 'worker')")
            .await;
        owner
    }
}

fn place(server: &Url) -> String {
    format!(
        "'{}', {}",
        server.host_str().unwrap(),
        server.port().unwrap_or(5432)
    )
}

/// A change to one shard, with its event.
pub fn change(account: &str, id: i32) -> String {
    format!(
        "insert into invoices values ('{account}', {id});
         select hookpost.emit('{account}', 'invoice.paid', '{id}', '{id}', ordering_key => 'k');"
    )
}
