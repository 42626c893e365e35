//! The seeded fault run: writers commit and roll back, three workers send, a receiver counts, and
//! faults strike at random. `docs/internals/reliability.md` says how to make it long.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use fastrand::Rng;
use nix::sys::signal::Signal;
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::arrivals::{self, Hold};
use super::link::Break;
use super::ordered::Ordered;
use super::outbox::{Commits, Outbox};
use super::servers::Servers;
use super::source::Source;
use super::verdict::{judge_duplicates, judge_events};
use super::worker::{Worker, concurrency};
use super::writers::Load;
use crate::support::{HOUR, MailServer, Peer, Role, Wire, eventually, number_from_env, until};

const WORKERS: usize = 3;
/// The faults of each kind strike them in turn.
const OUTBOXES: [(&str, Commits); 2] = [
    ("asynchronous", Commits::Asynchronous),
    ("synchronous", Commits::Synchronous),
];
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
    OutboxCrash,
    OutboxCut,
    OutboxSilence,
}

impl Fault {
    const ALL: [Self; 12] = [
        Self::Kill,
        Self::Freeze,
        Self::Crash,
        Self::Promotion,
        Self::Cut,
        Self::Silence,
        Self::MailDown,
        Self::ClockStep,
        Self::LockedTable,
        Self::OutboxCrash,
        Self::OutboxCut,
        Self::OutboxSilence,
    ];

    fn is_of_an_outbox(self) -> bool {
        matches!(
            self,
            Self::OutboxCrash | Self::OutboxCut | Self::OutboxSilence
        )
    }

    fn can_interrupt_a_batch(self) -> bool {
        !matches!(self, Self::MailDown | Self::ClockStep | Self::LockedTable)
    }
}

struct Run {
    random: Rng,
    /// One for each outbox, and then that of Hookpost's own database.
    sources: Vec<Source>,
    running: Vec<Worker>,
    /// With the time to thaw each.
    frozen: VecDeque<(Worker, Instant)>,
    servers: Servers,
    outboxes: Vec<Outbox>,
    smtp: MailServer,
    is_mail_down: bool,
    gone: Wire,
    struck: Vec<Fault>,
    /// For each fault, the time until an event arrived that was emitted after it, in the outbox that
    /// it struck or else in Hookpost's own database.
    outages: JoinSet<(Fault, Duration)>,
}

impl Run {
    async fn start(seed: u64, rate: usize) -> Self {
        let mut random = Rng::with_seed(seed);
        let servers = Servers::start().await;
        let owner = servers.connect(Role::Owner).await;
        let setup = "update hookpost.settings set allowed_networks = '{127.0.0.1}',
                       retry_schedule = array_fill(interval '1 second', '{100}')";
        owner.run(setup).await;
        arrivals::watch(&owner).await;
        let mut outboxes = Vec::new();
        for (_, commits) in OUTBOXES {
            outboxes.push(Outbox::start(commits).await);
        }
        let smtp = MailServer::start().await;
        let mut running = Vec::new();
        for _ in 0..WORKERS {
            running.push(Worker::start(&servers, &outboxes, &smtp).await);
        }

        let load = |writers| Load {
            writers,
            rate: rate * writers / 8,
        };
        let mut sources = Vec::new();
        for ((name, _), outbox) in OUTBOXES.into_iter().zip(&outboxes) {
            let owners = [&owner, &outbox.connect().await];
            sources.push(Source::start(name, owners, &outbox.app_url, load(2), &mut random).await);
        }
        let url = &servers.app_url;
        sources.push(Source::start("direct", [&owner; 2], url, load(4), &mut random).await);
        let gone = b"HTTP/1.1 410 Gone\r\nContent-Length: 0\r\n\r\n";
        Self {
            random,
            sources,
            running,
            frozen: VecDeque::new(),
            servers,
            outboxes,
            smtp,
            is_mail_down: false,
            gone: Wire::start(|peer: Peer| peer.always(gone)).await,
            struck: Vec::new(),
            outages: JoinSet::new(),
        }
    }

