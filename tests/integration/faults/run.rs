//! The seeded fault run: writers commit and roll back, three workers send, a receiver counts, and
//! faults strike at random. `docs/internals/reliability.md` says how to make it long.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use nix::sys::signal::Signal;
use tokio::time::sleep;

use super::link::Break;
use super::ordered::Ordered;
use super::servers::Servers;
use super::verdict::judge;
use super::writers::{self, ACCOUNTS, Writers};
use crate::support::{
    HOUR, KEY, MailServer, Metrics, Peer, Process, Role, Tally, Wire, eventually, hookpost,
    number_from_env, until,
};

const WORKERS: usize = 3;
/// The default request timeout, the 20 seconds that a lease adds, and two more.
const PAST_A_LEASE: Duration = Duration::from_secs(32);
const PAST_A_LOCK_TIMEOUT: Duration = Duration::from_secs(6);
/// In seconds. A step forward past a lease's end would be a freeze of all workers at once.
const CLOCK_STEPS: [i64; 3] = [-HOUR, 5, -2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Kill,
    Freeze,
    Crash,
    Promotion,
    Cut,
    Silence,
    MailDown,
    ClockStep,
    LockedTable,
}

impl Fault {
    const ALL: [Self; 9] = [
        Self::Kill,
        Self::Freeze,
        Self::Crash,
        Self::Promotion,
        Self::Cut,
        Self::Silence,
        Self::MailDown,
        Self::ClockStep,
        Self::LockedTable,
    ];
}

fn concurrency() -> usize {
    number_from_env("HOOKPOST_TEST_CONCURRENCY", 32) as usize
}

struct Worker {
    process: Process,
    metrics: Metrics,
}

impl Worker {
    async fn start(servers: &Servers, smtp: &MailServer) -> Self {
        let mut command = hookpost(&["worker", "--metrics-listen", "0"]);
        command
            .args(["--concurrency", &concurrency().to_string()])
            .args(["--smtp-url", &smtp.smtp_url()])
            .args(["--encryption-key", KEY.text])
            .args(["--mail-from", "hooks@example.com"])
            .env("DATABASE_URL", servers.worker_url());
        let process = Process::spawn(command);
        process.wait_for_log("worker started").await;
        let metrics = Metrics::of(&process).await;
        Self { process, metrics }
    }

    async fn wait_for_a_success(&self) {
        let successes = async || self.metrics.attempts("2xx").await;
        let before = successes().await;
        until("a worker to send again", async || {
            successes().await > before
        })
        .await;
    }
}

struct Run {
    random: Rng,
    writers: Writers,
    ordered: Ordered,
    running: Vec<Worker>,
    /// With the time to thaw each.
    frozen: VecDeque<(Worker, Instant)>,
    servers: Servers,
    tally: Arc<Tally>,
    smtp: MailServer,
    is_mail_down: bool,
    gone: Wire,
    /// For each fault, the time until an event that was emitted after it arrived.
    outages: BTreeMap<Fault, Vec<Duration>>,
}

impl Run {
    async fn start(seed: u64, rate: usize) -> Self {
        let mut random = Rng::with_seed(seed);
        let servers = Servers::start().await;
        let tally = Arc::new(Tally::unsteady(random.fork()).await);
        let setup = format!(
            "{};
             update hookpost.settings set allowed_networks = '{{127.0.0.1}}',
               retry_schedule = array_fill(interval '1 second', '{{100}}');
             select hookpost.create_webhook(n::text, '{}') from generate_series(0, {ACCOUNTS} - 1) n",
            writers::SCHEMA,
            tally.url()
        );
        let owner = servers.connect(Role::Owner).await;
        owner.run(&setup).await;
        let smtp = MailServer::start().await;
        let mut running = Vec::new();
        for _ in 0..WORKERS {
            running.push(Worker::start(&servers, &smtp).await);
        }
        let gone = b"HTTP/1.1 410 Gone\r\nContent-Length: 0\r\n\r\n";
        Self {
            writers: Writers::start(&servers.app_url, &tally, rate, &mut random),
            ordered: Ordered::start(&owner, servers.app_url.subscribe(), random.fork()).await,
            random,
            running,
            frozen: VecDeque::new(),
            servers,
            tally,
            smtp,
            is_mail_down: false,
            gone: Wire::start(|peer: Peer| peer.always(gone)).await,
            outages: BTreeMap::new(),
        }
    }

