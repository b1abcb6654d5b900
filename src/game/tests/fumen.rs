//! The codes are public ones, from the tests of knewjade's tetris-fumen and solution-finder.

use proptest::prelude::*;

use crate::{
    base::Seed,
    game::{
        Paint,
        fumen::{Page, decode, encode, positions},
    },
    play::Playback,
    testing::{player, rules, seeded, well},
};

const OPENING: &str = "v115@vhGRQYHAvItJEJmhCAUGJKJJvMJTNJGBJFKYPAUEzP?EJG98AQmqhECDdCA";
const PUBLIC: [&str; 5] = [
    OPENING,
    "v115@9gF8DeF8DeF8DeF8NeAgH",
    "v115@bhI8KepIJvhAAgH",
    "v115@0gC8GeA8HeB8HeB8BeH8AeG8JeAgH0giHGegHveAAA?vhClgfNqBAAA",
    "m115@RhBtIeBtQeAgHAhG8DeF8CeG8CeG8JeAAAvhBFlBkf?BsgG8DeF8CeG8neAAAvhCFbBJkBAAA",
];

fn cells(page: &Page) -> Vec<(usize, usize)> {
    let rules = rules("guideline");
    let mut cells: Vec<_> = rules.cells(page.pose(&rules).unwrap().unwrap()).collect();
    cells.sort_unstable();
    cells
}

#[test]
fn public_fumens_decode_to_the_right_wells_and_pieces() {
    let rules = rules("guideline");
    let link = decode(" https://fumen.zui.jp/?v115@9gF8DeF8De?F8DeF8NeAgH&lang=en\r\n").unwrap();
    assert_eq!(link[0].well(&rules).unwrap(), well(&rules, &["######...."; 4]));

    let opening = decode(OPENING).unwrap();
    assert_eq!(
        (opening.len(), opening[0].letter(), cells(&opening[0])),
        (7, Some('I'), vec![(3, 0), (4, 0), (5, 0), (6, 0)])
    );

    for text in ["v115@bhI8KepIJvhAAgH", "v110@neI3qbpWI7eAA4G"] {
        let pages = decode(text).unwrap();
        assert_eq!(pages[0].well(&rules).unwrap(), well(&rules, &["#########."]));
        assert_eq!(cells(&pages[0]), [(9, 0), (9, 1), (9, 2), (9, 3)]);
        assert_eq!(pages[1].well(&rules).unwrap(), well(&rules, &[".........#"; 3]));
    }
}

#[test]
fn fumens_are_read_as_people_share_them() {
    let rules = rules("guideline");
    for text in [
        "D115@RhD8BeH8BeD8JeAgH",
        "https://example.org/?d=v115%40RhD8BeH8BeD8JeAgH",
        "https://example.org/#?d=V115%40RhD8Be%3FH8BeD8JeAgH&p=1",
    ] {
        assert_eq!(decode(text).unwrap()[0].well(&rules).unwrap(), well(&rules, &["####..####"; 2]), "{text}");
    }
    assert_eq!(positions(&decode("v115@vhAAgHbhzhPeAAAHhRpHeRpbeAAA").unwrap()), [1, 2]);
}

#[test]
fn they_survive_a_round_trip() {
    for text in PUBLIC {
        assert_eq!(decode(&encode(&decode(text).unwrap())), decode(text), "{text}");
    }
    assert_eq!(encode(&decode(PUBLIC[1]).unwrap()), PUBLIC[1]);
}

#[test]
fn a_game_survives_a_round_trip_with_its_holds_and_garbage() {
    for name in ["guideline", "versus", "rising"] {
        let mut game = Playback::fresh(&rules(name), player("dt20"), Seed(1));
        game.seek_piece(150, None);
        let pages = decode(&game.as_fumen().unwrap()).unwrap();
        let mut again = Playback::of_fumen(&pages).unwrap().unwrap();
        assert_eq!(again.length(), Some(game.game().tally.pieces));
        for piece in [0, 37, pages.len() as u64 - 1] {
            game.seek_piece(piece, None);
            again.seek_piece(piece, None);
            assert_eq!(again.game().well.rows(), game.game().well.rows(), "{name}");
        }
    }
}

#[test]
fn what_the_format_cannot_hold_is_refused_with_the_reason() {
    for (text, reason) in [
        ("v115@vnvqSEJFT0e", "broken on page 1"),
        ("v115@9gF8De", "ends too soon"),
        ("v115@9g*8", "`*`"),
        ("hello", "not a fumen"),
    ] {
        assert!(decode(text).unwrap_err().to_string().contains(reason), "{text}");
    }
    let narrow = rules("narrow");
    assert!(
        Page::new(&narrow, &Paint::of(&narrow.empty_well()), None, false).unwrap_err().to_string().contains("10 wide")
    );
    let high = rules("guideline");
    assert!(
        Page::new(&high, &Paint::of(&well(&high, &["#........."; 24])), None, false)
            .unwrap_err()
            .to_string()
            .contains("23 rows")
    );
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn a_garbled_fumen_is_refused_or_plays(source in 0..PUBLIC.len(), place in 5..60usize, letters in "[A-Za-z0-9+/]{1,3}") {
        let mut text = PUBLIC[source].to_owned();
        text.replace_range(place.min(text.len())..(place + 1).min(text.len()), &letters);
        if let Ok(Some(mut game)) = decode(&text).and_then(|pages| Playback::of_fumen(&pages)) {
            game.advance(1e6, None);
            prop_assert!(game.is_over());
        }
    }
}
