//! The fitness landscape: real games over a plane of genes through one player.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Probe, genes_like};
use crate::{
    base::{Result, Seed, Stop},
    game::Rules,
    learn::Mutation,
    player::Player,
};

/// Points along a side. Each pass halves the gaps, and the middle point is the player itself.
pub const SIDE: usize = 33;
const COARSEST: usize = 8;
/// A finer pass is not begun if it would take the total cost past this.
const MOST_COST: u64 = 12_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Directions {
    /// The two directions in which the population differs most.
    #[default]
    Main,
    Genes([usize; 2]),
}

#[derive(Clone, Debug)]
pub struct Plane {
    pub centre: Probe,
    pub names: [String; 2],
    /// From the centre to each edge, in units of a gene.
    pub radius: f32,
    /// Two directions in the space of genes, of length 1 and at right angles.
    axes: [Vec<f32>; 2],
}

impl Plane {
    /// Wide enough for all of `population`, and for a few steps of `step_size`.
    pub fn new(centre: Probe, population: &[Arc<dyn Player>], directions: Directions, step_size: f32) -> Self {
        let origin = centre.player.genes();
        let offsets: Vec<Vec<f32>> =
            population.iter().map(|player| offset(&*centre.player, &**player, &centre.rules)).collect();
        let main = (directions == Directions::Main).then(|| main_directions(origin, offsets.clone())).flatten();
        let (axes, names) = match main {
            Some(axes) => (axes, ["how the players differ most".into(), "how they differ next most".into()]),
            None => {
                let genes = match directions {
                    Directions::Genes(genes) if genes.iter().all(|&gene| gene < origin.len()) => genes,
                    _ => largest_two(origin),
                };
                let names = centre.player.gene_names(&centre.rules);
                let unit = |gene: usize| (0..origin.len()).map(|other| f32::from(other == gene)).collect();
                (genes.map(unit), genes.map(|gene| names[gene].clone()))
            }
        };
        let reach =
            offsets.iter().flat_map(|offset| axes.iter().map(|axis| dot(offset, axis).abs())).fold(0.0, f32::max);
        Self { centre, names, radius: (1.25 * reach).max(4.0 * step_size).max(1e-3), axes }
    }

    pub fn largest_genes(&self) -> [usize; 2] {
        largest_two(self.centre.player.genes())
    }

    /// From -1 to 1 within the plane's edges.
    pub fn project(&self, player: &dyn Player) -> [f32; 2] {
        let offset = offset(&*self.centre.player, player, &self.centre.rules);
        self.axes.each_ref().map(|axis| dot(&offset, axis) / self.radius)
    }

    pub fn player_at(&self, [x, y]: [f32; 2]) -> Arc<dyn Player> {
        let genes = self.centre.player.genes().iter().zip(&self.axes[0]).zip(&self.axes[1]);
        let genes = genes.map(|((gene, across), up)| gene + self.radius * (x * across + y * up));
        self.centre.player.with_genes(genes.collect()).expect("it has genes")
    }

    /// How far nine in ten of the mutations go that move over the plane at all.
    pub fn reach(&self, mutation: Mutation) -> f32 {
        let origin = self.centre.player.genes();
        let distance = |number: u64| {
            let genes = mutation.apply(origin.to_vec(), &mut Seed(number).rng());
            let offset: Vec<f32> = genes.iter().zip(origin).map(|(new, old)| new - old).collect();
            libm::hypotf(dot(&offset, &self.axes[0]), dot(&offset, &self.axes[1])) / self.radius
        };
        let samples = (200_000 / origin.len()).clamp(4, 2_000) as u64;
        let mut distances: Vec<f32> = (0..samples).map(distance).filter(|distance| *distance > 1e-6).collect();
        distances.sort_by(f32::total_cmp);
        distances.get(distances.len() * 9 / 10).copied().unwrap_or(0.0)
    }
}

#[derive(Clone, Debug)]
pub struct Landscape {
    pub plane: Arc<Plane>,
    /// Every so many points, each way, have been played.
    pub stride: usize,
    pub pieces: u64,
    /// Row by row from the bottom.
    fitness: Vec<f64>,
}

impl Landscape {
    /// Plays ever finer passes, and shows itself after each.
    pub fn play(plane: Plane, stop: &Stop, show: impl Fn(&Self)) -> Result<Self> {
        let mut landscape =
            Self { plane: plane.into(), stride: COARSEST, pieces: 0, fitness: vec![f64::NAN; SIDE * SIDE] };
        let plane = landscape.plane.clone();
        let mut cost = 0;
        loop {
            let new: Vec<[usize; 2]> = landscape.points().filter(|&point| landscape.fitness(point).is_nan()).collect();
            let play = |&point: &[usize; 2]| plane.centre.score(&*plane.player_at(Self::place(point)), stop);
            let scores = new.par_iter().with_max_len(1).map(play).collect::<Result<Vec<_>>>()?;
            for ([column, row], score) in new.into_iter().zip(scores) {
                landscape.fitness[row * SIDE + column] = score.fitness;
                landscape.pieces += score.pieces;
                cost += plane.centre.cost(score);
            }
            if landscape.stride == 1 || cost > MOST_COST / 4 {
                return Ok(landscape);
            }
            show(&landscape);
            landscape.stride /= 2;
        }
    }