    /// Returns once new events arrive again. A frozen worker, a lease that is running out and a
    /// mail server that is down last into the faults that follow.
    async fn strike(&mut self, fault: Fault) {
        sleep(Duration::from_millis(self.random.u64(..1000))).await;
        let needs_one_more = fault == Fault::Freeze && self.running.len() == 1;
        self.thaw(needs_one_more.into()).await;
        let was_mail_down = self.is_mail_down;
        let victim = self.random.u8(..) as usize % self.running.len();
        // The first of each kind is sure to hit open requests; the others take their chance.
        if self.count(fault) == 0 {
            self.tally.hold(true);
            let metrics = &self.running[victim].metrics;
            until("open requests", async || {
                metrics.value("hookpost_open_requests").await > Some(0.0)
            })
            .await;
        }

        println!("{fault:?} after {} events", self.writers.committed());
        let start = Instant::now();
        match fault {
            Fault::Kill => drop(self.running.swap_remove(victim)),
            Fault::Freeze => {
                let worker = self.running.swap_remove(victim);
                worker.process.signal(Signal::SIGSTOP);
                self.frozen.push_back((worker, start + PAST_A_LEASE));
            }
            Fault::Crash | Fault::Promotion => self.servers.crash_primary(),
            Fault::Cut => self.servers.break_connections(Break::Cut),
            Fault::Silence => self.servers.break_connections(Break::Silence),
            Fault::MailDown => self.pause_a_webhook_without_mail_server().await,
            Fault::ClockStep => self.step_the_clock().await,
            Fault::LockedTable => self.lock_the_log().await,
        }
        self.tally.hold(false);
        let marker = self.writers.next_number();
        match fault {
            Fault::Kill => {
                let successor = Worker::start(&self.servers, &self.smtp).await;
                self.running.push(successor);
            }
            Fault::Crash => self.servers.restart_primary().await,
            Fault::Promotion => self.servers.promote_standby().await,
            _ => {}
        }
        until("a new event", async || self.tally.highest() >= Some(marker)).await;
        self.outages.entry(fault).or_default().push(start.elapsed());

        if fault == Fault::Promotion {
            self.servers.rebuild_standby().await;
        }
        if was_mail_down {
            self.bring_mail_up().await;
        }
    }

    async fn pause_a_webhook_without_mail_server(&mut self) {
        self.smtp.stop();
        self.is_mail_down = true;
        let (account, url) = (
            format!("gone{}", self.count(Fault::MailDown)),
            self.gone.url(),
        );
        let sql = format!(
            "select hookpost.set_account('{account}', contacts => '{{{account}@example.com}}');
             select hookpost.create_webhook('{account}', '{url}');
             select hookpost.emit('{account}', 'farewell', 'null')"
        );
        self.servers.connect(Role::App).await.run(&sql).await;
    }

    async fn step_the_clock(&self) {
        let step = CLOCK_STEPS[self.count(Fault::ClockStep) % CLOCK_STEPS.len()];
        let owner = self.servers.connect(Role::Owner).await;
        let now = "select date_part('epoch', clock_timestamp())";
        let before: f64 = owner.one(now, &[]).await;
        self.servers.clock.step(step);
        let moved = owner.one::<f64>(now, &[]).await - before;
        // Only on Linux do the servers run on that clock.
        assert!(step != -HOUR || moved < 0.0 || !cfg!(target_os = "linux"));
    }

