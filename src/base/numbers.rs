//! Numbers as people read them.

use thousands::Separable;

/// `1234567` as "1,234,567".
pub fn count(number: u64) -> String {
    number.separate_with_commas()
}

/// "1 line", "1,200 lines".
pub fn counted(number: u64, thing: &str) -> String {
    format!("{} {thing}{}", count(number), if number == 1 { "" } else { "s" })
}

/// About three significant digits, but every digit before the point.
pub fn measure(number: f64) -> String {
    let decimals = match number.abs() {
        100.0.. => 0,
        10.0.. => 1,
        1.0.. => 2,
        0.01.. => 3,
        _ => 5,
    };
    rounded(number, decimals)
}

/// At most five characters or so, for axes and nodes: "12k", "-1.4".
pub fn brief(number: f64) -> String {
    let (divisor, suffix) = match number.abs() {
        1e12.. => return format!("{number:.0e}"),
        1e9.. => (1e9, "G"),
        1e6.. => (1e6, "M"),
        1e3.. => (1e3, "k"),
        _ => (1.0, ""),
    };
    let scaled = number / divisor;
    let decimals = match scaled.abs() {
        10.0.. => 0,
        1.0.. => 1,
        _ => 2,
    };
    rounded(scaled, decimals) + suffix
}

/// At most `most` of the indices below `count`, evenly from the first to the last.
pub fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(most);
    (0..taken).map(move |index| index * (count - 1) / (taken - 1).max(1))
}

fn rounded(number: f64, decimals: i32) -> String {
    let scale = 10f64.powi(decimals);
    // Adding zero turns -0 into 0.
    ((number * scale).round() / scale + 0.0).separate_with_commas()
}

/// The value with a share `p` of `sorted` below it, interpolated between neighbours.
pub fn quantile(sorted: &[f64], p: f64) -> f64 {
    let position = p * (sorted.len() - 1) as f64;
    let below = sorted[position.floor() as usize];
    let above = sorted[position.ceil() as usize];
    below + (above - below) * position.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(count(1_234_567), "1,234,567");
        assert_eq!([29812.4, 0.25, -1e-9].map(measure), ["29,812", "0.25", "0"]);
        assert_eq!([30000.0, 1500.0, -1.44, 9.0].map(brief), ["30k", "1.5k", "-1.4", "9"]);
    }
}
