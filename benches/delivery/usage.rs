//! What a process uses, and what the machine is denied, from /proc.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use nix::unistd::{SysconfVar, sysconf};

/// The CPU seconds of a process and of all its children, living or ended.
pub fn cpu_seconds(pid: u32) -> Result<f64> {
    let children = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children"))?;
    // A child that has just ended counts in its parent, which is read last.
    let of_children: f64 = children
        .split_whitespace()
        .filter_map(|child| cpu_seconds(child.parse().ok()?).ok())
        .sum();
    let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
    let (_, fields) = stat.rsplit_once(") ").context("no name in stat")?;
    let times = fields.split(' ').skip(11).take(4).map(str::parse::<f64>);
    let ticks_a_second = sysconf(SysconfVar::CLK_TCK)?.context("no clock tick")?;
    Ok(of_children + times.sum::<Result<f64, _>>()? / ticks_a_second as f64)
}

/// Those of the server that a `LocalPostgres` runs in this directory.
pub fn postgres_cpu_seconds(directory: &Path) -> Result<f64> {
    let file = fs::read_to_string(directory.join("data/postmaster.pid"))?;
    cpu_seconds(file.lines().next().context("no process id")?.parse()?)
}

pub fn peak_mebibytes(pid: u32) -> Result<f64> {
    mebibytes(pid, "VmHWM:")
}

/// What it holds now, without files and shared memory.
pub fn private_mebibytes(pid: u32) -> Result<f64> {
    mebibytes(pid, "RssAnon:")
}

fn mebibytes(pid: u32, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let mut words = status.split_whitespace().skip_while(|word| *word != field);
    Ok(words
        .nth(1)
        .with_context(|| format!("no {field}"))?
        .parse::<f64>()?
        / 1024.0)
}

/// The clock ticks of all cores since boot: those that a virtual machine's host withheld, and all.
pub fn stolen_and_all_ticks() -> Result<[f64; 2]> {
    let stat = fs::read_to_string("/proc/stat")?;
    // Steal is the eighth figure. The two that follow are part of the first two.
    let ticks = stat.split_whitespace().skip(1).take(8).map(str::parse);
    let ticks = ticks.collect::<Result<Vec<f64>, _>>()?;
    Ok([*ticks.get(7).context("no steal time")?, ticks.iter().sum()])
}
