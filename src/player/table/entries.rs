use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{base::Result, require};

/// A state, and which move is made in it. The value of the state itself has move 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(u64);

impl Address {
    #[inline]
    pub fn new(state: u32, action: u32) -> Self {
        Self(u64::from(state) << 32 | u64::from(action))
    }

    pub fn state(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TableEntry {
    pub value: f32,
    pub visits: u32,
}

/// Values by address. Only what has been visited takes room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Listing", into = "Listing")]
pub struct Table {
    initial: f32,
    entries: HashMap<Address, TableEntry>,
}

impl Table {
    /// As many as keep a player file under the limit for a text file.
    pub const MOST_ENTRIES: usize = 900_000;
    /// With the slack that a hash table has on average.
    pub const ENTRY_BYTES: usize = 26;

    pub fn new(initial: f32) -> Self {
        Self { initial, entries: HashMap::default() }
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn get(&self, address: Address) -> TableEntry {
        self.entries.get(&address).copied().unwrap_or(TableEntry { value: self.initial, visits: 0 })
    }

    #[inline]
    pub fn entry(&mut self, address: Address) -> &mut TableEntry {
        self.entries.entry(address).or_insert(TableEntry { value: self.initial, visits: 0 })
    }

    /// In no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (Address, TableEntry)> {
        self.entries.iter().map(|(&address, &entry)| (address, entry))
    }

    pub fn check(&self) -> Result<()> {
        let finite = self.initial.is_finite() && self.entries.values().all(|entry| entry.value.is_finite());
        require!(finite, "every value in the table must be a finite number");
        Ok(())
    }
}

/// A table as files hold it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Listing {
    /// The value of all that is not listed.
    initial: f32,
    /// State, move, value and visits, in order of address.
    entries: Vec<(u32, u32, f32, u32)>,
}

impl From<Table> for Listing {
    fn from(table: Table) -> Self {
        let line =
            |(address, entry): (Address, TableEntry)| (address.state(), address.0 as u32, entry.value, entry.visits);
        let mut entries: Vec<_> = table.iter().map(line).collect();
        entries.sort_unstable_by_key(|&(state, action, ..)| Address::new(state, action));
        Self { initial: table.initial, entries }
    }
}

impl From<Listing> for Table {
    fn from(Listing { initial, entries }: Listing) -> Self {
        let entry = |(state, action, value, visits)| (Address::new(state, action), TableEntry { value, visits });
        Self { initial, entries: entries.into_iter().map(entry).collect() }
    }
}
