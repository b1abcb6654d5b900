//! Many people's runs of one challenge or lesson, rated on the same games and ranked.

use std::{cmp::Ordering, path::PathBuf, sync::Arc};

use rayon::prelude::*;

use super::{Exam, Rating};
use crate::{
    base::{Error, Result, Stop, numbers::quantile, require},
    behaviour::Looks,
    lab::{
        history::Lineage,
        run::{Challenge, Row, RunRecord},
    },
};

#[derive(Clone)]
pub struct Entry {
    /// Of its folder.
    pub name: String,
    pub folder: PathBuf,
    /// Empty if none was given.
    pub student: String,
    pub champion: Option<(String, Option<Looks>)>,
    pub games: u64,
    /// Or why it has none.
    pub rating: Result<Rating>,
    /// By step: the first rival's share of the population if the class has rivals, and otherwise the pieces a game,
    /// which mean the same whatever was rewarded.
    pub curve: Vec<[f64; 2]>,
}

impl Entry {
    pub fn stars(&self) -> usize {
        self.rating.as_ref().map_or(0, |rating| rating.stars)
    }

    pub fn label(&self) -> &str {
        if self.student.is_empty() { &self.name } else { &self.student }
    }
}

#[derive(Clone)]
pub struct Class {
    /// It has no stars if the runs had no goal.
    pub terms: Challenge,
    pub exam: Exam,
    /// The name of the rival whose share the curves are of.
    pub rival: Option<String>,
    /// Best first.
    pub entries: Vec<Entry>,
}

impl Class {
    /// Each run comes with its name and its folder. One that cannot be read or rated stops no other.
    pub fn rate(
        terms: Challenge,
        exam: Exam,
        runs: Vec<(String, PathBuf, Result<RunRecord>)>,
        stop: &Stop,
    ) -> Result<Self> {
        let rival = runs.iter().find_map(|(.., run)| Some(run.as_ref().ok()?.experiment.rivals().first()?.1.clone()));
        let rival = rival.filter(|_| terms.goal.stars.is_empty());
        let entry = |(name, folder, run): (String, PathBuf, Result<RunRecord>)| {
            let blank = |rating| Entry {
                name,
                folder,
                student: String::new(),
                champion: None,
                games: 0,
                rating,
                curve: Vec::new(),
            };
            let mut record = match run {
                Ok(record) => record,
                Err(damage) => return blank(Err(damage)),
            };
            record.count_relatives();
            // A damaged history costs only the champion's name.
            let champion = record.named_champion(&Lineage::read(&record).unwrap_or_default().tree);
            let rating = terms.admits(&record).and_then(|()| {
                let champion = champion.as_ref().ok_or_else(|| Error::input("it has not had a generation yet"))?;
                terms.rate(&*champion.player, exam, stop)
            });
            Entry {
                student: record.experiment.student.clone(),
                champion: champion.map(|saved| (saved.name.clone(), Looks::of(&saved, stop).ok().flatten())),
                games: record.games_spent(),
                curve: curve(&record, rival.as_ref().map(|rival| rival.column())),
                ..blank(rating)
            }
        };
        let mut entries: Vec<Entry> = runs.into_par_iter().with_max_len(1).map(entry).collect();
        let merit = |entry: &Entry| {
            let rating = entry.rating.as_ref().ok()?;
            Some((terms.shortfall(rating).is_none(), terms.goal.measure.sign() * rating.result, rating.lines))
        };
        entries.sort_by(|a, b| merit(b).partial_cmp(&merit(a)).unwrap_or(Ordering::Equal));
        stop.check().map(|()| Self { terms, exam, rival: rival.map(|rival| rival.name), entries })
    }

    /// Why an entry has no stars, unless that is simply its result.
    pub fn reason(&self, entry: &Entry) -> Option<String> {
        entry.rating.as_ref().map_or_else(|refusal| Some(refusal.to_string()), |rating| self.terms.shortfall(rating))
    }

    /// Its result, and any reason why that earns no stars.
    pub fn result_in_words(&self, entry: &Entry) -> String {
        let result = entry.rating.iter().map(|rating| self.terms.result_in_words(rating));
        result.chain(self.reason(entry)).collect::<Vec<_>>().join(": ")
    }

    pub fn rated(&self) -> impl Iterator<Item = (&Entry, &Rating)> {
        self.entries.iter().filter_map(|entry| Some((entry, entry.rating.as_ref().ok()?)))
    }

    pub fn median(&self) -> Option<f64> {
        let mut results: Vec<f64> = self.rated().map(|(_, rating)| rating.result).collect();
        results.sort_by(f64::total_cmp);
        (!results.is_empty()).then(|| quantile(&results, 0.5))
    }
}

impl Challenge {
    /// Says why a run cannot earn its stars, if it cannot.
    pub fn admits(&self, record: &RunRecord) -> Result<()> {
        if self.goal.stars.is_empty() {
            return Ok(());
        }
        let own = record.experiment.challenge.as_ref().filter(|own| own.name == self.name);
        require!(own.is_some(), "it is not a run of the challenge “{}”", self.about);
        self.check(&record.experiment)?;
        require!(
            record.games_spent() <= self.goal.games,
            "it has spent {}",
            self.budget_in_words(record.games_spent())
        );
        Ok(())
    }
}

fn curve(record: &RunRecord, column: Option<String>) -> Vec<[f64; 2]> {
    let rows = record.history.rows().iter();
    if let Some(column) = column {
        return rows.filter_map(|row| Some([row.step as f64, 100.0 * row.figure(&column)?])).collect();
    }
    let mut before = (0, 0);
    let point = |row: &Arc<Row>| {
        let (games, pieces) = std::mem::replace(&mut before, (row.games, row.pieces));
        [row.games as f64, row.pieces.saturating_sub(pieces) as f64 / row.games.saturating_sub(games).max(1) as f64]
    };
    rows.map(point).collect()
}
