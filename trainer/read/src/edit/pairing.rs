//! Tells which items of a new list are those of an old one.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::Hash;

/// Each rule pairs only what the rules before it have left.
pub(super) struct Pairing<'a, T> {
    old: &'a [T],
    new: &'a [T],
    /// For each old item, its position among the new.
    pub successors: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a, T> Pairing<'a, T> {
    pub(super) fn new(old: &'a [T], new: &'a [T]) -> Self {
        Self {
            old,
            new,
            successors: vec![None; old.len()],
            is_taken: vec![false; new.len()],
        }
    }

    fn unpaired(&self) -> [Vec<(usize, &'a T)>; 2] {
        let old = self
            .old
            .iter()
            .enumerate()
            .filter(|own| self.successors[own.0].is_none());
        let new = self
            .new
            .iter()
            .enumerate()
            .filter(|own| !self.is_taken[own.0]);
        [old.collect(), new.collect()]
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.successors[old], self.is_taken[new]) = (Some(new), true);
    }

    /// Pairs the items that have the same `key`, in their order.
    pub(super) fn by_equal<K: Hash + Eq>(&mut self, key: impl Fn(&'a T) -> K) {
        let ([old, new], mut waiting) = (self.unpaired(), HashMap::<_, VecDeque<_>>::new());
        for (position, item) in new {
            waiting.entry(key(item)).or_default().push_back(position);
        }
        for (position, item) in old {
            if let Some(new) = waiting.get_mut(&key(item)).and_then(VecDeque::pop_front) {
                self.pair(position, new);
            }
        }
    }

    /// Pairs each old item with the new one that has most of its `keys`, if they are `alike`. A key
    /// that several items have on either side tells nothing.
    pub(super) fn by_shared<K: Hash + Eq, I: IntoIterator<Item = K>>(
        &mut self,
        keys: impl Fn(&'a T) -> I,
        alike: impl Fn(&T, &T) -> bool,
    ) {
        let [old, new] = self.unpaired().map(|items| {
            let mut owners = HashMap::new();
            for (position, item) in items {
                for key in keys(item) {
                    let owner = owners.entry(key).or_insert(Some(position));
                    owner.take_if(|owner| *owner != position);
                }
            }
            owners
        });
        let mut votes = BTreeMap::<_, usize>::new();
        for pair in old.iter().filter_map(|(key, own)| own.zip(*new.get(key)?)) {
            *votes.entry(pair).or_default() += 1;
        }
        let mut votes = Vec::from_iter(votes);
        votes.sort_by_key(|own| std::cmp::Reverse(own.1));
        for ((old, new), _) in votes {
            let are_free = self.successors[old].is_none() && !self.is_taken[new];
            if are_free && alike(&self.old[old], &self.new[new]) {
                self.pair(old, new);
            }
        }
    }
}