    /// The column and row of each that has been played.
    pub fn points(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let along = (0..SIDE).step_by(self.stride);
        along.clone().flat_map(move |row| along.clone().map(move |column| [column, row]))
    }

    pub fn fitness(&self, [column, row]: [usize; 2]) -> f64 {
        self.fitness[row * SIDE + column]
    }

    /// Where a point lies on the plane.
    pub fn place(point: [usize; 2]) -> [f32; 2] {
        point.map(|index| index as f32 / (SIDE / 2) as f32 - 1.0)
    }
}

fn offset(from: &dyn Player, to: &dyn Player, rules: &Rules) -> Vec<f32> {
    genes_like(from, to, rules).iter().zip(from.genes()).map(|(to, from)| to - from).collect()
}

fn dot(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

fn normalised(vector: Vec<f32>) -> Option<Vec<f32>> {
    let length = dot(&vector, &vector).sqrt();
    (length > 1e-6).then(|| vector.iter().map(|part| part / length).collect())
}

/// The first two principal components, by power iteration. The direction towards zero is left out, since a player
/// plays much alike at any scale.
fn main_directions(origin: &[f32], mut offsets: Vec<Vec<f32>>) -> Option<[Vec<f32>; 2]> {
    let mut next_after = |known: Option<&[f32]>| {
        for (offset, known) in offsets.iter_mut().zip(known.into_iter().cycle()) {
            let along = dot(offset, known);
            offset.iter_mut().zip(known).for_each(|(part, known)| *part -= along * known);
        }
        let longest = offsets.iter().max_by(|a, b| dot(a, a).total_cmp(&dot(b, b)))?;
        (0..12).try_fold(normalised(longest.clone())?, |direction, _| {
            let mut pulled = vec![0.0; direction.len()];
            for offset in &offsets {
                let along = dot(offset, &direction);
                pulled.iter_mut().zip(offset).for_each(|(sum, part)| *sum += along * part);
            }
            normalised(pulled)
        })
    };
    let first = next_after(normalised(origin.to_vec()).as_deref())?;
    let second = next_after(Some(&first))?;
    Some([first, second])
}

fn largest_two(genes: &[f32]) -> [usize; 2] {
    let mut order: Vec<usize> = (0..genes.len()).collect();
    order.sort_by(|&a, &b| genes[b].abs().total_cmp(&genes[a].abs()));
    [order[0], order[1 % order.len()]]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{lab::Experiment, testing::train};

    #[test]
    fn the_main_directions_leave_out_the_one_towards_zero() {
        let offsets = vec![vec![9.0, 0.0, 2.0], vec![-9.0, 0.0, -2.0], vec![0.0, 1.0, 0.0]];
        assert_eq!(main_directions(&[5.0, 0.0, 0.0], offsets), Some([vec![0.0, 0.0, -1.0], vec![0.0, 1.0, 0.0]]));
        assert_eq!(main_directions(&[5.0, 0.0, 0.0], vec![vec![0.0; 3]]), None);
    }

    #[test]
    fn its_middle_is_the_leader_and_every_point_is_a_real_player() {
        let (run, steps, _folder) = train(Experiment::find("quickstart").unwrap(), "max_pieces=40", 12);
        let leader = &steps[11].individuals[0];
        let probe = Probe::new(
            leader.player.clone(),
            &leader.games,
            &run.record.experiment.rules,
            &run.record.settings(),
            Seed(0),
        );
        let population: Vec<_> = steps[11].individuals.iter().map(|it| it.player.clone()).collect();
        let plane = Plane::new(probe, &population, Directions::Main, 0.1);
        assert!(population.iter().all(|player| plane.project(&**player).iter().all(|along| along.abs() < 1.0)));
        let [x, y] = plane.project(&*plane.player_at([0.5, -0.25]));
        assert!((x - 0.5).abs() < 1e-3 && (y + 0.25).abs() < 1e-3);

        let passes = std::sync::Mutex::new(Vec::new());
        let landscape =
            Landscape::play(plane, &Stop::default(), |so_far| passes.lock().unwrap().push(so_far.points().count()))
                .unwrap();
        assert_eq!((passes.into_inner().unwrap(), landscape.points().count()), (vec![25, 81, 289], SIDE * SIDE));
        assert_eq!(landscape.fitness([SIDE / 2; 2]), leader.fitness);
        assert!(landscape.points().any(|point| landscape.fitness(point) < leader.fitness));
    }
}
