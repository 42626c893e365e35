//! Every route, called by everyone who should get nothing from it.

use reqwest::Method;
use serde_json::json;
use uuid::Uuid;

use super::site::{Client, Reply, Site, send};
use crate::support::{ACCOUNT, Role};

/// In everything that belongs to the webhook under test.
const MARK: &str = "hush";
/// In what only those who manage it may see, or nobody.
const SECRET_MARK: &str = "topsecret";

/// The pages below a link: method, path and the status with which they answer its manager.
const PAGES: &[(&str, &str, u16)] = &[
    ("GET", "", 200),
    ("GET", "/", 200),
    ("GET", "/search", 200),
    ("GET", "/search?search={event}", 200),
    ("GET", "/failed", 200),
    ("GET", "/events", 200),
    ("GET", "/events/openapi.json", 200),
    ("GET", "/events?search=a&page=9", 200),
    ("POST", "/events/test", 303),
    ("GET", "/keys", 200),
    ("POST", "/keys", 200),
    ("POST", "/keys/{id}/revoke", 303),
    ("GET", "/webhooks/new", 200),
    ("POST", "/webhooks/new", 303),
    ("GET", "/deliveries/{id}", 200),
    ("POST", "/deliveries/{id}/resend", 303),
    ("POST", "/deliveries/{id}/cancel", 303),
    ("GET", "/webhooks/{id}", 200),
    ("GET", "/webhooks/{id}/chart?zone=UTC", 200),
    ("GET", "/webhooks/{id}/settings", 200),
    ("GET", "/webhooks/{id}/signing", 200),
    ("GET", "/webhooks/{id}/signing?reveal=true", 200),
    ("GET", "/webhooks/{id}/test", 200),
    ("GET", "/webhooks/{id}/test?result={test}", 200),
    ("GET", "/webhooks/{id}/recover", 200),
    ("GET", "/webhooks/{id}/replay", 200),
    ("GET", "/webhooks/{id}/history", 200),
    ("POST", "/webhooks/{id}/settings", 303),
    ("POST", "/webhooks/{id}/signing", 303),
    ("POST", "/webhooks/{id}/test", 303),
    ("POST", "/webhooks/{id}/recover", 303),
    ("POST", "/webhooks/{id}/replay", 303),
    ("POST", "/webhooks/{id}/pause", 303),
    ("POST", "/webhooks/{id}/resume", 303),
    ("POST", "/webhooks/{id}/delete", 303),
    ("GET", "/{*other}", 404),
];

#[derive(Debug)]
struct Route {
    method: Method,
    path: String,
}

impl Route {
    fn pages() -> Vec<Self> {
        let route = |&(method, path, _): &(&str, &str, u16)| Self {
            method: method.parse().unwrap(),
            path: path.to_owned(),
        };
        PAGES.iter().map(route).collect()
    }

    fn takes_an_id(&self) -> bool {
        self.path.contains("{id}") || self.path == "/events/test"
    }

    fn writes(&self) -> bool {
        self.method != Method::GET
    }
}

/// An account with one of everything.
struct Scene {
    site: Site,
    webhook: Uuid,
    event: String,
    delivery: Uuid,
    test: Uuid,
    key: Uuid,
}

impl Scene {
    async fn new() -> Self {
        let site = Site::without_worker().await;
        site.set("retry_schedule = '{}'").await;
        let arguments = format!(
            r#"description => '{MARK}', secret => '{SECRET_MARK}', signing => 'ed25519',
               headers => '{{"X-{MARK}": "{SECRET_MARK}"}}'"#
        );
        let url = format!("https://{MARK}.example/services/{SECRET_MARK}?token={SECRET_MARK}");
        let (webhook, _) = site.create_webhook(ACCOUNT, &url, &arguments).await;
        let event = site.emit_in(ACCOUNT, MARK, json!(MARK)).await;
        let delivery = site.manual_worker().await.answer_all(500).await[0].delivery;
        let test = site.one("select hookpost.send_test($1)", &[&webhook]).await;
        let finish = "select hookpost_private.finish_test($1, 1, 200::smallint, null, $2)";
        site.row(finish, &[&test, &MARK]).await;
        site.key_with(ACCOUNT, &format!("name => '{MARK}'")).await;
        let key = site.one("select id from hookpost.api_keys", &[]).await;
        Self {
            site,
            webhook,
            event,
            delivery,
            test,
            key,
        }
    }

