//! A film's words in SubRip's format.

use super::footage::Footage;

/// `starts` has the start of each shot, and then the end of the last.
pub(super) fn srt(footage: &[Footage], starts: &[f64]) -> String {
    let mut cues = Vec::new();
    for (footage, span) in footage.iter().zip(starts.windows(2)) {
        let own = subtitles_of(footage);
        let ends = own.iter().skip(1).map(|(at, _)| span[0] + at).chain([span[1]]);
        for ((at, lines), end) in own.iter().zip(ends) {
            let lines: Vec<String> = lines.iter().map(|line| plain(line)).filter(|line| !line.is_empty()).collect();
            if !lines.is_empty() && span[0] + at < end {
                cues.push(format!("{} --> {}\n{}\n\n", clock(span[0] + at), clock(end), lines.join("\n")));
            }
        }
    }
    cues.iter().zip(1..).map(|(cue, number): (_, u32)| format!("{number}\n{cue}")).collect()
}

/// The line that a shot says. With none, its words as they change, or else what it shows. Each has its second.
fn subtitles_of(Footage { shot, summary, .. }: &Footage) -> Vec<(f64, Vec<&String>)> {
    if !shot.say.trim().is_empty() {
        return vec![(0.0, vec![&shot.say])];
    }
    let later = shot.captions.iter().map(|timed| (timed.at, vec![&timed.heading, &timed.caption]));
    std::iter::once((0.0, vec![summary, &shot.heading, &shot.caption])).chain(later).collect()
}

fn clock(seconds: f64) -> String {
    let millis = (seconds * 1e3).round() as u64;
    format!("{:02}:{:02}:{:02},{:03}", millis / 3_600_000, millis / 60_000 % 60, millis / 1_000 % 60, millis % 1_000)
}

/// The format has no escapes. An invisible joiner keeps text from being read as a tag, a code or a time.
fn plain(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    ["<", "{", "\\", "--"].iter().fold(line, |line, mark| line.replace(mark, &format!("{mark}\u{2060}")))
}
