//! Who holds a worker's slots and bytes. The database shares out what is free.

use std::collections::HashMap;

use serde::Deserialize;

/// As the type `hookpost_private.class`, and in its order.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Responsive,
    Untried,
    TimedOut,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Load {
    pub requests: usize,
    pub bytes: usize,
}

impl Load {
    fn plus(self, other: Self) -> Self {
        Self {
            requests: self.requests + other.requests,
            bytes: self.bytes + other.bytes,
        }
    }

    fn minus(self, other: Self) -> Self {
        Self {
            requests: self.requests.saturating_sub(other.requests),
            bytes: self.bytes.saturating_sub(other.bytes),
        }
    }
}

/// What one request, or one lease that is still to be read, takes of the room.
#[derive(Clone, Copy)]
pub struct Holding {
    pub account: i32,
    pub class: Class,
    pub load: Load,
}

#[derive(Default)]
pub struct Room {
    pub capacity: Load,
    /// The account of each bulky lease that is still to be read.
    reading: Vec<i32>,
    by_class: [Load; 3],
    /// What each account holds in each class.
    by_account: HashMap<i32, [Load; 3]>,
}

impl Room {
    pub fn take(&mut self, holding: Holding) {
        self.change(holding, Load::plus);
    }

    pub fn give_back(&mut self, holding: Holding) {
        self.change(holding, Load::minus);
    }

    pub fn begin_reading(&mut self, holding: Holding) {
        self.take(holding);
        self.reading.push(holding.account);
    }

    pub fn end_reading(&mut self, holding: Holding) {
        self.give_back(holding);
        if let Some(index) = self.reading.iter().position(|&a| a == holding.account) {
            self.reading.swap_remove(index);
        }
    }

    fn change(&mut self, holding: Holding, by: fn(Load, Load) -> Load) {
        let of_account = self.by_account.entry(holding.account).or_default();
        for loads in [&mut *of_account, &mut self.by_class] {
            let load = &mut loads[holding.class as usize];
            *load = by(*load, holding.load);
        }
        if sum(of_account).requests == 0 {
            self.by_account.remove(&holding.account);
        }
    }

    /// As the text of a `hookpost_private.room`, which PostgreSQL reads far quicker than JSON.
    pub fn to_text(&self) -> String {
        let free = self.capacity.minus(sum(&self.by_class));
        let accounts = self.by_account.values().map(|loads| sum(loads));
        let doubtful = self.by_account.values().map(|loads| sum(&loads[1..]));
        let fields = [
            free.requests.to_string(),
            free.bytes.to_string(),
            requests_and_bytes(self.by_class.into_iter()),
            array(self.by_account.keys()),
            requests_and_bytes(accounts),
            requests_and_bytes(doubtful),
            array(self.reading.iter()),
        ];
        format!("({})", fields.join(","))
    }
}

fn sum(loads: &[Load]) -> Load {
    loads.iter().copied().fold(Load::default(), Load::plus)
}

fn requests_and_bytes(loads: impl Iterator<Item = Load> + Clone) -> String {
    let requests = array(loads.clone().map(|load| load.requests));
    format!("{requests},{}", array(loads.map(|load| load.bytes)))
}

fn array(numbers: impl Iterator<Item = impl ToString>) -> String {
    let numbers = Vec::from_iter(numbers.map(|number| number.to_string()));
    format!("\"{{{}}}\"", numbers.join(","))
}