    /// From the OpenAPI document, which is made from the router. Cancelling follows resending, and deleting comes last. Emitting
    /// takes no account's key, and has tests of its own.
    async fn api_routes(&self) -> Vec<Route> {
        let anyone = Client::at(&self.site.url);
        let document = anyone.get("/v1/openapi.json").await.json(200);
        let mut routes = Vec::new();
        for (path, operations) in document["paths"].as_object().unwrap() {
            if path == "/v1/accounts/{account}/events" {
                continue;
            }
            for method in operations.as_object().unwrap().keys() {
                let method = method.to_uppercase().parse().unwrap();
                let path = path.replace("/outcomes", "/outcomes?search={event}");
                routes.push(Route { method, path });
            }
        }
        assert!(routes.len() >= 22);
        routes.push(Route {
            method: Method::GET,
            path: "/v1/deliveries?webhookId={id}".into(),
        });
        routes.sort_by_key(|route| {
            (
                route.method == Method::DELETE,
                route.path.ends_with("pause"),
                route.path.ends_with("cancel"),
            )
        });
        routes
    }

    async fn routes_for(&self, client: &Client) -> Vec<Route> {
        match client.key {
            Some(_) => self.api_routes().await,
            None => Route::pages(),
        }
    }

    /// Sends what the route needs to succeed.
    async fn call(&self, client: &Client, route: &Route) -> Reply {
        let path = &route.path;
        let id = match path.split("/{id}").next().unwrap().rsplit('/').next() {
            Some("deliveries") => self.delivery,
            Some("tests") => self.test,
            Some("keys" | "api-keys") => self.key,
            _ => self.webhook,
        };
        let target = path.replace("{id}", &id.to_string());
        let target = target.replace("{test}", &self.test.to_string());
        let target = target.replace("{event}", &self.event);
        let body = match path.rsplit('/').next().unwrap() {
            _ if path == "/events/test" => json!({"webhook": self.webhook, "example": ""}),
            "recover" | "replay" => json!({"since": "2001-01-01T00:00:00Z"}),
            "webhooks" | "new" => json!({"url": "https://new.example"}),
            "settings" => {
                json!({"url": "https://new.example", "remove_header": format!("X-{MARK}").to_uppercase()})
            }
            "{id}" => json!({"url": "https://new.example", "headers": null}),
            _ => json!({}),
        };
        let request = client.request(route.method.clone(), &target);
        send(match (route.writes(), &client.key) {
            (false, _) => request,
            (true, Some(_)) => request.json(&body),
            (true, None) => request.form(&body),
        })
        .await
    }

    async fn stored(&self) -> String {
        self.site.dump(&["--data-only"]).await
    }

    async fn both(&self, account: &str, arguments: &str) -> [Client; 2] {
        [
            self.site.link_with(account, arguments).await,
            self.site.key_with(account, arguments).await,
        ]
    }

    /// Routes with an id must not find it, and the others must not show it.
    async fn assert_out_of_reach(&self, client: &Client) {
        let before = self.stored().await;
        for route in self.routes_for(client).await {
            if route.takes_an_id() {
                let reply = self.call(client, &route).await.hides(MARK);
                reply.hides(SECRET_MARK).expect(404);
            } else if !route.writes() {
                let reply = self.call(client, &route).await.hides(MARK);
                reply.hides(&self.webhook.to_string());
            }
        }
        let wanted = json!({"webhookId": self.webhook});
        let reply = match client.key {
            Some(_) => client.post("/v1/api-keys", wanted).await,
            None => send(client.request(Method::POST, "/keys").form(&wanted)).await,
        };
        reply.expect(404);
        assert!(self.stored().await == before, "something was changed");
    }
}