    /// As `VACUUM FULL` does.
    async fn lock_the_log(&self) {
        let owner = self.servers.connect(Role::Owner).await;
        owner.run("begin; lock hookpost_private.deliveries").await;
        self.tally.hold(false);
        sleep(PAST_A_LOCK_TIMEOUT).await;
        owner.run("commit").await;
    }

    async fn bring_mail_up(&mut self) {
        if std::mem::take(&mut self.is_mail_down) {
            self.smtp.up(&[]).await;
        }
    }

    /// Thaws the workers whose time has come, and waits for at least so many.
    async fn thaw(&mut self, at_least: usize) {
        if let Some((_, time)) = self.frozen.iter().take(at_least).next_back() {
            tokio::time::sleep_until((*time).into()).await;
        }
        while let Some((worker, _)) = self.frozen.pop_front_if(|(_, at)| *at <= Instant::now()) {
            worker.process.signal(Signal::SIGCONT);
            self.running.push(worker);
        }
    }

    fn count(&self, fault: Fault) -> usize {
        self.outages.get(&fault).map_or(0, Vec::len)
    }

    /// Each pause has given its contact a mail. A repeated one has the same Message-ID.
    async fn check_mail(&self) {
        let owner = self.servers.connect(Role::Owner).await;
        // A mail whose worker died would wait for two minutes.
        owner.hurry_mail().await;
        let mails = eventually("the mail", async || match owner.unsent_mails().await {
            0 => Some(self.smtp.mails()),
            _ => None,
        })
        .await;
        let contacts: HashSet<_> = mails.iter().map(|mail| &mail.to).collect();
        let ids: HashSet<_> = mails.iter().map(|mail| &mail.message_id).collect();
        let pauses = self.count(Fault::MailDown);
        assert_eq!((contacts.len(), ids.len()), (pauses, pauses));
        println!("{pauses} pauses, {} mails", mails.len());
    }

    fn print_outages(&mut self) {
        for (fault, times) in &mut self.outages {
            times.sort();
            let (count, median) = (times.len(), times[times.len() / 2]);
            let most = times[count - 1];
            println!(
                "{count} x {fault:?}: a new event arrived after {median:.1?}, at most {most:.1?}"
            );
        }
    }
}

/// The environment may override each size.
async fn run_and_judge(faults: u64, events: u64, rate: u64) {
    let seed = number_from_env("HOOKPOST_TEST_SEED", 1);
    let events = number_from_env("HOOKPOST_TEST_EVENTS", events) as usize;
    let faults = number_from_env("HOOKPOST_TEST_FAULTS", faults) as usize;
    let rate = number_from_env("HOOKPOST_TEST_RATE", rate) as usize;
    let mut run = Run::start(seed, rate).await;
    let start = Instant::now();

    let mut struck = 0;
    while struck < faults || run.writers.committed() < events {
        let mut round = Fault::ALL;
        run.random.shuffle(&mut round);
        for fault in round {
            run.strike(fault).await;
            struck += 1;
        }
    }
    run.thaw(WORKERS).await;
    run.bring_mail_up().await;
    for worker in &run.running {
        worker.wait_for_a_success().await;
    }
    let answers = run.writers.stop().await;

    println!("seed {seed}: {struck} faults in {:.0?}", start.elapsed());
    run.print_outages();
    run.ordered.finish(run.count(Fault::Freeze)).await;
    let workers_hit = run.count(Fault::Kill) + run.count(Fault::Freeze);
    let servers_hit = run.count(Fault::Crash) + run.count(Fault::Promotion);
    let in_flight = [workers_hit, servers_hit * WORKERS].map(|workers| workers * concurrency());
    let owner = run.servers.connect(Role::Owner).await;
    judge(&owner, &run.tally, &answers, in_flight).await;
    run.check_mail().await;
    for worker in &run.running {
        worker.process.stop().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_committed_event_arrives_and_no_other() {
    run_and_judge(9, 1000, 80).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "full: strikes with each fault four times"]
async fn a_long_run_of_faults_loses_no_event() {
    run_and_judge(36, 10_000, 100).await;
}
