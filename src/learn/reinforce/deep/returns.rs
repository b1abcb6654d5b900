/// What is known of one sample's best move.
#[derive(Clone, Copy, Debug)]
pub struct BestMove {
    pub reward: f32,
    /// The reward plus the value of the position that it leads to.
    pub value: f32,
    /// Whether that move was made, so that the next sample is that position.
    pub followed: bool,
}

/// For each sample, γ(r + V(s')), where V(s') is in turn replaced by the next sample's own target
/// for up to `steps - 1` moves, as long as the best ones were made.
pub fn n_step_targets(best_moves: &[BestMove], discount: f32, steps: usize) -> Vec<f32> {
    let mut targets: Vec<f32> = best_moves.iter().map(|best_move| discount * best_move.value).collect();
    for _ in 1..steps {
        for (index, best_move) in best_moves.iter().enumerate().filter(|(_, best_move)| best_move.followed) {
            targets[index] = discount * (best_move.reward + targets[index + 1]);
        }
    }
    targets
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The value at the start of an endless cycle, by fitting a table to the targets again and again.
    fn cycle_value(rewards: [f32; 5], steps: usize) -> f32 {
        let mut values = vec![0.0; 5];
        for _ in 0..300 {
            let best_move = |at: usize| BestMove {
                reward: rewards[at],
                value: rewards[at] + values[(at + 1) % 5],
                followed: at < 4,
            };
            values = n_step_targets(&[0, 1, 2, 3, 4].map(best_move), 0.95, steps);
        }
        values[0]
    }

    #[test]
    fn two_cycles_have_their_worked_values() {
        for steps in [1, 3] {
            assert!((cycle_value([0.0, 0.0, 10.0, 0.0, 10.0], steps) - 72.11).abs() < 0.005);
            assert!((cycle_value([0.0, 0.0, 0.0, 0.0, 30.0], steps) - 102.61).abs() < 0.005);
        }
    }

    #[test]
    fn a_return_runs_for_its_steps_and_stops_where_play_strayed() {
        let best_moves =
            [true, true, false, true, false].map(|followed| BestMove { reward: 4.0, value: 64.0, followed });
        assert_eq!(n_step_targets(&best_moves, 0.5, 2), [18.0, 18.0, 32.0, 18.0, 32.0]);
        assert_eq!(n_step_targets(&best_moves, 0.5, 9), [11.0, 18.0, 32.0, 18.0, 32.0]);
    }
}
