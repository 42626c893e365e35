//! A portal with only its own rights and a stand-in resolver, and a client for it.

use std::collections::HashMap;
use std::net::IpAddr;
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use hookpost::database::{Target, pool};
use hookpost_portal::{Options, Resolver};
use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::support::{ACCOUNT, App, Role, http_client};

/// What a name resolves to unless a test says otherwise. Tests that save a name start no worker.
const PUBLIC_ADDRESS: [u8; 4] = [8, 0, 0, 1];
pub const MAX_CONNECTIONS: usize = 100;

#[derive(Default)]
struct Names {
    answers: HashMap<String, Vec<IpAddr>>,
    asked: Vec<String>,
}

/// Derefs to its [`App`].
pub struct Site {
    pub app: App,
    pub url: String,
    names: Arc<Mutex<Names>>,
    _server: AbortOnDropHandle<()>,
}

impl Site {
    pub async fn without_worker() -> Self {
        Self::of(App::without_worker().await).await
    }

    pub async fn of(app: App) -> Self {
        let database = app.url(Role::Portal);
        Self::connected_to(&database, app).await
    }

    pub async fn with_keys(app: App, keys: &str) -> Self {
        let options = Options {
            keys: keys.parse().unwrap(),
            ..Options::default()
        };
        Self::start(&app.url(Role::Portal), app, options).await
    }

    pub async fn connected_to(database: &str, app: App) -> Self {
        Self::start(database, app, Options::default()).await
    }

    /// No look-up of a name that starts with `silent` ever ends.
    async fn start(database: &str, app: App, options: Options) -> Self {
        let names = Arc::new(Mutex::new(Names::default()));
        let shared = names.clone();
        let resolver = Resolver::new(move |name| {
            let mut names = shared.lock().unwrap();
            let answer = names.answers.get(&name).cloned();
            let is_silent = name.starts_with("silent");
            names.asked.push(name);
            async move {
                if is_silent {
                    std::future::pending::<()>().await;
                }
                answer.unwrap_or(vec![PUBLIC_ADDRESS.into()])
            }
        });
        let pool = pool(&Target::exactly(database).unwrap(), 4).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        app.set(&format!("portal_url = '{url}'")).await;
        let router = hookpost_portal::router(
            pool,
            Options {
                resolver,
                ..options
            },
        );
        let server =
            hookpost_portal::serve(listener, router, MAX_CONNECTIONS, CancellationToken::new());
        Self {
            app,
            url,
            names,
            _server: AbortOnDropHandle::new(tokio::spawn(server)),
        }
    }

    pub fn resolve(&self, name: &str, addresses: &[&str]) {
        let addresses = addresses.iter().map(|text| text.parse().unwrap());
        let mut names = self.names.lock().unwrap();
        names.answers.insert(name.into(), addresses.collect());
    }

    pub fn names_looked_up(&self) -> Vec<String> {
        self.names.lock().unwrap().asked.clone()
    }

    pub async fn link(&self) -> Client {
        self.link_with(ACCOUNT, "valid_for => '1 hour'").await
    }

    /// With named arguments to `portal_link`.
    pub async fn link_with(&self, account: &str, arguments: &str) -> Client {
        let sql = format!("select hookpost.portal_link($1, {arguments})");
        Client::at(self.one::<String>(&sql, &[&account]).await)
    }

    pub async fn key(&self) -> Client {
        self.key_with(ACCOUNT, "name => 'tests'").await
    }

    /// With named arguments to `create_api_key`.
    pub async fn key_with(&self, account: &str, arguments: &str) -> Client {
        let sql = format!("select hookpost.create_api_key($1, {arguments})");
        Client::at(&self.url).bearing(&self.one::<String>(&sql, &[&account]).await)
    }
}

impl Deref for Site {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

/// The holder of a link or a key.
pub struct Client {
    pub base: String,
    pub key: Option<String>,
    http: reqwest::Client,
}

impl Client {
    pub fn at(base: impl Into<String>) -> Self {
        Self {
            base: base.into(),
            key: None,
            http: http_client(),
        }
    }

    pub fn bearing(mut self, key: &str) -> Self {
        self.key = Some(key.to_owned());
        self
    }

    pub fn token(&self) -> &str {
        let in_link = || self.base.rsplit('/').next().unwrap();
        self.key.as_deref().unwrap_or_else(in_link)
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.base));
        match &self.key {
            Some(key) => request.bearer_auth(key),
            None => request,
        }
    }

    pub async fn get(&self, path: &str) -> Reply {
        send(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        send(self.request(Method::POST, path).json(&body)).await
    }

    pub async fn patch(&self, path: &str, body: Value) -> Reply {
        send(self.request(Method::PATCH, path).json(&body)).await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        send(self.request(Method::DELETE, path)).await
    }

    pub async fn submit(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        send(self.request(Method::POST, path).form(fields)).await
    }
}

pub async fn send(request: RequestBuilder) -> Reply {
    let response = request.send().await.unwrap();
    Reply {
        url: response.url().clone(),
        status: response.status().as_u16(),
        headers: response.headers().clone(),
        text: response.text().await.unwrap(),
    }
}

pub struct Reply {
    url: url::Url,
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Reply {
    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}\n{}", self.url, self.text);
        self
    }

    #[track_caller]
    pub fn json(self, status: u16) -> Value {
        serde_json::from_str(&self.expect(status).text).unwrap()
    }

    #[track_caller]
    pub fn shows(self, text: &str) -> Self {
        assert!(self.text.contains(text), "no {text:?} in {}", self.text);
        self
    }

    #[track_caller]
    pub fn hides(self, text: &str) -> Self {
        assert!(!self.text.contains(text), "{text:?} in {}", self.text);
        self
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    /// Loads the page that a form leads to.
    pub async fn follow(self) -> Self {
        let reply = self.expect(303);
        let next = reply.url.join(reply.header("location")).unwrap();
        send(http_client().get(next)).await
    }
}

/// One text field of each object in a list.
pub fn column(list: &Value, field: &str) -> Vec<String> {
    let items = list.as_array().unwrap().iter();
    items
        .map(|item| item[field].as_str().unwrap().to_owned())
        .collect()
}
