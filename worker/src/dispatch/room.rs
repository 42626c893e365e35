//! Who holds a worker's slots and bytes. The database shares out what is free.

use std::collections::{HashMap, HashSet};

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
    /// The accounts that have a bulky lease still to be read.
    pub reading: HashSet<i32>,
    by_class: [Load; 3],
    by_account: HashMap<i32, Load>,
}

impl Room {
    pub fn take(&mut self, holding: Holding) {
        let of_account = self.by_account.entry(holding.account).or_default();
        for load in [of_account, &mut self.by_class[holding.class as usize]] {
            *load = load.plus(holding.load);
        }
    }

    pub fn give_back(&mut self, holding: Holding) {
        let of_account = self.by_account.entry(holding.account).or_default();
        for load in [of_account, &mut self.by_class[holding.class as usize]] {
            *load = load.minus(holding.load);
        }
        if self.by_account[&holding.account].requests == 0 {
            self.by_account.remove(&holding.account);
        }
    }

    /// As the text of a `hookpost_private.room`, which PostgreSQL reads far quicker than JSON.
    pub fn to_text(&self) -> String {
        let free = self.by_class.into_iter().fold(self.capacity, Load::minus);
        let (classes, accounts) = (self.by_class.iter(), self.by_account.values());
        let fields = [
            free.requests.to_string(),
            free.bytes.to_string(),
            array(classes.clone().map(|load| load.requests)),
            array(classes.map(|load| load.bytes)),
            array(self.by_account.keys()),
            array(accounts.clone().map(|load| load.requests)),
            array(accounts.map(|load| load.bytes)),
            array(self.reading.iter()),
        ];
        format!("({})", fields.join(","))
    }
}

fn array(numbers: impl Iterator<Item = impl ToString>) -> String {
    let numbers = Vec::from_iter(numbers.map(|number| number.to_string()));
    format!("\"{{{}}}\"", numbers.join(","))
}