#[test]
fn the_list_of_pages_is_complete() {
    let router = include_str!("../../../portal/src/pages/mod.rs");
    let lines = router.lines().map(str::trim);
    let routes: Vec<_> = lines.filter_map(|l| l.strip_prefix(".route(\"")).collect();
    assert_eq!(routes.len(), router.matches(".route(").count());

    for route in routes {
        let (path, handlers) = route.split_once('"').unwrap();
        let path = path.trim_start_matches("/p/{token}");
        for method in ["GET", "POST"] {
            let is_served = handlers.contains(&format!("{}(", method.to_lowercase()));
            let is_listed = PAGES
                .iter()
                .any(|p| p.0 == method && p.1.split('?').next().unwrap().ends_with(path));
            assert!(!is_served || is_listed, "{method} {path}");
        }
    }
}

/// Otherwise the refusals below could come from a mistake in the requests.
#[tokio::test]
async fn the_accounts_manager_gets_through_everywhere() {
    let scene = Scene::new().await;
    let link = scene.site.link().await;
    for (route, &(.., status)) in Route::pages().iter().zip(PAGES) {
        scene.call(&link, route).await.expect(status);
    }

    let scene = Scene::new().await;
    let key = scene.site.key().await;
    for route in scene.api_routes().await {
        let reply = scene.call(&key, &route).await;
        assert!(reply.status < 300, "{route:?}: {}", reply.text);
    }
}

#[tokio::test]
async fn another_account_gets_nothing() {
    let scene = Scene::new().await;
    scene.site.webhook_with("globex", 200, "").await;

    for client in scene.both("globex", "read_only => false").await {
        scene.assert_out_of_reach(&client).await;
    }
}

#[tokio::test]
async fn a_link_or_key_for_one_webhook_reaches_no_other() {
    let scene = Scene::new().await;
    let own = scene.site.webhook_answering(200).await.id;
    let [link, key] = scene.both(ACCOUNT, &format!("webhook => '{own}'")).await;

    scene.assert_out_of_reach(&link).await;
    scene.assert_out_of_reach(&key).await;

    let url = "https://new.example";
    let page = link.submit("/webhooks/new", &[("url", url)]).await;
    let api = key.post("/v1/webhooks", json!({"url": url})).await;
    assert_eq!((page.status, api.status), (403, 403));
    let made = key.post("/v1/api-keys", json!({})).await.json(201);
    assert_eq!(made["webhookId"], own.to_string());
}

#[tokio::test]
async fn expired_revoked_and_misplaced_tokens_get_nothing() {
    let scene = Scene::new().await;
    let site = &scene.site;
    let (expired, revoked) = (site.link().await, site.key().await);
    site.run("select hookpost.revoke_api_key(id) from hookpost.api_keys where name = 'tests'")
        .await;
    site.pass_time("61 minutes").await;
    let deleted = scene.both("gone", "read_only => false").await;
    site.run("select hookpost.delete_account('gone')").await;
    let operator = Client::at(
        site.one::<String>("select hookpost.operator_link()", &[])
            .await,
    );
    let misplaced = [
        Client::at(format!("{}/p/{}", site.url, site.key().await.token())),
        Client::at(&site.url).bearing(site.link().await.token()),
        Client::at(&site.url).bearing(operator.token()),
    ];
    let before = scene.stored().await;

    for client in [expired, revoked].iter().chain(&deleted).chain(&misplaced) {
        for route in scene.routes_for(client).await {
            let status = if client.key.is_some() { 401 } else { 403 };
            scene.call(client, &route).await.expect(status).hides(MARK);
        }
    }
    // An operator's link shows its one page.
    for route in Route::pages().iter().filter(|route| route.path.len() > 1) {
        let reply = scene.call(&operator, route).await.hides(MARK);
        assert!(matches!(reply.status, 403 | 404), "{route:?}");
    }

    assert!(scene.stored().await == before, "something was changed");
}