    /// Returns once events that are emitted in Hookpost's own database arrive again. A frozen worker,
    /// a lease that is running out, a mail server that is down and an outbox that the workers have yet
    /// to get back to last into the faults that follow.
    async fn strike(&mut self, fault: Fault) {
        sleep(Duration::from_millis(self.random.u64(..1000))).await;
        let needs_one_more = fault == Fault::Freeze && self.running.len() == 1;
        self.thaw(needs_one_more.into()).await;
        let was_mail_down = self.is_mail_down;
        let mut victim = self.random.u8(..) as usize % self.running.len();
        let outbox = self.count(fault) % OUTBOXES.len();
        let mut held_batches = None;
        // The first of each kind is sure to hit a batch and open requests; the others take their chance.
        if self.count(fault) == 0 {
            if fault.can_interrupt_a_batch() {
                let hold = Hold::begin(self.servers.connect(Role::Superuser).await).await;
                victim = self.worker_with_a_batch(&hold).await;
                held_batches = Some(hold);
            }
            if fault.is_of_an_outbox() {
                self.outboxes[outbox].wait_for_a_batch().await;
            }
            self.hold_requests(true);
            let metrics = &self.running[victim].metrics;
            until("open requests", async || {
                metrics.value("hookpost_open_requests").await > Some(0.0)
            })
            .await;
        }

        println!("{fault:?} after {} events", self.committed());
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
            Fault::OutboxCrash => self.outboxes[outbox].crash(),
            Fault::OutboxCut => self.outboxes[outbox].link.break_connections(Break::Cut),
            Fault::OutboxSilence => self.outboxes[outbox].link.break_connections(Break::Silence),
        }
        self.struck.push(fault);
        self.hold_requests(false);
        drop(held_batches);
        let direct = &self.sources[OUTBOXES.len()];
        let measured = if fault.is_of_an_outbox() {
            &self.sources[outbox]
        } else {
            direct
        };
        let (recovery, direct_event) = (measured.new_event(), direct.new_event());
        self.outages.spawn(async move {
            recovery.await;
            (fault, start.elapsed())
        });
        match fault {
            Fault::Kill => {
                let successor = Worker::start(&self.servers, &self.outboxes, &self.smtp).await;
                self.running.push(successor);
            }
            Fault::Crash => self.servers.restart_primary().await,
            Fault::Promotion => self.servers.promote_standby().await,
            Fault::OutboxCrash => {
                // One outbox that is away delays no other.
                self.sources[1 - outbox].new_event().await;
                self.outboxes[outbox].restart();
            }
            _ => {}
        }
        direct_event.await;

        if fault == Fault::Promotion {
            self.servers.rebuild_standby().await;
        }
        if was_mail_down {
            self.bring_mail_up().await;
        }
    }

    async fn worker_with_a_batch(&self, hold: &Hold) -> usize {
        eventually("a worker with a batch", async || {
            let names = hold.workers().await;
            self.running
                .iter()
                .position(|worker| names.contains(&worker.name))
        })
        .await
    }

    fn hold_requests(&self, is_held: bool) {
        for source in &self.sources {
            source.tally.hold(is_held);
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
        self.hold_requests(false);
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
        self.struck.iter().filter(|&&kind| kind == fault).count()
    }

    fn committed(&self) -> usize {
        self.sources
            .iter()
            .map(|source| source.writers.committed())
            .sum()
    }

    /// Stops the writers, and compares what they committed with what arrived.
    async fn check_events(&mut self) {
        let freezes = self.count(Fault::Freeze);
        let mut answers = Vec::new();
        for source in &mut self.sources {
            source.ordered.iter().for_each(Ordered::stop);
            answers.push(source.writers.stop().await);
        }
        for ordered in self
            .sources
            .iter_mut()
            .flat_map(|source| &mut source.ordered)
        {
            ordered.finish(freezes).await;
        }
        for outbox in &self.outboxes {
            outbox.wait_until_empty().await;
        }

        let owner = self.servers.connect(Role::Owner).await;
        let mut duplicates = Vec::new();
        for (index, (source, answers)) in self.sources.iter().zip(&answers).enumerate() {
            let (own, commits) = match self.outboxes.get(index) {
                Some(outbox) => (&outbox.connect().await, outbox.commits),
                None => (&owner, Commits::Synchronous),
            };
            duplicates.push(judge_events(source, [&owner, own], commits, answers).await);
        }
        arrivals::check(&owner).await;
        let workers_hit = self.count(Fault::Kill) + freezes;
        let servers_hit = self.count(Fault::Crash) + self.count(Fault::Promotion);
        let in_flight = [workers_hit, servers_hit * WORKERS].map(|workers| workers * concurrency());
        judge_duplicates(&owner, &duplicates, in_flight).await;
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

    /// Waits for those that have yet to end.
    async fn print_outages(&mut self) {
        let mut outages = BTreeMap::<_, Vec<_>>::new();
        for (fault, time) in std::mem::take(&mut self.outages).join_all().await {
            outages.entry(fault).or_default().push(time);
        }
        for (fault, mut times) in outages {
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

    while run.struck.len() < faults || run.committed() < events {
        let mut round = Fault::ALL;
        run.random.shuffle(&mut round);
        for fault in round {
            run.strike(fault).await;
        }
    }
    run.thaw(WORKERS).await;
    run.bring_mail_up().await;
    for worker in &run.running {
        worker.wait_for_a_success().await;
    }

    let struck = run.struck.len();
    println!("seed {seed}: {struck} faults in {:.0?}", start.elapsed());
    run.print_outages().await;
    run.check_events().await;
    run.check_mail().await;
    for worker in &run.running {
        worker.process.stop().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_committed_event_arrives_and_no_other() {
    run_and_judge(12, 1000, 160).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "full: strikes with each fault four times"]
async fn a_long_run_of_faults_loses_no_event() {
    run_and_judge(48, 10_000, 200).await;
}
