//! Invented names. They depend only on a run's seed and a birth's number, so they never change.

use crate::{base::Seed, player::SavedPlayer};

const STARTS: [&str; 41] = [
    "Mi", "Ta", "Ju", "Pi", "Ke", "Lo", "Ni", "Ru", "Sa", "Bo", "Fe", "Za", "Ho", "Ve", "Da", "Yo", "Ki", "Lu", "Ma",
    "No", "Pe", "Ri", "So", "Ti", "Wi", "Ba", "Ze", "Fi", "Ha", "Jo", "Ka", "Le", "Mo", "Ne", "Ro", "Su", "To", "Vi",
    "Bri", "Cle", "Flo",
];
const ENDINGS: [&str; 23] = [
    "ra", "vi", "no", "lo", "mi", "ka", "do", "na", "ri", "la", "mo", "zo", "bi", "ko", "ni", "va", "ro", "li", "da",
    "ya", "so", "ma", "wen",
];
/// Pairs that spell a slur or a rude word, and what they give way to.
const STAND_INS: [(&str, &str); 9] = [
    ("Homo", "Hollis"),
    ("Hora", "Hopper"),
    ("Kaka", "Kasper"),
    ("Loli", "Lorne"),
    ("Maso", "Marlow"),
    ("Moro", "Moss"),
    ("Pedo", "Percy"),
    ("Peni", "Perrin"),
    ("Sado", "Sable"),
];
/// Neighbours differ in their first letter, since families that follow each other are seen together.
const SURNAMES: [&str; 47] = [
    "Oren", "Bell", "Vale", "Sarn", "Quill", "Dorn", "Fenn", "Harl", "Ivel", "Jory", "Kest", "Lark", "Morn", "Nell",
    "Pike", "Rook", "Tarn", "Umber", "Wren", "Yarrow", "Zell", "Arden", "Brook", "Corin", "Dell", "Ember", "Frill",
    "Gale", "Holt", "Inkel", "Juniper", "Kell", "Linden", "Marl", "Norrel", "Ostel", "Pell", "Rowan", "Sorrel",
    "Thorn", "Ullin", "Voll", "Wick", "Alder", "Bram", "Crane", "Dunn",
];

/// Who a player is, as it is shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identity {
    pub name: String,
    /// It gives the colour.
    pub family: u32,
}

/// Once all have been used they come round again, joined in twos.
pub fn surname(seed: Seed, family: u32) -> String {
    let index = seed.child(1).below(SURNAMES.len()) + family as usize;
    let own = SURNAMES[index % SURNAMES.len()];
    match family as usize / SURNAMES.len() {
        0 => own.into(),
        round => format!("{}-{own}", SURNAMES[(index + round) % SURNAMES.len()]),
    }
}

impl Identity {
    /// Some nine hundred births in a row all get different first names.
    pub fn of_birth(seed: Seed, number: u64, family: u32) -> Self {
        // The two lists have different prime lengths, so any strides through both visit every pair.
        let pick = |list: &[&'static str], purpose: u64| {
            let (start, stride) =
                (seed.child(purpose).below(list.len()), 1 + seed.child(purpose + 1).below(list.len() - 1));
            list[(start + stride * (number % list.len() as u64) as usize) % list.len()]
        };
        let pair = [pick(&STARTS, 2), pick(&ENDINGS, 4)].concat();
        let first = STAND_INS.iter().find(|(rude, _)| *rude == pair).map_or(&*pair, |(_, stand_in)| stand_in);
        Self { name: format!("{first} {}", surname(seed, family)), family }
    }

    /// One that was stored with no name is named for what is in it.
    pub fn of_saved(saved: &SavedPlayer) -> Self {
        if !saved.name.is_empty() {
            return Self { name: saved.name.clone(), family: saved.family };
        }
        let genes = saved.player.genes().iter().map(|gene| u64::from(gene.to_bits()));
        let seed = genes.chain(saved.about.bytes().map(u64::from)).fold(Seed(0), Seed::child);
        Self::of_birth(seed, 0, seed.below(SURNAMES.len()) as u32)
    }

    pub fn first_name(&self) -> &str {
        self.name.split(' ').next().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn first_names_differ_and_none_is_rude() {
        let births = 0..(STARTS.len() * ENDINGS.len()) as u64;
        let names: BTreeSet<String> = births.map(|it| Identity::of_birth(Seed(3), it, 0).first_name().into()).collect();
        assert_eq!(names.len(), 943);
        assert!(STAND_INS.iter().all(|(rude, stand_in)| !names.contains(*rude) && names.contains(*stand_in)));
    }
}