#[tokio::test]
async fn read_only_changes_nothing_and_sees_no_secret() {
    let scene = Scene::new().await;
    let clients = scene.both(ACCOUNT, "read_only => true").await;
    let before = scene.stored().await;
    let managing = ["keys", "new", "settings", "reveal=true", "secret", "replay"];

    for client in &clients {
        for route in scene.routes_for(client).await {
            let reply = scene.call(client, &route).await.hides(SECRET_MARK);
            let is_denied = route.writes() || managing.iter().any(|end| route.path.ends_with(end));
            assert_eq!(reply.status == 403, is_denied, "{route:?}");
        }
    }

    assert!(scene.stored().await == before, "something was changed");
}

#[tokio::test]
async fn a_mails_link_can_repair_but_neither_edit_nor_see_a_secret() {
    let scene = Scene::new().await;
    let site = &scene.site;
    site.run("select hookpost.set_account('acme', contacts => '{ops@example.com}')")
        .await;
    site.emit("a").await;
    let worker = site.manual_worker().await;
    worker.answer_all(410).await;
    worker.maintain().await;
    let sql = r"select substring(body from 'http://\S+') from hookpost_private.claim_mail(null)";
    let link = Client::at(site.one::<String>(sql, &[]).await);
    let mut allowed = Vec::new();

    for route in Route::pages() {
        let reply = scene.call(&link, &route).await.hides(SECRET_MARK);
        if route.writes() && reply.status != 403 {
            allowed.push(route.path.rsplit('/').next().unwrap().to_owned());
        }
    }

    assert_eq!(
        allowed,
        ["test", "resend", "cancel", "test", "recover", "resume"]
    );
}

#[tokio::test]
async fn the_portals_role_can_do_nothing_without_a_token() {
    let site = Site::without_worker().await;
    site.webhook_answering(200).await;
    let portal = site.connect(Role::Portal).await;
    let calls = "
        select format('select %s(%s)', oid::regproc, array_to_string(array_fill('null'::text, array[pronargs]), ','))
        from pg_proc
        where pronamespace in ('hookpost'::regnamespace, 'hookpost_private'::regnamespace)
          and has_function_privilege(oid, 'execute')
          and proname not in ('is_portal', 'check_environment', 'check_keys', 'portal_limit_time', 'portal_url', 'portal_session')";
    let calls: Vec<String> = portal.all(calls, &[]).await;

    assert!(calls.len() > 20);
    for call in calls {
        let refusal = portal.refusal(&call, &[]).await;
        assert_eq!(refusal.code().code(), "HP401", "{call}");
    }
}

#[tokio::test]
async fn no_answer_to_the_portals_role_has_a_private_key() {
    let scene = Scene::new().await;
    let (site, token) = (&scene.site, scene.site.key().await);
    let private_key = site.private_key(scene.webhook).await;
    let portal = site.connect(Role::Portal).await;

    for (function, rest) in [
        ("webhooks", ""),
        ("webhook", ", webhook"),
        ("secret", ", webhook"),
        ("changes", ", webhook, null, null"),
        ("save_webhook", ", webhook, '{}', null, null, null, null"),
    ] {
        let sql = format!(
            "select hookpost_private.portal_{function}(sha256(convert_to($1, 'UTF8')){rest})::text
             from (select $2::uuid) given (webhook)"
        );
        let answer: String = portal.one(&sql, &[&token.token(), &scene.webhook]).await;
        assert!(answer.contains(SECRET_MARK), "{function}: {answer}");
        assert!(!answer.contains(&private_key), "{function}");
    }
}

#[tokio::test]
async fn tokens_are_stored_only_as_hashes() {
    let site = Site::without_worker().await;

    for client in [site.link().await, site.key().await] {
        let sql = "select encode(convert_to($1, 'UTF8'), 'hex'), encode(sha256(convert_to($1, 'UTF8')), 'hex')";
        let row = site.row(sql, &[&client.token()]).await;
        assert_eq!(site.tables_holding(client.token()).await, [""; 0]);
        assert_eq!(site.tables_holding(row.get(0)).await, [""; 0]);
        assert_eq!(site.tables_holding(row.get(1)).await.len(), 1);
    }
}
