//! Workers, databases and networks that fail, and workers that are stopped in good order.

mod arrivals;
mod link;
mod ordered;
mod outbox;
mod restarts;
mod run;
mod servers;
mod source;
mod torn_calls;
mod verdict;
mod worker;
mod writers;
